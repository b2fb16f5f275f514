// Finds where a program takes a block off a list, or puts one on. A list is
// linked through its blocks, or is a stack in an array.

#ifndef ALLOCFN_INFER_ASSUME_LISTS_H
#define ALLOCFN_INFER_ASSUME_LISTS_H

#include "Infer/Assume/Addresses.h"

namespace allocfn::infer {

/// The store that takes a block off a list, and the loads that read that block.
struct Pop {
  const StoreInst *Unlink;
  SmallVector<const LoadInst *, 1> Loads;
  LocationPath Head;
  /// If set, those are in a helper that does nothing else, and this calls it.
  const CallBase *Helper = nullptr;

  bool gives(const Value *Result) const {
    return Result == Helper || is_contained(Loads, Result);
  }
};

/// Returns the pops of a block that \p F may return.
SmallVector<Pop, 1> findPops(const Function &F, const Program &Whole);

/// Returns true if \p Access is the load or the store at the head of a list by
/// which a block is taken off, whatever becomes of that.
bool isPop(const Instruction &Access, const Program &Whole);

/// Returns true if \p Link makes its value the head of a list: beside it, the
/// old head is stored in that block, or the count goes up.
bool isPush(const Instruction &Link, const Program &Whole);

/// Returns the block that \p Call has a helper push, if it also gives that the
/// address of one of \p Heads; or else null.
const Value *pushedBy(const CallBase &Call, const PathSet &Heads,
                      const Program &Whole);

/// Returns true if the store \p Link may be to another list than \p List,
/// although the two have one type.
bool isOtherList(const Instruction &Link, const Assumption::FreeList &List,
                 const Program &Whole);

/// Returns the free lists assumed so far, each with its assumption.
std::vector<std::pair<const Assumption::FreeList *, const Assumption *>>
freeListsOf(const Program &Whole);

/// Returns the sentence that the list of \p Taken is a free list.
StringRef sentenceFor(const Pop &Taken, const Program &Whole);

/// Adds to \p To that the list of \p Taken holds blocks like \p Block.
void addList(const Pop &Taken, const NewBlock &Block, const Program &Whole,
             Assumption &To);

} // namespace allocfn::infer

#endif
