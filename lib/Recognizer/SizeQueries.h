// Finds the calls that only ask how many bytes of a block are usable. A
// profile lists such functions under `size-queries`.

#ifndef ALLOCFN_RECOGNIZER_SIZEQUERIES_H
#define ALLOCFN_RECOGNIZER_SIZEQUERIES_H

#include "Table/HeapFacts.h"
#include "allocfn/Recognizer.h"

namespace allocfn::detail {

struct SizeQueryCall {
  /// The number of the argument that is the block.
  unsigned Block;
  /// The families whose blocks the function knows.
  Names Families;
};

/// Returns nothing unless \p Call calls, with the exact prototype, a function
/// of a profile in use that returns a block's usable size and neither keeps,
/// frees nor writes the block. The callee may have a body.
std::optional<SizeQueryCall> findSizeQuery(const Recognizer &R,
                                           const llvm::CallBase &Call);

/// The same for a function whose address is taken.
std::optional<SizeQueryCall> findSizeQuery(const Recognizer &R,
                                           const llvm::Function &F);

} // namespace allocfn::detail

#endif
