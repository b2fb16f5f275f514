// Solves the program, and then again after each round of assumptions. One may
// lead to more, as when a pool gets its chunks through a hook.

#include "Infer/Assume/Assumptions.h"
#include "Infer/Assume/Votes.h"
#include "Support/Source.h"

namespace allocfn::infer {

static Conclusion conclude(const Definition &D, Assuming Mode,
                           Interner &Memory) {
  Conclusion Found;
  if (D.Assumed)
    Found.Facts = D.Assumed->Facts;
  else if (!D.StandsFor || D.StandsFor->IsLinked)
    Found = classify(D, Memory);
  if (Found.NeedsPremise && Mode == Assuming::No)
    Found.Facts.reset();
  // The proof may use an assumption that is not about this block.
  if (Found.Facts && Found.Facts->Assumed.empty())
    Found.Facts->Assumed = D.RestsOn;
  return Found;
}

/// Weakens the keys of new findings that the rest of the program may make
/// false.
static void weakenByUse(Findings &All, const std::vector<bool> &HadFacts,
                        const Program &Whole) {
  DenseMap<const Definition *, const Finding *> Allocators;
  for (const Finding &F : All)
    if (F.Facts && F.Facts->allocates())
      Allocators[F.Body] = &F;
  auto Counted = findCounted(Whole, [&](const Definition &D) {
    const Finding *F = Allocators.lookup(&D);
    return F ? &F->Wraps : nullptr;
  });
  auto IsMeasured = findMeasured(Whole);
  for (size_t I = 0; I < All.size(); ++I) {
    std::optional<HeapFacts> &Facts = All[I].Facts;
    if (!Facts || !Facts->allocates() || HadFacts[I])
      continue;
    if (Facts->Lifetime == Lifetime::Manual && Counted.contains(All[I].Body))
      Facts->Lifetime = Lifetime::Unknown;
    if (!Facts->Size.empty() && IsMeasured(*All[I].Body))
      Facts->MinSize = std::exchange(Facts->Size, {});
  }
}

/// Adds what the summaries now show. An earlier finding rests on less, and so
/// it stays.
static void update(Findings &All, const Program &Whole, Assuming Mode) {
  All.resize(Whole.definitions().size());
  std::vector<bool> HadFacts;
  for (const Finding &F : All)
    HadFacts.push_back(F.Facts.has_value());
  const auto Hidden = findHiddenFrees(Whole);
  forEachIndex(Whole.Code.Threads, All.size(), [&](size_t Index) {
    Finding &Found = All[Index];
    const Definition &D = Whole.definitions()[Index];
    if (Found.Facts)
      return;
    Found = {conclude(D, Mode, Whole.Memory), &D};
    auto Own = D.F ? Hidden.find(D.Id) : Hidden.end();
    if (Own == Hidden.end())
      return;
    for (auto [Parameter, At] : Own->second)
      if (Found.Facts && Found.Facts->Pool != Parameter &&
          !(Found.Facts->Releases && Found.Facts->Releases->Index == Parameter))
        Found = {Conclusion::refuse({Refusal::Cause::SeveralReleased, At}), &D};
  });
  settleFamilies(All, Whole, Mode);
  weakenByUse(All, HadFacts, Whole);
  TouchedParameters Touched(Whole);
  for (Finding &F : All)
    if (F.Facts)
      F.Facts->Touches = Touched.of(*F.Body, *F.Facts);
}

Findings findProved(Program &Whole) {
  Findings All;
  do {
    solve(Whole);
    update(All, Whole, Assuming::No);
  } while (Whole.acceptAssumedEntries());
  return All;
}

/// Returns what the copies of an inline function or of a header's static have
/// in common, and nothing for any other function.
static std::string keyOfCopies(const Function &F) {
  if (F.hasLinkOnceODRLinkage() || F.hasWeakODRLinkage())
    return F.getName().str();
  return F.hasLocalLinkage() ? detail::placeInHeader(F) : "";
}

/// Each module has a copy of such a function, and only some have the callers
/// that show what it is. Gives the others the same entry.
static void assumeForCopies(Program &Whole) {
  // Each copy of a static allocator may have variables of its own.
  StringSet<> WithBooks;
  for (const Assumption &Made : Whole.assumptions())
    if (Made.Entry && !Made.State.empty())
      WithBooks.insert(Made.Entry->second.Families.front());
  StringMap<const Assumption *> ByKey;
  StringSet<> Names;
  for (const Assumption &Made : Whole.assumptions()) {
    if (!Made.Entry)
      continue;
    const Function *F = &Whole.Code[Made.Entry->first];
    if (F->hasLocalLinkage() &&
        WithBooks.contains(Made.Entry->second.Families.front()))
      continue;
    if (std::string Key = keyOfCopies(*F); !Key.empty()) {
      ByKey.try_emplace(Key, &Made);
      Names.insert(F->getName());
    }
  }
  for (const Definition *Next : collect<const Definition *>(
           Whole.Code.Threads, Whole.definitions(),
           [&](const Definition &D, auto &Found) {
             if (D.hasBody() && Names.contains(D.F->getName()))
               Found.push_back(&D);
           })) {
    const Definition &D = *Next;
    const Assumption *Made = ByKey.lookup(keyOfCopies(*D.F));
    if (!Made || !Made->Entry || hasEntry(D, Whole) ||
        !isAlike(*D.Type, *Whole.Code[Made->Entry->first].getFunctionType()))
      continue;
    Assumption Same = *Made;
    Same.Entry = {D.Id, Made->Entry->second};
    Whole.assume(std::move(Same));
  }
}

/// Calls \p Step until it returns false. A limit keeps the time linear.
static void repeat(unsigned Most, Program &Whole, function_ref<bool()> Step) {
  for (unsigned Done = 0; Done < Most; ++Done)
    if (!Step())
      return;
  Whole.AssumptionsWereCutShort = true;
}

/// Makes the assumptions of one round. Returns false if there are none.
static bool assumeMore(Program &Whole, ChunkFinder &Chunks) {
  auto Assume = [&](Assumptions New) {
    for (Assumption &Next : New)
      Whole.assume(std::move(Next));
    return !New.empty();
  };
  // One assumption may change what the next function is taken for. So all
  // threads only pick the functions that are worth trying in order.
  using Finder = function_ref<Assumptions(const Definition &)>;
  auto ForEach = [&](Finder Try) {
    bool Found = false;
    Whole.Code.Progress.expect(Whole.definitions().size());
    for (const Definition *D : collect<const Definition *>(
             Whole.Code.Threads, Whole.definitions(),
             [&](const Definition &Next, auto &Worthwhile) {
               if (Next.hasBody() && !Try(Next).empty())
                 Worthwhile.push_back(&Next);
               Whole.Code.Progress.advance();
             }))
      Found |= Assume(Try(*D));
    return Found;
  };
  auto ForEachWithoutEntry = [&](Finder Find) {
    return ForEach([&](const Definition &D) {
      return D.F->getReturnType()->isPointerTy() && !hasEntry(D, Whole)
                 ? Find(D)
                 : Assumptions();
    });
  };
  // Hooks come first, and attributes last: they say the least.
  bool Found = Assume(findHookAssumptions(Whole)) ||
               ForEachWithoutEntry([&](const Definition &D) {
                 Assumptions Pool = findPool(D, Chunks);
                 return Pool.empty() ? findFreeLists(D, Chunks) : Pool;
               });
  if (Assume(findPuts(Whole)) || Found)
    return true;
  std::map<FunctionId, Votes> Used = countVotes(
      Whole, [&](const Definition &D) { return hasEntry(D, Whole); });
  if (ForEach([&](const Definition &D) {
        auto Own = Used.find(D.Id);
        return Own == Used.end() ? Assumptions()
                                 : findRoot(D, Own->second, Chunks);
      }) ||
      ForEachWithoutEntry(
          [&](const Definition &D) { return findResize(D, Whole); }) ||
      Assume(findFrees(Chunks)))
    return true;
  // Each pass finds the wrappers of the one before.
  constexpr unsigned MostPasses = 16;
  repeat(MostPasses, Whole, [&] {
    bool More = Assume(findFreeAlls(Whole)) || Assume(findResets(Whole));
    Found |= More;
    return More;
  });
  bool HasNewAllocators = false;
  repeat(MostPasses, Whole, [&] {
    bool More = !Found && (Assume(findSoleHolders(Whole)) ||
                           Assume(findBuilders(Whole)) ||
                           Assume(findFatalHandlers(Whole)));
    HasNewAllocators |= More;
    if (More)
      solve(Whole);
    return More;
  });
  return Found || (HasNewAllocators && Assume(findFrees(Chunks))) ||
         ForEachWithoutEntry([&](const Definition &D) {
           return findDeclaredAllocator(D, Whole);
         });
}

Findings findAssumed(Program &Whole, Findings Proved) {
  // Real programs need up to ten.
  constexpr unsigned MostRounds = 16;
  ChunkFinder Chunks(Whole);
  for (auto Find : {findDeclaredAllocators, findSmallAlignments, findMinusOnes})
    for (Assumption &Next : Find(Whole))
      Whole.assume(std::move(Next));
  solve(Whole);
  unsigned Round = 0;
  repeat(MostRounds, Whole, [&] {
    Whole.Code.Progress.begin("making round " + Twine(++Round) +
                              " of the assumptions");
    if (!assumeMore(Whole, Chunks))
      return false;
    Whole.Code.Progress.begin("following round " + Twine(Round) +
                              " of the assumptions");
    assumeForCopies(Whole);
    solve(Whole);
    return true;
  });
  update(Proved, Whole, Assuming::Yes);
  weakenLifetimes(Proved, Whole);
  Whole.Code.Progress.begin("looking for movable blocks");
  findMovable(Proved, Chunks);
  return Proved;
}

} // namespace allocfn::infer
