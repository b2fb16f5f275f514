// What a Recognizer answers with: the facts of a heap function, and of one call
// of it.

#ifndef ALLOCFN_HEAPCALL_H
#define ALLOCFN_HEAPCALL_H

#include "allocfn/Explanation.h"
#include "allocfn/Facts.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Attributes.h"

#include <optional>

namespace llvm {
class DIType;
class CallBase;
class Value;
} // namespace llvm

namespace allocfn {

namespace detail {
struct Entry;
class EntryView;
class Rules;
} // namespace detail

/// The facts that hold for every call of a function. A small value, valid while
/// its recognizer lives and the function keeps its name.
class HeapFunction {
public:
  Kind kind() const;

  /// Returns the name under which the function was found, without the target's
  /// decoration. It is empty for an indirect call described by its attributes.
  /// For a hook it is the slot, as a profile spells it.
  llvm::StringRef symbol() const { return Symbol; }

  /// Returns true for an element of Recognizer::entries() whose symbol() is a
  /// pattern: its `*` stands for any text.
  bool isPattern() const;

  /// Returns true if the entry describes whatever is loaded from a variable or
  /// a field. Such a call has no called function.
  bool isHook() const;

  /// Returns the entry's C declaration, or nothing if attributes describe it.
  llvm::StringRef declaration() const;

  /// Returns the shipped library, the user's profile, or "attributes".
  llvm::StringRef source() const;

  /// Returns the family of the blocks, or nothing if that is unknown. To pair
  /// calls use mayRelease: some frees take the blocks of several families.
  llvm::StringRef family() const;

  /// Returns family(), and then the others whose blocks the call takes.
  llvm::SmallVector<llvm::StringRef, 2> families() const;

  /// For a realloc that consumes a block of another family than it makes:
  /// returns that other family. Otherwise returns nothing.
  llvm::StringRef releasesFamily() const;

  /// Returns true if this function is a right way to release a block that
  /// \p Allocation made. It is false where either family is unknown, and for
  /// a pair that the library forbids, such as aligned_alloc with free_sized.
  bool mayRelease(const HeapFunction &Allocation) const;

  /// Returns where the new pointer goes; nothing unless it is an Alloc or a
  /// Realloc.
  std::optional<Place> resultPlace() const;

  /// Returns where the released pointer is; nothing for an Alloc, a FreeAll, or
  /// a FreeSome that names no block.
  std::optional<Place> releasedPlace() const;

  /// Returns the number of the parameter that names the heap, zone or arena.
  std::optional<unsigned> poolIndex() const;

  /// Returns the numbers, in rising order, of the pointer parameters that a
  /// call may keep, release or write through, besides those that the other
  /// facts name. Returns nothing if that is unknown. It does not speak of the
  /// arguments for a `...`.
  std::optional<llvm::SmallVector<unsigned, 2>> touches() const;

  /// These return how many bytes a block has and how it is aligned, or no steps
  /// if that is unknown. On a Free they are what the caller says of the block.
  llvm::SmallVector<Step, 4> sizeFormula() const;
  llvm::SmallVector<Step, 4> alignmentFormula() const;

  /// Returns how many bytes of a new block are surely usable: its size if that
  /// is known, and else the entry's `min-size`, where the block may have more.
  llvm::SmallVector<Step, 4> minSizeFormula() const;

  /// Returns what the block holds whatever the operands are.
  Contents contents() const;

  /// Returns the condition without which this entry does not describe a call.
  std::optional<Condition> onlyIf() const;

  /// Returns the condition under which the block is zeroed. Where that is false
  /// or absent, the block holds contentsUnlessZeroed().
  std::optional<Condition> zeroedIf() const;
  Contents contentsUnlessZeroed() const;

  /// Returns what is copied into the new block. It is Unknown for a free.
  CopySource copies() const;

  /// Returns false if the calling code may be unable to touch the block's
  /// bytes, as with device memory.
  bool isAccessible() const;

  OnFailure onFailure() const;
  OnZeroSize onZeroSize() const;
  Lifetime lifetime() const;

  /// Returns true for a realloc that releases the old block when it fails too.
  bool releasesOnFailure() const;

  /// Returns true if the function belongs to the C or C++ implementation.
  bool isHosted() const;

  /// Returns true if the entry allows the function to be `static`.
  bool isLocal() const;

  /// Returns true if the entry promises that the block aliases nothing, that
  /// its free does not read it, and that an unused pair may be deleted. That
  /// holds only for a call that Recognizer::match accepts.
  bool isRemovable() const;

  /// Returns true if the entry promises that the program reaches the block only
  /// through its pointer and within its size, so that any address would do.
  bool isMovable() const;

  /// Returns None if the entry promises that the call touches nothing else. As
  /// with isRemovable, that holds only for a call that match accepts.
  OtherEffects otherEffects() const;

  /// Returns the sentence that the verdict Assumed rests on, or else nothing.
  /// Recognizer::match accepts no call that has one.
  llvm::StringRef assumption() const;

private:
  friend class HeapCall;
  friend class detail::EntryView;
  friend class detail::Rules;

  HeapFunction() = default;

  /// Null where the two lists of attributes describe the function.
  const detail::Entry *Row = nullptr;
  llvm::AttributeList CallAttributes;
  llvm::AttributeList CalleeAttributes;
  llvm::StringRef Symbol;
  /// The hook is known only by the name of a type that linking may have merged.
  bool SlotIsUncertain = false;
  /// Set only by a query about a call or a function.
  Verdict Outcome = Verdict::UnknownName;
};

/// One identified call. A small value, valid while the call and its callee are
/// unchanged and its recognizer lives.
class HeapCall : public HeapFunction {
public:
  /// Gives the value to use in place of an operand; null or a value that is no
  /// constant leaves it unknown.
  using OperandMap =
      llvm::function_ref<const llvm::Value *(const llvm::Value *)>;

  /// Returns the instruction. Like an operand, it is not const just because the
  /// query that found it was.
  llvm::CallBase &call() const { return *Call; }

  /// Returns the size in bytes when every operand it depends on is a constant,
  /// or is mapped to one. A size that overflows size_t is unknown: such a call
  /// fails at run time.
  std::optional<uint64_t> constantSize(OperandMap Map = {}) const;

  /// Like constantSize, for minSizeFormula.
  std::optional<uint64_t> constantMinSize(OperandMap Map = {}) const;

  /// Like constantSize. An alignment that is no power of two is unknown.
  std::optional<uint64_t> constantAlignment(OperandMap Map = {}) const;

  /// Returns the alignment that every block of this call has, or 1 if that is
  /// unknown. Unlike constantAlignment, it includes what the target promises of
  /// malloc and `new`, which is less for a small block and nothing for one of
  /// unknown size.
  uint64_t minAlignment(OperandMap Map = {}) const;

  /// Returns true if the call is matched, and is removable or belongs to a
  /// `new` or `delete` expression. A block may be deleted or put on the stack
  /// if that is so of every call that makes, resizes or frees it.
  bool mayBeElided() const;

  /// Returns the arguments that sizeFormula reads, each once.
  llvm::SmallVector<llvm::Value *, 2> sizeOperands() const;

  /// Returns the width at which the formulas are computed: that of size_t.
  unsigned sizeBits() const { return SizeBits; }

  /// Returns what this call's block holds, which a flag operand may decide.
  Contents contents() const;

  /// Returns the operand that is freed, which is an integer where addresses are
  /// (Ada). Returns null if there is none, or if the call is given only the
  /// pointer's address: see releasedPlace.
  llvm::Value *releasedPointer() const;

  /// Returns the operand that names the heap, zone or arena, or null.
  llvm::Value *pool() const;

private:
  friend class detail::Rules;

  HeapCall(const HeapFunction &Function, const llvm::CallBase &Call,
           unsigned SizeBits, unsigned DefaultAlignment)
      : HeapFunction(Function), Call(const_cast<llvm::CallBase *>(&Call)),
        SizeBits(SizeBits), DefaultAlignment(DefaultAlignment) {}

  llvm::CallBase *Call;
  unsigned SizeBits;
  unsigned DefaultAlignment;
};

/// Returns the one type that the new block is used as: what its pointer is cast
/// to where pointers are typed, and the struct through which it is addressed
/// where they are opaque. Returns null if there is none or more than one.
///
/// This is a fact about the uses in the calling function. It does not say that
/// the block holds one such object, or that other code agrees.
llvm::Type *usedAsType(const HeapCall &Heap);

/// Like usedAsType, but also sees a scalar and an array of scalars or of
/// arrays. Returns the type of one element, if the indexing and every load and
/// store agree on it. Optimized IR does not tell a struct of two doubles from
/// an array.
llvm::Type *usedAsElementType(const HeapCall &Heap);

/// Returns the type that the call's `!heapallocsite` names, which for an array
/// is that of an element. Returns null if there is none, or if it is `void`.
/// With -g, clang gives one to each `new` expression.
llvm::DIType *allocatedDebugType(const HeapCall &Heap);

} // namespace allocfn

#endif
