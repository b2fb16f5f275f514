// The runtime follows each block through the layers of a program's allocator:
//
//   p = xmalloc(8);   begin(xmalloc)
//                       begin(malloc), end(malloc): a block of `malloc`
//                     end(xmalloc): that block is now xmalloc's
//   xfree(p);         begin(xfree): the block is being released
//                       begin(free), end(free): it is gone
//                     end(xfree)
//
// No list of open calls is kept, since an exception or a longjmp skips an end.
// What a call has made inside is known by the thread and the time instead.
//
// A release is noted at its begin, because another thread may be given the same
// memory before its end.

#ifndef ALLOCFN_RUNTIME_TRACER_H
#define ALLOCFN_RUNTIME_TRACER_H

#include "Blocks.h"
#include "Report.h"

#define EXPORTED __attribute__((visibility("default")))

/// What is kept in the traced function's frame between begin and end.
typedef struct {
  /// Null if there is nothing to do at the end.
  const Site *At;
  uint64_t Time;
  uint64_t Pool;
  /// The block that the call releases, and what a realloc needs of it later.
  BlockHandle Old;
  uint64_t OldAddress;
  /// Unknown unless the bytes behind it count as added.
  uint64_t OldSize;
  uint64_t OldPool;
  /// An earlier call of the same free that has kept Old, or null.
  const Site *OldKeptAt;
  bool OldHasPool;
  /// No outer call had begun to release Old.
  bool IsOutermost;
  /// A body whose call is traced as the same entry, which does all the work.
  bool IsRedundant;
  /// The function's own code was traced, so we have seen all that it did.
  bool BodyWasTraced;
  /// A traced call stands around this one, and will see its block.
  bool IsEnclosed;
  bool HasReported;
} CallFrame;

/// A block whose callers the enclosing call will look up, if it does not take
/// the block as its own. So a block is unwound once, and not once a layer.
typedef struct {
  BlockHandle Handle;
  uintptr_t StackPointer;
} DeferredBlock;

enum { MostDeferred = 6 };

typedef struct {
  /// The entry of a call that has just begun.
  const Name *Calling;
  /// The entry whose redundant body has just ended.
  const Name *Returning;
  /// The time of the thread's latest block.
  uint64_t LastMade;
  /// The C library's latest answer to this thread.
  uint64_t LastFromLibc;
  unsigned DeferredCount;
  DeferredBlock Deferred[MostDeferred];
  /// The runtime is at work here, so it does not trace what it calls.
  bool IsBusy;
  /// A release has been reported, so the calls that it makes are not.
  bool IsExcused;
} ThreadState;

/// The default model could call malloc at the first access.
extern _Thread_local ThreadState ThisThread
    __attribute__((tls_model("initial-exec")));

/// The findings of one begin or end. They are printed without the lock.
typedef struct {
  unsigned Count;
  Finding All[4];
} Findings;

static inline void addFinding(Findings *To, Finding F) {
  if (To->Count < sizeof To->All / sizeof *To->All && isFirstOfItsKind(&F))
    To->All[To->Count++] = F;
}

// Process.c

/// Returns false, without the lock, if tracing has not started or has stopped.
bool lockTracer(void);
void unlockTracer(void);

/// These hold off a fork. The unwinder has a lock, which a child would find
/// taken for ever.
void beginUnwinding(void);
void endUnwinding(void);

/// Returns null if the module cannot be traced.
Site *sitesOf(struct TraceModule *Module);

// LibcHeap.c

/// Looks up the functions that calls are passed on to. Later, dlsym would clear
/// an error that the program has yet to get from dlerror.
void prepareLibcHeap(void);

// Sweeps.c. These need the lock.

/// Notes that a `free-some` may have released any block made so far.
void noteSweep(const CallFrame *Call);

/// Returns true if one may have released \p B, or a block that it lies in.
bool mayBeSwept(const Block *B);

// Release.c and Allocate.c. These need the lock.

/// Removes \p B for good, with what was made inside it up to the time \p Until.
void retireBlock(Block *B, uint64_t Until);

void beginRelease(CallFrame *Call, Findings *Found);
void endRelease(const CallFrame *Call, Findings *Found);
void cancelRelease(const CallFrame *Call);
void beginReset(const CallFrame *Call);
void endReset(const CallFrame *Call);

/// What the end of a call is told.
typedef struct {
  uint64_t Start;
  uint64_t Size;
  uint64_t Alignment;
  uint64_t Claims;
} NewBlock;

/// Returns the block's record, or null. Cuts the size of \p New down to the
/// bytes that are there.
Block *endAllocation(const CallFrame *Call, NewBlock *New, Findings *Found);

/// Returns true if the bytes that \p New claims to be zero are. It needs no
/// lock.
bool zeroesHold(const CallFrame *Call, const NewBlock *New, uint64_t *Offset);

#endif
