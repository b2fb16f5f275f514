// Sizes and field offsets, as DataLayout gives them. DataLayout caches the
// layout of a struct without a lock, and a query must change nothing.

#ifndef ALLOCFN_RECOGNIZER_TYPELAYOUT_H
#define ALLOCFN_RECOGNIZER_TYPELAYOUT_H

#include "llvm/IR/DataLayout.h"

#include <optional>

namespace allocfn::detail {

enum class Layouts : uint8_t {
  Computed,
  /// Those of wide structs come from DataLayout, in constant time. The caller
  /// must have filled its cache, or be the only thread that uses it.
  Cached,
};

/// Serves one query. Each member returns nothing for a type of no fixed size,
/// and once the query has looked at too many types.
class TypeLayout {
public:
  explicit TypeLayout(const llvm::DataLayout &Layout,
                      Layouts Mode = Layouts::Computed)
      : Layout(Layout), Mode(Mode) {}

  /// Returns the distance between two elements of an array of \p T.
  std::optional<uint64_t> sizeOf(llvm::Type &T);

  std::optional<uint64_t> offsetOf(const llvm::StructType &T, unsigned Field);

  struct Member {
    llvm::Type *Type;
    uint64_t Start;
  };

  /// Returns the field or element of \p T that holds the byte at \p Offset.
  std::optional<Member> memberAt(llvm::Type &T, uint64_t Offset);

private:
  struct Extent {
    uint64_t Size;
    llvm::Align Alignment;
  };

  /// Returns null where the layout is to be computed.
  const llvm::StructLayout *cachedLayoutOf(const llvm::StructType &T) const;

  std::optional<Extent> extentOf(llvm::Type &T);
  std::optional<Extent> extentOfAggregate(llvm::Type &T);

  /// Neighbouring fields of one type.
  struct Run {
    size_t First, Count;
    uint64_t Start, Stride;
  };

  /// Gives \p Stop each run of fields, until it returns true. Returns the
  /// extent of the fields so far.
  std::optional<Extent> placeFields(const llvm::StructType &T,
                                    llvm::function_ref<bool(const Run &)> Stop);

  const llvm::DataLayout &Layout;
  Layouts Mode;
  /// The first few that it has met, as a wide struct repeats them.
  llvm::SmallVector<std::pair<const llvm::Type *, Extent>, 8> Scalars;
  /// No aggregate is cached, so nested types could take exponential time.
  unsigned TypesLeft = 1U << 16;
  unsigned DepthLeft = 64;
};

} // namespace allocfn::detail

#endif
