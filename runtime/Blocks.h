// The blocks that the program holds, by family and address, and the latest ones
// that it has released.
//
// Blocks of one family do not overlap. Those of different families nest: a
// pool's lie in a chunk from malloc, and go when that goes. Where a hook cuts
// its block from one of its own family, that record shrinks to the header.

#ifndef ALLOCFN_RUNTIME_BLOCKS_H
#define ALLOCFN_RUNTIME_BLOCKS_H

#include "Sites.h"

#define UNKNOWN_SIZE UINT64_MAX

typedef enum {
  Live,
  /// A call that may release it has begun.
  Releasing,
  /// A traced free has taken it and passed it to no other, as a free list does.
  /// The allocator beneath may still release it.
  Kept,
} BlockState;

typedef struct Block {
  uint64_t Start;
  struct Block *Children[2];
  Family *Of;
  /// The times when it came to this address, and when it was last made or
  /// resized. Made is 0 once the record is gone.
  uint64_t Born, Made;
  const void *Thread;
  /// The outermost allocator so far.
  Origin From;
  const Name *Spelled;
  /// The sizes that the outermost and the innermost allocator have claimed.
  uint64_t Size, FirstSize;
  /// Size, or if that is unknown, the bytes left in the block that it lies in.
  uint64_t Room;
  uint64_t Pool;
  /// In the list of its pool, or while it is poisoned in that of its family.
  struct Block *NextInList, **LinkInList;
  /// The outermost call that releases it, and the one that has kept it.
  const Site *Releaser, *KeptAt;
  /// A twin and its real block each have the other, and the twin's size. Only
  /// a twin has Real, an address that outlasts the real block's record.
  BlockHandle Partner;
  uint64_t TwinBytes, Real;

  BlockState State : 2;
  bool IsManual : 1, IsArena : 1, HasPool : 1, IsPoisoned : 1, IsOnStack : 1;
  /// It has no more bytes than Size, or than Room.
  bool SizeIsExact : 1, RoomIsExact : 1;
  /// An allocator has made its own block of this one, and answers for it.
  bool IsHandedOn : 1;
  /// Its own lifetime is unknown, but it answers for a manual block.
  bool HoldsManual : 1;
  /// Size counts only the bytes before a hook's block, and Room all.
  bool IsHeader : 1;
  /// It is a block of the sanitizer's heap, where every release is seen.
  bool IsWatched : 1;
  /// It is such a block or lies in one. Some block has been made inside it.
  bool IsOnHeap : 1, HasParts : 1;
  /// No entry made it. The record only follows what a free does with it.
  bool IsForeign : 1;
  /// It is in its family's UncheckedCount.
  bool IsUnchecked : 1;
  /// Something outside its pool points into that.
  bool IsHeld : 1;

  /// These two stay when the record is reused. LeakSanitizer scans *Root.
  struct Block *NextRecord;
  uint64_t *Root;
} Block;

/// The families that have had a block, and the records, those gone included.
extern Family *UsedFamilies;
extern Block *AllRecords;

/// The addresses that were given for 0 bytes. Room counts the unreleased.
extern Family Empties;

/// Starts to load all of a record at once. Accepts null, and returns \p B.
static inline Block *prefetch(Block *B) {
  for (size_t Line = 0; B && Line < sizeof *B; Line += 64)
    __builtin_prefetch((char *)B + Line);
  return B;
}

static inline BlockHandle handleOf(Block *B) {
  return (BlockHandle){B, B ? B->Made : 0};
}

static inline Block *blockOf(BlockHandle H) {
  return H.Record && H.Record->Made == H.Made ? H.Record : NULL;
}

static inline bool isTwin(const Block *B) { return B->Real != 0; }

/// Blocks of other lifetimes, and a buffer on the stack, may end with no call.
/// An arena's block whose entry names no pool may go with the reset of any.
static inline bool endsByCall(const Block *B) {
  bool IsLoose =
      !B->HasPool && B->IsArena && entryHas(B->From.At, TraceResetsByPool);
  return (B->IsManual || B->IsArena) && !B->IsOnStack && !IsLoose;
}

/// The time, which each new block advances. now() needs no lock.
extern _Atomic uint64_t Clock;
static inline uint64_t now(void) { return Clock; }

static inline uint64_t tick(void) {
  atomic_store_explicit(&Clock, Clock + 1, memory_order_relaxed);
  return Clock;
}

/// Returns a Live record that is in no tree yet, or null if memory is out.
Block *newBlock(Family *Of, uint64_t Start);

/// Replaces any record at its address. Accepts null, and returns \p B.
Block *insertBlock(Block *B);
void removeBlock(Block *B);

/// Builds the trees and lists again, from the records.
void repairBlocks(void);

/// Each returns null if there is no such block.
Block *blockAt(Family *Of, uint64_t Address);
Block *blockAtOrBelow(Family *Of, uint64_t Address);

/// Returns the first block from \p From up to \p To, and moves \p From past it.
Block *nextInRange(Family *Of, uint64_t *From, uint64_t To);

/// A block of unknown size is taken to have one byte.
static inline uint64_t endOf(const Block *B) {
  uint64_t Size = B->Size == UNKNOWN_SIZE ? 1 : B->Size;
  return Size > UINT64_MAX - B->Start ? UINT64_MAX : B->Start + Size;
}

/// Puts \p B in the list that its flags call for.
void fileBlock(Block *B);

/// A visitor may remove any block. The poisoned ones are left out.
typedef void Visitor(Block *, const void *Context);
void visitPool(uint64_t Pool, Visitor *Visit, const void *Context);

/// What is left of a block after its release.
typedef struct {
  const Family *Of;
  Origin From;
  /// Null for untraced code.
  const Site *Releaser;
  /// UINT64_MAX if any new block at the address would be seen.
  uint64_t Time;
} ReleasedBlock;

/// forgetRelease needs no lock.
void rememberRelease(const Block *B);
void forgetRelease(uint64_t Start);
const ReleasedBlock *findRelease(uint64_t Start);

#endif
