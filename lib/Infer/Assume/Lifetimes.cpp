// `manual` and `arena` promise that a call shows where each block ends. That is
// false where the other half of an allocator has no entry: a hook without a
// free, or a list that some other function fills or takes from.

#include "Infer/Assume/Assumptions.h"
#include "Infer/Assume/Guards.h"
#include "Infer/Assume/Lists.h"

namespace allocfn::infer {

/// Returns the sentences of the allocating hooks beside which no free is found.
static StringSet<> hooksWithoutFree(const Findings &All) {
  auto GroupOf = [](const Hook &H) {
    return H.IsMember ? H.Where.owner() : Location();
  };
  std::set<std::pair<Location, StringRef>> Frees;
  for (const Finding &F : All)
    if (F.Body->StandsFor && F.Facts && F.Facts->releasesOneBlock() &&
        (F.Facts->Kind == Kind::Free ||
         F.Facts->OnZeroSize == OnZeroSize::Frees))
      for (StringRef Family : F.Facts->Families)
        Frees.emplace(GroupOf(*F.Body->StandsFor), Family);
  StringSet<> Sentences;
  for (const Finding &F : All)
    if (const Hook *H = F.Body->StandsFor;
        H && !H->Sentence.empty() && F.Facts && F.Facts->Kind == Kind::Alloc &&
        !Frees.count({GroupOf(*H), F.Facts->Families.front()}))
      Sentences.insert(H->Sentence);
  return Sentences;
}

/// Returns true if each block that \p Pop takes off the list is then released.
static bool onlyEmpties(const Instruction &Pop, const PathSet &Head,
                        const Program &Whole) {
  constexpr size_t MostBlocks = 64;
  auto Releases = [&](const Instruction &I) {
    return isa<CallBase>(I) &&
           any_of(releasedBy(cast<CallBase>(I), Whole), [&](const Value *V) {
             return loadsFrom(alternativesOf(*V), Head, Whole);
           });
  };
  bool IsReleased = false;
  auto HasRelease = [&](const BasicBlock &Block) {
    bool Has = any_of(Block, Releases);
    IsReleased |= Has;
    return Has;
  };
  return passesBeforeReturn(*Pop.getParent(), HasRelease, MostBlocks) &&
         IsReleased;
}

using FindingsById = std::map<FunctionId, const Finding *>;

namespace {

struct UnpairedFunctions {
  /// Some function without an entry uses their list.
  std::vector<FunctionId> Sure;
  /// Nothing is seen to give to their list, which may hold only unused slots.
  std::set<FunctionId> Doubtful;
};

} // namespace

/// Adds to \p Unpaired the functions that take from \p List if it is filled
/// without a free, and those that fill it if it is taken from without an
/// allocator. \p Helpers only take from a list for their callers.
static void addUnpaired(const Assumption::FreeList &List, bool HoldsWholeBlocks,
                        const std::set<FunctionId> &Helpers,
                        const FindingsById &Found, const Program &Whole,
                        UnpairedFunctions &Unpaired) {
  auto FactsOf = [&](FunctionId Id) {
    auto Own = Found.find(Id);
    return Own == Found.end() ? std::nullopt : Own->second->Facts;
  };
  auto LacksEntry = [&](FunctionId Id, bool Allocates) {
    const Definition *D = Whole.definitionOf(Id);
    if (!D || D->Assumed || D->IsKnown)
      return !D;
    std::optional<HeapFacts> Facts = FactsOf(Id);
    return !Facts || Facts->allocates() != Allocates;
  };
  std::set<FunctionId> Takers, Givers;
  SmallPtrSet<const BasicBlock *, 4> Seen;
  auto NoteTaker = [&](InstructionId At) {
    if (Takers.count(At.Function) ||
        !Seen.insert(Whole.Code[At].getParent()).second)
      return;
    if (Whole.Code[At.Function].getReturnType()->isPointerTy() ||
        !onlyEmpties(Whole.Code[At], {{List.Head}}, Whole))
      Takers.insert(At.Function);
  };
  const Accesses &All = Whole.Index.aliasing(List.Head);
  for (InstructionId At : concat<const InstructionId>(All.Loads, All.Stores)) {
    if (!isPop(Whole.Code[At], Whole))
      continue;
    if (!Helpers.count(At.Function))
      NoteTaker(At);
    else
      for_each(Whole.Index.callsOf(At.Function), NoteTaker);
  }
  // Only a parameter's push is a release. A pool pushes new parts too.
  bool IsFilledUnseen = false;
  for (InstructionId At : All.Stores)
    if (Whole.effectsOf(Whole.Code[At]).Puts)
      Givers.insert(At.Function);
    else
      IsFilledUnseen |= HoldsWholeBlocks && isPush(Whole.Code[At], Whole);
  IsFilledUnseen |=
      any_of(Givers, [&](FunctionId Id) { return LacksEntry(Id, false); });
  for (FunctionId Id : Takers)
    if (IsFilledUnseen)
      Unpaired.Sure.push_back(Id);
    else if (std::optional<HeapFacts> Facts = FactsOf(Id);
             Givers.empty() && Facts && Facts->Lifetime == Lifetime::Manual)
      Unpaired.Doubtful.insert(Id);
  if (any_of(Takers, [&](FunctionId Id) { return LacksEntry(Id, true); }))
    append_range(Unpaired.Sure, Givers);
}

/// Returns those of all free lists, and the entries that wrap the sure ones.
static std::set<FunctionId> findUnpaired(const Findings &All,
                                         const Program &Whole) {
  FindingsById Found;
  for (const Finding &F : All)
    if (F.Facts && F.Body->F)
      Found[F.Body->Id] = &F;
  std::set<FunctionId> Helpers;
  auto Lists = freeListsOf(Whole);
  for (const Assumption::FreeList *List : make_first_range(Lists))
    if (List->Helper)
      Helpers.insert(*List->Helper);
  std::set<std::pair<LocationPath, bool>> Seen;
  UnpairedFunctions Direct;
  for (const auto &[List, Made] : Lists)
    if (bool IsWhole = !Made->Entry && List->How.SlabFamily.empty();
        Seen.emplace(List->Head, IsWhole).second)
      addUnpaired(*List, IsWhole, Helpers, Found, Whole, Direct);
  std::set<FunctionId> Unpaired;
  for (std::vector<FunctionId> &Work = Direct.Sure; !Work.empty();) {
    FunctionId Id = Work.back();
    Work.pop_back();
    if (!Found.count(Id) || !Unpaired.insert(Id).second)
      continue;
    for (InstructionId Call : Whole.Index.callsOf(Id))
      if (auto Caller = Found.find(Call.Function);
          Caller != Found.end() && Caller->second->Wraps.count(Call))
        Work.push_back(Call.Function);
  }
  Unpaired.merge(Direct.Doubtful);
  return Unpaired;
}

void weakenLifetimes(Findings &All, const Program &Whole) {
  std::set<FunctionId> Unpaired = findUnpaired(All, Whole);
  StringSet<> HasFree, HasReset;
  for (const Finding &F : All)
    if (F.Facts && !F.Facts->allocates())
      (F.Facts->Kind == Kind::Free ? HasFree : HasReset)
          .insert(F.Facts->Families.front());
  StringSet<> WithoutFree = hooksWithoutFree(All);
  // Nothing shows who else fills a list whose head has no name.
  for (const Assumption &Made : Whole.assumptions())
    if (!Made.Takes.empty() && Made.Lists.empty() && Made.Chunks.empty())
      WithoutFree.insert(Made.Sentence);
  auto LacksFree = [&](StringRef Text) { return WithoutFree.contains(Text); };
  for (Finding &F : All) {
    if (!F.Facts || F.Facts->Assumed.empty())
      continue;
    HeapFacts &Facts = *F.Facts;
    // The blocks of a pool that has a free, and no reset, may need that free.
    bool MayNeedFree = Facts.Lifetime == Lifetime::Arena &&
                       HasFree.contains(Facts.Families.front()) &&
                       !HasReset.contains(Facts.Families.front());
    bool HasNoFree =
        Facts.Lifetime == Lifetime::Manual && Facts.allocates() &&
        (LacksFree(Facts.Assumed) ||
         any_of(Whole.Memory.sentencesOf(Facts.Assumed), LacksFree));
    if (MayNeedFree || HasNoFree || (F.Body->F && Unpaired.count(F.Body->Id)))
      Facts.Lifetime = Lifetime::Unknown;
  }
}

} // namespace allocfn::infer
