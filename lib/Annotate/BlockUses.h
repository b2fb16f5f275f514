// Whether a function's accesses stay inside a heap block. A pool may keep a
// header before each block or a trailer after it, and read them in inline
// functions. LLVM assumes that any access through a pointer to an annotated
// block is inside the block, so such a block must not be annotated.

#ifndef ALLOCFN_ANNOTATE_BLOCKUSES_H
#define ALLOCFN_ANNOTATE_BLOCKUSES_H

#include "allocfn/HeapCall.h"

namespace llvm {
class SCEV;
class ScalarEvolution;
class Use;
} // namespace llvm

namespace allocfn::detail {

/// Returns true for a call of one of the C library's checking functions, such
/// as `__memcpy_chk`, which _FORTIFY_SOURCE calls with an object size.
bool isFortifiedCall(const llvm::Value &V);

/// The block that one call returns.
class Block {
public:
  Block(const HeapCall &Heap, llvm::ScalarEvolution &Evolution);

  /// Returns an empty string if the block does not escape from its function and
  /// every access is provably inside it. Otherwise returns the reason. A call
  /// may be passed the block's start if \p IsRelease accepts that use.
  llvm::StringRef
  findUnsafeUse(llvm::function_ref<bool(const llvm::Use &)> IsRelease) const;

  /// Returns true if \p Pointer, which is derived from the block, may point
  /// before or after it, as the address of a header or trailer does.
  bool mayPointOutside(const llvm::Use &Pointer) const;

private:
  /// A pointer operand, and the number of bytes that are accessed through it.
  using Access = std::pair<const llvm::Use *, const llvm::SCEV *>;

  llvm::StringRef classifyUse(const llvm::Use &U,
                              llvm::SmallVectorImpl<Access> &Accesses) const;
  const llvm::SCEV *offsetOf(llvm::Value &Pointer) const;
  bool contains(const llvm::Use &Pointer, const llvm::SCEV *Length) const;

  llvm::CallBase &Call;
  llvm::ScalarEvolution &Evolution;
  /// The number of bytes that are surely usable, or null if that is unknown.
  const llvm::SCEV *Size;
};

} // namespace allocfn::detail

#endif
