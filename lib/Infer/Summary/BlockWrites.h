// What a new block holds after a write: zeros, a copy of a parameter's memory,
// or something unknown.

#ifndef ALLOCFN_SUMMARY_BLOCKWRITES_H
#define ALLOCFN_SUMMARY_BLOCKWRITES_H

#include "Infer/Summary/PointerOrigins.h"

namespace allocfn::summary {

/// \p Write may write through \p Pointer, which is into the block of \p Object.
void noteWrite(const llvm::Instruction &Write, const Term &Pointer,
               const PointerOrigins &Origins, ObjectState &Object);

/// Returns the number of the parameter that \p V is, or nothing.
std::optional<unsigned> parameterAt(const Origin &V);

} // namespace allocfn::summary

#endif
