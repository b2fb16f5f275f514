// What a call may do, by its entry, its body or else its attributes.

#include "Infer/Summary/Program.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace allocfn::summary {

const Summary *Program::bodySummaryOf(const CallBase &Call) const {
  const Definition *Callee = calleeOf(Call);
  return Callee && Callee->Summary ? &*Callee->Summary : nullptr;
}

const Summary *Program::summaryOf(const CallBase &Call) const {
  const KnownEntry *Entry = entryOf(Call);
  return Entry ? &Entry->Summary : bodySummaryOf(Call);
}

bool Program::callsLibrary(const CallBase &Call) const {
  return Library.contains(Call.getCalledFunction()) && !Call.isNoBuiltin();
}

bool Program::callsStrlen(const CallBase &Call) const {
  return Strlen.contains(Call.getCalledFunction()) && callsLibrary(Call) &&
         !calleeOf(Call);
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

/// Returns true if \p Call is known to end the process.
static bool terminates(const CallBase &Call) {
  // clang-format off
  constexpr StringRef Known[] = {
      "abort", "exit", "_exit", "_Exit", "quick_exit", "err", "errx", "verr",
      "verrx", "__assert", "__assert_fail", "__assert_func", "__assert_rtn",
      "_assert", "_wassert", "__stack_chk_fail", "_ZSt9terminatev",
      "llvm.trap", "llvm.ubsantrap", "llvm.assume"};
  // clang-format on
  return is_contained(Known,
                      Call.getCalledOperand()->stripPointerCasts()->getName());
}

bool Program::mayJump(const CallBase &Call) const {
  if (const KnownEntry *Entry = entryOf(Call))
    return Entry->Facts.OnFailure == OnFailure::DoesNotReturn;
  if (const Definition *Callee = calleeOf(Call))
    return Callee->MayJump;
  bool Stops = Call.doesNotReturn() ||
               (isa_and_nonnull<UnreachableInst>(Call.getNextNode()) &&
                !Call.hasFnAttr(Attribute::WillReturn));
  return Stops && !terminates(Call);
}

} // namespace allocfn::summary
