// Chooses the calls whose inlining gives a pointer analysis a new object.

#ifndef ALLOCFN_INLINE_PLAN_H
#define ALLOCFN_INLINE_PLAN_H

#include "allocfn/Recognizer.h"

#include "llvm/ADT/DenseMap.h"

namespace allocfn::detail {

enum class CalleeRole : uint8_t {
  /// An allocating entry that gets its block from another call.
  Wrapper,
  /// One that has no body here, or hands out memory that it holds, as a pool
  /// does. Its call stays, so that an analysis can take it for an allocation.
  Root,
  /// A function with no entry, through which a wrapper's block passes.
  Helper,
};

struct PlannedCall {
  llvm::CallBase *Call;
  /// Seen through casts and aliases.
  llvm::Function *Callee;
  CalleeRole Role;
};

/// Each function's calls, in order.
using InlinePlan =
    llvm::DenseMap<const llvm::Function *, std::vector<PlannedCall>>;

/// Leaves out the calls of hooks, and of a C library that is only declared.
InlinePlan planInlining(llvm::Module &M, const Recognizer &R);

} // namespace allocfn::detail

#endif
