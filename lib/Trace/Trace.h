// Makes a program report its heap calls to the runtime under runtime/.

#ifndef ALLOCFN_TRACE_TRACE_H
#define ALLOCFN_TRACE_TRACE_H

#include "allocfn/Pass.h"
#include "allocfn/Recognizer.h"

#include "llvm/IR/PassManager.h"

namespace allocfn::detail {

/// Traces every identified call, and the body of every function that has an
/// entry. A function that is traced already stays as it is. Returns false if
/// nothing has changed.
bool traceModule(llvm::Module &M, const Recognizer &R);

/// `allocfn-trace`. It asks RecognizerAnalysis.
struct TracePass : allocfn::detail::PassBase<TracePass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
};

} // namespace allocfn::detail

#endif
