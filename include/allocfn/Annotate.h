// Tells the stock optimizer about allocators that only a profile describes.

#ifndef ALLOCFN_ANNOTATE_H
#define ALLOCFN_ANNOTATE_H

#include "llvm/IR/PassManager.h"

namespace allocfn {

/// `allocfn-annotate`: puts LLVM's allocator attributes on matched calls, where
/// that is safe (docs/plugin.md has the rules). It asks RecognizerAnalysis,
/// which must be registered. A second run changes nothing.
class AnnotatePass : public llvm::PassInfoMixin<AnnotatePass> {
public:
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
  static bool isRequired() { return true; }
};

} // namespace allocfn

#endif
