// Compiles a source to the bitcode that suits inference best.

#ifndef ALLOCFN_TOOL_RECOMPILE_H
#define ALLOCFN_TOOL_RECOMPILE_H

#include "Flags.h"

namespace allocfn::tool {

/// Returns the bitcode, or the first error. It writes no file. It changes this
/// process's folder: call it in a worker.
llvm::Expected<std::string> recompile(const std::string &Clang, Source Unit);

} // namespace allocfn::tool

#endif
