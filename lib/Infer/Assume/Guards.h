// What can keep a function from releasing: the tests on the way to a free, or
// to the store that sets a cursor back, and what it allocates afterwards.

#ifndef ALLOCFN_INFER_ASSUME_GUARDS_H
#define ALLOCFN_INFER_ASSUME_GUARDS_H

#include "Infer/Assume/Addresses.h"

namespace allocfn::infer {

SmallPtrSet<const BasicBlock *, 8> blocksInLoops(const Function &F);

/// Returns true if \p Release is skipped only for an argument that cannot be
/// meant: a null pointer, or an index that is outside its table.
bool isUnconditional(const Instruction &Release);

/// Returns true if a flag or a count of owners can skip \p Releases, or a mark
/// or a chunk that is in use can end their loop.
bool mayStopShort(ArrayRef<const Instruction *> Releases, bool HasPool,
                  const PathSet &Chunks, const Program &Whole);

/// Returns true if a number that its function reads and does not set, such as a
/// count of blocks in use, can skip \p Reset.
bool dependsOnNumber(const Instruction &Reset, const Program &Whole);

/// Returns true if a block of \p Family may be made after \p Reset, and so be
/// live when its function returns. \p Pool is null if the family has none.
bool allocatesAfter(const Instruction &Reset, const Value *Pool, Names Family,
                    const Program &Whole);

/// Returns true if each path from \p Start to a return passes a wanted basic
/// block. Returns false once it has visited \p Limit basic blocks.
bool passesBeforeReturn(const BasicBlock &Start,
                        function_ref<bool(const BasicBlock &)> IsWanted,
                        size_t Limit = SIZE_MAX);

} // namespace allocfn::infer

#endif
