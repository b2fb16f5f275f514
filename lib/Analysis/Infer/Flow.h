// What holds in one function on every path: which value each pointer is an
// offset from, and where it is last needed.

#ifndef ALLOCFN_INFER_FLOW_H
#define ALLOCFN_INFER_FLOW_H

#include "Analysis/Infer/Program.h"

namespace allocfn::infer {

struct Origin {
  const llvm::Value *Base;
  /// Nothing where it is not constant.
  std::optional<int64_t> Offset;
};

std::optional<int64_t> addOffsets(std::optional<int64_t> A,
                                  std::optional<int64_t> B);

class Flow {
public:
  Flow(const Definition &Of, const Program &Whole);

  const Definition &Of;
  const Program &Whole;

  /// Returns the reachable blocks, in reverse post-order.
  llvm::ArrayRef<const llvm::BasicBlock *> blocks() const { return Blocks; }

  /// Looks through casts, address arithmetic and calls that return an argument.
  Origin originOf(const llvm::Value *V) const;

  /// Returns true if \p V is null, or what a function returns that only does.
  bool isNull(const llvm::Value *V) const;

  /// Returns false if nothing derived from \p Base is used from \p Block on.
  bool mayBeUsedFrom(const llvm::Value *Base,
                     const llvm::BasicBlock *Block) const;

  /// Returns true if the function has written no memory before \p Call.
  bool isBeforeAnyWrite(const llvm::CallBase &Call) const {
    return EarlyCalls.contains(&Call);
  }

private:
  std::optional<Origin> derive(const llvm::Instruction &I) const;
  void findLoops();
  void findEarlyCalls();

  std::vector<const llvm::BasicBlock *> Blocks;
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> Rank;
  /// For each block, a lower bound of the ranks that can be reached from it.
  std::vector<unsigned> LowestReachable;
  llvm::DenseMap<const llvm::Value *, Origin> Origins;
  llvm::DenseMap<const llvm::Value *, unsigned> LastUse;
  llvm::DenseSet<const llvm::CallBase *> EarlyCalls;
};

} // namespace allocfn::infer

#endif
