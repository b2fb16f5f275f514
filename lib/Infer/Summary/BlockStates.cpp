#include "Infer/Summary/BlockStates.h"

#include "Infer/Summary/Merging.h"

using namespace llvm;

namespace allocfn::summary {

constexpr size_t MostValues = 64;

BlockStates::BlockStates(const Evaluator &Values)
    : Values(Values), Live(Values.Origins) {
  const TrackedObjects &Tracked = Values.Tracked;
  State &Start = Pending[0].emplace_back();
  Start.Objects.resize(Tracked.size());
  for (const TrackedObjects::Field &F : Tracked.Fields) {
    std::optional<unsigned> Object = Tracked.objectOfField(F);
    Start.Fields.push_back(Object ? Term::address(*Object) : Term());
  }
}

const BasicBlock *BlockStates::takeNext(States &Waiting) {
  if (Pending.empty())
    return nullptr;
  auto First = Pending.extract(Pending.begin());
  Waiting = std::move(First.mapped());
  return Values.Origins.blocks()[First.key()];
}

State BlockStates::afterPhis(const BasicBlock &Block, const Instruction &From,
                             const State &Before) const {
  State S = Before;
  for (const PHINode &Phi : Block.phis()) {
    Term Given = Values.locateOrName(
        Phi.getIncomingValueForBlock(From.getParent()), Before);
    bool IsTracked = Given.isAddress()
                         ? !Values.Tracked.isOnlyTested(Given.Object)
                         : Given.Kind != Term::Form::Number;
    S.set(Phi, IsTracked || Values.Tracked.matters(&Phi) ? Given : Term());
  }
  return S;
}

void BlockStates::enter(const BasicBlock &Block, const Instruction &From,
                        const State &S) {
  // Unoptimized code computes `a && b` in an i1 phi. Track only the first of
  // each block, to limit the number of states.
  auto Phis = Block.phis();
  auto Flag = find_if(
      Phis, [](const PHINode &Phi) { return Phi.getType()->isIntegerTy(1); });
  if (Flag == Phis.end())
    return arrive(Block, afterPhis(Block, From, S));
  for (bool Holds : {true, false}) {
    for (const State &Before : Values.assume(
             Flag->getIncomingValueForBlock(From.getParent()), Holds, S)) {
      State After = afterPhis(Block, From, Before);
      After.set(*Flag, Term::number(Holds ? sign::MinusOne : sign::Zero));
      arrive(Block, std::move(After));
    }
  }
}

static auto termsOf(State &S) {
  SmallVector<Term *, 8> All;
  for (auto &Pair : S.Values)
    All.push_back(&Pair.second);
  for (Term &Field : S.Fields)
    All.push_back(&Field);
  return All;
}

void BlockStates::forgetDead(const BasicBlock &Block, State &S) {
  erase_if(S.Values,
           [&](const auto &Pair) { return !Live.isLive(*Pair.first, Block); });
  auto Terms = termsOf(S);
  for (unsigned I = Values.Tracked.Inputs.size(); I < S.Objects.size(); ++I)
    if (none_of(Terms,
                [&](Term *T) { return T->isAddress() && T->Object == I; }))
      S.Objects[I] = {};
}

/// Returns true if the two point into the same objects in the same places.
static bool haveSameShape(State &A, State &B) {
  auto Left = termsOf(A), Right = termsOf(B);
  return llvm::equal(make_first_range(A.Values), make_first_range(B.Values)) &&
         std::equal(Left.begin(), Left.end(), Right.begin(),
                    [](Term *L, Term *R) { return L->shape() == R->shape(); });
}

/// A pointer that moves would give a new state for each offset that it reaches.
/// Once a block has seen a few offsets of one, it has seen them all.
static void forgetVaryingOffsets(std::vector<State> &Known, State &S) {
  constexpr size_t MostOffsets = 3;
  auto Terms = termsOf(S);
  SmallVector<SmallVector<std::optional<int64_t>, MostOffsets>, 8> Others(
      Terms.size());
  for (State &Old : Known)
    if (haveSameShape(Old, S))
      for (auto [Offsets, Earlier, Now] : zip(Others, termsOf(Old), Terms))
        if (Earlier->Offset != Now->Offset &&
            !is_contained(Offsets, Earlier->Offset))
          Offsets.push_back(Earlier->Offset);
  for (auto [Offsets, Now] : zip(Others, Terms))
    if (Offsets.size() >= MostOffsets || is_contained(Offsets, std::nullopt))
      Now->Offset.reset();
}

void BlockStates::arrive(const BasicBlock &Block, State S) {
  forgetDead(Block, S);
  std::vector<State> &Known = Seen[&Block];
  auto IsKnown = [&] {
    return any_of(Known, [&](const State &Old) {
      return coversCondition(Old, S) && haveSameOutcome(Old, S);
    });
  };
  if (IsKnown())
    return;
  forgetVaryingOffsets(Known, S);
  if (IsKnown())
    return;
  addMerging(Known, S);
  Overflowed |= Known.size() > MostStates || S.Values.size() > MostValues;
  addMerging(Pending[Values.Origins.rankOf(&Block)], std::move(S));
}

} // namespace allocfn::summary
