// Computes an integer that is made of constants, such as a front end's sizeof:
//
//   ptrtoint (ptr getelementptr (%T, ptr null, i32 1) to i64)
//
// LLVM's folder would create constants in the context, which a query must not.

#ifndef ALLOCFN_RECOGNIZER_CONSTANTVALUE_H
#define ALLOCFN_RECOGNIZER_CONSTANTVALUE_H

#include "llvm/ADT/APInt.h"
#include "llvm/IR/Instruction.h"

#include <optional>

namespace allocfn::detail {

/// Returns the value of the integer \p V in the module of \p At. Instructions
/// on constants count, since newer LLVMs have few constant expressions left. A
/// type has no size in a module without a data layout.
std::optional<llvm::APInt> constantValue(const llvm::Value &V,
                                         const llvm::Instruction &At);

} // namespace allocfn::detail

#endif
