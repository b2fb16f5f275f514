// What a call or a function was in the source.

#ifndef ALLOCFN_SUPPORT_SOURCE_H
#define ALLOCFN_SUPPORT_SOURCE_H

#include "llvm/IR/InstrTypes.h"

#include <string>

namespace llvm {
class DIScope;
} // namespace llvm

namespace allocfn::detail {

/// Returns "file.c:12:7", or nothing without debug information.
std::string locationOf(const llvm::CallBase &Call);

/// Returns the path of the file of \p Scope, with its folder and without dots.
std::string fullPathOf(const llvm::DIScope &Scope);

/// Returns "file:line:name" for a static function that debug information shows
/// to be from a header, or else nothing.
std::string placeInHeader(const llvm::Function &F);

/// Returns null for an indirect call.
const llvm::GlobalValue *calleeOf(const llvm::CallBase &Call);

} // namespace allocfn::detail

#endif
