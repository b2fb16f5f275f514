// Finds the functions of which an earlier module has a copy: an inline function
// with the same code, or an ordinary one whose source file a test has included.
// Two copies also call the same code, and mean the same by their types.

#ifndef ALLOCFN_INFER_IR_COPIES_H
#define ALLOCFN_INFER_IR_COPIES_H

#include "Infer/IR/Instances.h"

#include <vector>

namespace allocfn::infer {

struct FunctionKey {
  // NOLINTNEXTLINE(performance-enum-size): a key is copied as bytes, unpadded.
  enum class Origin : uint32_t {
    Inline,
    /// An inline function that has been dropped already.
    Dropped,
    /// An external function in the module's main file, or in an included one.
    MainFile,
    IncludedFile,
  };

  /// The same for copies.
  uint64_t Code;
  /// Its place among the functions of its module.
  uint32_t Position;
  Origin From;
};

/// Returns a key for each function of \p M that may have copies, with no
/// Position yet.
std::vector<std::pair<Function *, FunctionKey>>
keysOf(Module &M, InstanceFinder &Instances);

/// Leaves only a declaration of each of \p Copies. Then deletes the
/// declarations and the shared constants that nothing in \p M refers to.
void dropBodies(Module &M, ArrayRef<Function *> Copies);

} // namespace allocfn::infer

#endif
