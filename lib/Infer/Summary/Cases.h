// Turns the states in which a function's paths end into its list of cases.

#ifndef ALLOCFN_INFER_SUMMARY_CASES_H
#define ALLOCFN_INFER_SUMMARY_CASES_H

#include "Infer/Summary/State.h"

namespace allocfn::infer {

/// Marks each null that an allocator returns as a failure, or as its answer to
/// a request for 0 bytes.
std::vector<Case> settleNulls(std::vector<Case> Cases, ArrayRef<Input> Inputs);

/// Adds to \p Cases a path that ends at \p Exit in the state \p S.
void addCase(std::vector<Case> &Cases, const Evaluator &Values, const State &S,
             Ending How, const Instruction &Exit, const AbstractValue &Result);

/// Returns what the condition of \p C says of \p Bytes.
Presence presenceIn(Formula Bytes, const Case &C, ArrayRef<Input> Inputs);

/// Returns a size that the new block has at least, in every case; or no steps.
Formula commonSize(ArrayRef<Case> Cases, ArrayRef<Input> Inputs);

/// The result has no cases if the entry says too little to follow its blocks.
/// \p Resettable: some function releases all blocks of its family at once.
Summary summarizeEntry(const HeapFacts &Entry, bool Resettable,
                       Interner &Memory);

} // namespace allocfn::infer

#endif
