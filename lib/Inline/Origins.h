// Where the pointer that a function hands out may come from, within its body.
//
//   void *get(size_t n) { void *p; fill(&p, n); return checked(p); }
//
// Here it is the result of `checked`, and what `fill` stores through its first
// parameter. The walk ignores the order of instructions and the fields of a
// variable. It only chooses what to inline, so it need not be exact.

#ifndef ALLOCFN_INLINE_ORIGINS_H
#define ALLOCFN_INLINE_ORIGINS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/InstrTypes.h"

#include <optional>

namespace allocfn::detail {

/// The parameter through which a function stores a pointer, or nothing for its
/// result.
using Outlet = std::optional<unsigned>;

struct Origins {
  llvm::SmallVector<std::pair<const llvm::CallBase *, Outlet>, 2> Calls;
  /// The pointer may be one that the function was given.
  bool HasArgument = false;
  /// It may be loaded from memory that outlives the call, as a pool's cursor.
  bool HasHeldMemory = false;
};

/// A call may hand on one of its arguments, so the walk goes on through those,
/// unless the call \p Allocates.
Origins findOrigins(const llvm::Function &F, Outlet Out,
                    llvm::function_ref<bool(const llvm::CallBase &)> Allocates);

} // namespace allocfn::detail

#endif
