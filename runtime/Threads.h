// Each thread's state, and the one lock. Signals, fork and longjmp may come at
// any time, and must never leave the lock taken.

#ifndef ALLOCFN_RUNTIME_THREADS_H
#define ALLOCFN_RUNTIME_THREADS_H

#include "Sites.h"

enum { MostInside = 12 };

typedef struct {
  /// A call that has just begun, and has left the work to its callee's body.
  const Site *Calling;
  /// The time of the thread's latest block.
  uint64_t LastMade;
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

#endif
