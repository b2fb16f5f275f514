// What one use does with a pointer, and what a whole function does with it.
// LLVM's capture tracking cannot say this: it neither follows a pointer that is
// stored in its own block, nor looks into callees.

#ifndef ALLOCFN_INFER_SUMMARY_POINTERUSES_H
#define ALLOCFN_INFER_SUMMARY_POINTERUSES_H

#include "Infer/Summary/PointerOrigins.h"

namespace allocfn::infer {

/// Returns the bits of PointerUse::Words for \p Bytes bytes at \p Offset. Bit N
/// stands for the eight bytes from 8 * N, and all bits for anything else.
uint64_t wordsAt(std::optional<int64_t> Offset, uint64_t Bytes);

/// What one instruction does with one operand. Words counts from that operand,
/// and StoredAt takes the place of StoredInto.
struct Access : PointerUse {
  /// The instruction's own value may be the pointer, or derived from it.
  bool FlowsOn = false;
  /// The instruction is a call that may return the pointer, or something else.
  bool MayComeBack = false;
  /// It puts the block on a free list.
  bool IsPut = false;
  /// The behaviour is undefined if the pointer is null.
  bool Dereferences = false;
  /// How many bytes it touches, or 0 if only Words says that.
  uint64_t Bytes = 0;
  /// The addresses at which the pointer may be stored.
  SmallVector<const Value *, 1> StoredAt;

  /// Returns Words as counted from a base \p Offset bytes before the operand.
  uint64_t wordsFromBase(std::optional<int64_t> Offset) const;
};

Access accessOf(const Use &U, const PointerOrigins &Origins);

/// Returns what the function does with \p Pointer and all that is derived from
/// it.
PointerUse usesOf(const Value &Pointer, const PointerOrigins &Origins);

/// Returns a summary with the facts that hold on all paths, and no cases.
Summary summarizeUses(const PointerOrigins &Origins);

} // namespace allocfn::infer

#endif
