// The assumption that a handler for failed allocations ends the process.
//
//   void *must_grow(void *p, size_t n) {
//     p = try_grow(p, n);
//     if (!p) on_no_memory(n);
//     return p;
//   }
//
// If try_grow frees the old block on only some failures, a caller that went on
// could not tell whether it is gone. This is assumed only for such a function,
// and of a hook whose known targets neither return nor end in a jump.

#include "Infer/Assume/Addresses.h"
#include "Infer/Assume/Assumptions.h"
#include "Support/Demangle.h"

namespace allocfn::infer {

/// Returns true if \p F is seen to end in longjmp, a throw or the like.
static bool endsInJump(const Function &F, const Program &Whole) {
  SmallSetVector<const Function *, 8> Reached;
  Reached.insert(&F);
  for (size_t I = 0; I < Reached.size(); ++I)
    for (const CallBase &Call : callsIn(*Reached[I], Whole)) {
      if (!Whole.neverReturns(Call) &&
          !isa_and_nonnull<UnreachableInst>(Call.getNextNode()))
        continue;
      if (const Definition *Callee = Whole.calleeOf(Call);
          Callee && Callee->hasBody())
        Reached.insert(Callee->F);
      else if (Whole.jumpOf(Call) == Jump::May)
        return true;
    }
  return false;
}

static bool seemsFatal(const Hook &H, const Program &Whole) {
  return !H.Targets.empty() && all_of(H.Targets, [&](const HookTarget &Target) {
    const Summary *Body = Target.bodySummary();
    return Body && Body->NeverReturns && !endsInJump(*Target.Body->F, Whole);
  });
}

Assumptions findFatalHandlers(const Program &Whole) {
  Assumptions All;
  for (const Hook &H : Whole.hooks()) {
    std::string Slot(H.Slot ? H.Slot->spell().str() : "");
    if (Slot.empty() || !seemsFatal(H, Whole))
      continue;
    Assumption New;
    for (const CallBase *Call : H.Calls)
      if (const Definition *D =
              Whole.definitionOf(Whole.Code.idOf(*Call->getFunction()));
          D && Whole.effectsOf(*Call).Fatal.empty() && !hasEntry(*D, Whole) &&
          classify(*D, Whole.Memory).Refused.Why ==
              Refusal::Cause::UnclearOnFailure)
        New.FatalCalls.push_back(Whole.Code.idOf(*Call));
    if (New.FatalCalls.empty())
      continue;
    New.Sentence = Whole.Memory.text(
        "Whatever is in " + detail::readableSlot(Slot) + " ends the process.");
    All.push_back(std::move(New));
  }
  return All;
}

} // namespace allocfn::infer
