// The blocks that the program holds, by family and address, and the latest ones
// that it has released. Everything here needs the lock.
//
// Blocks of one family do not overlap, though several of 0 bytes may share an
// address. Blocks of different families nest: a pool's lie in a chunk from
// malloc, and go when that goes. Where a hook cuts its block from one of its
// own family, the record of that one shrinks to the header in front.

#ifndef ALLOCFN_RUNTIME_BLOCKS_H
#define ALLOCFN_RUNTIME_BLOCKS_H

#include "Stacks.h"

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
  /// The time when it came to this address. With Start, it orders the tree.
  uint64_t Born;
  struct Block *Left, *Right;
  Family *Of;

  /// The time when it was last made or resized, and 0 once the record is gone.
  uint64_t Made;
  const void *Thread;
  /// The outermost allocator so far.
  Origin From;
  uint64_t Size;
  /// Size, or if that is unknown, the bytes up to the end of the block that it
  /// lies in.
  uint64_t Room;

  uint64_t Pool;
  struct Block *NextInPool, **LinkInPool;

  /// Unless it is Live: the outermost call that releases it.
  const Site *Releaser;
  /// The call that has kept it, or null.
  const Site *KeptAt;

  BlockState State : 2;
  bool IsManual : 1;
  bool IsArena : 1;
  /// It has no more bytes than Size, or than Room.
  bool SizeIsExact : 1;
  bool RoomIsExact : 1;
  /// An allocator has made its own block of this one, and answers for it.
  bool IsHandedOn : 1;
  /// Its own lifetime is unknown, but it answers for a manual block.
  bool HoldsManual : 1;
  /// Size counts only the bytes in front of a hook's block, and Room all.
  bool IsHeader : 1;
  /// It came from the C library's heap, where every release is seen.
  bool IsWatched : 1;
  /// No entry made it. The record only follows what a free does with it.
  bool IsForeign : 1;
} Block;

/// Records are reused, so this tells whether one still is the same block.
typedef struct {
  Block *Record;
  uint64_t Made;
} BlockHandle;

static inline BlockHandle handleOf(Block *B) {
  return (BlockHandle){B, B->Made};
}

static inline Block *blockOf(BlockHandle Handle) {
  return Handle.Record && Handle.Record->Made == Handle.Made ? Handle.Record
                                                             : NULL;
}

/// Returns the time, which each new block advances. It needs no lock.
uint64_t now(void);
uint64_t tick(void);

/// Returns the first of the families that have had a block.
Family *usedFamilies(void);

/// Returns a new Live block of 0 bytes, or null if memory is out.
Block *addBlock(Family *Of, uint64_t Start);

/// Returns the youngest block at the highest address up to \p Address, or null.
Block *blockAtOrBelow(Family *Of, uint64_t Address);

/// Returns the youngest block that starts at \p Address, or null.
Block *blockAt(Family *Of, uint64_t Address);

/// Returns the first block behind that place in the tree's order, or null.
Block *blockAfter(Family *Of, uint64_t Start, uint64_t Born);

/// Returns true if an older block of its family has the same address.
bool sharesAddress(const Block *B);

/// Returns the end of the bytes that \p B surely has. A block of unknown size
/// is taken to have one.
uint64_t endOf(const Block *B);

void setPool(Block *B, uint64_t Pool);

/// Calls \p Visit for each block of \p Pool. It may remove any block.
void visitPool(uint64_t Pool, void (*Visit)(Block *, void *), void *Context);

/// Removes this record alone.
void removeBlock(Block *B);

/// Removes the blocks that were made inside \p B up to the time \p Until.
void removeNested(const Block *B, uint64_t Until);

/// What is left of a block after its release.
typedef struct {
  uint64_t Start;
  const Family *Of;
  Origin From;
  /// Null for untraced code.
  const Site *Releaser;
  bool WasWatched;
} ReleasedBlock;

/// Does nothing if untraced code could get the address again unseen: its
/// release of that new block would look like a double free.
void rememberRelease(const Block *B);
const ReleasedBlock *findRelease(uint64_t Start);
void forgetRelease(uint64_t Start);

#endif
