// Sees through a size that is raised to a minimum, as in `n ? n : 1`.

#ifndef ALLOCFN_SUMMARY_LOWERBOUND_H
#define ALLOCFN_SUMMARY_LOWERBOUND_H

#include <optional>

namespace llvm {
class DataLayout;
class Value;
} // namespace llvm

namespace allocfn::summary {

struct LowerBound {
  /// As an unsigned integer, this is never more than the value.
  const llvm::Value *Least;
  /// The two are equal unless Least is 0.
  bool DiffersOnlyAtZero;
};

/// Returns nothing unless \p V chooses the larger of two values.
std::optional<LowerBound> findLowerBound(const llvm::Value &V,
                                         const llvm::DataLayout &Layout);

} // namespace allocfn::summary

#endif
