// Where the memory at a cursor or on a list comes from. A pool gets chunks
// from an allocator and leaves them alone. A reader's buffer is filled, and a
// buffer that grows is moved.

#ifndef ALLOCFN_INFER_ASSUME_CHUNKS_H
#define ALLOCFN_INFER_ASSUME_CHUNKS_H

#include "Infer/Assume/Addresses.h"

namespace allocfn::infer {

/// A store of an address within a block from an allocator.
struct ChunkStore {
  const StoreInst *Store;
  const CallBase *Allocation;
  LocationPath Where;
};
using ChunkStores = SmallVector<ChunkStore, 4>;

/// Returns those in \p F and in its nearest callees.
ChunkStores findChunkStores(const Function &F, const Program &Whole);

/// Returns true if \p Pointer may be a computed part of some buffer.
bool isSlice(const Value &Pointer);

class ChunkFinder {
public:
  explicit ChunkFinder(const Program &Whole) : Whole(Whole) {}

  const Program &Whole;

  /// Returns the chunks of which \p F returns \p Parts, or none if they are no
  /// pool's. \p Cursors are the locations that it advances.
  ChunkStores chunksOf(const Function &F, const ValueSet &Parts,
                       const PathSet &Cursors);

  /// Returns the chunks that \p F cuts up and puts on the list from which
  /// \p Unlink takes one part.
  ChunkStores chunksOnList(const Function &F, const LocationPath &Head,
                           const StoreInst &Unlink) const;

  /// What the whole program does with one location.
  struct Usage {
    /// It puts there a part of some buffer.
    bool HoldsSlices = false;
    /// It puts there the address of a variable.
    bool MayBeStatic = false;
    /// A container keeps the elements that it hands out, and finds them again.
    bool IsReadByIndex = false;
    /// It is passed as a length, as in `write(s->bytes, s->length)`.
    bool IsLength = false;
    /// The block that it points to is resized, or copied elsewhere.
    bool IsMoved = false;
    /// The pointer itself is passed to code that may read all of its block.
    bool IsReadWhole = false;
  };
  const Usage &usageOf(const LocationPath &Path);

  /// Returns the stores to \p Path of which isSlice is true.
  ArrayRef<InstructionId> slicesStoredIn(const LocationPath &Path);

private:
  Usage findUsage(const LocationPath &Path) const;
  ChunkStores chunksFromElsewhere(const Function &F,
                                  const PathSet &Bases) const;

  Memo<LocationPath, Usage> Usages;
  Memo<LocationPath, std::vector<InstructionId>> Slices;
};

struct Carving {
  /// Those of the function's results that are parts of a chunk.
  ValueSet Parts;
  ChunkStores Chunks;
  /// The cursor, or the list's head.
  LocationPath Cursor;
  /// The parameter through which the cursor is reached, or null for a variable.
  const Argument *Pool = nullptr;
  /// The parameters whose product the cursor moves by, if that is clear.
  SmallVector<const Argument *, 2> Size;
  /// The constant that it moves by instead, or 0.
  uint64_t Stride = 0;
};

std::optional<Carving> findCarving(const Function &F, ChunkFinder &Finder);

/// Finds the slow path of a pool, which sets \p Cursor to the end of what it
/// returns. It has no Chunks of its own.
std::optional<Carving> findRestart(const Function &F,
                                   const LocationPath &Cursor,
                                   const Program &Whole);

/// Returns the cursor that \p F moves past its results, or nothing.
LocationPath cursorOf(const Function &F, const Program &Whole);

/// Returns true if \p F itself sets one of \p Cursors back.
bool rewinds(const Function &F, const PathSet &Cursors, const Program &Whole);

/// Returns true if \p F sets its cursor back in the same memory, and so hands
/// out each part again.
bool isRing(const Function &F, const Program &Whole);

} // namespace allocfn::infer

#endif
