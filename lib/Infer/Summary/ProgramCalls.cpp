// What a call may do, by its entry, its body or else its attributes.

#include "Infer/Summary/Program.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace allocfn::infer {

bool Program::neverReturns(const CallBase &Call) const {
  const Summary *Callee = bodySummaryOf(Call);
  return Call.doesNotReturn() || (Callee && Callee->NeverReturns);
}

bool Program::mayReset(const CallBase &Call) const {
  if (const Summary *Callee = summaryOf(Call))
    return Callee->MayReset;
  return !isa<IntrinsicInst>(Call) && !measuredBy(Call) &&
         !Call.onlyReadsMemory() && !Call.hasFnAttr(Attribute::NoFree) &&
         !Call.doesNotReturn();
}

/// Returns true if a call of \p Callee is known to end the process.
static bool terminates(const Value &Callee) {
  // clang-format off
  constexpr StringRef Known[] = {
      "abort", "exit", "_exit", "_Exit", "quick_exit", "err", "errx", "verr",
      "verrx", "__assert", "__assert_fail", "__assert_func", "__assert_rtn",
      "_assert", "_wassert", "__stack_chk_fail", "_ZSt9terminatev",
      "llvm.trap", "llvm.ubsantrap", "llvm.assume"};
  // clang-format on
  return is_contained(Known, Callee.stripPointerCasts()->getName());
}

/// \p Stops: the call is not expected to return.
static bool jumps(const CallTarget &Target, const Value &Callee, bool Stops) {
  if (const KnownEntry *Entry = Target.entry())
    return Entry->Facts.OnFailure == OnFailure::DoesNotReturn;
  return Target.Body ? Target.Body->MayJump : Stops && !terminates(Callee);
}

bool Program::mayJump(const CallBase &Call) const {
  return jumps(targetOf(Call), *Call.getCalledOperand(),
               Call.doesNotReturn() ||
                   (isa_and_nonnull<UnreachableInst>(Call.getNextNode()) &&
                    !Call.hasFnAttr(Attribute::WillReturn)));
}

bool Program::mayJump(const Definition &D) const {
  if (D.StandsFor)
    return any_of(D.StandsFor->Targets, [](const HookTarget &Target) {
      return jumps(Target, *Target.F, Target.F->doesNotReturn());
    });
  return any_of(instructions(*D.F), [&](const Instruction &I) {
    return isa<CallBase>(I) && mayJump(cast<CallBase>(I));
  });
}

} // namespace allocfn::infer
