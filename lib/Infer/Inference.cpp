#include "Infer/Inference.h"

#include "Infer/Assume.h"
#include "Infer/Families.h"
#include "Infer/Summary/Solver.h"

using namespace llvm;

namespace allocfn::infer {

using namespace summary;

static Draft draftOf(const Definition &D, Interner &Memory) {
  if (D.Assumed) {
    Draft Given;
    Given.Facts = D.Assumed->Facts;
    return Given;
  }
  if (D.StandsFor && !D.StandsFor->IsLinked)
    return {};
  Draft Found = classify(*D.F, *D.Summary, Memory);
  // The proof may use an assumption that is not about this block.
  if (Found.Facts && Found.Facts->Assumed.empty())
    Found.Facts->Assumed = D.RestsOn;
  return Found;
}

/// Adds what the summaries now show. An earlier finding rests on less, and so
/// it stays, unless the function has turned out to release a whole pool.
static void update(Findings &All, const Program &Whole, Assuming Mode) {
  Findings New;
  for (const Definition &D : Whole.definitions()) {
    const Finding *Earlier =
        New.size() < All.size() ? &All[New.size()] : nullptr;
    if (Earlier && Earlier->Facts && !D.Assumed)
      New.push_back(*Earlier);
    else
      New.push_back({draftOf(D, Whole.memory()), &D});
  }
  settleFamilies(New, Whole, Mode);
  All = std::move(New);
}

Findings findAllocators(Program &Whole) {
  Findings All;
  Whole.link();
  solve(Whole);
  update(All, Whole, Assuming::No);
  if (Whole.acceptAssumedEntries()) {
    solve(Whole);
    update(All, Whole, Assuming::No);
  }
  return All;
}

Findings assumeMore(Program &Whole, Findings Proved) {
  FunctionSet Unpaired = makeAssumptions(Whole);
  update(Proved, Whole, Assuming::Yes);
  for (Finding &F : Proved)
    if (F.Facts && !F.Facts->Assumed.empty() &&
        F.Facts->Lifetime == Lifetime::Manual && Unpaired.contains(F.Body->F))
      F.Facts->Lifetime = Lifetime::Unknown;
  return Proved;
}

} // namespace allocfn::infer
