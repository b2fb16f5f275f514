// Records a new block, and holds it against what its entry claims.

#include "Tracer.h"

#include <string.h>

static Finding falseClaim(const CallFrame *Call, ClaimKind Claim) {
  return (Finding){.Kind = FalseClaim,
                   .Claim = Claim,
                   .Call.At = Call->At,
                   .Blamed = Call->At};
}

static bool wasMadeInside(const Block *B, const CallFrame *Call) {
  return B->Made > Call->Time && B->Thread == &ThisThread;
}

/// Returns the block of \p Of that the call has made and \p New lies in, or
/// null.
static Block *findInner(Family *Of, const CallFrame *Call,
                        const NewBlock *New) {
  Block *B = blockAtOrBelow(Of, New->Start);
  if (!B || B->State != Live || !wasMadeInside(B, Call))
    return NULL;
  uint64_t Offset = New->Start - B->Start;
  // A block of 0 bytes stands at the very end, behind its header.
  bool MayBeEmpty = New->Size == 0 || New->Size == UNKNOWN_SIZE;
  return !Offset || Offset < B->Room || (Offset == B->Room && MayBeEmpty)
             ? B
             : NULL;
}

/// Hands the blocks that \p New lies in on to it. Returns the youngest, or
/// null.
static Block *takeOverInner(const CallFrame *Call, const NewBlock *New) {
  if (ThisThread.LastMade <= Call->Time)
    return NULL;
  Block *Youngest = NULL;
  for (Family *F = usedFamilies(); F; F = F->NextUsed) {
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

/// A program may put any allocator in a hook, such as one that adds a header to
/// what malloc gives it. The hook's family then says only which frees go with
/// it.
static void cutOffHeader(const CallFrame *Call, const NewBlock *New) {
  Block *Whole = findInner(Call->At->Callee->Makes, Call, New);
  if (!Whole || Whole->Start == New->Start)
    return;
  Whole->Size = New->Start - Whole->Start;
  Whole->SizeIsExact = false;
  Whole->IsHeader = Whole->IsHandedOn = true;
}

/// Returns false if untraced code may have released \p Old unseen.
static bool isSurelyLive(const Block *Old, const CallFrame *Call,
                         const Site *Blamed) {
  return !entryHas(Blamed, TraceShipped) &&
         (!Old->Of->IsShared || Old->IsWatched || Call->BodyWasTraced);
}

static void checkOverlap(const Block *Old, const Block *New,
                         const CallFrame *Call, Findings *Found) {
  // Other blocks may end without a call.
  bool BothAreOwned =
      (Old->IsManual || Old->IsArena) && (New->IsManual || New->IsArena);
  if (Old->State != Live || !BothAreOwned || mayBeSwept(Old))
    return;
  // A pool may take its chunk from another pool of its own kind.
  if (Old->Pool != New->Pool && Old->Start <= New->Start &&
      endOf(New) <= endOf(Old) && Old->Size > New->Size)
    return;
  Finding F = falseClaim(Call, Overlaps);
  F.Block = Old->From;
  if (Old->Start == New->Start)
    F.Claim = IsNotFresh;
  else if (wasMadeInside(Old, Call) && Old->Start < New->Start)
    F.Claim = LiesInsideOwnFamily;
  else if (Old->Start < New->Start)
    F.Blamed = Old->From.At;
  if (isSurelyLive(Old, Call, F.Blamed))
    addFinding(Found, F);
}

/// Removes the other blocks of its family that \p B overlaps.
static void makeRoomFor(const Block *B, const CallFrame *Call,
                        Findings *Found) {
  // Nothing releases such a block, so one at an address is enough.
  bool IsEmptyAndUnowned = !B->Size && !B->IsManual && !B->IsArena;
  if (!B->Size && !IsEmptyAndUnowned)
    return;
  Block *Old = blockAtOrBelow(B->Of, B->Start - 1);
  if (!Old || endOf(Old) <= B->Start || !B->Size)
    Old = blockAfter(B->Of, B->Start, 0);
  while (Old && (Old->Start < endOf(B) || Old->Start == B->Start)) {
    uint64_t Start = Old->Start, Born = Old->Born;
    bool Conflicts = B->Size ? Old->Size || Old->State != Live
                             : !Old->Size && !Old->IsManual;
    if (Old != B && Conflicts) {
      if (Old->Size && B->Size)
        checkOverlap(Old, B, Call, Found);
      removeNested(Old, Call->Time);
      removeBlock(Old);
    }
    Old = blockAfter(B->Of, Start, Born);
  }
}

/// Returns the record that \p New continues: the block of a wrapper's callee,
/// or one that is resized in place. Returns null if there is none.
static Block *findContinued(const CallFrame *Call, const NewBlock *New,
                            Block *Inner) {
  Family *Of = Call->At->Callee->Makes;
  if (Inner && Inner->Of != Of)
    Inner = findInner(Of, Call, New);
  if (Inner && Inner->Start == New->Start)
    return Inner;
  Block *Old = blockOf(Call->Old);
  if (!Old || Old->Of != Of || Old->Start != New->Start)
    return NULL;
  Old->Size = UNKNOWN_SIZE;
  Old->Room = 0;
  Old->SizeIsExact = Old->RoomIsExact = Old->IsHandedOn = Old->IsHeader = false;
  return Old;
}

static void setSize(Block *B, const CallFrame *Call, NewBlock *New,
                    const Block *Inner, Findings *Found) {
  if (Inner) {
    B->Room = Inner->Room - (New->Start - Inner->Start);
    B->RoomIsExact = Inner->RoomIsExact;
  }
  if (New->Size == UNKNOWN_SIZE)
    return;
  if (Inner && B->RoomIsExact && New->Size > B->Room) {
    Finding F = falseClaim(Call, IsTooLarge);
    F.Claimed = New->Size;
    F.Actual = New->Size = B->Room;
    addFinding(Found, F);
  }
  bool IsExact = entryHas(Call->At, TraceExactSize);
  // Keep the callee's size where that says more.
  if (!IsExact && B->Size != UNKNOWN_SIZE && B->Size >= New->Size)
    return;
  B->Size = B->Room = New->Size;
  B->SizeIsExact = B->RoomIsExact = IsExact;
}

static void checkPointer(const CallFrame *Call, const NewBlock *New,
                         Findings *Found) {
  if (!New->Start && (New->Claims & TraceNotNull))
    addFinding(Found, falseClaim(Call, IsNull));
  uint64_t Mask = New->Alignment - 1;
  if (New->Alignment && !(New->Alignment & Mask) && New->Size &&
      (New->Start & Mask)) {
    Finding F = falseClaim(Call, IsMisaligned);
    F.Claimed = New->Alignment;
    F.Actual = New->Start & -New->Start;
    addFinding(Found, F);
  }
}

/// A realloc that gives no block keeps the old one, unless its entry says
/// otherwise or it was asked for 0 bytes.
static void endFailure(const CallFrame *Call, const NewBlock *New,
                       Findings *Found) {
  if (entryHas(Call->At, TraceReleasesOnFailure) ||
      (!New->Size && !entryHas(Call->At, TraceAllocatesForZero)))
    endRelease(Call, Found);
  else
    cancelRelease(Call);
}

Block *endAllocation(const CallFrame *Call, NewBlock *New, Findings *Found) {
  const Site *At = Call->At;
  checkPointer(Call, New, Found);
  if (!New->Start) {
    endFailure(Call, New, Found);
    return NULL;
  }

  Block *Inner = takeOverInner(Call, New);
  if (Inner && entryHas(At, TraceHook))
    cutOffHeader(Call, New);
  Block *B = findContinued(Call, New, Inner);
  bool IsWrapper = B && wasMadeInside(B, Call);
  if (B != blockOf(Call->Old))
    endRelease(Call, Found);
  if (!B) {
    B = addBlock(At->Callee->Makes, New->Start);
    if (!B)
      return NULL;
    B->Size = UNKNOWN_SIZE;
    B->IsWatched = ThisThread.LastFromLibc == New->Start ||
                   (Inner && Inner->IsWatched && Inner->Start == New->Start);
    forgetRelease(New->Start);
  }
  uint64_t EarlierEnd = IsWrapper ? endOf(B) : 0;
  B->Made = ThisThread.LastMade = tick();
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
  if (!IsWrapper || !B->LinkInPool) {
    if (entryHas(At, TraceHasPool))
      setPool(B, Call->Pool);
    else if (Call->OldHasPool)
      setPool(B, Call->OldPool);
  }
  setSize(B, Call, New, Inner, Found);
  if (endOf(B) > EarlierEnd)
    makeRoomFor(B, Call, Found);
  return B;
}

static bool findNonzero(const NewBlock *New, uint64_t From, uint64_t To,
                        uint64_t *Offset) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): some allocators give integers.
  const char *Bytes = (const char *)(uintptr_t)New->Start;
  if (From >= To || (!Bytes[From] && memcmp(Bytes + From, Bytes + From + 1,
                                            To - From - 1) == 0))
    return false;
  for (*Offset = From; *Offset < To - 1 && !Bytes[*Offset];)
    ++*Offset;
  return true;
}

bool zeroesHold(const CallFrame *Call, const NewBlock *New, uint64_t *Offset) {
  // Reading all of a huge block would take the time that calloc has saved.
  enum { EachEnd = 1 << 20 };
  uint64_t From = Call->OldAddress ? Call->OldSize : 0, To = New->Size;
  if (!(New->Claims & TraceZeroed) || !New->Start || To == UNKNOWN_SIZE ||
      From >= To)
    return true;
  if (To - From <= 2 * (uint64_t)EachEnd)
    return !findNonzero(New, From, To, Offset);
  return !findNonzero(New, From, From + EachEnd, Offset) &&
         !findNonzero(New, To - EachEnd, To, Offset);
}
