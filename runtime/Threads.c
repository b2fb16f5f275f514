// Each thread's state, and the one lock. Signals, fork and longjmp may come at
// any time, and must never leave the lock taken.

#include "Tracer.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/single_threaded.h>
#include <sys/syscall.h>
#include <unistd.h>

_Thread_local ThreadState ThisThread = {.UsualMask = UINT64_MAX};
uint64_t ForkTime;

/// The lock. One word says who has it, so that it can always be taken over.
static ThreadState *_Atomic Owner;

/// To block signals takes longer than all the other work, so it is done only
/// while the program has a handler. Untraced code may install one unannounced.
static atomic_bool HasHandler = true;
static atomic_int UntilNextLook = 64;
enum { CallsBetweenLooks = 8192 };

/// All signals but faults, which must not be blocked.
#define BIT(Signal) ((uint64_t)1 << ((Signal) - 1))
static const uint64_t Asynchronous =
    ~(BIT(SIGSEGV) | BIT(SIGBUS) | BIT(SIGILL) | BIT(SIGFPE) | BIT(SIGTRAP) |
      BIT(SIGSYS) | BIT(SIGABRT));

static bool findHandler(void) {
  struct sigaction Action;
  for (int Signal = 1; Signal <= 64; ++Signal)
    if ((Asynchronous & BIT(Signal)) && !sigaction(Signal, NULL, &Action) &&
        Action.sa_handler != SIG_DFL && Action.sa_handler != SIG_IGN)
      return true;
  return false;
}

EXPORTED void allocfn_trace_v2_signals(void) {
  UntilNextLook = CallsBetweenLooks;
  HasHandler = true;
}

/// The lock's owner will never go on. It may have left the tables half done,
/// and the unwinder's own lock taken.
static void takeOver(void) {
  repairBlocks();
  TheOptions.Callers = 0;
  Owner = NULL;
}

/// No lock is held across a fork: other handlers, and fork itself, wait for
/// locks whose holders may be waiting for ours.
static void beforeFork(void) { ThisThread.ForksFrom = getpid(); }
static void afterForkInParent(void) { ThisThread.ForksFrom = 0; }

static void afterFork(void) {
  if (!ThisThread.ForksFrom || ThisThread.ForksFrom == getpid())
    return;
  ThisThread.ForksFrom = 0;
  if (Owner && Owner != &ThisThread)
    takeOver();
  ForkTime = now();
  TheFindings = (struct Findings){0};
}

void watchForks(void) {
  pthread_atfork(beforeFork, afterForkInParent, afterFork);
}

bool enterRuntime(void) {
  ThreadState *T = &ThisThread, *Nobody = NULL;
  if (T->IsBusy)
    return false;
  bool Blocks = HasHandler;
  if (Blocks)
    syscall(SYS_rt_sigprocmask, SIG_BLOCK, &Asynchronous, &T->SignalMask, 8);
  T->IsBusy = true;
  T->HasBlockedSignals = Blocks;
  T->Errno = errno;
  uint64_t Unusual = Blocks ? T->SignalMask & ~T->UsualMask : 0;
  T->MayBeInHandler = Unusual && ++T->UnusualCalls < 4096;
  T->UnusualCalls *= T->MayBeInHandler;
  if (Blocks && !T->MayBeInHandler)
    T->UsualMask = T->SignalMask;
  // A child's earlier handlers may come here before its afterFork.
  afterFork();
  // To yield is not enough for an owner of a lower priority. The C library's
  // sleep is a cancellation point.
  if (__libc_single_threaded)
    atomic_store_explicit(&Owner, T, memory_order_relaxed);
  else
    for (int Tries = 0; !atomic_compare_exchange_weak(&Owner, &Nobody, T);
         ++Tries, Nobody = NULL)
      syscall(Tries < 200 ? SYS_sched_yield : SYS_clock_nanosleep,
              CLOCK_MONOTONIC, 0, &(struct timespec){.tv_nsec = 100000}, NULL);
  if (__tsan_acquire)
    __tsan_acquire((void *)&Owner);
  int Left = UntilNextLook;
  atomic_store_explicit(&UntilNextLook, Left ? Left - 1 : CallsBetweenLooks,
                        memory_order_relaxed);
  if (!Left)
    HasHandler = findHandler();
  return true;
}

void leaveRuntime(void) {
  ThreadState *T = &ThisThread;
  bool Unblocks = T->HasBlockedSignals;
  errno = T->Errno;
  if (__tsan_release)
    __tsan_release((void *)&Owner);
  atomic_store_explicit(&Owner, NULL, memory_order_release);
  T->IsBusy = false;
  if (Unblocks)
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &T->SignalMask, NULL, 8);
}

void abandonRuntime(void) {
  if (Owner == &ThisThread)
    takeOver();
  ThisThread.IsBusy = false;
}
