// Without a sanitizer's hooks, untraced code can free a block of malloc and get
// its address again unseen. The runtime must not call that a double free or a
// mismatch. So a call adds a number for its callee to a global, and a traced
// callee takes it off again. The sum is 0 only if no untraced code has run.

#include "Trace/ControlFlow.h"

#include "Support/Compat.h"
#include "Trace/TraceTable.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/DJB.h"

using namespace llvm;

namespace allocfn::detail {

static void addToUntraced(uint32_t Number, Instruction &Before) {
  IRBuilder<> B(&Before);
  Value *Sum = Before.getModule()->getOrInsertGlobal(
      "allocfn_trace_v2_untraced", B.getInt32Ty());
  // A lost update leaves the sum nonzero, which only hides a finding.
  LoadInst *Old = B.CreateAlignedLoad(B.getInt32Ty(), Sum, Align(4));
  Old->setAtomic(AtomicOrdering::Monotonic);
  B.CreateAlignedStore(B.CreateAdd(Old, B.getInt32(Number)), Sum, Align(4))
      ->setAtomic(AtomicOrdering::Monotonic);
}

/// Untraced code has its own copy of an inline function.
static bool hasOnlyTracedCallers(const Function &F) {
  return F.isDiscardableIfUnused() && !F.isDeclaration() &&
         !F.hasAddressTaken();
}

static void countCall(CallBase &Call, const Recognizer &R,
                      const TargetLibraryInfo &Library) {
  const Function *Callee = Call.getCalledFunction();
  if (Call.isInlineAsm() || (Callee && Callee->isIntrinsic()) ||
      R.identify(Call))
    return;
  // The C library's other functions hand over no block.
  if (Callee && R.candidates(*Callee).empty() &&
      (hasOnlyTracedCallers(*Callee) ||
       (Callee->isDeclaration() &&
        compat::findLibFunc<LibFunc>(Library, *Callee))))
    return;
  addToUntraced(Callee ? djbHash(Callee->getName()) : 1, Call);
}

static void markJump(CallInst &Call, bool IsInEntry) {
  const auto *Callee =
      dyn_cast<Function>(Call.getCalledOperand()->stripPointerCasts());
  StringRef Name = Callee ? Callee->getName() : "";
  IRBuilder<> B(&Call);
  constexpr StringRef Installers[] = {"signal", "sigaction", "sigset",
                                      "__sysv_signal", "bsd_signal"};
  if (is_contained(Installers, Name))
    callTraceRuntime("allocfn_trace_v2_signals", {}, B);
  if (Name == "exit")
    callTraceRuntime("allocfn_trace_v2_exiting", {}, B);
  // An entry that catches is still running.
  if (!IsInEntry && !Call.isMustTailCall() &&
      (Call.canReturnTwice() || Name == "__cxa_begin_catch")) {
    B.SetInsertPoint(Call.getParent(), std::next(Call.getIterator()));
    callTraceRuntime("allocfn_trace_v2_resume", {}, B);
  }
}

void traceControlFlow(ArrayRef<Function *> Bodies, const Recognizer &R) {
  TargetLibraryInfoImpl Baseline{
      Triple(Bodies.front()->getParent()->getTargetTriple())};
  TargetLibraryInfo Library(Baseline);
  for (Function *F : Bodies) {
    if (F->hasFnAttribute(Attribute::Naked))
      continue;
    // The sanitizer's hooks see all, and threads would fight over the sum.
    bool Counts = !F->hasFnAttribute(Attribute::SanitizeAddress);
    bool IsEntry = R.identifyFunction(*F).has_value();
    std::vector<CallBase *> Calls;
    for (Instruction &I : instructions(*F))
      if (auto *Call = dyn_cast<CallBase>(&I))
        Calls.push_back(Call);
    for (CallBase *Call : Calls) {
      if (Counts)
        countCall(*Call, R, Library);
      if (auto *Plain = dyn_cast<CallInst>(Call))
        markJump(*Plain, IsEntry);
    }
    for (BasicBlock &Block : *F) {
      IRBuilder<> B(Block.getTerminator());
      if (F->getName() == "main" && isa<ReturnInst>(Block.getTerminator()) &&
          !Block.getTerminatingMustTailCall())
        callTraceRuntime("allocfn_trace_v2_exiting", {}, B);
    }
    if (Counts && !IsEntry && !hasOnlyTracedCallers(*F))
      addToUntraced(-djbHash(F->getName()),
                    *find_if_not(F->getEntryBlock(), [](const Instruction &I) {
                      return isa<AllocaInst>(I);
                    }));
  }
}

} // namespace allocfn::detail
