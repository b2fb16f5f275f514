// Records a new block, and holds it against what its entry claims.

#include "Tracer.h"

#include <pthread.h>
#include <string.h>
#include <sys/param.h>

#define FALSE_CLAIM(...) ((Finding){.Kind = FalseClaim, .Key = __VA_ARGS__})

static const char *sizeKeyOf(const Site *At) {
  return entryHas(At, TraceMinSize) ? "min-size" : "size";
}

static bool wasMadeInside(const Block *B, const CallFrame *Call) {
  return B->Made > Call->Time && B->Thread == &ThisThread;
}

/// Returns the block of \p Of that the call has made and \p New lies in.
static Block *findInner(Family *Of, const CallFrame *Call,
                        const NewBlock *New) {
  Block *B = blockAtOrBelow(Of, New->Start);
  if (!B || B->State != Live || !wasMadeInside(B, Call))
    return NULL;
  uint64_t Offset = New->Start - B->Start;
  // A block of 0 bytes stands at the very end, after its header.
  bool IsAtEnd = Offset == B->Room && New->Size == UNKNOWN_SIZE;
  return !Offset || Offset < B->Room || IsAtEnd ? B : NULL;
}

/// Hands the blocks that \p New lies in on to it, and returns the youngest.
static Block *takeOverInner(const CallFrame *Call, const NewBlock *New) {
  Block *Youngest = NULL, *Last = blockOf(ThisThread.LastMade);
  // A wrapper's callee has handed on all others.
  if (Last && Last->Of->Own == Call->At->Callee->Makes &&
      Last->Start == New->Start && Last->State == Live &&
      Last->Made > Call->Time)
    return Last;
  for (Family *F = UsedFamilies; F && ThisThread.LastMade.Made > Call->Time;
       F = F->NextUsed) {
    Block *Inner = findInner(F, Call, New);
    if (!Inner)
      continue;
    // An arena's blocks are never leaks, but its chunks may be.
    Inner->IsHandedOn |=
        F != Call->At->Callee->Makes && !entryHas(Call->At, TraceArena);
    if (!Youngest || Inner->Made > Youngest->Made)
      Youngest = Inner;
  }
  return Youngest;
}

/// If \p New starts inside a block of its own family that the call has made,
/// shrinks that to the bytes before it.
static void cutOffHeader(const CallFrame *Call, const NewBlock *New) {
  Block *Whole = findInner(Call->At->Callee->Makes, Call, New);
  if (!Whole || Whole->Start == New->Start)
    return;
  Whole->Size = New->Start - Whole->Start;
  Whole->SizeIsExact = false;
  Whole->IsHeader = Whole->IsHandedOn = Whole->HasParts = true;
}

static void reportOverlap(const Block *Old, const Block *New,
                          const CallFrame *Call) {
  bool IsCut = wasMadeInside(Old, Call) && Old->Start < New->Start;
  const Site *At = Old->Start < New->Start && !IsCut ? Old->From.At : Call->At;
  // A pool may take its chunk from another pool of its own kind.
  if ((Old->Pool != New->Pool && Old->Start <= New->Start &&
       endOf(New) <= endOf(Old) && Old->Size > New->Size) ||
      entryHas(At, TraceShipped) || !(isCurrent(Old) || Call->IsBody))
    return;
  if (Old->Start == New->Start)
    report(Call, FALSE_CLAIM("kind", .Block = Old->From),
           "whatever its size, the block is not new: it overlaps a live one at "
           "the same address, whose lifetime has not ended, from %s",
           Old->From.At->Text);
  else if (IsCut)
    report(Call, FALSE_CLAIM("family", .Block = Old->From),
           "the block overlaps the one that it was cut from, of the same "
           "family, from %s",
           Old->From.At->Text);
  else
    report(Call, FALSE_CLAIM(sizeKeyOf(At), .Block = Old->From, .Blamed = At),
           "a block of %s overlaps a live one from %s", symbolOf(Call->At),
           Old->From.At->Text);
}

/// Removes or shortens \p Old, which \p New overlaps.
static void displace(Block *Old, const Block *New, const CallFrame *Call) {
  bool IsInUse = Old->State == Live && endsByCall(Old) && endsByCall(New) &&
                 !mayBeSwept(Old);
  if (IsInUse)
    reportOverlap(Old, New, Call);
  Block *Twin = blockOf(Old->Partner);
  unpoison(Old);
  // A rewind may have taken back only a block's unused end.
  bool IsShortened =
      Old->State == Live && Old->Start < New->Start && mayBeSwept(Old);
  // A mapping may have gone only in part, or have been used by others since.
  Block Gone = *Old;
  if (IsShortened ||
      (Old->State == Live && !endsByCall(Old) && Old->Of->IsShared)) {
    Gone.Start = MAX(Old->Start, New->Start);
    Gone.Size = MIN(endOf(Old), endOf(New)) - Gone.Start;
  }
  removeNested(&Gone, Call->Time);
  if (IsShortened) {
    Old->Size = Old->Room = New->Start - Old->Start;
    Old->TwinBytes = MIN(Old->TwinBytes, Old->Size);
    return;
  }
  removeBlock(Old);
  if (Twin && IsInUse)
    setRoot(Twin, true);
  else if (Twin && Twin->State != Releasing)
    retireBlock(Twin, Call->Time);
}

/// Returns the record that \p New continues: the block of a wrapper's callee,
/// or one that is resized in place. Returns null if there is none.
static Block *findContinued(const CallFrame *Call, const NewBlock *New,
                            Block *Inner) {
  Family *Of = Call->At->Callee->Makes;
  if (Inner && Inner->Of->Own != Of)
    Inner = findInner(Of, Call, New);
  if (Inner && Inner->Start == New->Start)
    return Inner;
  Block *Old = blockOf(Call->Old);
  if (!Old || Old->Of != Of || Old->Start != New->Start)
    return NULL;
  Old->Size = UNKNOWN_SIZE;
  Old->Room = Old->FirstSize = Old->TwinBytes = 0;
  Old->SizeIsExact = Old->RoomIsExact = Old->IsHandedOn = Old->IsHeader = false;
  return Old;
}

static void setSize(Block *B, const CallFrame *Call, NewBlock *New,
                    const Block *Inner) {
  if (Inner) {
    B->Room = Inner->Room - (New->Start - Inner->Start);
    B->RoomIsExact = Inner->RoomIsExact;
  }
  if (New->Size == UNKNOWN_SIZE)
    return;
  if (Inner && B->RoomIsExact && New->Size > B->Room) {
    report(Call, FALSE_CLAIM(sizeKeyOf(Call->At)),
           "%" PRIu64 " bytes are claimed, but the block that it was cut from "
           "ends after %" PRIu64 ", so it overlaps what follows",
           New->Size, B->Room);
    New->Size = B->Room;
  }
  if (!B->FirstSize)
    B->FirstSize = New->Size;
  bool IsExact = entryHas(Call->At, TraceExactSize);
  // Keep the callee's size where that says more.
  if (!IsExact && B->Size != UNKNOWN_SIZE && B->Size >= New->Size)
    return;
  B->Size = B->Room = New->Size;
  B->SizeIsExact = B->RoomIsExact = IsExact;
}

static void checkPointer(const CallFrame *Call, const NewBlock *New) {
  if (!New->Start && (New->Claims & TraceNotNull))
    report(Call, FALSE_CLAIM("on-failure"),
           "it returned null, in spite of does-not-return");
  uint64_t Mask = New->Alignment - 1;
  if (New->Size && New->Alignment && !(New->Alignment & Mask) &&
      (New->Start & Mask))
    report(Call, FALSE_CLAIM("align"),
           "the block's alignment is %" PRIu64 ", and not %" PRIu64,
           New->Start & -New->Start, New->Alignment);
}

static void checkZeroes(const CallFrame *Call, const NewBlock *New) {
  // Reading all of a huge block would take the time that calloc has saved.
  const uint64_t EachEnd = 1 << 20, Size = New->Size;
  const char *Bytes = bytesAt(New->Start);
  uint64_t First = Call->OldAddress ? Call->OldSize : 0, At = First;
  if (!(New->Claims & TraceZeroed) || Size == UNKNOWN_SIZE)
    return;
  while (At < Size && !Bytes[At]) {
    bool IsZero =
        Size - At > 256 && memcmp(Bytes + At, Bytes + At + 1, 256) == 0;
    At += IsZero ? 256 : 1;
    if (At - First >= EachEnd && Size - At > EachEnd)
      At = Size - EachEnd;
  }
  bool ByFlag = New->Claims & TraceZeroedByCondition;
  if (At < Size)
    report(Call, FALSE_CLAIM(ByFlag ? "zeroed-if" : "contents"),
           "byte %" PRIu64 " of %" PRIu64 " is not zeroed", At, Size);
}

/// A realloc that gives no block keeps the old one, unless its entry says
/// otherwise or it was asked for 0 bytes. The result for 0 bytes may be a
/// marker or the next block's address, so it is not followed.
static void endWithoutBlock(const CallFrame *Call, const NewBlock *New) {
  if (New->Start || entryHas(Call->At, TraceReleasesOnFailure) ||
      (!New->Size && !entryHas(Call->At, TraceAllocatesForZero)))
    endRelease(Call);
  else
    cancelRelease(Call);
  Block *Empty = blockAt(&Empties, New->Start);
  if (New->Start && !Empty)
    Empty = insertBlock(newBlock(&Empties, New->Start));
  if (Empty)
    ++Empty->Room;
}

static void setOwner(Block *B, const CallFrame *Call, const Block *Inner) {
  const Site *At = Call->At;
  bool IsWrapper = wasMadeInside(B, Call);
  B->Made = tick();
  ThisThread.LastMade = handleOf(B);
  if (blockOf(B->Partner))
    B->Partner.Record->Partner = handleOf(B);
  B->Thread = &ThisThread;
  B->From = (Origin){.At = At};
  B->State = Live;
  B->KeptAt = NULL;
  B->IsHandedOn = false;
  if (!IsWrapper || !entryHas(At, TraceLifetimeUnknown)) {
    B->IsManual = entryHas(At, TraceManual);
    B->IsArena = entryHas(At, TraceArena);
  }
  if (!entryHas(At, TraceLifetimeUnknown))
    B->HoldsManual = false;
  else if (Inner && Inner->IsHandedOn)
    B->HoldsManual = Inner->IsManual || Inner->HoldsManual;
  // A wrapper may name the pool by a handle of its own.
  if (IsWrapper && B->HasPool)
    return;
  B->HasPool = entryHas(At, TraceHasPool) || Call->OldHasPool;
  B->Pool = entryHas(At, TraceHasPool) ? Call->Pool : Call->OldPool;
  fileBlock(B);
}

void findChunk(Block *B) {
  // Most blocks lie where the last one did.
  const Block *Last = blockOf(B->Of->Chunk);
  bool IsSame = Last && Last->Start <= B->Start && B->Start < endOf(Last);
  B->IsOnHeap = B->IsWatched || (IsSame && Last->IsOnHeap);
  uint64_t Youngest = 0;
  for (Family *F = UsedFamilies; F && !IsSame; F = F->NextUsed) {
    Block *Outer = F == B->Of ? NULL : blockAtOrBelow(F, B->Start);
    if (!Outer || B->Start >= endOf(Outer))
      continue;
    Outer->HasParts = true;
    B->IsOnHeap |= Outer->IsOnHeap;
    if (Outer->Born > Youngest)
      B->Of->Chunk = handleOf(Outer);
    Youngest = MAX(Youngest, Outer->Born);
  }
  // Only the main thread's stack lies above the thread's own record.
  uint64_t Frame = (uintptr_t)__builtin_frame_address(0);
  uint64_t Depth = (uintptr_t)pthread_self() - Frame;
  B->IsOnStack = B->Start - Frame < (Depth < 1 << 26 ? Depth : 1 << 23) ||
                 (checksAddresses() && !B->IsOnHeap &&
                  __asan_addr_is_in_fake_stack(__asan_get_current_fake_stack(),
                                               bytesAt(B->Start), NULL, NULL));
}

Block *endAllocation(const CallFrame *Call, NewBlock *New) {
  checkPointer(Call, New);
  if (!New->Start || !New->Size) {
    endWithoutBlock(Call, New);
    return NULL;
  }
  // A realloc's twin ends even if the real block stays where it is.
  if (blockOf(Call->Twin))
    retireBlock(Call->Twin.Record, Call->Time);
  Block *Inner = takeOverInner(Call, New);
  if (Inner && entryHas(Call->At, TraceMayNest))
    cutOffHeader(Call, New);
  Block *Continued = findContinued(Call, New, Inner);
  if (Continued != blockOf(Call->Old))
    endRelease(Call);
  Block *B =
      Continued ? Continued : newBlock(Call->At->Callee->Makes, New->Start);
  if (!B)
    return NULL;
  // A free list before malloc gives a whole block again.
  const Block *Same = Continued || New->Size != UNKNOWN_SIZE || !B->Of->IsShared
                          ? NULL
                          : blockAt(B->Of, B->Start);
  if (Same && Call->IsBody)
    B->Size = B->Room = Same->Size;
  const Block *Whole = Same ? Same : Inner;
  bool IsFresh = !Inner && ThisThread.LastFromHeap == ~New->Start;
  B->IsWatched |=
      IsFresh || (Whole && Whole->IsWatched && Whole->Start == B->Start);
  B->IsOnHeap |= IsFresh;
  if (!Continued && !IsFresh)
    findChunk(B);
  forgetRelease(New->Start);
  if (blockAt(&Empties, New->Start) && !Empties.Blocks->Room)
    removeBlock(Empties.Blocks);
  uint64_t EarlierEnd = wasMadeInside(B, Call) ? endOf(B) : 0;
  setOwner(B, Call, Inner);
  setSize(B, Call, New, Inner);
  if (isTwin(B)) {
    setRoot(B, !B->IsManual);
  } else if (endOf(B) > EarlierEnd) {
    const Block *Before = blockAtOrBelow(B->Of, B->Start - 1);
    uint64_t From = (Before && endOf(Before) > B->Start ? Before : B)->Start;
    for (Block *Old; (Old = nextInRange(B->Of, &From, endOf(B)));)
      if (Old != B)
        displace(Old, B, Call);
  }
  checkZeroes(Call, New);
  return Continued ? B : insertBlock(B);
}
