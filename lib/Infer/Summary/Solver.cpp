// Summarizes every function of a program, callees first. Functions that call
// each other are summarized again until nothing changes.

#include "Infer/Summary/Program.h"

#include "Infer/IR/Threads.h"
#include "Infer/Summary/Hooks.h"
#include "Infer/Summary/PointerUses.h"
#include "Infer/Summary/State.h"

#include "llvm/ADT/SCCIterator.h"

namespace allocfn::infer {

struct CallNode {
  /// Null for the root, which calls everything.
  Definition *Body = nullptr;
  std::vector<CallNode *> Callees;
  std::vector<CallNode *> Callers;
  /// The index of its component, callees first.
  unsigned Component = 0;
  /// The index of its LLVMContext.
  unsigned Context = 0;
  /// Its summary has changed, or whether it may jump.
  bool HasChanged = false;
};

} // namespace allocfn::infer

template <> struct llvm::GraphTraits<allocfn::infer::CallNode *> {
  using NodeRef = allocfn::infer::CallNode *;
  using ChildIteratorType = std::vector<NodeRef>::iterator;
  // NOLINTBEGIN(readability-identifier-naming): LLVM chooses these names.
  static NodeRef getEntryNode(NodeRef Root) { return Root; }
  static ChildIteratorType child_begin(NodeRef N) { return N->Callees.begin(); }
  static ChildIteratorType child_end(NodeRef N) { return N->Callees.end(); }
  // NOLINTEND(readability-identifier-naming)
};

namespace allocfn::infer {

/// The last node is the root.
static std::vector<CallNode> buildCallGraph(Program &Whole) {
  std::vector<CallNode> Nodes(Whole.definitions().size() + 1);
  DenseMap<const Definition *, CallNode *> ByBody;
  for (Definition &D : Whole.definitions()) {
    CallNode &N = Nodes[ByBody.size()];
    N.Body = &D;
    ByBody[&D] = &N;
    Nodes.back().Callees.push_back(&N);
  }
  forEachIndex(Whole.Code.Threads, ByBody.size(), [&](size_t Index) {
    SmallSetVector<CallNode *, 16> Callees;
    const Definition &D = *Nodes[Index].Body;
    if (!D.StandsFor)
      for (const ModuleIndex::Call &Call : Whole.Index.callsIn(D.Id))
        Callees.insert(
            ByBody.lookup(Whole.calleeOf(cast<CallBase>(Whole.Code[Call.At]))));
    else if (!D.StandsFor->IsCallback)
      for (const HookTarget &Target : D.StandsFor->Targets)
        Callees.insert(ByBody.lookup(Target.Body));
    Callees.remove(nullptr);
    Nodes[Index].Callees.assign(Callees.begin(), Callees.end());
  });
  for (CallNode *N : Nodes.back().Callees)
    for (CallNode *Callee : N->Callees)
      Callee->Callers.push_back(N);
  return Nodes;
}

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

/// Solves functions that call each other. It writes only to their own nodes and
/// definitions, so components whose callees are done can be solved at once.
struct ComponentSolver {
  ArrayRef<CallNode *> Component;
  const Program &Whole;
  MutableArrayRef<std::mutex> ContextLocks;

  /// A callee without a summary may do anything, and each summary rests on
  /// those before it. So every stage is sound, and the iteration may stop
  /// early.
  void run() {
    // Keeps the time linear in a large cycle.
    constexpr unsigned MostSweeps = 16;
    for (const CallNode *N : Component)
      for (const CallNode *Callee : N->Callees)
        if (Callee->HasChanged)
          N->Body->markStale(Callee->Body->RestsOn);
    auto IsStale = [](const CallNode *N) { return N->Body->IsStale; };
    if (any_of(Component, IsStale))
      findJumps();
    for (unsigned Sweep = 0; Sweep < MostSweeps && any_of(Component, IsStale);
         ++Sweep) {
      for (CallNode *N : make_filter_range(Component, IsStale)) {
        // Folding a constant or laying out a struct writes to the context.
        std::lock_guard<std::mutex> Lock(ContextLocks[N->Context]);
        Definition &D = *N->Body;
        Summary New = summarize(D, Whole);
        assert(isWellFormed(New.General) && isWellFormed(New.WithFields));
        D.IsStale = false;
        if (!D.Summary || !(*D.Summary == New) || (D.Assumed && Sweep == 0))
          noteChange(*N);
        D.Summary = std::make_unique<Summary>(std::move(New));
      }
    }
  }

  static void noteChange(CallNode &N) {
    N.HasChanged = true;
    for (const CallNode *Caller : N.Callers)
      if (Caller->Component == N.Component)
        Caller->Body->markStale(N.Body->RestsOn);
  }

  /// If one function of a component may jump, all may.
  void findJumps() {
    SmallVector<Jump, 1> Before;
    for (CallNode *N : Component)
      Before.push_back(std::exchange(N->Body->Jumps, Jump::No));
    Jump Most = Jump::No;
    for (const CallNode *N : Component)
      Most = std::max(Most, Whole.jumpOf(*N->Body));
    for (auto [N, Earlier] : zip(Component, Before)) {
      N->Body->Jumps = Most;
      if (Most != Earlier)
        noteChange(*N);
    }
  }
};

} // namespace

void solve(Program &Whole) {
  std::vector<CallNode> Nodes = buildCallGraph(Whole);
  std::vector<SmallVector<CallNode *, 1>> Components;
  DenseMap<const LLVMContext *, unsigned> Contexts;
  for (auto Next = scc_begin(&Nodes.back()); (*Next).front()->Body; ++Next) {
    for (CallNode *N : *Next) {
      N->Component = Components.size();
      N->Context =
          Contexts.try_emplace(&N->Body->Type->getContext(), Contexts.size())
              .first->second;
    }
    Components.emplace_back((*Next).begin(), (*Next).end());
  }

  // With a lane for each context, a thread seldom waits for a context's lock.
  std::vector<Task> Tasks(Components.size());
  for (const CallNode *N : Nodes.back().Callees) {
    Tasks[N->Component].Lane = N->Context;
    for (const CallNode *Caller : N->Callers)
      if (Caller->Component != N->Component)
        Tasks[N->Component].Dependents.push_back(Caller->Component);
  }
  std::vector<std::mutex> ContextLocks(Contexts.size());
  runTasks(Whole.Code.Threads, Tasks, [&](unsigned Index) {
    ComponentSolver{Components[Index], Whole, ContextLocks}.run();
  });
}

} // namespace allocfn::infer
