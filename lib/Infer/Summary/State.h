// What is known at one point of one path through a function, and what a branch
// adds to that.

#ifndef ALLOCFN_SUMMARY_STATE_H
#define ALLOCFN_SUMMARY_STATE_H

#include "Infer/Summary/TrackedObjects.h"

#include "llvm/IR/Instructions.h"

namespace allocfn::summary {

struct State : HeapState {
  /// Of phis, selects, calls and loads. Sorted by instruction.
  llvm::SmallVector<std::pair<const llvm::Instruction *, Term>, 4> Values;

  const Term *find(const llvm::Value *V) const;
  void set(const llvm::Instruction &I, const Term &Value);

  /// Marks the object that \p Pointer is into, if there is one.
  void escape(const Term &Pointer, const llvm::Instruction &At);
  void mayFree(const Term &Pointer, const llvm::Instruction &At);

  auto rest() const {
    return std::tuple_cat(HeapState::rest(), std::tie(Values));
  }
};

using States = llvm::SmallVector<State, 1>;

/// Returns \p Pointer with \p Bytes added.
Term shifted(Term Pointer, std::optional<int64_t> Bytes);

class Evaluator {
public:
  Evaluator(const PointerOrigins &Origins, const TrackedObjects &Tracked)
      : Origins(Origins), Tracked(Tracked) {}

  const PointerOrigins &Origins;
  const TrackedObjects &Tracked;

  /// Returns what \p V is. An input is an address even if it is null.
  Term locate(const llvm::Value *V, const State &S) const;

  /// Like locate, but a pointer that is not known keeps \p V as its source.
  Term locateOrName(const llvm::Value *V, const State &S) const;

  /// Returns \p Value, or a number if it is into an input that is null.
  static Term resolve(const Term &Value, const HeapState &S);

  /// Returns the states, if any, that \p S becomes once \p V is known to be
  /// nonzero, or zero.
  States assume(const llvm::Value *V, bool Nonzero, State S,
                unsigned Depth = 0) const;

  /// Like assume, for a term. Returns false if that cannot be.
  bool assumeTerm(const Term &Value, bool Nonzero, State &S) const;

private:
  States assumeComparison(const llvm::ICmpInst &Compare, bool Holds, State S,
                          unsigned Depth) const;
  bool assumeSigns(const llvm::Value *V, Signs Allowed, State &S) const;
  void noteZeroSize(const llvm::Value *V, State &S) const;
};

} // namespace allocfn::summary

#endif
