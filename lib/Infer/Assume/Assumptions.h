// The assumptions of `infer --assume`, each in a file of its own. Each reads
// the index and the summaries, and returns what is not assumed yet. None comes
// from a name.

#ifndef ALLOCFN_INFER_ASSUME_ASSUMPTIONS_H
#define ALLOCFN_INFER_ASSUME_ASSUMPTIONS_H

#include "Infer/Assume/Chunks.h"
#include "Infer/Header/Families.h"

namespace allocfn::infer {

using Assumptions = std::vector<Assumption>;

/// One for each definition of the Program, in its order.
using Findings = std::vector<Finding>;

/// Returns what holds without `--assume`.
Findings findProved(Program &Whole);

/// Adds to \p Proved, the result of findProved, what `--assume` finds.
Findings findAssumed(Program &Whole, Findings Proved);

/// Returns true if \p D is described by the configuration or by inference.
inline bool hasEntry(const Definition &D, const Program &Whole) {
  return D.Assumed || D.IsKnown || classify(D, Whole.Memory).Facts.has_value();
}

/// An alignment that is chosen at run time is small.
Assumptions findSmallAlignments(const Program &Whole);

/// A negative status that a caller compares with -1 is -1.
Assumptions findMinusOnes(const Program &Whole);

/// A hook that holds only functions which end the process does so.
Assumptions findFatalHandlers(const Program &Whole);

/// A constructor's caller is the only holder of the new block.
Assumptions findSoleHolders(const Program &Whole);

/// The buffer that a builder hands out is a new block.
Assumptions findBuilders(const Program &Whole);

/// A hook behaves as the functions that it is seen to hold.
Assumptions findHookAssumptions(const Program &Whole);

/// A function that carves up chunks is a pool. \p D has no entry.
Assumptions findPool(const Definition &D, ChunkFinder &Chunks);

/// Returns the formula for one parameter, or for the product of two.
Formula productOf(ArrayRef<const Argument *> Factors, Interner &Memory);

struct Anatomy;
struct Votes;

/// A function that its callers use as an allocator is one. \p D has no entry.
Assumptions findRoot(const Definition &D, const Votes &Used,
                     ChunkFinder &Chunks);

/// Returns the family of an earlier allocator whose books and pool \p D shares,
/// or else its own name.
StringRef familyFor(const Definition &D, const Anatomy &Body,
                    ChunkFinder &Chunks);

/// What takes an allocator's blocks back into its books is its free.
Assumptions findFrees(ChunkFinder &Chunks);

/// Returns true if some function puts its parameter where \p Body takes from.
bool hasFreeList(const Anatomy &Body, ChunkFinder &Chunks);

/// What grows a block, in place if it can, is its `realloc`. \p D has no entry.
Assumptions findResize(const Definition &D, const Program &Whole);

/// What sets the cursor of a pool back is its `free-all` or `free-some`.
Assumptions findResets(const Program &Whole);

/// What releases the chunks of a pool is its `free-all`.
Assumptions findFreeAlls(const Program &Whole);

/// A list that \p D takes from, where it else allocates, is a free list. \p D
/// has no entry.
Assumptions findFreeLists(const Definition &D, ChunkFinder &Chunks);

/// Putting a parameter on a free list releases it.
Assumptions findPuts(const Program &Whole);

/// Gives `lifetime: unknown` to the assumed entries whose blocks may come and
/// go without a call that shows it.
void weakenLifetimes(Findings &All, const Program &Whole);

/// A function with both `malloc` and `alloc_size` is what it says. The first
/// is for those without a body, and the second for \p D, which has no entry.
Assumptions findDeclaredAllocators(const Program &Whole);
Assumptions findDeclaredAllocator(const Definition &D, const Program &Whole);

/// Gives `movable` to the assumed allocators whose addresses no other code
/// depends on, and says of the others why not.
void findMovable(Findings &All, ChunkFinder &Chunks);

} // namespace allocfn::infer

#endif
