// Annotation inside a compiler's pipeline, which leaves no attribute behind.
//
// Each function is annotated once its callees have been inlined, so that any
// inline accessor of a pool's header is visible. LLVM's simplifications then
// run, and the attributes are removed again:
//
//   p = get(4); *p = 7; x = *p; put(p);    // becomes x = 7
//   p = get(4); x = p[-1]; put(p);         // stays as it is
//
// No other pass sees them, so the calls that remain can still be inlined or
// rewritten at link time.

#ifndef ALLOCFN_ANNOTATE_TRANSIENTANNOTATION_H
#define ALLOCFN_ANNOTATE_TRANSIENTANNOTATION_H

#include "Annotate/Annotation.h"

#include "llvm/IR/PassManager.h"

namespace allocfn::detail {

class TransientAnnotator {
public:
  /// Construct it before any pass has run on \p M: it must see the allocators
  /// that
  /// \p M defines before they are inlined.
  TransientAnnotator(llvm::Module &M, const Config &C);

  /// \p Simplify runs while the attributes are on. It must not copy a call.
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM,
                              llvm::FunctionPassManager &Simplify) const;

private:
  Recognizer R;
  AnnotationRules Rules;
};

} // namespace allocfn::detail

#endif
