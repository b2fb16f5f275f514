#include "Annotate/UsableSize.h"

#include "Annotate/BlockUses.h"
#include "Support/Compat.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace allocfn::detail {

/// The most instructions or uses that one search visits. It keeps the time
/// linear in the number of checks.
constexpr unsigned SearchLimit = 256;

/// Returns the variable that \p I loads if it is a local that is only loaded
/// and stored, so that no other function can have written it.
static const AllocaInst *loadedPrivateLocal(const Instruction &I) {
  const auto *Load = dyn_cast<LoadInst>(&I);
  const auto *Local =
      Load ? dyn_cast<AllocaInst>(Load->getPointerOperand()) : nullptr;
  if (!Local || Local->hasNUsesOrMore(SearchLimit))
    return nullptr;
  bool IsPrivate = all_of(Local->uses(), [](const Use &U) {
    const auto *User = cast<Instruction>(U.getUser());
    if (isa<StoreInst>(User))
      return U.getOperandNo() == StoreInst::getPointerOperandIndex();
    // With typed pointers, the lifetime markers take a cast of the variable.
    if (isa<BitCastInst>(User))
      return onlyUsedByLifetimeMarkers(User);
    return isa<LoadInst>(User) || User->isLifetimeStartOrEnd();
  });
  return IsPrivate ? Local : nullptr;
}

/// Returns true if \p I loads a pointer that is only passed to calls, like the
/// `argv[1]` in `strcpy(p, argv[1])`. Each of those calls is judged by itself.
static bool loadsPointerArgument(const Instruction &I) {
  return isa<LoadInst>(I) && I.getType()->isPointerTy() &&
         !I.hasNUsesOrMore(SearchLimit) &&
         all_of(I.users(), [](const User *U) { return isa<CallBase>(U); });
}

/// None of the standard functions that LLVM knows reports a usable size. But
/// one such as strlen can measure a block that its allocator has filled.
bool UsableSizeFlow::isHarmlessLibraryCall(const CallBase &Call) const {
  if (!compat::findLibFunc<LibFunc>(Library, Call) ||
      !Call.getCalledFunction()->isDeclarationForLinker())
    return false;
  return Call.use_empty() || none_of(Call.args(), [&](const Value *Argument) {
           return Plans.lookup(getUnderlyingObject(Argument));
         });
}

bool UsableSizeFlow::isSource(const Instruction &I) const {
  if (const Annotation *Plan = Plans.lookup(&I)) {
    // A realloc may grow the block in place.
    return Plan->heap().kind() == Kind::Realloc ||
           !(I.getType()->isPointerTy() || I.getType()->isVoidTy());
  }
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I))
    return !isa<MemIntrinsic>(I) && !Intrinsic->isAssumeLikeIntrinsic() &&
           I.mayReadFromMemory();
  if (const auto *Call = dyn_cast<CallBase>(&I))
    return !isFortifiedCall(I) && !isHarmlessLibraryCall(*Call);
  if (isa<ICmpInst>(I) && I.getOperand(0)->getType()->isPtrOrPtrVectorTy())
    return !isa<ConstantPointerNull>(I.getOperand(1));
  if (isa<CastInst>(I))
    return I.getOperand(0)->getType()->isPtrOrPtrVectorTy() &&
           !I.getType()->isPtrOrPtrVectorTy();
  return I.mayReadFromMemory() && !isa<StoreInst>(I) &&
         !loadedPrivateLocal(I) && !loadsPointerArgument(I);
}

/// Walks every path backwards from \p Check to \p Allocation, which dominates
/// it.
bool UsableSizeFlow::hasSourceBetween(const Instruction &Allocation,
                                      const Instruction &Check) const {
  SmallPtrSet<const BasicBlock *, 8> Visited;
  SmallVector<const Instruction *, 8> Worklist;
  auto AddPredecessors = [&](const Instruction &I) {
    if (const Instruction *Previous = I.getPrevNode())
      return Worklist.push_back(Previous);
    for (const BasicBlock *Predecessor : predecessors(I.getParent()))
      if (Visited.insert(Predecessor).second)
        Worklist.push_back(Predecessor->getTerminator());
  };
  AddPredecessors(Check);
  for (unsigned Steps = 0; !Worklist.empty();) {
    const Instruction *I = Worklist.pop_back_val();
    if (I == &Allocation)
      continue;
    // Debug information must not change the generated code.
    if (!I->isDebugOrPseudoInst() && (++Steps > SearchLimit || isSource(*I)))
      return true;
    AddPredecessors(*I);
  }
  return false;
}

/// Adds to \p Inputs the instructions that \p Numbers are computed from. It
/// does not follow pointers, look behind a source, or add an element of \p
/// StopAt. Returns false if it reached the limit.
bool UsableSizeFlow::collectInputs(ArrayRef<Value *> Numbers,
                                   const Instructions &StopAt,
                                   Instructions &Inputs) const {
  SmallVector<const Value *, 8> Worklist(Numbers.begin(), Numbers.end());
  for (unsigned Steps = 0; !Worklist.empty(); ++Steps) {
    if (Steps == SearchLimit)
      return false;
    const auto *I = dyn_cast<Instruction>(Worklist.pop_back_val());
    if (!I || I->getType()->isPointerTy() || StopAt.contains(I) ||
        !Inputs.insert(I).second || isSource(*I))
      continue;
    Worklist.append(I->value_op_begin(), I->value_op_end());
    if (const AllocaInst *Local = loadedPrivateLocal(*I))
      for (const User *U : Local->users())
        if (const auto *Store = dyn_cast<StoreInst>(U))
          Worklist.push_back(Store->getValueOperand());
  }
  return true;
}

bool UsableSizeFlow::mayReach(const Instruction &Check,
                              const HeapCall &Allocation) const {
  if (hasSourceBetween(Allocation.call(), Check))
    return true;
  // The program may have asked beforehand how the request would be rounded.
  SmallVector<Value *, 4> Operands(Check.op_begin(), Check.op_end());
  Instructions OfRequest, OfCheck;
  return !collectInputs(Allocation.sizeOperands(), {}, OfRequest) ||
         !collectInputs(Operands, OfRequest, OfCheck) ||
         any_of(OfCheck, [&](const Instruction *I) { return isSource(*I); });
}

} // namespace allocfn::detail
