// The runtime follows each block through the layers of a program's allocator:
//
//   p = xmalloc(8);   begin(xmalloc)
//                       begin(malloc), end(malloc): a block of `malloc`
//                     end(xmalloc): that block is now xmalloc's
//   xfree(p);         begin(xfree): the block is being released
//                       begin(free), end(free): it is gone
//                     end(xfree)
//
// An exception or a longjmp skips an end, so what a call has made inside is
// known by the thread and the time. A release is noted at its begin, because
// another thread may be given the same memory before its end. Twins.c puts a
// sanitizer's block in the place of a pool's. All of it needs the one lock.

#ifndef ALLOCFN_RUNTIME_TRACER_H
#define ALLOCFN_RUNTIME_TRACER_H

#include "Blocks.h"
#include "Report.h"
#include "Sanitizer.h"

#define EXPORTED __attribute__((visibility("default")))
#define UNUSED __attribute__((unused))

/// Where a call loads or stores a pointer. It may be a packed struct's field.
typedef struct __attribute__((packed, may_alias)) {
  void *Pointer;
} PointerSlot;

/// What is kept in the traced function's frame between begin and end.
typedef struct {
  /// Null if there is nothing to do at the end.
  const Site *At;
  uint64_t Time, Pool;
  /// That of the begin or end which is running.
  const void *ReturnAddress;
  /// The block that the call releases, and what a realloc needs of it later.
  BlockHandle Old;
  uint64_t OldAddress, OldSize, OldPool;
  /// An earlier call of the same free that has kept Old, or null.
  const Site *OldKeptAt;
  /// The twin whose real block the call was given, and where that was stored.
  BlockHandle Twin;
  PointerSlot *Slot;
  /// The thread's InsideCount before the call.
  uint8_t InsideCount;
  bool OldHasPool, HasReported;
  /// No outer call had begun to release Old.
  bool IsOutermost;
  /// A call leaves the work to a traced body, which does it in the call's name.
  bool IsLeftToBody, IsBody;
  /// It is given a twin that has been released already.
  bool IsStaleTwin;
} CallFrame;

/// What the end of a call is told.
typedef struct {
  uint64_t Start, Size, Alignment, Claims;
} NewBlock;

// Threads.c
enum { MostInside = 12 };

typedef struct {
  /// A call that has just begun, and has left the work to its callee's body.
  const Site *Calling;
  /// The thread's latest block.
  BlockHandle LastMade;
  /// The sanitizer's latest block for this thread, and the one that a traced
  /// free is giving back. They are complemented, to hide no leak.
  uint64_t LastFromHeap, LastToHeap;
  /// The open calls of entries that must see their family's real addresses.
  unsigned InsideCount;
  const Family *Inside[MostInside];
  uintptr_t InsideFrames[MostInside];
  /// The runtime is at work here, so it does not trace what it calls.
  volatile bool IsBusy;
  /// A release has been reported, so the calls that it makes are not.
  bool IsExcused;
  /// A signal is blocked that was not of late, as it is in its handler.
  bool MayBeInHandler;
  uint64_t UsualMask, UnusualCalls;
  /// What leaveRuntime restores.
  bool HasBlockedSignals;
  uint64_t SignalMask;
  int Errno;
  /// The process in which this thread has begun to fork, or 0.
  int ForksFrom;
} ThreadState;

/// The default model could call malloc at the first access.
extern _Thread_local ThreadState ThisThread
    __attribute__((tls_model("initial-exec")));

/// Blocks up to this time are a parent process's to answer for.
extern uint64_t ForkTime;

/// Takes the lock, and keeps errno and signals until leaveRuntime. Returns
/// false, and does nothing, if this thread is in the runtime already.
bool enterRuntime(void);
void leaveRuntime(void);

/// Leaves the runtime for good, if a handler has jumped or exited out of it.
void abandonRuntime(void);

void watchForks(void);

// Process.c: returns null if the module cannot be traced. It takes the lock.
Site *sitesOf(struct TraceModule *Module);

// Calls.c
Origin originOf(const CallFrame *Call);

/// Reports \p F at \p Call if it is new. \p Call may be null.
PRINTS(3)
void report(const CallFrame *Call, Finding F, const char *Format, ...);

/// Each returns false if untraced code may have made or released such a block
/// unseen.
bool isCurrentSince(const Family *Of, uint64_t Time);
bool isCurrent(const Block *B);

// Allocate.c: returns the block's record, or null. It cuts the size of \p New
// down to the bytes that are there.
Block *endAllocation(const CallFrame *Call, NewBlock *New);

/// Finds where \p B lies, and marks the blocks there as having parts.
void findChunk(Block *B);

// Release.c
/// Removes \p B for good, with what was made inside it up to the time \p Until.
void retireBlock(Block *B, uint64_t Until);
void removeNested(const Block *B, uint64_t Until);

/// \p Size is what a sized free is told.
void beginRelease(CallFrame *Call, uint64_t Size);
void endRelease(const CallFrame *Call);
void cancelRelease(const CallFrame *Call);

// Resets.c
void beginReset(const CallFrame *Call);
void endReset(const CallFrame *Call);

/// A `free-some` may have released each older block, and what lies in those.
void noteSweep(const CallFrame *Call);
bool mayBeSwept(const Block *B);

// Twins.c
/// It may be too high, and may be read without the lock.
extern volatile size_t TwinsLeft;

/// Returns the twin for the caller of the allocator that made \p B, or null.
Block *makeTwin(Block *B, const CallFrame *Call, const NewBlock *New);
void removeTwin(Block *Twin);

/// lendReal gives the real block back for a call that may release \p Twin, and
/// returns its record or null. hideReal takes it away from the allocator.
Block *lendReal(Block *Twin, bool IsOneOfMany);
void hideReal(Block *Twin);
void unpoison(Block *B);

typedef enum { TheTwin, TheReal } PairSide;
/// Returns the twin that \p Address points into or just after, or the real
/// block whose copied bytes it points into. Returns null if there is none.
Block *pairedAround(uint64_t Address, PairSide Side);

// LeakCheck.c
/// Sets whether LeakSanitizer takes \p B to be reachable.
void setRoot(Block *B, bool IsRoot);

/// Undoes what twins would hide from the check at exit. It takes the lock.
void prepareLeakCheck(void);

#endif
