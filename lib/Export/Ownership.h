// What the bug finders can be told of an entry. They share one model: a call
// returns a block or null, and a block must be given to a free of its family,
// which ends it. An entry says more than that, and may contradict it.

#ifndef ALLOCFN_EXPORT_OWNERSHIP_H
#define ALLOCFN_EXPORT_OWNERSHIP_H

#include "allocfn/Recognizer.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace allocfn::detail {

/// Each `why` returns the end of a sentence, or nothing if the model is true.
class Ownership {
public:
  /// The one family of the hosted library that the analyzers let others join.
  static constexpr llvm::StringLiteral LibcFamily = "malloc";

  /// \p R must outlive this.
  explicit Ownership(const Recognizer &R);

  /// Returns the analyzer's family for \p Family. A free has only one there, so
  /// the families that share a free are merged.
  llvm::StringRef merged(llvm::StringRef Family) const;

  /// Returns true for another family of the hosted library, such as `new`'s.
  bool isReserved(llvm::StringRef Family) const {
    return Reserved.contains(Family);
  }

  /// Why the result of \p F is not "a new block, or null".
  llvm::StringRef whyNoBlock(const HeapFunction &F) const;

  /// Why a block of \p F that is never freed need not be a leak.
  llvm::StringRef whyNoLeak(const HeapFunction &F) const;

  /// Why an argument of \p F may outlive a call that succeeds.
  llvm::StringRef whyNoRelease(const HeapFunction &F) const;

private:
  /// For a merged family, another of its group.
  llvm::StringMap<llvm::StringRef> MergedInto;
  llvm::StringSet<> Reserved;
  /// The families that have a call which releases many blocks: those of one
  /// pool, or any.
  llvm::StringSet<> SweptByPool, SweptWhole;
};

/// Returns true for a realloc whose old block is gone whenever it returns.
bool alwaysReleases(const HeapFunction &F);

/// Returns the arguments whose product is the exact size of a block. Returns
/// none if the size has another form.
llvm::SmallVector<unsigned, 2> sizeFactors(const HeapFunction &F);

} // namespace allocfn::detail

#endif
