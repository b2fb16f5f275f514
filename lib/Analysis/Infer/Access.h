// What one use does with a pointer, and what a whole function does with each of
// its parameters. LLVM's capture tracking cannot say this: it neither follows a
// pointer that is stored in its own block, nor looks into callees.

#ifndef ALLOCFN_INFER_ACCESS_H
#define ALLOCFN_INFER_ACCESS_H

#include "Analysis/Infer/Flow.h"

namespace allocfn::infer {

struct Access {
  /// The pointer may be kept somewhere, or freed.
  bool Lost = false;
  /// The user's own value may be the pointer, or derived from it.
  bool FlowsOn = false;
  bool Returned = false;
  bool Reads = false;
  bool Writes = false;
  /// The behaviour is undefined if the pointer is null.
  bool Dereferences = false;
  /// The addresses at which the pointer may be stored.
  llvm::SmallVector<const llvm::Value *, 1> StoredAt;
};

Access accessOf(const llvm::Use &U, const Flow &Body);

Behaviour summarize(const Flow &Body);

} // namespace allocfn::infer

#endif
