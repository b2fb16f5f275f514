// Finds the functions of which an earlier module has a copy: an inline function
// with the same code, or an ordinary one whose source file a test has included.

#ifndef ALLOCFN_INFER_IR_COPIES_H
#define ALLOCFN_INFER_IR_COPIES_H

#include "Infer/IR/Ids.h"

#include "llvm/IR/Module.h"

#include <vector>

namespace allocfn::infer {

struct FunctionKey {
  enum class Origin : uint32_t {
    Inline,
    /// An external function in the module's main file, or in an included one.
    MainFile,
    IncludedFile,
  };

  /// The same for copies.
  uint64_t Code;
  /// Its place among the functions that its module defines.
  uint32_t Position;
  Origin From;
};

/// Returns a key for each function of \p M that may have copies, with no
/// Position yet.
std::vector<std::pair<Function *, FunctionKey>> keysOf(Module &M);

/// Leaves only a declaration of each of \p Copies. Then deletes the
/// declarations and the shared constants that nothing in \p M refers to.
void dropBodies(Module &M, ArrayRef<Function *> Copies);

} // namespace allocfn::infer

#endif
