// Where a pointer may come from, on any path and at any offset. This serves
// messages and advice, and proves nothing.

#ifndef ALLOCFN_INFER_SOURCES_H
#define ALLOCFN_INFER_SOURCES_H

#include "Infer/Summary/Program.h"

namespace allocfn::infer {

struct PointerSource {
  /// A parameter, a global, a load, a call or the like, and never null.
  const llvm::Value *Origin;
  /// The instruction whose line shows it best.
  const llvm::Instruction *At;
};

using PointerSources = llvm::SmallVector<PointerSource, 4>;

/// Looks through phis, selects, offsets and calls that return an argument.
PointerSources sourcesOf(const llvm::Use &Pointer,
                         const summary::Program &Whole);

/// Returns the sources of all that \p F returns, if that is a pointer.
PointerSources sourcesOfResult(const llvm::Function &F,
                               const summary::Program &Whole);

} // namespace allocfn::infer

#endif
