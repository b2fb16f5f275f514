// The words in which allocfn describes a heap function.
//
// Every enum here may gain values in a later release: give a switch a default
// that assumes nothing.

#ifndef ALLOCFN_FACTS_H
#define ALLOCFN_FACTS_H

#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace allocfn {

enum class Kind : uint8_t {
  Alloc,
  /// Releases one block and makes another, whatever its operands are.
  Realloc,
  Free,
  /// Releases every block of a pool.
  FreeAll,
};

/// What a new block holds. For a realloc: what its added bytes hold.
enum class Contents : uint8_t { Unknown, Uninitialized, Zeroed };

/// How a caller can tell that the call failed.
enum class OnFailure : uint8_t {
  Unknown,
  ReturnsNull,
  /// Throws or aborts. The result may still be null for a size of 0.
  DoesNotReturn,
  /// The result is an integer status...
  ReturnsNonzero,
  ReturnsNegative,
  ReturnsZero,
  /// The new pointer is -1, as mmap's.
  ReturnsMinusOne,
  /// The new pointer is one of the last 4095 addresses, as Linux's ERR_PTR.
  ReturnsErrorPointer,
};

/// Who releases a block, and so whether a missing free is a leak.
enum class Lifetime : uint8_t {
  Unknown,
  Manual,
  Collected,
  /// A free drops a reference, and releases the block only with the last.
  Counted,
  Arena,
};

/// Where a call puts its new pointer, or finds the one that it releases.
struct Place {
  enum class In : uint8_t {
    Return,
    /// Field Index of the returned struct.
    ReturnField,
    /// Argument Index itself.
    Argument,
    /// The memory that argument Index points to.
    Pointee,
  };
  In Where;
  unsigned Index;
};

/// One step of a size or an alignment. A formula is a list of steps in postfix
/// order, computed at the width of size_t. It has no value where a step
/// overflows or a SignedArgument is negative.
struct Step {
  enum class Op : uint8_t {
    /// Pushes Value.
    Constant,
    /// These two push the integer argument number Value.
    UnsignedArgument,
    SignedArgument,
    /// Pushes the length of the string that argument number Value points to.
    StrLen,
    /// Like StrLen, but first pops a bound on that length.
    StrNLen,
    /// These pop the right operand, then the left, and push the result.
    Add,
    Mul,
    Shl,
  };
  Op Operation;
  uint64_t Value;
};

/// These return the word that profiles and JSON use, such as "free-all".
llvm::StringRef toString(Kind Value);
llvm::StringRef toString(Contents Value);
llvm::StringRef toString(OnFailure Value);
llvm::StringRef toString(Lifetime Value);

} // namespace allocfn

#endif
