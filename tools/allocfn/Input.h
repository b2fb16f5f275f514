// Finds the modules in a file: textual IR, bitcode, or an object or archive
// that holds bitcode.

#ifndef ALLOCFN_TOOL_INPUT_H
#define ALLOCFN_TOOL_INPUT_H

#include "Report.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace llvm {
class Module;
} // namespace llvm

namespace allocfn::tool {

/// LLVM's readers verify each module that has debug information, and so does
/// readModules. This turns theirs off for the process, where LLVM allows that.
void leaveVerifyingToUs();

/// Calls \p Visit for each valid module in \p Path, and reports what cannot be
/// read. A module's identifier is the path, or "archive.a(member.o)". \p
/// Target, unless empty, replaces its triple. This may crash: call it in a
/// worker.
void readModules(llvm::StringRef Path, llvm::StringRef Target, Report &Findings,
                 llvm::function_ref<void(llvm::Module &)> Visit);
void readModules(llvm::MemoryBufferRef File, llvm::StringRef Target,
                 Report &Findings,
                 llvm::function_ref<void(llvm::Module &)> Visit);

/// Returns true for an object or archive in which no bitcode can be found. This
/// may crash too.
bool isNativeCode(llvm::StringRef Path);

} // namespace allocfn::tool

#endif
