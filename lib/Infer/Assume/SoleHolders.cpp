// The assumption that a constructor's caller is the only holder of its block.
//
//   struct box *box_new(void) {
//     struct box *b = must_get(sizeof *b);
//     pthread_mutex_init(&b->guard, NULL);
//     return b;
//   }
//
// Nothing proves that pthread_mutex_init does not keep the address. This is
// assumed of a function whose results are all new blocks, and which is not seen
// to keep one (Keepers.h). All else about it is proved as usual.

#include "Infer/Assume/Addresses.h"
#include "Infer/Assume/Assumptions.h"
#include "Infer/Assume/Keepers.h"
#include "Infer/Summary/TrackedObjects.h"
#include "Support/Text.h"

#include "llvm/IR/CFG.h"

namespace allocfn::infer {

/// Returns true if some case hands out a block that others may have.
static bool losesBlock(const CaseTable &Table) {
  return any_of(Table.Cases, [](const Case &C) {
    return C.returns() && (C.Refused.Why == Refusal::Cause::Escapes ||
                           C.Refused.Why == Refusal::Cause::Freed ||
                           (C.block() && C.block()->Exposed));
  });
}

/// Returns where \p D would hand out a block, but for the holders of that.
static std::optional<Place> findPlace(const Definition &D) {
  const Summary &S = *D.Summary;
  if (D.Type->getReturnType()->isPointerTy() && losesBlock(S.General))
    return Place{Place::In::Return, 0};
  if (losesBlock(S.WithFields))
    for (const Input &In : S.WithFields.Inputs)
      if (In.Field == 0 && !In.OnlyTested &&
          S.Parameters[In.Parameter].Words == 1)
        return Place{Place::In::Pointee, In.Parameter};
  return std::nullopt;
}

/// Leaves out the paths that clean up after a failure.
static KeeperFinder::BasicBlocks leadingToResult(const Function &F) {
  KeeperFinder::BasicBlocks Found;
  SmallVector<const BasicBlock *, 16> Pending;
  for (const BasicBlock &Block : F) {
    const auto *Return = dyn_cast<ReturnInst>(Block.getTerminator());
    if (!Return)
      continue;
    const auto *Phi = dyn_cast_or_null<PHINode>(Return->getReturnValue());
    Found.insert(&Block);
    for (const BasicBlock *From : predecessors(&Block))
      if (!Phi || Phi->getParent() != &Block ||
          !isa<ConstantPointerNull>(Phi->getIncomingValueForBlock(From)))
        Pending.push_back(From);
  }
  while (!Pending.empty())
    if (const BasicBlock *Next = Pending.pop_back_val();
        Found.insert(Next).second)
      Pending.append(pred_begin(Next), pred_end(Next));
  return Found;
}

/// Adds where \p Site puts its block. Returns false if that has another holder
/// already, or may be made from a block that is not the function's own.
static bool addStarts(const Instruction &Site, const TrackedObjects &Tracked,
                      const PointerOrigins &Origins,
                      SmallVectorImpl<Carrier> &Starts) {
  Starts.push_back({&Site});
  if (Origins.Whole.effectsOf(Site).Becomes)
    return true;
  const auto &Call = cast<CallBase>(Site);
  const CaseTable &Callee = *Tracked.casesOf(Call);
  auto IsOwn = [&](const Value *Old) {
    return isa<ConstantPointerNull>(Old) || is_contained(Tracked.Sites, Old);
  };
  for (const Case &C : Callee.Cases) {
    if (!C.block() || !C.returns())
      continue;
    std::optional<uint8_t> From = C.block()->MadeFrom;
    if (C.block()->Escaped ||
        (From && !all_of(alternativesOf(*Call.getArgOperand(
                             Callee.Inputs[*From].Parameter)),
                         IsOwn)))
      return false;
    for (auto [In, After] : zip(Callee.Inputs, C.Fields))
      if (In.Field && After.isAddress() && C.Objects[After.Object].Block) {
        auto [Holder, Offset] =
            Origins.originOf(Call.getArgOperand(In.Parameter));
        if (!Offset || !isa<AllocaInst, Argument>(Holder))
          return false;
        Starts.push_back({Holder, addOffsets(Offset, In.Field)});
      }
  }
  return true;
}

static Obstacle findOtherHolder(const Definition &D, Place Where,
                                KeeperFinder &Keepers, const Program &Whole) {
  bool IsStored = Where.Where == Place::In::Pointee;
  PointerOrigins Origins(D, Whole);
  TrackedObjects Tracked(Origins,
                         IsStored ? TrackedObjects::Table::WithFields
                                  : TrackedObjects::Table::General,
                         TrackedObjects::Tests::None);
  SmallVector<Carrier, 4> Starts;
  if (IsStored)
    Starts.push_back({D.F->getArg(Where.Index), 0});
  for (const Instruction *Site : Tracked.Sites)
    if (!addStarts(*Site, Tracked, Origins, Starts))
      return {"gets from {} a block that may have another holder already",
              Whole.Code.idOf(*Site)};
  KeeperFinder::BasicBlocks Within = leadingToResult(*D.F);
  for (const CallBase &Call : callsIn(*D.F, Whole))
    if (const KnownEntry *Entry = Whole.entryOf(Call);
        Entry && Entry->Facts.resets() && Tracked.mayBeReset() &&
        Within.contains(Call.getParent()))
      return {"calls {}, which may release the block", Whole.Code.idOf(Call)};
  Fate Found = Keepers.follow(Starts, &Within);
  if (IsStored)
    Found.StoredInto.erase({Where.Index, 0});
  if (Found.Kept)
    return Found.Kept;
  if (!Found.StoredInto.empty())
    return keptBy(*Found.StoredInto.begin()->second, Whole);
  if (IsStored && Found.Returned.count(std::nullopt))
    return {"both returns the block and stores it through a parameter"};
  return {};
}

/// Returns what keeps \p D from being an allocator once \p Assumed is granted.
static Obstacle findOtherObstacle(const Definition &D,
                                  const SoleHolder &Assumed,
                                  const Program &Whole) {
  Definition Trial;
  Trial.Id = D.Id;
  Trial.F = D.F;
  Trial.Type = D.Type;
  Trial.SizeBits = D.SizeBits;
  Trial.OnlyHolder = Assumed;
  Trial.Summary = std::make_unique<Summary>(summarize(Trial, Whole));
  Conclusion Found = classify(Trial, Whole.Memory);
  if (Found.Facts && Found.Facts->Kind == Kind::Alloc &&
      Found.Facts->Result == Assumed.Of)
    return {};
  return {"would be no 'alloc' even if its caller were the only holder",
          std::nullopt, Found.Facts ? Refusal() : Found.Refused};
}

Assumptions findSoleHolders(const Program &Whole) {
  return collectInParts<Assumption>(
      Whole.Code.Threads, Whole.definitions(),
      [&](const auto &Part, Assumptions &All) {
        KeeperFinder Keepers(Whole);
        for (const Definition &D : Part) {
          D.NotAssumed.erase(Attempt::Constructor);
          std::optional<Place> Where =
              D.hasBody() && !D.OnlyHolder ? findPlace(D) : std::nullopt;
          if (!Where || hasEntry(D, Whole))
            continue;
          Obstacle &Why = D.NotAssumed[Attempt::Constructor];
          Why = findOtherHolder(D, *Where, Keepers, Whole);
          if (Why)
            continue;
          Assumption New;
          New.Sentence = Whole.Memory.text(
              "The block that " + detail::printable(D.F->getName()) +
              " hands out is still live, and its caller is the only holder.");
          New.OnlyHolder = {D.Id, *Where};
          Why = findOtherObstacle(D, {*Where, New.Sentence}, Whole);
          if (!Why)
            All.push_back(std::move(New));
        }
      });
}

} // namespace allocfn::infer
