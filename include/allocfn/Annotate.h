// Tells the stock optimizer about allocators that only a profile describes.

#ifndef ALLOCFN_ANNOTATE_H
#define ALLOCFN_ANNOTATE_H

#include "allocfn/Pass.h"

#include "llvm/IR/PassManager.h"

namespace allocfn {

/// `allocfn-annotate`: gives matched calls those of LLVM's allocator attributes
/// that no later pass can make false. To that end it also promotes locals to
/// registers, folds `llvm.objectsize`, and points some calls at a second
/// declaration of their callee: see docs/plugin.md. It asks RecognizerAnalysis,
/// which must be registered. A second run changes nothing.
class AnnotatePass : public detail::PassBase<AnnotatePass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
};

} // namespace allocfn

#endif
