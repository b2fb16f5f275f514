// The functions that traced code calls around each heap call.

#include "Tracer.h"

#include <stdarg.h>
#include <stdio.h>

_Static_assert(sizeof(CallFrame) <= TraceFrameWords * sizeof(uint64_t),
               "traced code must lend enough room");

#define STACK_POINTER ((uintptr_t)__builtin_frame_address(0))

EXPORTED uint32_t allocfn_trace_v2_untraced;
/// The time by which untraced code has last run.
static uint64_t UntracedTime;

/// Code under AddressSanitizer does not say when untraced code runs.
bool isCurrentSince(const Family *Of, uint64_t Time) {
  return !Of->IsShared || Time == UINT64_MAX ||
         (Time >= UntracedTime && !checksAddresses());
}

bool isCurrent(const Block *B) {
  return isCurrentSince(B->Of, B->IsWatched ? UINT64_MAX : B->Made);
}

static void setUntraced(bool HasRun) {
  if (!checksAddresses())
    __atomic_store_n(&allocfn_trace_v2_untraced, HasRun, __ATOMIC_RELAXED);
}

static bool enterCall(CallFrame *Call, const void *ReturnAddress) {
  Call->ReturnAddress = ReturnAddress;
  if (!enterRuntime())
    return false;
  if (__atomic_load_n(&allocfn_trace_v2_untraced, __ATOMIC_RELAXED))
    UntracedTime = tick();
  setUntraced(false);
  return true;
}

Origin originOf(const CallFrame *Call) {
  return (Origin){Call->At, captureStack(Call->ReturnAddress),
                  Call->IsBody && !(Call->At->Flags & TraceBody) ? 2 : 1};
}

void report(const CallFrame *Call, Finding F, const char *Format, ...) {
  static char Sentence[8192];
  F.Call.At = Call ? Call->At : NULL;
  F.Blamed = F.Blamed ? F.Blamed : F.Call.At;
  if (!isNew(&F))
    return;
  if (Call)
    F.Call = originOf(Call);
  if (F.Key)
    say(&F.Words, "%s: %s: ", symbolOf(F.Blamed), F.Key);
  va_list Operands;
  va_start(Operands, Format);
  vsnprintf(Sentence, sizeof Sentence, Format, Operands);
  va_end(Operands);
  say(&F.Words, "%s", Sentence);
  reportFinding(&F);
}

/// Forgets the calls that an exception or a longjmp has left: those whose
/// frames lay below \p StackPointer.
static void dropAbandoned(uintptr_t StackPointer) {
  ThreadState *T = &ThisThread;
  while (T->InsideCount && T->InsideFrames[T->InsideCount - 1] < StackPointer)
    --T->InsideCount;
}

/// Returns the pointer that the callee is to release, if it is another.
static void *beginCall(CallFrame *Call, uint32_t SiteFlags, uint64_t Size) {
  const Site *At = Call->At;
  if (Call->OldAddress && entryHas(At, TraceReleases))
    beginRelease(Call, Size);
  Block *Old = blockOf(Call->Old);
  void *Real = NULL;
  if (Old && isTwin(Old) && (SiteFlags & TraceSeesReal) &&
      releasesFamily(At, Old->Of)) {
    Real = bytesAt(Old->Real);
    Call->Twin = Call->Old;
    Old = lendReal(Old, false);
    Call->Old = handleOf(Old);
  }
  if (Real && Call->Slot)
    Call->Slot->Pointer = Real;
  if (entryHas(At, TraceResets))
    beginReset(Call);
  if (entryHas(At, TraceSweeps))
    noteSweep(Call);
  Call->Time = now();
  if (SiteFlags & TraceResultUnseen) {
    // There is no end, so what the call makes and releases is not known.
    if (Old)
      Old->IsManual = false;
    At->Callee->Makes->IsShared |= entryHas(At, TraceAllocates);
    setUntraced(true);
  } else if (Old && !isTwin(Old) && entryHas(At, TraceShipped)) {
    // The end does the work of the sanitizer's hook.
    ThisThread.LastToHeap = ~Old->Start;
  }
  return Real;
}

EXPORTED void *allocfn_trace_v2_begin(void *Frame, struct TraceModule *Module,
                                      uint64_t SiteIndex, uint64_t Released,
                                      void *Slot, uint64_t Size,
                                      uint64_t Pool) {
  ThreadState *T = &ThisThread;
  CallFrame *Call = Frame;
  Site *Sites = T->IsBusy ? NULL : sitesOf(Module);
  Site *Own = Sites ? &Sites[SiteIndex] : NULL;
  Call->At = Own;
  if (!Own)
    return NULL;
  const Entry *E = Own->Callee;
  bool IsBody = Own->Flags & TraceBody;
  if (!Own->HasRun && !atomic_exchange(&Own->HasRun, true)) {
    SitesRun += !IsBody;
    E->ListedAs->HasRun = true;
  }
  // With the work in the body, the sanitizer's stacks start in the allocator.
  const Site *Caller = T->Calling;
  Call->IsLeftToBody = !(Own->Flags & (TraceBody | TraceResultUnseen)) &&
                       E->Symbol->BodyFlags == E->Flags;
  T->Calling = Call->IsLeftToBody ? Own : NULL;
  if (Call->IsLeftToBody)
    return NULL;
  bool HasCall = IsBody && Caller && Caller->Callee->Symbol == E->Symbol &&
                 Caller->Callee->Flags == E->Flags;
  if (IsBody && !HasCall)
    setUntraced(true);
  dropAbandoned(STACK_POINTER);
  *Call = (CallFrame){.At = HasCall ? Caller : Own,
                      .Time = now(),
                      .Pool = Pool,
                      .OldAddress = Released,
                      .OldSize = UNKNOWN_SIZE,
                      .Slot = Slot,
                      .InsideCount = T->InsideCount,
                      .IsBody = IsBody};
  T->LastFromHeap = T->LastToHeap = 0;
  T->IsExcused &= (Call->At->Flags & TraceInEntry) != 0;
  if (IsBody && (Own->Flags & TraceSeesReal) && T->InsideCount < MostInside) {
    T->InsideFrames[T->InsideCount] = STACK_POINTER;
    T->Inside[T->InsideCount++] = E->Makes;
  }
  bool HasWork = Released || entryHas(Own, TraceResets | TraceSweeps) ||
                 (Own->Flags & TraceResultUnseen);
  if (!HasWork || !enterCall(Call, __builtin_return_address(0)))
    return NULL;
  void *Real = beginCall(Call, Own->Flags, Size);
  leaveRuntime();
  // This gives the sanitizer's report, with the stack of the first free.
  if (Call->IsStaleTwin && checksAddresses() &&
      __asan_address_is_poisoned(bytesAt(Released)))
    __interceptor_free(bytesAt(Released));
  return Real;
}

EXPORTED void *allocfn_trace_v2_end(void *Frame, uint64_t Made, void *Slot,
                                    uint64_t Size, uint64_t Alignment,
                                    uint64_t Claims) {
  ThreadState *T = &ThisThread;
  CallFrame *Call = Frame;
  const Site *At = Call->At;
  if (At && Call->IsLeftToBody && T->Calling == At) {
    // The linker has chosen an untraced copy of the body.
    At->Callee->Symbol->BodyFlags = 0;
    At->Callee->Makes->IsShared = true;
    setUntraced(true);
  }
  if (!At || Call->IsLeftToBody ||
      !enterCall(Call, __builtin_return_address(0)))
    return NULL;
  NewBlock New = {Made, Size, Alignment, Claims};
  Block *B = NULL;
  if (entryHas(At, TraceAllocates))
    B = endAllocation(Call, &New);
  else if (entryHas(At, TraceResets))
    endReset(Call);
  else
    endRelease(Call);
  // It may have released blocks that were made while it ran.
  if (entryHas(At, TraceSweeps))
    noteSweep(Call);
  T->InsideCount = Call->InsideCount;
  T->IsExcused &= !Call->HasReported;
  T->LastToHeap = 0;
  // Unwinding takes long, so a block gets its callers only for `live`.
  if (B && TheOptions.Live)
    B->From = originOf(Call);
  const Block *Twin = B ? makeTwin(B, Call, &New) : NULL;
  void *Given = Twin ? bytesAt(Twin->Start) : NULL;
  if (Given && Slot)
    ((PointerSlot *)Slot)->Pointer = Given;
  if (!Call->IsBody && !entryHas(At, TraceShipped))
    setUntraced(true);
  leaveRuntime();
  return Given;
}

EXPORTED void allocfn_trace_v2_resume(void) {
  abandonRuntime();
  ThisThread.Calling = NULL;
  // An entry that was inlined here had this very frame.
  dropAbandoned(STACK_POINTER + 1);
}
