// Summarizes every function of a program, callees first. Functions that call
// each other are summarized again until nothing changes.

#ifndef ALLOCFN_SUMMARY_SOLVER_H
#define ALLOCFN_SUMMARY_SOLVER_H

#include "Infer/Summary/Program.h"

namespace allocfn::summary {

/// Summarizes each definition that is stale, and the callers of those whose
/// summary changes. \p Whole must be linked. It uses the Program's threads.
void solve(Program &Whole);

} // namespace allocfn::summary

#endif
