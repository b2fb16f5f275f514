#include "Infer/Summary/BasicBlockStates.h"

#include "Infer/Summary/Merging.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

namespace allocfn::infer {

constexpr size_t MostValues = 64;

BasicBlockStates::BasicBlockStates(const Evaluator &Values) : Values(Values) {
  const TrackedObjects &Tracked = Values.Tracked;
  State &Start = Pending[0].emplace_back();
  Start.Objects.resize(Tracked.size());
  for (const TrackedObjects::Field &F : Tracked.Fields) {
    std::optional<unsigned> Object = Tracked.objectOfField(F);
    Start.Fields.push_back(Object ? AbstractValue::address(*Object)
                                  : AbstractValue());
  }
}

const BasicBlock *BasicBlockStates::takeNext(States &Waiting) {
  if (Pending.empty())
    return nullptr;
  auto First = Pending.extract(Pending.begin());
  Waiting = std::move(First.mapped());
  return Values.Origins.blocks()[First.key()];
}

/// LLVM searches the phi, which takes too long after a switch of many cases.
const Use &BasicBlockStates::incoming(const PHINode &Phi,
                                      const Instruction &From) {
  constexpr unsigned MostSearched = 32;
  if (Phi.getNumIncomingValues() <= MostSearched)
    return Phi.getOperandUse(Phi.getBasicBlockIndex(From.getParent()));
  if (!Incoming.count({&Phi, From.getParent()}))
    for (const Use &U : Phi.incoming_values())
      Incoming.try_emplace({&Phi, Phi.getIncomingBlock(U)}, &U);
  return *Incoming.lookup({&Phi, From.getParent()});
}

State BasicBlockStates::afterPhis(const BasicBlock &Block,
                                  const Instruction &From,
                                  const State &Before) {
  State S = Before;
  for (const PHINode &Phi : Block.phis()) {
    AbstractValue Given = Values.locateOrName(incoming(Phi, From), Before);
    bool IsTracked = Given.isAddress()
                         ? !Values.Tracked.isOnlyTested(Given.Object)
                         : Given.Kind != AbstractValue::Form::Number;
    S.set(Phi,
          IsTracked || Values.Tracked.matters(&Phi) ? Given : AbstractValue());
  }
  return S;
}

void BasicBlockStates::enter(const BasicBlock &Block, const Instruction &From,
                             const State &S) {
  // Unoptimized code computes `a && b` in an i1 phi. Track only the first of
  // each basic block, to limit the number of states.
  auto Phis = Block.phis();
  auto Flag = find_if(
      Phis, [](const PHINode &Phi) { return Phi.getType()->isIntegerTy(1); });
  if (Flag == Phis.end())
    return arrive(Block, afterPhis(Block, From, S));
  for (bool Holds : {true, false}) {
    for (const State &Before : Values.assume(incoming(*Flag, From), Holds, S)) {
      State After = afterPhis(Block, From, Before);
      After.set(*Flag,
                AbstractValue::number(Holds ? sign::MinusOne : sign::Zero));
      arrive(Block, std::move(After));
    }
  }
}

static auto valuesOf(State &S) {
  SmallVector<AbstractValue *, 8> All;
  for (auto &Pair : S.Values)
    All.push_back(&Pair.second);
  for (AbstractValue &Field : S.Fields)
    All.push_back(&Field);
  return All;
}

/// Returns false if nothing derived from \p Base, and no test of it, is used
/// after the phis of \p Block.
bool BasicBlockStates::isLive(const Instruction &Base,
                              const BasicBlock &Block) {
  auto [Known, IsNew] = Live.try_emplace(&Base);
  BlockSet &Needed = Known->second;
  if (!IsNew)
    return Needed.contains(&Block);
  SmallVector<const BasicBlock *, 8> Users;
  walkUses(Base, [&](const Use &U) {
    const auto *By = cast<Instruction>(U.getUser());
    const auto *Phi = dyn_cast<PHINode>(By);
    Users.push_back(Phi ? Phi->getIncomingBlock(U) : By->getParent());
    bool IsPartOfTest = !Phi && (By->getType()->isIntegerTy(1) ||
                                 isa<ZExtInst, SExtInst, IntrinsicInst>(By));
    return IsPartOfTest || Values.Origins.originOf(By).Base == &Base
               ? Next::Follow
               : Next::Skip;
  });
  if (isa<PHINode>(Base))
    Needed.insert(Base.getParent());
  while (!Users.empty()) {
    const BasicBlock *At = Users.pop_back_val();
    if (At != Base.getParent() && Needed.insert(At).second)
      Users.append(pred_begin(At), pred_end(At));
  }
  return Needed.contains(&Block);
}

/// Keeps the size of a state from growing with the function's.
void BasicBlockStates::forgetDead(const BasicBlock &Block, State &S) {
  erase_if(S.Values,
           [&](const auto &Pair) { return !isLive(*Pair.first, Block); });
  auto All = valuesOf(S);
  for (unsigned I = Values.Tracked.Inputs.size(); I < S.Objects.size(); ++I)
    if (none_of(All, [&](AbstractValue *T) {
          return T->isAddress() && T->Object == I;
        }))
      S.Objects[I] = {};
}

/// Returns true if the two point into the same objects in the same places.
static bool haveSameShape(const State &A, const State &B) {
  return std::equal(A.Values.begin(), A.Values.end(), B.Values.begin(),
                    B.Values.end(),
                    [](const auto &L, const auto &R) {
                      return L.first == R.first &&
                             L.second.shape() == R.second.shape();
                    }) &&
         std::equal(A.Fields.begin(), A.Fields.end(), B.Fields.begin(),
                    [](const AbstractValue &L, const AbstractValue &R) {
                      return L.shape() == R.shape();
                    });
}

/// Widening: after three offsets of a pointer at a basic block, its offset is
/// unknown. A pointer that moves would else give a new state in each round.
/// Returns true if it has changed \p S.
static bool forgetVaryingOffsets(std::vector<State> &Known, State &S) {
  constexpr size_t MostOffsets = 3;
  auto All = valuesOf(S);
  SmallVector<SmallVector<std::optional<int64_t>, MostOffsets>, 8> Others(
      All.size());
  for (State &Old : Known)
    if (haveSameShape(Old, S) &&
        (Old.Fields != S.Fields || Old.Values != S.Values))
      for (auto [Offsets, Earlier, Now] : zip(Others, valuesOf(Old), All))
        if (Earlier->Offset != Now->Offset &&
            !is_contained(Offsets, Earlier->Offset))
          Offsets.push_back(Earlier->Offset);
  bool Changed = false;
  for (auto [Offsets, Now] : zip(Others, All))
    if (Offsets.size() >= MostOffsets || is_contained(Offsets, std::nullopt))
      Changed |= std::exchange(Now->Offset, std::nullopt).has_value();
  return Changed;
}

void BasicBlockStates::arrive(const BasicBlock &Block, State S) {
  assert(S.Objects.size() == Values.Tracked.size() &&
         S.Fields.size() == Values.Tracked.Fields.size());
  forgetDead(Block, S);
  std::vector<State> &Known = Seen[&Block];
  auto IsKnown = [&] {
    return any_of(Known, [&](const State &Old) {
      return haveSameOutcome(Old, S) && coversCondition(Old, S);
    });
  };
  if (IsKnown() || (forgetVaryingOffsets(Known, S) && IsKnown()))
    return;
  addMerging(Known, S);
  Overflowed |= Known.size() > MostStates || S.Values.size() > MostValues;
  addMerging(Pending[Values.Origins.rankOf(&Block)], std::move(S));
}

} // namespace allocfn::infer
