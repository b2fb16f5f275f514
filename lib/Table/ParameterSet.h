// A set of parameters as a plain value, so that facts can be constants.

#ifndef ALLOCFN_TABLE_PARAMETERSET_H
#define ALLOCFN_TABLE_PARAMETERSET_H

#include "llvm/ADT/SmallVector.h"

#include <cassert>
#include <cstdint>

namespace allocfn::detail {

struct ParameterSet {
  /// It can hold the parameters whose numbers are below this.
  static constexpr unsigned Capacity = 64;

  uint64_t Bits = 0;

  bool operator==(ParameterSet Other) const { return Bits == Other.Bits; }

  bool contains(unsigned Index) const {
    return Index < Capacity && (Bits >> Index & 1) != 0;
  }

  void insert(unsigned Index) {
    assert(Index < Capacity);
    Bits |= uint64_t{1} << Index;
  }

  /// Returns the numbers in rising order.
  llvm::SmallVector<unsigned, 2> elements() const {
    llvm::SmallVector<unsigned, 2> Numbers;
    for (unsigned I = 0; I < Capacity; ++I)
      if (contains(I))
        Numbers.push_back(I);
    return Numbers;
  }
};

} // namespace allocfn::detail

#endif
