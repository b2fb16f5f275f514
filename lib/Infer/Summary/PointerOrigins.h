// What holds in one function on every path: which value each pointer is an
// offset from.

#ifndef ALLOCFN_INFER_SUMMARY_POINTERORIGINS_H
#define ALLOCFN_INFER_SUMMARY_POINTERORIGINS_H

#include "Infer/IR/LinearSum.h"
#include "Infer/Summary/Program.h"

namespace allocfn::infer {

struct Origin {
  const Value *Base;
  /// Nothing where it is not constant.
  std::optional<int64_t> Offset;
};

/// Returns the number of the parameter that \p V is, or nothing.
inline std::optional<unsigned> parameterAt(const Origin &V) {
  const auto *Parameter = dyn_cast<Argument>(V.Base);
  if (!Parameter || V.Offset != 0 || Parameter->hasPointeeInMemoryValueAttr())
    return std::nullopt;
  return Parameter->getArgNo();
}

/// Fewer bits of an address than this has are padding, and no address.
inline constexpr uint64_t LargestAlignment = 1 << 16;

class PointerOrigins {
public:
  PointerOrigins(const Definition &Body, const Program &Whole);

  const Definition &Body;
  const Function &F;
  const Program &Whole;

  const DataLayout &layout() const { return F.getParent()->getDataLayout(); }

  InstructionId idOf(const Instruction &I) const { return Whole.Code.idOf(I); }

  /// Returns the reachable basic blocks, in reverse post-order.
  ArrayRef<const BasicBlock *> blocks() const { return Blocks; }

  /// Returns the index of one of them in blocks().
  unsigned rankOf(const BasicBlock *Block) const { return Rank.lookup(Block); }

  /// Looks through casts, address arithmetic and calls that return an argument.
  Origin originOf(const Value *V) const;

  /// Returns true if \p V is null, or comes from a function that only returns
  /// null.
  bool isNull(const Value *V) const;

  /// Returns true if the function has written no memory before \p Call.
  bool isBeforeAnyWrite(const CallBase &Call) const {
    return EarlyCalls.contains(&Call);
  }

  /// Returns true if \p I, which is \p Found, is known or assumed to use an
  /// alignment of 1 to LargestAlignment.
  bool hasSmallAlignment(const Instruction &I, const Rounding &Found) const {
    return !Whole.effectsOf(I).SmallAlignment.empty() ||
           isBetween(1, Found.Alignment, LargestAlignment, I);
  }

private:
  std::optional<Origin> derive(const Instruction &I) const;
  void findEarlyCalls();

  std::vector<const BasicBlock *> Blocks;
  DenseMap<const BasicBlock *, unsigned> Rank;
  DenseMap<const Value *, Origin> Origins;
  DenseSet<const CallBase *> EarlyCalls;
};

} // namespace allocfn::infer

#endif
