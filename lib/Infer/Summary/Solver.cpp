#include "Infer/Summary/Solver.h"

#include "Infer/Summary/PathExplorer.h"
#include "Infer/Summary/PointerUses.h"
#include "Infer/Summary/Schedule.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace allocfn::summary {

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
  /// The first assumption under which it has changed, and the place of that
  /// change among those of its component.
  StringRef ChangeRestsOn;
  unsigned ChangeOrder = 0;
};

} // namespace allocfn::summary

template <> struct llvm::GraphTraits<allocfn::summary::CallNode *> {
  using NodeRef = allocfn::summary::CallNode *;
  using ChildIteratorType = std::vector<NodeRef>::iterator;
  // NOLINTBEGIN(readability-identifier-naming): LLVM chooses these names.
  static NodeRef getEntryNode(NodeRef Root) { return Root; }
  static ChildIteratorType child_begin(NodeRef N) { return N->Callees.begin(); }
  static ChildIteratorType child_end(NodeRef N) { return N->Callees.end(); }
  // NOLINTEND(readability-identifier-naming)
};

namespace allocfn::summary {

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
  forEachIndex(Whole.threads(), ByBody.size(), [&](size_t Index) {
    SmallSetVector<CallNode *, 16> Callees;
    for (const Instruction &I : instructions(*Nodes[Index].Body->F))
      if (const auto *Call = dyn_cast<CallBase>(&I))
        if (CallNode *Callee = ByBody.lookup(Whole.calleeOf(*Call)))
          Callees.insert(Callee);
    Nodes[Index].Callees.assign(Callees.begin(), Callees.end());
  });
  for (CallNode *N : Nodes.back().Callees)
    for (CallNode *Callee : N->Callees)
      Callee->Callers.push_back(N);
  return Nodes;
}

static CaseTable findCases(const PointerOrigins &Origins,
                           TrackedObjects::Table For) {
  using Tests = TrackedObjects::Tests;
  std::optional<size_t> Tried;
  for (Tests Level : {Tests::All, Tests::Sizes, Tests::None}) {
    TrackedObjects Tracked(Origins, For, Level);
    if (Tracked.Refused.Why != Refusal::Cause::None)
      return {{}, {}, Tracked.Refused};
    if (std::exchange(Tried, Tracked.size()) == Tracked.size())
      continue;
    if (auto Cases = explorePaths(Origins, Tracked))
      return {Tracked.Inputs, std::move(*Cases), {}};
  }
  return {{}, {}, {Refusal::Cause::TooManyPaths}};
}

/// The blocks of a program's own `operator new` go to `delete`, whatever they
/// are made from.
static void takeFamily(const HeapFacts &Entry, CaseTable &Table,
                       Interner &Memory) {
  auto Renamed = [&](auto Value) {
    static_cast<Position &>(Value) = {};
    Value.Facts.Families = Entry.Families;
    return Value;
  };
  for (Case &C : Table.Cases) {
    for (ObjectState &Object : C.Objects) {
      if (Object.Block && Entry.allocates())
        Object.Block = Memory.block(Renamed(*Object.Block));
      if (Object.Released && Entry.releasesOneBlock())
        Object.Released = Memory.release(Renamed(*Object.Released));
    }
  }
}

/// Marks what a stub does with the assumption that it is its hook's body.
static void markAssumed(StringRef Sentence, CaseTable &Table,
                        Interner &Memory) {
  auto Marked = [&](auto Value) {
    Value.Facts.Assumed = Memory.joinSentences(Sentence, Value.Facts.Assumed);
    return Value;
  };
  for (Case &C : Table.Cases) {
    for (ObjectState &Object : C.Objects) {
      if (Object.Block)
        Object.Block = Memory.block(Marked(*Object.Block));
      if (Object.Released)
        Object.Released = Memory.release(Marked(*Object.Released));
    }
  }
}

static Summary summarize(const Definition &D, const Program &Whole) {
  PointerOrigins Origins(D, Whole);
  Summary Result = summarizeUses(Origins);
  Result.General = findCases(Origins, TrackedObjects::Table::General);
  if (D.StandsFor)
    markAssumed(D.StandsFor->Assumption, Result.General, Whole.memory());
  else if (D.Replaces && !D.Replaces->Facts.Families.empty())
    takeFamily(D.Replaces->Facts, Result.General, Whole.memory());
  else
    Result.WithFields = findCases(Origins, TrackedObjects::Table::WithFields);
  return Result;
}

namespace {

/// Solves functions that call each other. It writes only to their own nodes and
/// definitions, so components whose callees are done can be solved at once.
class ComponentSolver {
public:
  ComponentSolver(ArrayRef<CallNode *> Component, const Program &Whole,
                  MutableArrayRef<std::mutex> ContextLocks)
      : Component(Component), Whole(Whole), ContextLocks(ContextLocks) {}

  /// A callee without a summary may do anything, and each summary rests on
  /// those before it. So every stage is sound, and the iteration may stop
  /// early.
  void run() {
    // Keeps the time linear in a large cycle.
    constexpr unsigned MostSweeps = 16;
    for (const CallNode *N : Component)
      takeChangesOfCallees(*N);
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
        D.IsStale = false;
        if (!D.Summary || !(*D.Summary == New) || (D.Assumed && Sweep == 0))
          noteChange(*N);
        D.Summary = std::make_unique<Summary>(std::move(New));
      }
    }
  }

private:
  static void markStale(Definition &D, StringRef RestsOn) {
    D.IsStale = true;
    if (D.RestsOn.empty())
      D.RestsOn = RestsOn;
  }

  /// Of several assumptions, takes the one that a single thread would meet
  /// first.
  static void takeChangesOfCallees(const CallNode &N) {
    auto Changed = to_vector<8>(make_filter_range(
        N.Callees, [](const CallNode *Callee) { return Callee->HasChanged; }));
    sort(Changed, [](const CallNode *A, const CallNode *B) {
      return std::tie(A->Component, A->ChangeOrder) <
             std::tie(B->Component, B->ChangeOrder);
    });
    for (const CallNode *Callee : Changed)
      markStale(*N.Body, Callee->ChangeRestsOn);
  }

  void noteChange(CallNode &N) {
    N.HasChanged = true;
    if (N.ChangeRestsOn.empty()) {
      N.ChangeRestsOn = N.Body->RestsOn;
      N.ChangeOrder = Changes++;
    }
    for (const CallNode *Caller : N.Callers)
      if (Caller->Component == N.Component)
        markStale(*Caller->Body, N.Body->RestsOn);
  }

  /// If one function of a component may jump, all may.
  void findJumps() {
    SmallVector<bool, 1> Before;
    for (CallNode *N : Component)
      Before.push_back(std::exchange(N->Body->MayJump, false));
    bool MayJump = any_of(Component, [&](const CallNode *N) {
      return any_of(instructions(*N->Body->F), [&](const Instruction &I) {
        return isa<CallBase>(I) && Whole.mayJump(cast<CallBase>(I));
      });
    });
    for (auto [N, Earlier] : zip(Component, Before)) {
      N->Body->MayJump = MayJump;
      if (MayJump != Earlier)
        noteChange(*N);
    }
  }

  ArrayRef<CallNode *> Component;
  const Program &Whole;
  MutableArrayRef<std::mutex> ContextLocks;
  unsigned Changes = 0;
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
          Contexts.try_emplace(&N->Body->F->getContext(), Contexts.size())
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
  runTasks(Tasks, Whole.threads(), [&](unsigned Index) {
    ComponentSolver(Components[Index], Whole, ContextLocks).run();
  });
}

} // namespace allocfn::summary
