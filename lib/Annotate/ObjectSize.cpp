#include "Annotate/ObjectSize.h"

#include "Annotate/BlockUses.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace allocfn::detail {

/// Returns \p U if it is a call of a function that LLVM does not know.
static const CallBase *asUnknownCall(const User *U,
                                     const TargetLibraryInfo &Library) {
  const auto *Call = dyn_cast<CallBase>(U);
  LibFunc Known{};
  return Call && !isa<IntrinsicInst>(Call) && !Library.getLibFunc(*Call, Known)
             ? Call
             : nullptr;
}

/// Most allocators tell a program how much of a block it may really use.
/// Returns true if the block goes to a function that could be that query: one
/// that returns a size_t, and that LLVM does not know.
static bool mayBeAskedItsUsableSize(const HeapCall &Heap,
                                    const TargetLibraryInfo &Library) {
  return any_of(Heap.call().users(), [&](const User *U) {
    const CallBase *Call = asUnknownCall(U, Library);
    return Call && Call->getType()->isIntegerTy(Heap.sizeBits());
  });
}

/// Returns true if \p Call may report a number: in a result that is used, or
/// in a local integer variable.
static bool mayReportANumber(const CallBase &Call) {
  return (!Call.use_empty() && !Call.getType()->isPointerTy() &&
          !Call.getType()->isIntegerTy(1)) ||
         any_of(Call.args(), [](const Value *Argument) {
           const auto *Local = dyn_cast<AllocaInst>(Argument);
           return Local && Local->getAllocatedType()->isIntegerTy();
         });
}

/// A usable size may also come as an int, or through a parameter. Many other
/// functions look like that, so one counts only if it may run before the call
/// that checks the answer to \p Query.
static bool mayFollowAReportedSize(const IntrinsicInst &Query,
                                   const CallBase &Allocation,
                                   const TargetLibraryInfo &Library) {
  return any_of(Allocation.users(), [&](const User *U) {
    const CallBase *Asker = asUnknownCall(U, Library);
    return Asker && mayReportANumber(*Asker) &&
           any_of(Query.users(), [&](const User *Reader) {
             const auto *Check = dyn_cast<CallBase>(Reader);
             return Reader != Asker &&
                    (!Check || isPotentiallyReachable(Asker, Check));
           });
  });
}

/// Where a realloc is found to have returned its old pointer, LLVM may use that
/// pointer, with its old size, for the new block.
static bool isComparedWithACall(const CallBase &Call) {
  return any_of(Call.users(), [](const User *U) {
    return isa<ICmpInst>(U) && isa<CallBase>(U->getOperand(0)) &&
           isa<CallBase>(U->getOperand(1));
  });
}

/// Returns LLVM's answer to \p Query while the call has `allocsize`, or null.
static Value *askWithSize(IntrinsicInst &Query, const Annotation &Plan,
                          const TargetLibraryInfo &Library) {
  CallBase &Call = Plan.call();
  Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return nullptr;
  // Older versions of LLVM read the attribute from the callee alone.
  AttributeList OnCall = Call.getAttributes();
  AttributeList OnCallee = Callee->getAttributes();
  Call.addFnAttr(Plan.size());
  Callee->addFnAttr(Plan.size());
  const Instruction *Before = Query.getPrevNode();
  Value *Answer = lowerObjectSizeCall(&Query, Call.getModule()->getDataLayout(),
                                      &Library, /*MustSucceed=*/false);
  // LLVM adds an assumption that the size is not SIZE_MAX. A program may ask
  // for that much, and get here with a null pointer.
  if (auto *Assumption = dyn_cast_or_null<AssumeInst>(Query.getPrevNode());
      Assumption && Assumption != Before)
    Assumption->eraseFromParent();
  Call.setAttributes(OnCall);
  Callee->setAttributes(OnCallee);
  return Answer;
}

void withholdSizeIfExceeded(Annotation &Plan,
                            const TargetLibraryInfo &Library) {
  if (mayBeAskedItsUsableSize(Plan.heap(), Library))
    Plan.withholdSize("the program may ask for the block's usable size");
  if (isAddressedInFront(Plan.call(), Plan.call().getModule()->getDataLayout()))
    Plan.withholdSize("the memory in front of the block is used");
  if (isComparedWithACall(Plan.call()))
    Plan.withholdSize("the block may be found to have grown in place");
}

bool foldObjectSizes(Function &F, ArrayRef<Annotation> Plans,
                     FunctionAnalysisManager &AM) {
  SmallDenseMap<const Value *, const Annotation *> Sized;
  for (const Annotation &Plan : Plans)
    if (Plan.size().isValid())
      Sized[&Plan.call()] = &Plan;
  if (Sized.empty())
    return false;

  const TargetLibraryInfo &Library = AM.getResult<TargetLibraryAnalysis>(F);
  SmallVector<std::pair<IntrinsicInst *, const Annotation *>, 4> Queries;
  for (Instruction &I : instructions(F)) {
    auto *Query = dyn_cast<IntrinsicInst>(&I);
    if (!Query || Query->getIntrinsicID() != Intrinsic::objectsize)
      continue;
    ScalarEvolution &Evolution = AM.getResult<ScalarEvolutionAnalysis>(F);
    Value *Pointer = Query->getArgOperand(0);
    const auto *Base = dyn_cast<SCEVUnknown>(
        Evolution.getPointerBase(Evolution.getSCEV(Pointer)));
    const Annotation *Plan = Base ? Sized.lookup(Base->getValue()) : nullptr;
    if (!Plan)
      continue;
    if (Block(Plan->heap(), Evolution)
            .mayPointOutside(Query->getArgOperandUse(0)))
      Plan->remarkHeldBack("allocsize", "a pointer whose object size is asked "
                                        "may be outside the block");
    else if (mayFollowAReportedSize(*Query, Plan->call(), Library))
      Plan->remarkHeldBack("allocsize", "the program may have asked for the "
                                        "block's usable size");
    else
      Queries.emplace_back(Query, Plan);
  }

  bool Changed = false;
  for (auto [Query, Plan] : Queries) {
    if (Value *Answer = askWithSize(*Query, *Plan, Library)) {
      Query->replaceAllUsesWith(Answer);
      Query->eraseFromParent();
      Changed = true;
    }
  }
  return Changed;
}

} // namespace allocfn::detail
