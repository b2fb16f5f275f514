// What a call may do, by its entry, its body or else its attributes.

#include "Infer/Summary/Program.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace allocfn::infer {

std::vector<const CallBase *>
Program::callsWhere(function_ref<bool(const CallBase &)> Test) const {
  return collect<const CallBase *>(
      Code.Threads, Index.ByModule, [&](const ModuleIndex &Part, auto &Found) {
        for (const ModuleIndex::Call &At : Part.Calls)
          if (const auto &Call = cast<CallBase>(Code[At.At]); Test(Call))
            Found.push_back(&Call);
      });
}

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

/// \p Stops: the call is not expected to return. \p Returns: it surely does.
static Jump jumpTo(const CallTarget &Target, const Value &Callee, bool Stops,
                   bool Returns) {
  if (const KnownEntry *Entry = Target.entry())
    return Entry->Facts.OnFailure == OnFailure::DoesNotReturn ? Jump::May
                                                              : Jump::No;
  if (Target.Body)
    return Target.Body->Jumps;
  if (terminates(Callee))
    return Jump::No;
  return Stops                        ? Jump::May
         : Returns || Target.Measures ? Jump::No
                                      : Jump::IfUnseenCodeDoes;
}

Jump Program::jumpOf(const CallBase &Call) const {
  bool WillReturn = Call.hasFnAttr(Attribute::WillReturn);
  bool RunsNoProgram = isa<IntrinsicInst>(Call) || Call.isInlineAsm() ||
                       Call.onlyReadsMemory() ||
                       (Link.callsLibrary(Call) && !Link.takesCallback(Call));
  return jumpTo(
      targetOf(Call), *Call.getCalledOperand(),
      Call.doesNotReturn() ||
          (isa_and_nonnull<UnreachableInst>(Call.getNextNode()) && !WillReturn),
      WillReturn || RunsNoProgram);
}

Jump Program::jumpOf(const Definition &D) const {
  Jump Most = Jump::No;
  if (D.StandsFor)
    for (const HookTarget &Target : D.StandsFor->Targets)
      Most = std::max(
          Most, jumpTo(Target, *Target.F, Target.F->doesNotReturn(), false));
  else
    for (const Instruction &I : instructions(*D.F))
      if (const auto *Call = dyn_cast<CallBase>(&I))
        Most = std::max(Most, jumpOf(*Call));
  return Most;
}

} // namespace allocfn::infer
