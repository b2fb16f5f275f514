// Summarizes every function of a program, callees first. Functions that call
// each other are summarized again until nothing changes.

#include "Infer/Summary/Program.h"

#include "Infer/Summary/Hooks.h"
#include "Infer/Summary/PointerUses.h"
#include "Infer/Summary/State.h"

namespace allocfn::infer {

/// That a block is kept nowhere else may rest on assumptions, and so may that a
/// path ends.
static StringRef sentencesBehind(const PointerOrigins &Origins,
                                 const TrackedObjects &Tracked) {
  const Program &Whole = Origins.Whole;
  StringRef All;
  if (Whole.assumptions().empty())
    return All;
  for (const Instruction *Site : Tracked.Sites)
    All = Whole.Memory.joinSentences(All, usesOf(*Site, Origins).RestsOn);
  for (const ModuleIndex::Call &Call : Whole.Index.callsIn(Origins.Body.Id))
    if (StringRef Own = Whole.effectsOf(Whole.Code[Call.At]).Fatal;
        !Own.empty())
      All = Whole.Memory.joinSentences(All, Own);
  return All;
}

static CaseTable findCases(const PointerOrigins &Origins,
                           TrackedObjects::Table For) {
  using Tests = TrackedObjects::Tests;
  std::optional<size_t> &TooMany =
      Origins.Body.TooManyPathsWith[static_cast<size_t>(For)];
  for (Tests Level : {Tests::All, Tests::Sizes, Tests::None}) {
    TrackedObjects Tracked(Origins, For, Level);
    if (Tracked.Refused.Why != Refusal::Cause::None)
      return {{}, {}, Tracked.Refused};
    if (TooMany && Tracked.size() >= *TooMany)
      continue;
    std::optional<std::vector<Case>> Cases = explorePaths(Origins, Tracked);
    if (!Cases) {
      TooMany = Tracked.size();
      continue;
    }
    Interner &Memory = Origins.Whole.Memory;
    if (StringRef Sentences = sentencesBehind(Origins, Tracked);
        !Sentences.empty())
      for (Case &C : *Cases)
        Memory.changeFacts(C, [&](auto &Changed) {
          Changed.Facts.Assumed =
              Memory.joinSentences(Changed.Facts.Assumed, Sentences);
        });
    return {Tracked.Inputs, std::move(*Cases), {}};
  }
  return {{}, {}, {Refusal::Cause::TooManyPaths}};
}

Summary summarize(const Definition &D, const Program &Whole) {
  if (D.StandsFor)
    return joinTargets(*D.StandsFor, D.StandsFor->View, Whole);
  PointerOrigins Origins(D, Whole);
  Summary Result = summarizeUses(Origins);
  Result.General = findCases(Origins, TrackedObjects::Table::General);
  if (!D.Replaces || D.Replaces->Facts.Families.empty()) {
    Result.WithFields = findCases(Origins, TrackedObjects::Table::WithFields);
    return Result;
  }
  // The blocks of a program's own `operator new` go to `delete`, whatever they
  // are made from.
  for (Case &C : Result.General.Cases)
    Whole.Memory.changeFacts(C, [&](auto &Changed) {
      if (Changed.Facts.releasesOneBlock() ==
          D.Replaces->Facts.releasesOneBlock()) {
        static_cast<Position &>(Changed) = {};
        Changed.Facts.Families = D.Replaces->Facts.Families;
      }
    });
  return Result;
}

namespace {

/// Solves functions that call each other. The work on a node writes only to
/// that and its definition, and reads only its callees.
struct ComponentSolver {
  const Component &Own;
  const Program &Whole;
  /// With this, several threads work. The result is the same.
  ArrayRef<Dependents> Order = {};

  void forEachNode(function_ref<void(CallNode &)> Work) const {
    if (Order.empty())
      for (CallNode *N : Own)
        Work(*N);
    else
      runTasks(Whole.Code.Threads, Order, [&](unsigned I) { Work(*Own[I]); });
  }

  /// A callee without a summary may do anything, and each summary rests on
  /// those before it. So every stage is sound, and the iteration may stop
  /// early.
  void run() const {
    Whole.Code.Progress.advance(Own.size());
    // Keeps the time linear in a large cycle.
    constexpr unsigned MostSweeps = 16;
    for (CallNode *N : Own)
      for (const CallNode *Callee : N->Callees)
        if (Callee->ChangedInSweep || Callee->JumpHasChanged)
          N->Body->markStale(Callee->Body->RestsOn);
    if (none_of(Own, [](const CallNode *N) { return N->Body->IsStale; }))
      return;
    findJumps();
    // What has changed since may leave them fewer paths.
    for (CallNode *N : Own)
      N->Body->TooManyPathsWith = {};
    for (unsigned Sweep = 1; Sweep <= MostSweeps; ++Sweep) {
      forEachNode([&](CallNode &N) { update(N, Sweep); });
      if (none_of(
              Own,
              [&](const CallNode *N) { return N->ChangedInSweep == Sweep; }) ||
          !isCycle())
        return;
    }
    for (const CallNode *N : Own)
      N->Body->HasSettled = false;
  }

  bool isCycle() const {
    return Own.size() > 1 || is_contained(Own.front()->Callees, Own.front());
  }

  void update(CallNode &N, unsigned Sweep) const {
    Definition &D = *N.Body;
    for (const CallNode *Callee : N.Callees)
      if (Callee->Component == N.Component && Callee->ChangedInSweep &&
          Callee->ChangedInSweep + (Callee->Place >= N.Place) == Sweep)
        D.markStale(Callee->Body->RestsOn);
    if (!D.IsStale)
      return;
    Summary New = summarize(D, Whole);
    assert(isWellFormed(New.General) && isWellFormed(New.WithFields));
    D.IsStale = false;
    if (!D.Summary || !(*D.Summary == New) || (D.Assumed && Sweep == 1))
      N.ChangedInSweep = Sweep;
    D.Summary = std::make_unique<Summary>(std::move(New));
  }

  /// If one function of a component may jump, all may.
  void findJumps() const {
    Jump Before = Own.front()->Body->Jumps;
    bool WereAlike = true;
    for (CallNode *N : Own)
      WereAlike &= std::exchange(N->Body->Jumps, Jump::No) == Before;
    Jump Most = Jump::No;
    for (CallNode *N : Own) {
      if (N->Body->IsStale || !N->OwnJump)
        N->OwnJump = Whole.jumpOf(*N->Body);
      Most = std::max(Most, N->OwnJump.value_or(Jump::May));
    }
    for (CallNode *N : Own) {
      N->Body->Jumps = Most;
      N->JumpHasChanged = !WereAlike || Most != Before;
    }
    for (CallNode *N : Own)
      for (const CallNode *Callee : N->Callees)
        if (Callee->JumpHasChanged)
          N->Body->markStale(Callee->Body->RestsOn);
  }
};

} // namespace

void solve(Program &Whole) {
  CallGraph &Graph = Whole.callGraph();
  for (CallNode &N : Graph.Nodes) {
    N.ChangedInSweep = 0;
    N.JumpHasChanged = false;
  }
  Whole.Code.Progress.expect(Graph.Nodes.size());
  for (const Stage &Next : Graph.Stages) {
    runTasks(Whole.Code.Threads, Next.Order, [&](unsigned Task) {
      ComponentSolver{Graph.Components[Next.Small[Task]], Whole}.run();
    });
    for (const LargeCycle &Cycle : Next.Large)
      ComponentSolver{Graph.Components[Cycle.Component], Whole, Cycle.Order}
          .run();
  }
}

} // namespace allocfn::infer
