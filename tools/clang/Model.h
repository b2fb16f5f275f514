// Decides what the analyzer is told of one call.

#ifndef ALLOCFN_CLANG_MODEL_H
#define ALLOCFN_CLANG_MODEL_H

#include "Export/Ownership.h"
#include "Lookup.h"

namespace allocfn::analyzer {

/// Arguments count as in the source: from 0, and without `this`.
struct Model {
  /// The family of the result, if that is a new block which must be freed.
  llvm::StringRef Returns;
  std::optional<unsigned> Size;
  Contents Holds = Contents::Unknown;
  bool NeverNull = false;

  /// The family of the argument Released, if the call ends that block.
  llvm::StringRef Takes;
  unsigned Released = 0;

  /// The call is the C library's realloc in all but its name.
  bool IsRealloc = false;

  /// What the call may keep, release or write through, besides Released. Those
  /// that are not listed are only read.
  llvm::SmallVector<unsigned, 2> Touched;
  bool TouchesThis = false;

  /// The part of the entry that the analyzer is not told, and why.
  std::string LeftOut;
  /// False if the analyzer is to see the call as it is.
  bool Replaces = true;

  bool isEvaluated() const {
    return IsRealloc || !Returns.empty() || !Takes.empty();
  }
};

Model modelOf(const clang::CallExpr &Call, const ListedCall &Found,
              const detail::Ownership &Rules);

} // namespace allocfn::analyzer

#endif
