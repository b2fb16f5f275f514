// Runs a function on abstract states, and so learns what has become of its
// inputs and new blocks wherever it ends. Paths that reach a block in the same
// state are followed once, and the work is bounded by the function's size.

#ifndef ALLOCFN_SUMMARY_PATHEXPLORER_H
#define ALLOCFN_SUMMARY_PATHEXPLORER_H

#include "Infer/Summary/TrackedObjects.h"

namespace allocfn::summary {

/// Returns nothing if there are too many states to explore.
std::optional<std::vector<Case>> explorePaths(const PointerOrigins &Origins,
                                              const TrackedObjects &Tracked);

} // namespace allocfn::summary

#endif
