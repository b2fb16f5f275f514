// Turns the states in which a function's paths end into its list of cases.

#ifndef ALLOCFN_SUMMARY_CASES_H
#define ALLOCFN_SUMMARY_CASES_H

#include "Infer/Summary/State.h"

namespace allocfn::summary {

class CaseList {
public:
  explicit CaseList(const Evaluator &Values)
      : Origins(Values.Origins), Tracked(Values.Tracked) {}

  /// Adds a path that ends at \p Exit in the state \p S.
  void add(const State &S, Ending How, const llvm::Instruction &Exit,
           const Term &Result = {});

  size_t size() const { return Cases.size(); }
  std::vector<Case> take();

private:
  void handOutBlock(const State &S, Case &C) const;
  std::optional<ObjectState>
  finalBlock(ObjectState Object, std::optional<int64_t> Offset, Case &C) const;

  const PointerOrigins &Origins;
  const TrackedObjects &Tracked;
  std::vector<Case> Cases;
};

/// Returns what the condition of \p C says of \p Bytes.
Presence presenceIn(Formula Bytes, const Case &C, llvm::ArrayRef<Input> Inputs);

/// Returns a size that the new block has at least, in every case; or no steps.
Formula commonSize(llvm::ArrayRef<Case> Cases, llvm::ArrayRef<Input> Inputs);

} // namespace allocfn::summary

#endif
