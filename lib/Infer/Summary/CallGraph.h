// The definitions of a program with their callees, in an order in which they
// can be solved side by side.

#ifndef ALLOCFN_INFER_SUMMARY_CALLGRAPH_H
#define ALLOCFN_INFER_SUMMARY_CALLGRAPH_H

#include "Infer/IR/Threads.h"
#include "Infer/Summary/Callees.h"

namespace allocfn::infer {

class Program;

struct CallNode {
  /// Null for the root, which calls everything.
  Definition *Body = nullptr;
  std::vector<CallNode *> Callees;
  /// The index of its component, callees first, and its place in that.
  unsigned Component = 0, Place = 0;

  // The solver's own. It counts its sweeps over a component from 1, and has 0
  // for what has not changed.
  unsigned ChangedInSweep = 0;
  bool JumpHasChanged = false;
  /// The most that its calls may do, but for those within its component.
  std::optional<Jump> OwnJump;
};

/// Functions that call each other, or else one function.
using Component = SmallVector<CallNode *, 1>;

/// A cycle that is worth all threads.
struct LargeCycle {
  unsigned Component;
  /// Of two nodes with a call between them, the later waits for the earlier.
  std::vector<Dependents> Order;
};

/// Components that call only each other and those of earlier stages.
struct Stage {
  std::vector<unsigned> Small;
  /// One for each of those. A caller waits for its callees.
  std::vector<Dependents> Order;
  /// These come after the small ones.
  std::vector<LargeCycle> Large;
};

struct CallGraph {
  explicit CallGraph(Program &Whole);

  /// The last node is the root.
  std::vector<CallNode> Nodes;
  std::vector<Component> Components;
  std::vector<Stage> Stages;
};

} // namespace allocfn::infer

#endif
