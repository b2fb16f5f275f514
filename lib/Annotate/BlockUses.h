// Whether a function keeps within a heap block. A pool may hold a header in
// front of each block or a trailer behind it, which its inline functions use.
// To LLVM, any access through a pointer to an annotated block is inside it.

#ifndef ALLOCFN_ANNOTATE_BLOCKUSES_H
#define ALLOCFN_ANNOTATE_BLOCKUSES_H

#include "allocfn/HeapCall.h"

namespace llvm {
class DataLayout;
class SCEV;
class ScalarEvolution;
class Use;
} // namespace llvm

namespace allocfn::detail {

/// Returns true if some address is computed from \p Block with a constant
/// offset that is negative. A false result proves nothing.
bool isAddressedInFront(const llvm::Value &Block,
                        const llvm::DataLayout &Layout);

/// The block that one call returns.
class Block {
public:
  Block(const HeapCall &Heap, llvm::ScalarEvolution &Evolution);

  /// Returns an empty string if every use of the block is in its function and
  /// provably within its bytes, and else why not. A call that is given the
  /// block itself is acceptable if \p IsRelease returns true of that use.
  llvm::StringRef
  findUnsafeUse(llvm::function_ref<bool(const llvm::Use &)> IsRelease) const;

  /// Returns true if \p Pointer, which is based on the block, may be meant for
  /// a header or a trailer: it may be in front of the block or behind it.
  bool mayPointOutside(const llvm::Use &Pointer) const;

private:
  llvm::StringRef checkUse(const llvm::Use &U) const;
  const llvm::SCEV *offsetOf(llvm::Value &Pointer) const;
  bool holds(const llvm::Use &Pointer, const llvm::SCEV *Length) const;

  llvm::CallBase &Call;
  llvm::ScalarEvolution &Evolution;
  /// The bytes that are surely usable, or null.
  const llvm::SCEV *Size;
};

} // namespace allocfn::detail

#endif
