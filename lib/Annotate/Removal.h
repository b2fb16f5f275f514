// Which blocks LLVM may delete, and whose loads it may fold.

#ifndef ALLOCFN_ANNOTATE_REMOVAL_H
#define ALLOCFN_ANNOTATE_REMOVAL_H

#include "Annotate/Annotation.h"

#include "llvm/IR/PassManager.h"

namespace allocfn::detail {

/// Keeps a call of \p F removable only if its block is allocated in \p F, does
/// not escape, and is accessed only inside its bounds. Such a block is passed
/// to no other function, so inlining cannot add an access to it.
void withholdUnsafeRemovals(llvm::Function &F, FunctionAnnotations &Plans,
                            const AnnotationRules &Rules,
                            llvm::FunctionAnalysisManager &AM);

} // namespace allocfn::detail

#endif
