// Restates a size in terms of the parameters of the function around it.

#ifndef ALLOCFN_SUMMARY_FORMULAS_H
#define ALLOCFN_SUMMARY_FORMULAS_H

#include "Infer/Summary/PointerOrigins.h"

namespace allocfn::summary {

// These three return no steps where that cannot be proved. Equal results are
// written alike, whichever way the optimizer has ordered and folded them.

/// \p OfCallee speaks of the arguments of \p Call.
Formula restate(Formula OfCallee, const llvm::CallBase &Call,
                const PointerOrigins &Origins);

/// Like restate, but the result may be less than \p OfCallee, as `n` is less
/// than `n ? n : 1`.
Formula restateAsBound(Formula OfCallee, const llvm::CallBase &Call,
                       const PointerOrigins &Origins);

/// \p Bytes is an unsigned integer.
Formula formulaOf(const llvm::Value &Bytes, const PointerOrigins &Origins);

/// Like formulaOf, for a result that a caller may use in any way.
Formula formulaOfResult(const llvm::Value &Bytes,
                        const PointerOrigins &Origins);

/// Says whether \p Bytes is 0 wherever it has a value, given the same of each
/// parameter.
Presence presenceOf(Formula Bytes,
                    llvm::function_ref<Presence(unsigned)> OfParameter);

/// Returns true if \p Whole is \p Part, or is one more.
bool isSameOrOneMore(Formula Whole, Formula Part);

/// Returns the value of a formula that is one constant.
std::optional<uint64_t> constantIn(Formula Bytes);

/// Returns true if \p Bytes is never 0.
bool isPositive(Formula Bytes);

} // namespace allocfn::summary

#endif
