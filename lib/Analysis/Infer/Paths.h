// Runs a function on abstract states, and so learns what has become of its
// blocks and parameters at each `ret`. Paths that reach a block in the same
// state are followed once, and the work is bounded by the function's size.

#ifndef ALLOCFN_INFER_PATHS_H
#define ALLOCFN_INFER_PATHS_H

#include "Analysis/Infer/State.h"

namespace allocfn::infer {

struct Exit {
  Fact Returned;
  State After;
};

struct Paths {
  std::vector<Exit> Exits;
  /// After some allocation has failed, a path aborts or throws...
  bool FailureStops = false;
  /// ...or may use the null pointer.
  bool FailureIsUndefined = false;
};

/// Returns nothing if there are too many states to explore.
std::optional<Paths> explore(const Flow &Body, const Subjects &Followed);

} // namespace allocfn::infer

#endif
