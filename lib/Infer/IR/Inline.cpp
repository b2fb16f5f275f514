// Inlines the accessors behind which unoptimized C++ hides a local variable's
// fields. In libstdc++, five calls lie between a unique_ptr and its pointer.
//
// Only functions that move values about are inlined. None of those allocates or
// frees, so the calls that inference is about all stay. The callee keeps its
// body, and the copied instructions keep its source lines.

#include "Infer/IR/Normalize.h"

#include "Infer/IR/DebugInfo.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

namespace allocfn::infer {

/// Keeps the growth of the code small.
constexpr size_t MostInstructions = 32;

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
    if (isa<AllocaInst, CallBase>(I) && !isa<MemIntrinsic>(I))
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

/// Returns the callee if it may be an accessor of the caller's own memory. The
/// call of a new block's constructor stays, as it shows the block's size.
static Function *possibleAccessor(Instruction &I) {
  auto *Call = isa<CallInst, InvokeInst>(I) ? cast<CallBase>(&I) : nullptr;
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  bool Fits = Callee && Callee->hasLinkOnceODRLinkage() &&
              Callee->getFunctionType() == Call->getFunctionType() &&
              !Call->arg_empty() &&
              Call->getArgOperand(0)->getType()->isPointerTy() &&
              isInOwnMemory(*Call->getArgOperand(0));
  return Fits ? Callee : nullptr;
}

/// Only what hands out a pointer gains from it, and what may be an accessor.
static bool takesAccessors(const Function &F) {
  return (F.getReturnType()->isPointerTy() || F.hasStructRetAttr() ||
          (F.hasLinkOnceODRLinkage() && !F.arg_empty() &&
           F.arg_begin()->getType()->isPointerTy())) &&
         !F.callsFunctionThatReturnsTwice();
}

namespace {

/// Visits each function after the accessors that it calls.
class Inliner {
public:
  explicit Inliner(const Recognizer &R) : R(R) {}

  void run(Function &Root) {
    for (enter(Root); !Open.empty();) {
      Visit &Top = Open.back();
      if (Top.Left.empty()) {
        leave(*Top.F, Top.Changed);
        Open.pop_back();
        continue;
      }
      Function *Callee = possibleAccessor(*Top.Left.back());
      if (Callee && enter(*Callee))
        continue;
      auto *Call = cast<CallBase>(Top.Left.pop_back_val());
      if (!IsAccessor.lookup(Callee))
        continue;
      auto *Invoke = dyn_cast<InvokeInst>(Call);
      copyBody(*Callee, *cast<CallInst>(Invoke ? changeToCall(Invoke) : Call));
      Top.Changed = true;
    }
  }

private:
  struct Visit {
    Function *F;
    /// The calls that are still to be tried, the next one last.
    SmallVector<Instruction *, 4> Left = {};
    bool Changed = false;
  };

  /// Returns false if \p F has been visited.
  bool enter(Function &F) {
    if (!IsAccessor.try_emplace(&F, false).second)
      return false;
    dropVariables(F);
    normalize(F);
    Visit &New = Open.emplace_back(Visit{&F});
    if (takesAccessors(F))
      for (BasicBlock &Block : reverse(F))
        for (Instruction &I : reverse(Block))
          if (isa<CallBase>(I))
            New.Left.push_back(&I);
    return true;
  }

  void leave(Function &F, bool Changed) {
    if (Changed) {
      // An invoke that has become a call leaves its landing pad behind.
      EliminateUnreachableBlocks(F);
      for (BasicBlock &Block : make_early_inc_range(F))
        MergeBlockIntoPredecessor(&Block);
      normalize(F);
    }
    IsAccessor[&F] = F.hasLinkOnceODRLinkage() && onlyMovesValues(F) &&
                     R.explainFunction(F).verdict() == Verdict::UnknownName;
  }

  const Recognizer &R;
  /// For each function that has been visited: whether it is to be inlined.
  DenseMap<const Function *, bool> IsAccessor;
  std::vector<Visit> Open;
};

} // namespace

void normalizeAll(ArrayRef<Function *> Bodies, const Recognizer &R) {
  Inliner Work(R);
  for (Function *F : Bodies)
    Work.run(*F);
}

} // namespace allocfn::infer
