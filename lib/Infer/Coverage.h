// Counts the heap calls that a configuration identifies in a program.

#ifndef ALLOCFN_INFER_COVERAGE_H
#define ALLOCFN_INFER_COVERAGE_H

#include "Infer/Summary/Program.h"

namespace allocfn::infer {

/// As in `allocfn scan`, the calls inside allocators are left out.
struct Coverage {
  /// Calls of kind alloc or realloc.
  size_t Allocations = 0;
  /// Calls of kind free or free-all.
  size_t Frees = 0;
  /// How many of each have an entry that is assumed.
  size_t AssumedAllocations = 0;
  size_t AssumedFrees = 0;
};

/// The calls in one function of the user's.
struct Caller {
  const llvm::Function *F;
  std::vector<const llvm::CallBase *> Calls;
};

/// Gives one copy of each inline function. The calls leave out intrinsics.
std::vector<Caller> callersIn(const summary::Program &Whole);

Coverage coverageOf(llvm::ArrayRef<Caller> Callers, const Config &C);

} // namespace allocfn::infer

#endif
