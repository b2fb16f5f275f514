// The words in which allocfn describes a heap function.
//
// Every enum here may gain values in a later release: give a switch a default
// that assumes nothing. A released value keeps its number.

#ifndef ALLOCFN_FACTS_H
#define ALLOCFN_FACTS_H

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>

namespace allocfn {

enum class Kind : uint8_t {
  Alloc = 0,
  /// Releases one block and makes another, whatever its operands are.
  Realloc = 1,
  Free = 2,
  /// Releases every block of a pool.
  FreeAll = 3,
  /// Releases some blocks of a pool and does not say which, as a rewind to a
  /// mark does. If it has a released place, that block is among them.
  FreeSome = 4,
};

/// What a new block holds. For a realloc: what its added bytes hold.
enum class Contents : uint8_t { Unknown = 0, Uninitialized = 1, Zeroed = 2 };

/// How a caller can tell that the call failed.
enum class OnFailure : uint8_t {
  Unknown = 0,
  ReturnsNull = 1,
  /// Throws or aborts. The result may still be null for a size of 0.
  DoesNotReturn = 2,
  /// The result is an integer status...
  ReturnsNonzero = 3,
  ReturnsNegative = 4,
  ReturnsZero = 5,
  /// The new pointer is -1, as mmap's.
  ReturnsMinusOne = 6,
  /// The new pointer is one of the last 4095 addresses, as Linux's ERR_PTR.
  ReturnsErrorPointer = 7,
};

/// What a realloc does when the new size is 0.
enum class OnZeroSize : uint8_t {
  Unknown = 0,
  /// Releases the block and returns null, which is no failure.
  Frees = 1,
  /// Makes a block, as for any other size.
  Allocates = 2,
};

/// Who releases a block, and so whether a missing free is a leak.
enum class Lifetime : uint8_t {
  Unknown = 0,
  Manual = 1,
  Collected = 2,
  /// A free drops a reference, and releases the block only with the last.
  Counted = 3,
  Arena = 4,
};

/// What a call reads and writes of all that the program can see, besides its
/// blocks, what it copies, and errno.
enum class OtherEffects : uint8_t { Unknown = 0, None = 1 };

/// Where a call puts its new pointer, or finds the one that it releases.
struct Place {
  enum class In : uint8_t {
    Return = 0,
    /// Field Index of the returned struct.
    ReturnField = 1,
    /// Argument Index itself.
    Argument = 2,
    /// The memory that argument Index points to.
    Pointee = 3,
  };
  In Where;
  unsigned Index;
};

/// The memory that a call copies into its new block.
struct CopySource {
  enum class From : uint8_t {
    Unknown = 0,
    None = 1,
    /// The memory that argument Index points to.
    Argument = 2,
    /// The block whose pointer is stored where argument Index points.
    Pointee = 3,
  };
  From Where = From::Unknown;
  /// 0 for Unknown and None.
  unsigned Index = 0;
};

/// A test of one integer or pointer argument: `(argument & Mask) - Value == 0`
/// if IfZero, and else `!= 0`. It is computed at the argument's width.
struct Condition {
  unsigned Parameter = 0;
  /// Without one, the whole argument is tested.
  std::optional<uint64_t> Mask;
  bool IfZero = false;
  /// In two's complement. It is 0 for a pointer.
  uint64_t Value = 0;
};

/// One step of a size or an alignment. A formula is a list of steps in postfix
/// order, computed at the width of size_t. It has no value where a step
/// overflows or a SignedArgument is negative.
struct Step {
  enum class Op : uint8_t {
    /// Pushes Value.
    Constant = 0,
    /// These two push the integer argument number Value.
    UnsignedArgument = 1,
    SignedArgument = 2,
    /// Pushes the length of the string that argument number Value points to.
    StrLen = 3,
    /// Like StrLen, but first pops a bound on that length.
    StrNLen = 4,
    /// These pop the right operand, then the left, and push the result.
    Add = 5,
    Mul = 6,
    Shl = 7,
  };
  Op Operation;
  uint64_t Value;
};

/// These return the word that profiles and JSON use, such as "free-all".
llvm::StringRef toString(Kind Value);
llvm::StringRef toString(Contents Value);
llvm::StringRef toString(OnFailure Value);
llvm::StringRef toString(OnZeroSize Value);
llvm::StringRef toString(Lifetime Value);
llvm::StringRef toString(OtherEffects Value);

} // namespace allocfn

#endif
