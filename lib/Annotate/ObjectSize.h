// Answers `__builtin_object_size`, and so _FORTIFY_SOURCE, for heap blocks.

#ifndef ALLOCFN_ANNOTATE_OBJECTSIZE_H
#define ALLOCFN_ANNOTATE_OBJECTSIZE_H

#include "Annotate/Annotation.h"

#include "llvm/IR/PassManager.h"

namespace llvm {
class TargetLibraryInfo;
} // namespace llvm

namespace allocfn::detail {

/// Withholds the size of \p Plan if its function may learn that the block is
/// larger than that.
void withholdSizeIfExceeded(Annotation &Plan,
                            const llvm::TargetLibraryInfo &Library);

/// Folds the `llvm.objectsize` calls in \p F that ask about the block of one of
/// \p Plans. Leaves no attribute. Returns true if it has changed \p F.
bool foldObjectSizes(llvm::Function &F, llvm::ArrayRef<Annotation> Plans,
                     llvm::FunctionAnalysisManager &AM);

} // namespace allocfn::detail

#endif
