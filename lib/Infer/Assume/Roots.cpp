// The assumption that a function is an allocator if its callers use its result
// as fresh memory (Votes.h), and its body does not contradict that (Anatomy.h).

#include "Infer/Assume/Anatomy.h"
#include "Infer/Assume/Assumptions.h"
#include "Infer/Assume/Votes.h"
#include "Support/Demangle.h"
#include "Support/Source.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

namespace allocfn::infer {

StringRef familyFor(const Definition &D, const Anatomy &Body,
                    ChunkFinder &Chunks) {
  const Program &Whole = Chunks.Whole;
  std::set<Location> Structs =
      Body.Pool ? structsOf(*Body.Pool, Whole) : std::set<Location>();
  // Two allocators may carve the same type of page.
  auto HasSamePool = [&](size_t Number) {
    const auto &Entry = Whole.assumptions()[Number].Entry;
    std::set<Location> Other;
    if (Entry && Entry->second.Pool)
      Other = structsOf(*Whole.Code[Entry->first].getArg(*Entry->second.Pool),
                        Whole);
    return Structs == Other || any_of(Structs, [&](const Location &Type) {
             return Other.count(Type);
           });
  };
  if (auto Number = Whole.allocatorStates().findFirst(Body.State, HasSamePool))
    if (const auto &Entry = Whole.assumptions()[*Number].Entry)
      return Entry->second.Families.front();
  // Two files may each have a static pool of one name. But the copies of a
  // header's function are one allocator, unless each has books of its own.
  bool IsCopy = Body.State.empty() && !detail::placeInHeader(*D.F).empty();
  unsigned Earlier = IsCopy ? 0 : Whole.countAssumed(D.F->getName());
  return Whole.Memory.text(D.F->getName() +
                           (Earlier ? "." + utostr(Earlier + 1) : ""));
}

/// Returns \p Size, times another parameter if the function multiplies the two.
static Formula sizeFrom(const Argument &Size, const Program &Whole) {
  SmallVector<const Argument *, 2> Factors{&Size};
  bool IsClear = walkUses(Size, [&](const Use &U) {
    const auto *By = cast<Instruction>(U.getUser());
    if (By->getOpcode() != Instruction::Mul || Factors.size() > 1)
      return isa<CastInst>(By) ? Next::Follow : Next::Skip;
    ValueSet Other = leavesOf(*By->getOperand(!U.getOperandNo()), Whole);
    if (Other.size() == 1 && isa<Argument>(Other.front()))
      Factors.push_back(cast<Argument>(Other.front()));
    return Other.empty() || Factors.size() > 1 ? Next::Skip : Next::Stop;
  });
  return IsClear ? productOf(Factors, Whole.Memory) : Formula();
}

/// Returns the family of the blocks that \p D returns, if all are of one.
static StringRef soleFamilyOf(const Definition &D, Interner &Memory) {
  std::set<StringRef> All;
  for (const Case &C : D.Summary->General.Cases) {
    const NewBlock *Block = C.returnsBlock() ? C.block()->Block : nullptr;
    if (Block)
      All.insert(!Block->SlabFamily.empty()
                     ? Block->SlabFamily
                     : Memory.text(
                           Block->Facts.Families.front() +
                           (Block->Offset ? "+" + itostr(Block->Offset) : "")));
  }
  return All.size() == 1 ? *All.begin() : "";
}

/// Returns true if all that \p Body recycles is on a free list from which it is
/// assumed to take. That list's frees have a family already.
static bool recyclesOnlyItsList(const Definition &D, const Anatomy &Body,
                                const Program &Whole) {
  PathSet Own;
  for (const Instruction &I : instructions(*D.F))
    for (const Instruction *Taken : Whole.effectsOf(I).Takes)
      if (isa<LoadInst>(Taken) && isa<StoreInst>(I)) {
        Own.insert(pathOf(*Taken, Whole));
        for (const LocationPath &Link :
             loadedBy(alternativesOf(*I.getOperand(0)), Whole))
          Own.insert(Link);
      }
  return !Body.ReturnsOwnMemory && all_of(Body.Bases, [&](const auto &Base) {
    return Own.overlaps(Base);
  });
}

/// Returns true if \p D asks for just \p Size bytes, and returns an address
/// further into that block.
static bool skipsPartOf(const Argument &Size, const Definition &D,
                        const Anatomy &Body) {
  return any_of(Body.Fresh,
                [&](const CallBase *Call) {
                  return is_contained(Call->args(), &Size);
                }) &&
         any_of(D.Summary->General.Cases, [](const Case &C) {
           return C.returnsBlock() &&
                  (C.block()->Block->Offset || C.block()->Block->VariesIn);
         });
}

/// Returns true if \p F links the parts of a new block to each other.
static bool cutsUpChunk(const Function &F, const Program &Whole) {
  return any_of(instructions(F), [&](const Instruction &I) {
    return isa<StoreInst>(I) && isSlice(*I.getOperand(0)) &&
           all_of(I.operands(), [&](const Value *Part) {
             return any_of(leavesOf(*Part, Whole), [&](const Value *Leaf) {
               return blockFrom(*Leaf, Whole);
             });
           });
  });
}

/// Returns true if the debug information gives \p F a result of `const T *`.
static bool returnsReadOnly(const Function &F) {
  const DISubprogram *Source = F.getSubprogram();
  if (!Source || !Source->getType() ||
      Source->getType()->getTypeArray().size() == 0)
    return false;
  const auto *Pointer =
      dyn_cast_or_null<DIDerivedType>(Source->getType()->getTypeArray()[0]);
  return Pointer && Pointer->getTag() == dwarf::DW_TAG_pointer_type &&
         Pointer->getBaseType() &&
         Pointer->getBaseType()->getTag() == dwarf::DW_TAG_const_type;
}

Assumptions findRoot(const Definition &D, const Votes &Used,
                     ChunkFinder &Chunks) {
  const Program &Whole = Chunks.Whole;
  auto [Size, Sized] = Used.size();
  // Without a size, only its free tells a pool from a queue or an array.
  bool HasSize = Sized >= 2 || (Sized == 1 && Used.Written >= 2);
  // A few callers may give a number that is the size of the struct by chance.
  HasSize &= Sized * 5 >= Used.Written;
  if (Used.IsThinWrapper || Used.Read * 3 > std::max(Sized, Used.Written) ||
      (!HasSize && Used.Written < 2 && !cutsUpChunk(*D.F, Whole)))
    return {};
  Anatomy Body(D, Chunks, HasSize ? D.F->getArg(Size) : nullptr);
  if (Body.Contradiction.empty() && Body.recycles() && Body.State.empty())
    Body.Contradiction = "keeps no record of what it has handed out";
  if (Body.Contradiction.empty() && returnsReadOnly(*D.F))
    Body.Contradiction = "returns memory that its callers may only read";
  if (!HasSize && (!Body.recycles() || !hasFreeList(Body, Chunks)))
    return {};
  if (!Body.Contradiction.empty()) {
    D.NotAssumed[Attempt::Allocator] = Body.refusal(Whole);
    return {};
  }
  // Code that is not seen could be anything, and needs more votes.
  constexpr unsigned VotesForUnseen = 3;
  if (!Body.recycles() && Body.Fresh.empty() &&
      (Body.Unseen.empty() || Sized < VotesForUnseen))
    return {};

  HeapFacts Facts;
  StringRef Family = Body.Unseen.empty() && recyclesOnlyItsList(D, Body, Whole)
                         ? soleFamilyOf(D, Whole.Memory)
                         : "";
  Assumption New;
  if (Family.empty()) {
    Family = familyFor(D, Body, Chunks);
    New.State = Body.State;
    if (HasSize)
      New.Cursor = cursorOf(*D.F, Whole);
    else
      for_each(Body.Bases, [&](auto &Head) { New.State.insert(Head); });
    if (Body.Pool && Body.recycles())
      Facts.Pool = Body.Pool->getArgNo();
    for (const ChunkStore &Chunk :
         Body.recycles() ? findChunkStores(*D.F, Whole) : ChunkStores())
      New.Chunks.insert(Chunk.Where);
  }
  Facts.Families = Whole.Memory.names(Family);
  Facts.Result = Place{Place::In::Return, 0};
  if (HasSize && !skipsPartOf(*D.F->getArg(Size), D, Body))
    Facts.MinSize = sizeFrom(*D.F->getArg(Size), Whole);
  Facts.Lifetime = Lifetime::Unknown;
  New.Entry = {D.Id, Facts};
  New.Sentence = Whole.Memory.text(
      detail::printable(detail::readableName(D.F->getName())) +
      " hands out memory that is not in use" +
      (Facts.MinSize.empty() ? "."
                             : ", of at least the size that it is asked for."));
  New.Evidence = Whole.Memory.text(
      Twine(HasSize ? Sized : Used.Written) + " of " + Twine(Used.Calls) +
      (HasSize ? " callers use it at that size."
               : " callers write it before they read it."));
  return {New};
}

} // namespace allocfn::infer
