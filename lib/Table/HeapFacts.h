// What a function does to the heap. Shipped entries, users' entries and
// inference all hold this one struct. It owns nothing, so that the generated
// tables can be constants.

#ifndef ALLOCFN_TABLE_HEAPFACTS_H
#define ALLOCFN_TABLE_HEAPFACTS_H

#include "Table/Formula.h"
#include "Table/ParameterSet.h"

#include <optional>
#include <tuple>

namespace allocfn {

inline bool operator==(const Place &A, const Place &B) {
  return A.Where == B.Where && A.Index == B.Index;
}

inline bool operator==(const CopySource &A, const CopySource &B) {
  return A.Where == B.Where && A.Index == B.Index;
}

inline bool operator==(const Condition &A, const Condition &B) {
  return std::tie(A.Parameter, A.Mask, A.IfZero, A.Value) ==
         std::tie(B.Parameter, B.Mask, B.IfZero, B.Value);
}

} // namespace allocfn

namespace allocfn::detail {

using Names = llvm::ArrayRef<llvm::StringRef>;

using allocfn::Condition;

/// The objects for which a block is aligned, among those that need no more than
/// the target's default alignment.
enum class ImpliedAlignment : uint8_t {
  None,
  /// Those of exactly the block's size, as for `operator new`.
  ExactSize,
  /// All that fit into the block, as for `malloc`.
  UpToSize,
};

/// Where emitFree takes a free for the blocks of its family.
enum class Emitted : uint8_t {
  Never,
  /// Where the module has it: it is no symbol of some builds.
  IfPresent,
  /// Also where the module only declares the allocator. If it has the
  /// allocator's body, the free is no symbol either.
  UnlessInlined,
  Always,
};

/// Under `freed-by`: no function releases the block.
inline constexpr llvm::StringRef NoFree = "none";

/// The kinds of entry that may have a key.
enum class KeyKinds : uint8_t {
  Any,
  /// Every kind but FreeAll and FreeSome.
  OneBlock,
  Allocating,
  /// Free, Realloc and FreeSome.
  Releasing,
  Realloc,
  Free,
};

/// Where a key may stand.
enum class KeyScope : uint8_t {
  Entry,
  /// In an entry, or at the top of a file as the default for its entries.
  File,
};

struct HeapFacts {
#define FACT(Type, Member, Key, Default, ...) Type Member = Default;
#include "Table/HeapFacts.def"

  bool allocates() const {
    return Kind == allocfn::Kind::Alloc || Kind == allocfn::Kind::Realloc;
  }
  bool releasesOneBlock() const {
    return Kind == allocfn::Kind::Free || Kind == allocfn::Kind::Realloc;
  }
  /// Returns true if a call releases blocks that it is not given.
  bool resets() const {
    return Kind == allocfn::Kind::FreeAll || Kind == allocfn::Kind::FreeSome;
  }

  /// Returns the bytes that are surely usable in a new block.
  Formula usableSize() const {
    if (!allocates())
      return {};
    return MinSize.empty() ? Size : MinSize;
  }

  /// Returns what `copies` is where an entry does not say.
  CopySource defaultCopies() const {
    using From = CopySource::From;
    if (Kind == allocfn::Kind::Realloc && Releases)
      return {Releases->Where == Place::In::Pointee ? From::Pointee
                                                    : From::Argument,
              Releases->Index};
    if (Kind == allocfn::Kind::Alloc && Contents != allocfn::Contents::Unknown)
      return {From::None, 0};
    return {};
  }

  /// For facts that name no variant. A function that aligns its blocks may wrap
  /// aligned_alloc, whose blocks a plain sized free must refuse.
  void inferVariant() {
    if (allocates() && !Alignment.empty())
      Variant = "unknown";
  }

  bool isAmong(KeyKinds Kinds) const {
    switch (Kinds) {
    case KeyKinds::Any:
      return true;
    case KeyKinds::OneBlock:
      return !resets();
    case KeyKinds::Allocating:
      return allocates();
    case KeyKinds::Releasing:
      return releasesOneBlock() || Kind == allocfn::Kind::FreeSome;
    case KeyKinds::Realloc:
      return Kind == allocfn::Kind::Realloc;
    case KeyKinds::Free:
      return Kind == allocfn::Kind::Free;
    }
    return false;
  }
};

inline bool operator==(const HeapFacts &A, const HeapFacts &B) {
  bool Equal = true;
#define FACT(Type, Member, ...) Equal = Equal && A.Member == B.Member;
#include "Table/HeapFacts.def"
  return Equal;
}

} // namespace allocfn::detail

#endif
