// Chooses the free for an allocation, and says where its operands come from.
// It changes no IR.
//
// A family often has frees that emitFree must not pick: one is in another
// library, or only in new versions, or also releases what the block points to.
// So a file may name its frees, and one of those is chosen only if:
//
//   1. The allocator's `freed-by` names it.
//   2. It has `emit`, and is in the allocator's file.
//   3. It has `emit`, and is in the file that the family belongs to.
//
// A free of a file that has neither key is chosen if it is told more of the
// block than any other: its pool, size and alignment.

#ifndef ALLOCFN_EMIT_CHOOSEFREE_H
#define ALLOCFN_EMIT_CHOOSEFREE_H

#include "Recognizer/Rules.h"

namespace allocfn::detail {

struct FreeOperand {
  enum class From : uint8_t {
    Block,
    /// The address of a variable that holds the block.
    BlockVariable,
    /// The allocation's argument number Value.
    Argument,
    /// Value itself. For a pointer, that is 0.
    Number,
    EmptyString,
    /// Steps, over the allocation's arguments.
    Formula,
  };
  From Source;
  uint64_t Value = 0;
  detail::Formula Steps = {};
};

struct FreePlan {
  /// Null for a function that its attributes describe.
  const Entry *Facts;
  /// For a hook, its slot.
  std::string Symbol;
  /// If false, only a function or variable that the module has will do.
  bool MayDeclare;
  llvm::SmallVector<FreeOperand, 4> Operands;
};

/// Returns the right ways to release a block of \p Allocation, the best first.
/// Whether the module lets each be called is not checked.
llvm::SmallVector<FreePlan, 2> chooseFree(const Rules &Known,
                                          const HeapCall &Allocation);

} // namespace allocfn::detail

#endif
