// Inlines allocators' wrappers at their calls. A pointer analysis makes one
// object for each call of malloc, so it then has one for each call of xmalloc.

#ifndef ALLOCFN_INLINE_INLINE_H
#define ALLOCFN_INLINE_INLINE_H

#include "allocfn/Pass.h"
#include "allocfn/Recognizer.h"

#include "llvm/IR/PassManager.h"

namespace allocfn::detail {

/// Inlines each allocating entry that has a body, and reports each call in a
/// remark. The entries only choose the calls, so a false one does no harm. No
/// function is deleted. Returns false if nothing was inlined.
bool inlineWrappers(llvm::Module &M, const Recognizer &R);

/// `allocfn-inline`. It asks RecognizerAnalysis.
struct InlinePass : allocfn::detail::PassBase<InlinePass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
};

} // namespace allocfn::detail

#endif
