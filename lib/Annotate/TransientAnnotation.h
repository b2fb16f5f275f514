// Annotation inside a compiler's pipeline, where no attribute may stay behind.
//
// An attribute on a call is true only of the code around it now. Inlining may
// later put an accessor of the pool's header beside it, and a linker may
// rewrite the allocator's parameters under its `allocsize`. So each function is
// annotated once its callees have been inlined, and only where its code allows
// it. LLVM's simplifications then run, and the attributes come off again:
//
//   p = get(4); *p = 7; x = *p; put(p);    // becomes x = 7
//   p = get(4); x = p[-1]; put(p);         // stays as it is
//
// No other pass ever sees them, so none can copy them or infer from them.

#ifndef ALLOCFN_ANNOTATE_TRANSIENTANNOTATION_H
#define ALLOCFN_ANNOTATE_TRANSIENTANNOTATION_H

#include "Annotate/Annotation.h"

#include "llvm/IR/PassManager.h"

namespace llvm {
class TargetLibraryInfo;
} // namespace llvm

namespace allocfn::detail {

class TransientAnnotator {
public:
  /// Make it before any pass has run on \p M: it must see the allocators that
  /// \p M defines before they are inlined.
  TransientAnnotator(llvm::Module &M, const Config &C);

  /// \p Simplify runs while the attributes are on. It must not copy a call.
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM,
                              llvm::FunctionPassManager &Simplify) const;

private:
  std::vector<Annotation>
  annotationsIn(llvm::Function &F,
                const llvm::TargetLibraryInfo &Library) const;

  Recognizer R;
  AnnotationRules Rules;
};

} // namespace allocfn::detail

#endif
