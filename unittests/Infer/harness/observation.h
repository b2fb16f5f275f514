// The records that the test and the harness exchange. This is both C and C++.

#ifndef ALLOCFN_UNITTESTS_INFER_OBSERVATION_H
#define ALLOCFN_UNITTESTS_INFER_OBSERVATION_H

#include <stdbool.h>
#include <stdint.h>

// NOLINTBEGIN(performance-enum-size): C17 cannot give an enum a type.

enum Allocator { FromMalloc, FromHeap, FromFlagged, FromArena, FromNew };

/// The parameters that a wrapper may have, in any order. The sources name them
/// p, n, m, flags, s, h, a, out and usable.
enum Role {
  OldBlock,
  SizeN,
  SizeM,
  FlagBits,
  SourceText,
  PoolHandle,
  AlignTo,
  OutSlot,
  UsableSlot,
};

/// Asks the harness to try one wrapper on many arguments and failures.
struct Trial {
  uint32_t Wrapper;
  /// One bit for each Role that the wrapper has.
  uint32_t Roles;
  /// The wrapper that makes the block for `p`. If it is negative, the block is
  /// Offset bytes into one from Origin.
  int32_t Maker;
  enum Allocator Origin;
  uint32_t Offset;
};

enum Ending { Returned, Jumped, Threw, Aborted };

enum PointsTo { IsNull, IsUnwritten, IsFresh, IsReleased, IsOld, IsNoBlock };

/// Memory whose bytes can be recognized in a copy.
enum Source { OfOldBlock = 1, OfText = 2, OfBanner = 4 };

// NOLINTEND(performance-enum-size)

/// A pointer that a call gave. Only What is set unless it IsFresh.
struct Given {
  enum PointsTo What;
  enum Allocator Origin;
  uint32_t Offset;
  /// Bytes from the pointer to the end of what was asked for.
  uint32_t Room;
  /// The same, or more if the call asked for the block's usable size.
  uint32_t Usable;
  uint32_t Alignment;
  /// From these indexes to Room, all bytes are zero, or were never written.
  uint32_t ZeroFrom, UnwrittenFrom;
  /// The Sources that were copied in, and those whose first copied bytes are at
  /// another index than they came from.
  uint8_t Copied, Shifted;
  bool StartsUnwritten;
  bool IsInGivenPool;
  /// The caller can reach the block in another way too.
  bool IsKept;
  /// It survives a hold and a drop, and a second drop releases it.
  bool IsCounted;
};

/// One call of a wrapper. Calls that crash or give a pointer just outside a
/// block are undefined, and are not reported.
struct Observation {
  /// The index of the Trial.
  uint32_t Trial;

  uint64_t N, M, Flags, Align;
  /// These are -1 for a null pointer.
  int32_t OldSize, TextLength;
  /// One letter for each request to the allocator: `+` granted, `-` refused,
  /// `0` realloc freed the block for a size of 0. A callee that may jump or
  /// throw has one too: `+` it returned, `!` it left.
  char Answers[8];
  bool AskedForZero;

  enum Ending End;
  int32_t Status;
  struct Given Result, Stored;
  bool OldIsReleased, ReleasedToGivenPool, GivenPoolIsCleared;
  bool TextIsReleased;
  /// One bit for each Role whose pointer was kept, released or written through.
  uint32_t Touched;
};

#endif
