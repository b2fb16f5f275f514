#include "Infer/Assume/Addresses.h"

#include "llvm/IR/IntrinsicInst.h"

namespace allocfn::infer {

/// Returns true for a call such as `align_up(p, 16)`.
static bool onlyComputes(const CallBase &Call, const Program &Whole,
                         unsigned Depth = 0) {
  constexpr size_t MostBlocks = 4, MostDepth = 2;
  const Definition *Callee = Whole.calleeOf(Call);
  if (!Callee || !Callee->F || !hasNItemsOrLess(*Callee->F, MostBlocks))
    return isa<IntrinsicInst>(Call) && Call.doesNotAccessMemory();
  BackwardWalk Walk(Through::Arithmetic);
  Walk.followResultsOf(*Callee->F);
  bool Computes = true;
  Walk.run([&](const Value &V) {
    const auto *Inner = dyn_cast<CallBase>(&V);
    if (Computes && Inner && Depth < MostDepth &&
        onlyComputes(*Inner, Whole, Depth + 1))
      for_each(Inner->args(), [&](const Use &U) { Walk.follow(U); });
    else
      Computes &= isa<Argument, ConstantData>(V);
  });
  return Computes;
}

static ValueSet findLeaves(const Value &V, const Program &Whole,
                           bool ThroughLoads) {
  ValueSet Leaves;
  BackwardWalk Walk(Through::Arithmetic);
  Walk.follow(&V);
  Walk.run([&](const Value &Leaf) {
    const auto *Call = dyn_cast<CallBase>(&Leaf);
    if (Call && onlyComputes(*Call, Whole))
      for_each(Call->args(), [&](const Use &U) { Walk.follow(U); });
    else if (!isa<ConstantData>(Leaf))
      Leaves.insert(&Leaf);
    if (ThroughLoads && isa<LoadInst>(Leaf) && !Walk.isPastLimit())
      Walk.follow(cast<LoadInst>(Leaf).getPointerOperand());
  });
  return Leaves;
}

ValueSet leavesOf(const Value &V, const Program &Whole) {
  return findLeaves(V, Whole, false);
}

ValueSet leavesThroughLoads(const Value &V, const Program &Whole) {
  return findLeaves(V, Whole, true);
}

PathSet loadedBy(const ValueSet &Values, const Program &Whole) {
  PathSet All;
  for (const Value *V : Values)
    if (const auto *Load = dyn_cast<LoadInst>(V))
      All.insert(pathOf(*Load, Whole));
  return All;
}

bool loadsFrom(const ValueSet &Values, const PathSet &From,
               const Program &Whole) {
  return any_of(loadedBy(Values, Whole),
                [&](const LocationPath &Path) { return From.overlaps(Path); });
}

static PointerSources findSources(BackwardWalk &Walk, const Program &Whole) {
  PointerSources Found;
  Walk.run([&](const Value &V) {
    const auto *Call = dyn_cast<CallBase>(&V);
    const Summary *Callee = Call ? Whole.bodySummaryOf(*Call) : nullptr;
    const Value *Returned = Callee && Callee->Returns
                                ? Call->getArgOperand(*Callee->Returns)
                            : Call ? Call->getReturnedArgOperand()
                                   : nullptr;
    if (Returned)
      Walk.follow(*find(Call->args(), Returned));
    else if (!isa<ConstantPointerNull, UndefValue>(V))
      Found.push_back({&V, Walk.shownAt(V)});
  });
  return Found;
}

PointerSources sourcesOf(const Use &Pointer, const Program &Whole) {
  BackwardWalk Walk(Through::Offsets);
  Walk.follow(Pointer);
  return findSources(Walk, Whole);
}

PointerSources sourcesOfResult(const Function &F, const Program &Whole) {
  BackwardWalk Walk(Through::Offsets);
  if (F.getReturnType()->isPointerTy())
    Walk.followResultsOf(F);
  return findSources(Walk, Whole);
}

const ObjectState *blockFrom(const Value &Call, const Program &Whole) {
  const Summary *Callee =
      isa<CallBase>(Call) ? Whole.summaryOf(cast<CallBase>(Call)) : nullptr;
  if (!Callee)
    return nullptr;
  const ObjectState *Found = nullptr;
  // A case that moves or fills the block says the most.
  auto Rank = [](const ObjectState &Block) {
    return std::pair(Block.MadeFrom.has_value(),
                     Block.Block->Facts.Contents == Contents::Unknown);
  };
  for (const Case &C : Callee->General.Cases)
    if (C.returnsBlock() && (!Found || Rank(*C.block()) > Rank(*Found)))
      Found = C.block();
  return Found;
}

ValueSet releasedBy(const CallBase &Call, const Program &Whole) {
  ValueSet Released;
  if (const Summary *Callee = Whole.summaryOf(Call))
    Callee->General.forEachRelease([&](unsigned Index, const Release &) {
      Released.insert(Call.getArgOperand(Index));
    });
  return Released;
}

} // namespace allocfn::infer
