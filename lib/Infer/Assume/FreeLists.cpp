// The assumption that a free list before an allocator is that allocator.
//
//   struct node *get(void) {              void put(struct node *n) {
//     struct node *n = spare;               n->next = spare;
//     if (!n) return malloc(sizeof *n);     spare = n;
//     spare = n->next;                    }
//     return n;
//   }
//
// The store that takes a block off the list makes it a new block, and the one
// that puts a block on releases it. All else about these functions, such as
// whether they keep the block, is then proved as usual.
//
// Where the program also puts parts of a buffer on the list, the allocator's
// free could not take those. The function then has a family of its own.

#include "Infer/Assume/Assumptions.h"
#include "Infer/Assume/Lists.h"
#include "Infer/Summary/Formulas.h"

#include "llvm/IR/InstIterator.h"

namespace allocfn::infer {

/// Returns true if \p F looks for a block in which a field equals a parameter
/// other than the size. That is a cache, whose blocks keep their contents.
static bool searchesByKey(const Function &F, const Program &Whole) {
  auto IsKey = [&](const Value *Field, const Value *Key) {
    return isa<Argument>(Key) && isa<LoadInst>(Field) &&
           isa<LoadInst, PHINode>(cast<LoadInst>(Field)
                                      ->getPointerOperand()
                                      ->stripInBoundsConstantOffsets()) &&
           none_of(callsIn(F, Whole), [&](const CallBase &Call) {
             return blockFrom(Call, Whole) &&
                    any_of(Call.args(), [&](const Value *Operand) {
                      return leavesOf(*Operand, Whole).count(Key);
                    });
           });
  };
  return any_of(instructions(F), [&](const Instruction &I) {
    return isa<ICmpInst>(I) && cast<ICmpInst>(I).isEquality() &&
           (IsKey(I.getOperand(0), I.getOperand(1)) ||
            IsKey(I.getOperand(1), I.getOperand(0)));
  });
}

Assumptions findFreeLists(const Definition &D, ChunkFinder &Chunks) {
  const Program &Whole = Chunks.Whole;
  const std::vector<Case> &Cases = D.Summary->General.Cases;
  auto Fresh = find_if(Cases, [](const Case &C) {
    return C.returnsBlock() && !C.block()->Escaped && !C.block()->MadeFrom;
  });
  if (Fresh == Cases.end() || searchesByKey(*D.F, Whole) ||
      any_of(sourcesOfResult(*D.F, Whole),
             [](PointerSource S) { return isa<GlobalVariable>(S.Origin); }))
    return {};
  NewBlock Block = *Fresh->block()->Block;
  Block.IsExact = false;
  Block.Facts.Alignment = {};
  Block.setContents(Contents::Unknown);
  // Nothing says that a block on the list is as large as this call asks.
  if (!constantIn(Block.Facts.Size))
    Block.Facts.Size = {};
  SmallVector<Pop, 1> Pops = findPops(*D.F, Whole);
  for (const Pop &Taken : Pops) {
    if (Chunks.usageOf(Taken.Head).MayBeStatic)
      return {};
    // The first part may get to the head by way of another's link.
    PathSet Links =
        loadedBy(alternativesOf(*Taken.Unlink->getValueOperand()), Whole);
    bool LinksSlices = any_of(Links, [&](const LocationPath &Link) {
      return any_of(Chunks.slicesStoredIn(Link), [&](InstructionId Store) {
        return Store.Function == D.Id ||
               any_of(leavesOf(*Whole.Code[Store].getOperand(0), Whole),
                      [&](const Value *V) { return blockFrom(*V, Whole); });
      });
    });
    for (const CallBase &Call : callsIn(*D.F, Whole))
      if (const Value *Pushed = pushedBy(Call, {{Taken.Head}}, Whole))
        LinksSlices |= isSlice(*Pushed);
    if (LinksSlices || Chunks.usageOf(Taken.Head).HoldsSlices)
      Block.SlabFamily = Whole.Memory.text(D.F->getName());
  }

  Assumptions All;
  for (const Pop &Taken : Pops) {
    Assumption New;
    New.Sentence = sentenceFor(Taken, Whole);
    auto Take = [&](const Instruction &After, const Instruction &Pointer) {
      if (!Whole.effectsOf(Pointer).Becomes)
        New.Takes.push_back(
            {Whole.Code.idOf(After), Whole.Code.idOf(Pointer), Block});
    };
    if (Taken.Helper)
      Take(*Taken.Helper, *Taken.Helper);
    // A stack's count may go down before its top is read.
    for (const LoadInst *Load :
         Taken.Helper ? decltype(Taken.Loads)() : Taken.Loads)
      if (Load->getParent() == Taken.Unlink->getParent() &&
          Taken.Unlink->comesBefore(Load))
        Take(*Load, *Load);
      else
        Take(*Taken.Unlink, *Load);
    addList(Taken, Block, Whole, New);
    if (std::optional<uint64_t> Bytes = constantIn(Block.Facts.Size))
      New.Sentence = Whole.Memory.joinSentences(
          New.Sentence,
          Whole.Memory.text("Each has " + Twine(*Bytes) + " bytes or more."));
    if (!New.Takes.empty())
      All.push_back(std::move(New));
  }
  return All;
}

Assumptions findPuts(const Program &Whole) {
  Assumptions All;
  std::set<InstructionId> Seen;
  // Many functions may take from one list.
  std::map<LocationPath, std::vector<InstructionId>> PushesOnto;
  for (const auto &Assumed : freeListsOf(Whole)) {
    const Assumption::FreeList *List = Assumed.first;
    auto [Known, IsNew] = PushesOnto.try_emplace(List->Head);
    std::vector<InstructionId> &Pushes = Known->second;
    if (IsNew)
      for (InstructionId Store : Whole.Index.aliasing(List->Head).Stores)
        if (const Instruction &Link = Whole.Code[Store];
            isa<Argument>(Link.getOperand(0)->stripInBoundsConstantOffsets()) &&
            !Whole.effectsOf(Link).Puts && isPush(Link, Whole))
          Pushes.push_back(Store);
    Assumption New;
    New.Sentence = List->How.Facts.Assumed;
    for (InstructionId Store : std::exchange(Pushes, {}))
      if (isOtherList(Whole.Code[Store], *List, Whole))
        Pushes.push_back(Store);
      else if (Seen.insert(Store).second)
        New.Puts.emplace_back(Store, List->How);
    if (!New.Puts.empty())
      All.push_back(std::move(New));
  }
  return All;
}

} // namespace allocfn::infer
