// What holds in one function on every path: which value each pointer is an
// offset from.

#ifndef ALLOCFN_SUMMARY_POINTERORIGINS_H
#define ALLOCFN_SUMMARY_POINTERORIGINS_H

#include "Infer/Summary/Program.h"

namespace allocfn::summary {

struct Origin {
  const llvm::Value *Base;
  /// Nothing where it is not constant.
  std::optional<int64_t> Offset;
};

class PointerOrigins {
public:
  PointerOrigins(const Definition &Body, const Program &Whole);

  const Definition &Body;
  const Program &Whole;

  const llvm::DataLayout &layout() const {
    return Body.F->getParent()->getDataLayout();
  }

  /// Returns the reachable blocks, in reverse post-order.
  llvm::ArrayRef<const llvm::BasicBlock *> blocks() const { return Blocks; }

  /// Returns the index of a reachable block in blocks().
  unsigned rankOf(const llvm::BasicBlock *Block) const {
    return Rank.lookup(Block);
  }

  /// Looks through casts, address arithmetic and calls that return an argument.
  Origin originOf(const llvm::Value *V) const;

  /// Returns true if \p V is null, or comes from a function that only returns
  /// null.
  bool isNull(const llvm::Value *V) const;

  /// Returns true if the function has written no memory before \p Call.
  bool isBeforeAnyWrite(const llvm::CallBase &Call) const {
    return EarlyCalls.contains(&Call);
  }

private:
  std::optional<Origin> derive(const llvm::Instruction &I) const;
  void findEarlyCalls();

  std::vector<const llvm::BasicBlock *> Blocks;
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> Rank;
  llvm::DenseMap<const llvm::Value *, Origin> Origins;
  llvm::DenseSet<const llvm::CallBase *> EarlyCalls;
};

} // namespace allocfn::summary

#endif
