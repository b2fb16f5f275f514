// Finds the functions that release all the chunks of a pool.

#ifndef ALLOCFN_INFER_FREEALL_H
#define ALLOCFN_INFER_FREEALL_H

#include "Infer/Summary/Program.h"

namespace allocfn::infer {

struct Pool {
  /// What its allocators share.
  summary::HeapFacts Facts;
  /// Where addresses within its chunks are kept.
  llvm::StringSet<> Chunks;
  /// The names of its struct. Empty where the IR shows none.
  llvm::StringSet<> Structs;
  /// It never gets another, so no loop is needed to release them all.
  bool HasOneChunk = false;
};

/// Returns the names of the structs as which its function uses \p Pointer.
llvm::StringSet<> structsOf(const llvm::Argument &Pointer);

bool isFreeAll(const llvm::Function &F, const Pool &P,
               const summary::Program &Whole);

} // namespace allocfn::infer

#endif
