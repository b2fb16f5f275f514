// Where inlining would change what a program does.
//
// LLVM's own tests do not serve. They refuse `optnone`, `noinline` and any
// recursive function, and accept a function that reads its return address.

#ifndef ALLOCFN_INLINE_OBSTACLES_H
#define ALLOCFN_INLINE_OBSTACLES_H

#include "llvm/IR/InstrTypes.h"

namespace allocfn::detail {

/// Returns why \p F cannot be inlined anywhere, or nothing.
llvm::StringRef obstacleInBody(const llvm::Function &F);

/// Returns why \p Callee cannot be inlined at \p Call, or nothing. It leaves
/// personalities, collectors and operand bundles to llvm::InlineFunction.
llvm::StringRef obstacleAtCall(const llvm::CallBase &Call,
                               const llvm::Function &Callee);

} // namespace allocfn::detail

#endif
