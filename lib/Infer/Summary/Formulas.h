// Restates a size, and the other facts of a new block, in terms of the
// parameters of the function around it.

#ifndef ALLOCFN_INFER_SUMMARY_FORMULAS_H
#define ALLOCFN_INFER_SUMMARY_FORMULAS_H

#include "Infer/Summary/PointerOrigins.h"

namespace allocfn::infer {

// These three return no steps where that cannot be proved. Equal results are
// written alike, whichever way the optimizer has ordered and folded them.

/// \p OfCallee speaks of the arguments of \p Call.
Formula restate(Formula OfCallee, const CallBase &Call,
                const PointerOrigins &Origins);

/// Like restate, but the result may be less than \p OfCallee, as `n` is less
/// than `n ? n : 1`.
Formula restateAsBound(Formula OfCallee, const CallBase &Call,
                       const PointerOrigins &Origins);

/// \p Bytes is an unsigned integer.
Formula formulaOf(const Value &Bytes, const PointerOrigins &Origins);

/// Like formulaOf, for a result that a caller may use in any way.
Formula formulaOfResult(const Value &Bytes, const PointerOrigins &Origins);

/// Says whether \p Bytes is 0 wherever it has a value, given the same of each
/// parameter.
Presence presenceOf(Formula Bytes,
                    function_ref<Presence(unsigned)> OfParameter);

/// Returns true if \p Whole is \p Part, or is one more.
bool isSameOrOneMore(Formula Whole, Formula Part);

/// Returns the value of a formula that is one constant.
std::optional<uint64_t> constantIn(Formula Bytes);

/// Returns true if \p Bytes, over the parameters of \p D, may overflow size_t.
bool mayWrap(Formula Bytes, const Definition &D);

/// Returns true if \p Bytes is never 0, not even by wrapping around.
bool isPositive(Formula Bytes, const Definition &D);

/// Describes a callee's block in terms of the caller's parameters. A fact that
/// those cannot express becomes unknown.
NewBlock restate(const NewBlock &OfCallee, const CallBase &Call,
                 const PointerOrigins &Origins);

/// \p Write may write through \p Pointer, which is into the block of \p Object.
/// That then holds zeros, a copy of a parameter's memory, or something unknown.
void noteWrite(const Instruction &Write, const AbstractValue &Pointer,
               const PointerOrigins &Origins, ObjectState &Object);

} // namespace allocfn::infer

#endif
