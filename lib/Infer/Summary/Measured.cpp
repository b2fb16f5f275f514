// Finds the blocks whose usable size the program may ask. It may then use more
// bytes than it has requested, so their entries have `min-size` and no `size`.

#include "Infer/Summary/Classify.h"

#include "Infer/IR/Walk.h"

#include "llvm/IR/Constants.h"

namespace allocfn::infer {

std::function<bool(const Definition &)> findMeasured(const Program &Whole) {
  BackwardWalk Walk(Through::Offsets, SIZE_MAX);
  auto MeasuredBy = [&](const CallBase &Call) -> const Value * {
    std::optional<unsigned> Block = Whole.measuredBy(Call);
    if (const Hook *H = Whole.hookOf(Call))
      for (const HookTarget &Target : H->Targets)
        Block = Block ? Block : Target.Measures;
    return Block && *Block < Call.arg_size() ? Call.getArgOperand(*Block)
                                             : nullptr;
  };
  for (const CallBase *Call : Whole.callsWhere(MeasuredBy))
    Walk.follow(MeasuredBy(*Call));

  DenseSet<const Definition *> Makers;
  // A block that comes out of memory, or from an unknown caller, may be any.
  bool MayBeAny = false;
  Walk.run([&](const Value &V) {
    if (const auto *Parameter = dyn_cast<Argument>(&V)) {
      const Function &F = *Parameter->getParent();
      MayBeAny |= !F.hasLocalLinkage() || F.hasAddressTaken();
      for (InstructionId Call : Whole.Index.callsOf(Whole.Code.idOf(F)))
        Walk.follow(Whole.Code[Call].getOperand(Parameter->getArgNo()));
    } else if (const auto *Call = dyn_cast<CallBase>(&V)) {
      const Definition *Callee = Whole.calleeOf(*Call);
      Makers.insert(Callee);
      if (Callee && Callee->hasBody())
        Walk.followResultsOf(*Callee->F);
      else
        MayBeAny |= !Whole.entryOf(*Call);
    } else {
      MayBeAny |= !isa<Constant, AllocaInst>(V);
    }
  });
  return [=](const Definition &D) { return MayBeAny || Makers.contains(&D); };
}

} // namespace allocfn::infer
