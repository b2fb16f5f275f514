// The two functions that traced code calls around each heap call.

#include "Tracer.h"

#include <errno.h>
#include <execinfo.h>

_Static_assert(sizeof(CallFrame) <= TraceFrameWords * sizeof(uint64_t),
               "traced code must lend enough room");

_Thread_local ThreadState ThisThread;

/// Runs without the lock, since the unwinder takes the loader's. It is inlined
/// because each frame costs time.
__attribute__((always_inline)) static inline void unwind(UnwoundStack *Into) {
  Into->Count = 0;
  if (!TheOptions.Callers)
    return;
  beginUnwinding();
  Into->Count =
      backtrace(Into->Addresses, OwnFrames + 1 + (int)TheOptions.Callers);
  endUnwinding();
}

static void noteRun(atomic_bool *HasRun) {
  if (!atomic_load_explicit(HasRun, memory_order_relaxed))
    atomic_store_explicit(HasRun, true, memory_order_relaxed);
}

static void printFindings(Findings *Found, const Stack *Callers) {
  for (Finding *F = Found->All; F != Found->All + Found->Count; ++F) {
    F->Call.Callers = Callers;
    F->Call.StartsAtSite = true;
    reportAtOnce(F);
  }
}

/// Forgets the blocks of calls that an exception or a longjmp has left.
static void dropAbandoned(uintptr_t StackPointer) {
  ThreadState *T = &ThisThread;
  while (T->DeferredCount &&
         T->Deferred[T->DeferredCount - 1].StackPointer < StackPointer)
    --T->DeferredCount;
}

/// For a call that has no end: what it makes and releases is not known.
static void loseSightOf(const CallFrame *Call) {
  Block *Old = blockOf(Call->Old);
  if (Old)
    Old->IsManual = false;
  if (entryHas(Call->At, TraceAllocates))
    Call->At->Callee->Makes->IsShared = true;
}

EXPORTED void allocfn_trace_v1_begin(void *Frame, struct TraceModule *Module,
                                     uint64_t SiteIndex, uint64_t Released,
                                     uint64_t Pool) {
  ThreadState *T = &ThisThread;
  CallFrame *Call = Frame;
  Call->At = NULL;
  Site *Sites = T->IsBusy ? NULL : sitesOf(Module);
  if (!Sites)
    return;
  Site *At = &Sites[SiteIndex];
  noteRun(&At->HasRun);
  noteRun(&At->Callee->ListedAs->HasRun);

  bool IsBody = At->Flags & TraceBody;
  bool HasEnd = !(At->Flags & TraceResultUnseen);
  *Call = (CallFrame){.At = At,
                      .Time = now(),
                      .Pool = Pool,
                      .OldAddress = Released,
                      .OldSize = UNKNOWN_SIZE,
                      .IsRedundant = IsBody && T->Calling == At->Callee->Symbol,
                      .BodyWasTraced = IsBody,
                      .IsEnclosed = IsBody ? T->Calling != NULL
                                           : At->Flags & TraceInAllocator};
  T->Calling = IsBody || !HasEnd ? NULL : At->Callee->Symbol;
  T->Returning = NULL;
  T->LastFromLibc = 0;
  T->IsExcused &= (At->Flags & TraceInEntry) != 0;
  dropAbandoned((uintptr_t)__builtin_frame_address(0));
  bool Releases = Released && entryHas(At, TraceReleases);
  if (Call->IsRedundant ||
      !(Releases || entryHas(At, TraceResets | TraceSweeps) || !HasEnd))
    return;

  int Errno = errno;
  T->IsBusy = true;
  Findings Found;
  Found.Count = 0;
  if (lockTracer()) {
    if (Releases)
      beginRelease(Call, &Found);
    if (entryHas(At, TraceResets))
      beginReset(Call);
    if (entryHas(At, TraceSweeps))
      noteSweep(Call);
    if (!HasEnd)
      loseSightOf(Call);
    Call->Time = now();
    unlockTracer();
  }
  if (Found.Count) {
    UnwoundStack Unwound;
    unwind(&Unwound);
    if (lockTracer()) {
      const Stack *Callers = storeStack(&Unwound, __builtin_return_address(0));
      unlockTracer();
      printFindings(&Found, Callers);
    }
  }
  T->IsBusy = false;
  errno = Errno;
}

/// The blocks whose callers an end must look up.
typedef struct {
  unsigned Count;
  BlockHandle All[MostDeferred + 1];
} Unplaced;

/// Takes the blocks that were deferred to \p Call, and its own unless that can
/// be deferred in turn.
static void collectUnplaced(const CallFrame *Call, Block *Own,
                            uintptr_t StackPointer, Unplaced *Into) {
  ThreadState *T = &ThisThread;
  for (; T->DeferredCount; --T->DeferredCount) {
    BlockHandle Handle = T->Deferred[T->DeferredCount - 1].Handle;
    if (Handle.Made <= Call->Time)
      break;
    const Block *B = blockOf(Handle);
    if (B && !B->IsHandedOn)
      Into->All[Into->Count++] = Handle;
  }
  if (Own && Call->IsEnclosed && T->DeferredCount < MostDeferred)
    T->Deferred[T->DeferredCount++] =
        (DeferredBlock){handleOf(Own), StackPointer};
  else if (Own)
    Into->All[Into->Count++] = handleOf(Own);
}

static void setCallers(const Unplaced *Blocks, const Site *At,
                       const Stack *Callers) {
  for (unsigned I = 0; I < Blocks->Count; ++I) {
    Block *B = blockOf(Blocks->All[I]);
    if (!B)
      continue;
    B->From.Callers = Callers;
    B->From.StartsAtSite = B->From.At == At || (At->Flags & TraceBody);
  }
}

static void checkZeroes(const CallFrame *Call, const NewBlock *New,
                        Findings *Found) {
  Finding F = {.Kind = FalseClaim,
               .Claim = New->Claims & TraceZeroedByCondition ? FlagDoesNotZero
                                                             : IsNotZeroed,
               .Call.At = Call->At,
               .Blamed = Call->At,
               .Claimed = New->Size};
  if (!zeroesHold(Call, New, &F.Actual) && lockTracer()) {
    addFinding(Found, F);
    unlockTracer();
  }
}

EXPORTED void allocfn_trace_v1_end(void *Frame, uint64_t Made, uint64_t Size,
                                   uint64_t Alignment, uint64_t Claims) {
  ThreadState *T = &ThisThread;
  CallFrame *Call = Frame;
  const Site *At = Call->At;
  if (!At)
    return;
  Call->BodyWasTraced |= T->Returning == At->Callee->Symbol;
  T->Returning = Call->IsRedundant ? At->Callee->Symbol : NULL;
  T->Calling = NULL;
  T->IsExcused &= !Call->HasReported;
  if (Call->IsRedundant)
    return;

  int Errno = errno;
  T->IsBusy = true;
  NewBlock New = {Made, Size, Alignment, Claims};
  Findings Found;
  Unplaced Blocks;
  Found.Count = Blocks.Count = 0;
  if (lockTracer()) {
    Block *Own = NULL;
    if (entryHas(At, TraceAllocates))
      Own = endAllocation(Call, &New, &Found);
    else if (entryHas(At, TraceResets))
      endReset(Call);
    else
      endRelease(Call, &Found);
    // It may have released blocks that were made while it ran.
    if (entryHas(At, TraceSweeps))
      noteSweep(Call);
    collectUnplaced(Call, Own, (uintptr_t)__builtin_frame_address(0), &Blocks);
    unlockTracer();
    checkZeroes(Call, &New, &Found);
  }
  if (Blocks.Count || Found.Count) {
    UnwoundStack Unwound;
    unwind(&Unwound);
    if (lockTracer()) {
      const Stack *Callers = storeStack(&Unwound, __builtin_return_address(0));
      setCallers(&Blocks, At, Callers);
      unlockTracer();
      printFindings(&Found, Callers);
    }
  }
  T->IsBusy = false;
  errno = Errno;
}
