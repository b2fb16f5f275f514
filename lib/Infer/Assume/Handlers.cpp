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

/// Returns a call by which \p F is seen to end in longjmp, a throw or the like.
static const CallBase *findJump(const Function &F, const Program &Whole) {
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
        return &Call;
    }
  return nullptr;
}

/// Returns why \p Call, which is one of \p H, may not end the process.
static Obstacle whyNotFatal(const Hook &H, const CallBase &Call,
                            const Program &Whole) {
  InstructionId At = Whole.Code.idOf(Call);
  if (!H.Slot)
    return {"makes {} whose variable or field the IR does not show", At};
  if (H.Targets.empty())
    return {"makes {}, where no input puts a function", At};
  for (const HookTarget &Target : H.Targets) {
    const Summary *Body = Target.bodySummary();
    if (!Body)
      return {Whole.Memory.text("makes {}, which may go to '" +
                                detail::readableName(Target.F->getName()) +
                                "', whose body is not among the inputs"),
              At};
    const Function &F = *Target.Body->F;
    if (!Body->NeverReturns) {
      auto Exit = find_if(F, [](const BasicBlock &Block) {
        return isa<ReturnInst>(Block.getTerminator());
      });
      return {"may return",
              Whole.Code.idOf((Exit == F.end() ? F.back() : *Exit).back())};
    }
    if (const CallBase *Leaves = findJump(F, Whole))
      return {"calls {}, which may jump or throw", Whole.Code.idOf(*Leaves)};
  }
  return {};
}

/// Returns true if the caller of \p D cannot tell where the old block is.
static bool needsHandler(const Definition &D, const Program &Whole) {
  return D.Summary && D.Summary->General.releases() && !hasEntry(D, Whole) &&
         classify(D, Whole.Memory).Refused.Why ==
             Refusal::Cause::UnclearOnFailure;
}

Assumptions findFatalHandlers(const Program &Whole) {
  Assumptions All;
  for (const Hook &H : Whole.hooks()) {
    Assumption New;
    for (const CallBase *Call : H.Calls) {
      const Definition *D =
          Whole.definitionOf(Whole.Code.idOf(*Call->getFunction()));
      if (!D || !Whole.effectsOf(*Call).Fatal.empty() ||
          !needsHandler(*D, Whole))
        continue;
      Obstacle Why = whyNotFatal(H, *Call, Whole);
      if (!Why)
        New.FatalCalls.push_back(Whole.Code.idOf(*Call));
      // A hook that allocates or frees was not meant as a handler.
      else if (Call->use_empty() && !H.Joined->Summary->General.isOnHeap())
        D->NotAssumed[Attempt::FatalHandler] = Why;
    }
    const std::optional<detail::Slot> Slot = H.Slot;
    if (New.FatalCalls.empty() || !Slot)
      continue;
    New.Sentence = Whole.Memory.text("Whatever is in " +
                                     detail::readableSlot(Slot->spell()) +
                                     " ends the process.");
    All.push_back(std::move(New));
  }
  return All;
}

} // namespace allocfn::infer
