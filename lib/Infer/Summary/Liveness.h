// Where a value is still needed. A state forgets the others, so that its size
// does not grow with the function's.

#ifndef ALLOCFN_SUMMARY_LIVENESS_H
#define ALLOCFN_SUMMARY_LIVENESS_H

#include "Infer/Summary/PointerOrigins.h"

namespace allocfn::summary {

class Liveness {
public:
  explicit Liveness(const PointerOrigins &Origins) : Origins(Origins) {}

  /// Returns false if nothing derived from \p Base, and no test of it, is used
  /// behind the phis of \p Block or later.
  bool isLive(const llvm::Instruction &Base, const llvm::BasicBlock &Block);

private:
  using BlockSet = llvm::SmallDenseSet<const llvm::BasicBlock *, 4>;

  BlockSet findLiveBlocks(const llvm::Instruction &Base) const;

  const PointerOrigins &Origins;
  llvm::DenseMap<const llvm::Instruction *, BlockSet> Known;
};

} // namespace allocfn::summary

#endif
