// Solves the program, and then again after each round of assumptions. One may
// lead to more, as when a pool gets its chunks through a hook.

#include "Infer/Assume/Assumptions.h"

namespace allocfn::infer {

static Conclusion conclude(const Definition &D, Interner &Memory) {
  Conclusion Found;
  if (D.Assumed)
    Found.Facts = D.Assumed->Facts;
  else if (!D.StandsFor || D.StandsFor->IsLinked)
    Found = classify(D, Memory);
  // The proof may use an assumption that is not about this block.
  if (Found.Facts && Found.Facts->Assumed.empty())
    Found.Facts->Assumed = D.RestsOn;
  return Found;
}

/// Adds what the summaries now show. An earlier finding rests on less, and so
/// it stays, unless the function has turned out to release a whole pool.
static void update(Findings &All, const Program &Whole, Assuming Mode) {
  All.resize(Whole.definitions().size());
  for (auto [Found, D] : zip(All, Whole.definitions()))
    if (!Found.Facts || D.Assumed)
      Found = {conclude(D, Whole.Memory), &D};
  settleFamilies(All, Whole, Mode);
}

Findings findProved(Program &Whole) {
  Findings All;
  do {
    solve(Whole);
    update(All, Whole, Assuming::No);
  } while (Whole.acceptAssumedEntries());
  return All;
}

/// Makes the assumptions of one round. Returns false if there are none.
static bool assumeMore(Program &Whole, ChunkFinder &Chunks) {
  auto Assume = [&](Assumptions New) {
    for (Assumption &Next : New)
      Whole.assume(std::move(Next));
    return !New.empty();
  };
  auto ForEachWithoutEntry = [&](function_ref<bool(const Definition &)> Try) {
    bool Found = false;
    for (const Definition &D : Whole.definitions())
      if (D.hasBody() && D.F->getReturnType()->isPointerTy() &&
          !hasEntry(D, Whole))
        Found |= Try(D);
    return Found;
  };
  // Hooks come first, and attributes last: they say the least.
  bool Found =
      Assume(findHookAssumptions(Whole)) ||
      ForEachWithoutEntry([&](const Definition &D) {
        return Assume(findPool(D, Chunks)) || Assume(findFreeLists(D, Chunks));
      });
  if (Assume(findPuts(Whole)) || Found)
    return true;
  // Each pass finds the wrappers of the one before.
  while (Assume(findFreeAlls(Whole)))
    Found = true;
  return Found || ForEachWithoutEntry([&](const Definition &D) {
           return Assume(findDeclaredAllocator(D, Whole));
         });
}

Findings findAssumed(Program &Whole, Findings Proved) {
  // Keeps the time linear. Real programs need up to six.
  constexpr unsigned MostRounds = 10;
  ChunkFinder Chunks(Whole);
  for (Assumption &Declared : findDeclaredAllocators(Whole))
    Whole.assume(std::move(Declared));
  solve(Whole);
  for (unsigned Round = 0; Round < MostRounds && assumeMore(Whole, Chunks);
       ++Round)
    solve(Whole);
  update(Proved, Whole, Assuming::Yes);
  std::set<FunctionId> Unpaired = findUnpaired(Whole);
  for (Finding &F : Proved)
    if (F.Facts && !F.Facts->Assumed.empty() && F.Body->F &&
        F.Facts->Lifetime == Lifetime::Manual && Unpaired.count(F.Body->Id))
      F.Facts->Lifetime = Lifetime::Unknown;
  return Proved;
}

} // namespace allocfn::infer
