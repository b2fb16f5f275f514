// Restates a size in terms of the parameters of the function around it.

#ifndef ALLOCFN_INFER_FORMULA_H
#define ALLOCFN_INFER_FORMULA_H

#include "Analysis/Infer/Flow.h"

namespace allocfn::infer {

// Both return no steps where that cannot be proved. Equal results are written
// alike, whichever way the optimizer has ordered and folded them.

/// \p OfCallee speaks of the arguments of \p Call.
Formula restate(const Formula &OfCallee, const llvm::CallBase &Call,
                const Flow &Body);

/// \p Bytes is an unsigned integer.
Formula formulaOf(const llvm::Value &Bytes, const Flow &Body);

} // namespace allocfn::infer

#endif
