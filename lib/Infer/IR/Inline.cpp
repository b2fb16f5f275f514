// Inlines the accessors behind which unoptimized C++ hides a local variable's
// fields. In libstdc++, five calls lie between a unique_ptr and its pointer.
//
// Only functions that move values about are inlined. None of those allocates or
// frees, so the calls that inference is about all stay. The callee keeps its
// body, and the copied instructions keep its source lines.

#include "Infer/IR/Modules.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

namespace allocfn::infer {

/// These two keep the growth of the code, and the stack, small.
constexpr size_t MostInstructions = 32;
constexpr unsigned MostDepth = 24;

static bool isInOwnMemory(const Value &Address) {
  return isa<AllocaInst, Argument>(Address.stripInBoundsConstantOffsets());
}

/// A bump of a cursor stores what it computes, a pop what it loads from a
/// block, and a push both its argument and what it loads. So none passes.
static bool onlyMovesValues(const Function &F) {
  if (F.size() != 1 || !isa<ReturnInst>(F.front().getTerminator()) ||
      F.getInstructionCount() > MostInstructions || F.isVarArg() ||
      any_of(F.args(), [](const Argument &Parameter) {
        return Parameter.hasPassPointeeByValueCopyAttr();
      }))
    return false;
  bool StoresArgument = false;
  bool StoresLoaded = false;
  for (const Instruction &I : F.front()) {
    if (isa<AllocaInst, CallBase>(I) && !isa<MemIntrinsic, DbgInfoIntrinsic>(I))
      return false;
    if (!isa<StoreInst>(I)) {
      if (I.mayWriteToMemory() && !isa<MemIntrinsic>(I))
        return false;
      continue;
    }
    const Value *Stored = I.getOperand(0);
    const auto *Load = dyn_cast<LoadInst>(Stored);
    if (Load ? !isInOwnMemory(*Load->getPointerOperand())
             : !isa<Constant, Argument>(Stored))
      return false;
    StoresArgument |= isa<Argument>(Stored);
    StoresLoaded |= Load != nullptr;
  }
  return !StoresArgument || !StoresLoaded;
}

/// \p Callee has one basic block.
static void copyBody(const Function &Callee, CallInst &Call) {
  SmallDenseMap<const Value *, Value *, 16> Copies;
  for (const Argument &Parameter : Callee.args())
    Copies[&Parameter] = Call.getArgOperand(Parameter.getArgNo());
  for (const Instruction &I : Callee.front()) {
    if (isa<DbgInfoIntrinsic>(I))
      continue;
    Instruction *Copy = I.clone();
    for (Use &Operand : Copy->operands())
      if (Value *Own = Copies.lookup(Operand))
        Operand = Own;
    Copies[&I] = Copy;
    IRBuilder<> Builder(&Call);
    Builder.SetCurrentDebugLocation(I.getDebugLoc());
    Builder.Insert(Copy);
  }
  auto *Return = cast<ReturnInst>(Call.getPrevNode());
  if (Value *Result = Return->getReturnValue())
    Call.replaceAllUsesWith(Result);
  Return->eraseFromParent();
  Call.eraseFromParent();
}

namespace {

struct Inliner {
  explicit Inliner(const Recognizer &R) : R(R) {}

  const Recognizer &R;
  /// For each function that has been visited: whether it is to be inlined.
  DenseMap<const Function *, bool> IsAccessor;

  /// Inlines into \p F, and returns true if it is then an accessor itself.
  bool visit(Function &F, unsigned Depth) {
    if (auto [Known, IsNew] = IsAccessor.try_emplace(&F, false); !IsNew)
      return Known->second;
    if (F.isDeclaration() || F.callsFunctionThatReturnsTwice())
      return false;
    bool Changed = false;
    for (Instruction *I : to_vector<32>(make_pointer_range(instructions(F))))
      if (isa<CallInst, InvokeInst>(I))
        Changed |= tryCall(*cast<CallBase>(I), Depth);
    if (Changed) {
      // An invoke that has become a call leaves its landing pad behind.
      EliminateUnreachableBlocks(F);
      for (BasicBlock &Block : make_early_inc_range(F))
        MergeBlockIntoPredecessor(&Block);
      normalize(F);
    }
    return IsAccessor[&F] =
               F.hasLinkOnceODRLinkage() && onlyMovesValues(F) &&
               R.explainFunction(F).verdict() == Verdict::UnknownName;
  }

  /// The call of a new block's constructor stays, as it shows the block's size.
  bool tryCall(CallBase &Call, unsigned Depth) {
    Function *Callee = Call.getCalledFunction();
    if (!Callee || !Callee->hasLinkOnceODRLinkage() || Depth == MostDepth ||
        Callee->getFunctionType() != Call.getFunctionType() ||
        Call.arg_empty() || !Call.getArgOperand(0)->getType()->isPointerTy() ||
        !isInOwnMemory(*Call.getArgOperand(0)) || !visit(*Callee, Depth + 1))
      return false;
    auto *Invoke = dyn_cast<InvokeInst>(&Call);
    copyBody(*Callee, *cast<CallInst>(Invoke ? changeToCall(Invoke) : &Call));
    return true;
  }
};

} // namespace

void inlineAccessors(Module &M, const Recognizer &R) {
  Inliner Work(R);
  // Only what hands out a pointer gains from it.
  for (Function &F : M)
    if (F.getReturnType()->isPointerTy() || F.hasStructRetAttr())
      Work.visit(F, 0);
}

} // namespace allocfn::infer
