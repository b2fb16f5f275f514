// Answers `__builtin_object_size`, and so _FORTIFY_SOURCE, for heap blocks.

#ifndef ALLOCFN_ANNOTATE_OBJECTSIZE_H
#define ALLOCFN_ANNOTATE_OBJECTSIZE_H

#include "Annotate/Annotation.h"

#include "llvm/IR/PassManager.h"

namespace allocfn::detail {

/// Folds the `llvm.objectsize` calls in \p F that ask about a block of \p
/// Plans, wherever the answer cannot make a correct program fail a check.
/// Leaves no attribute. If it changes \p F, it updates \p AM and returns true.
bool foldObjectSizes(llvm::Function &F, const FunctionAnnotations &Plans,
                     llvm::FunctionAnalysisManager &AM);

/// Returns the allocation that the `llvm.objectsize` call \p I asks about, or
/// null if \p I is another instruction or the allocation is to get no size.
const Annotation *queriedAllocation(llvm::Instruction &I,
                                    const FunctionAnnotations &Plans,
                                    llvm::FunctionAnalysisManager &AM);

} // namespace allocfn::detail

#endif
