// What an instruction does to the tracked objects and fields among its
// operands, as far as that is the same on all of a callee's paths.

#ifndef ALLOCFN_SUMMARY_OPERANDS_H
#define ALLOCFN_SUMMARY_OPERANDS_H

#include "Infer/Summary/State.h"

namespace allocfn::summary {

/// Returns false if \p I has undefined behaviour in \p S. \p ByCases is the
/// callee's cases if they will be applied next, and else null.
bool applyOperands(const llvm::Instruction &I, const CaseTable *ByCases,
                   const Evaluator &Values, State &S);

} // namespace allocfn::summary

#endif
