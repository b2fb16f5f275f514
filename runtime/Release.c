// What a free, the first half of a realloc, and a pool's reset do to the
// blocks.

#include "Tracer.h"

#include <stdlib.h>
#include <string.h>

static void markReleasing(Block *B, const Site *At) {
  B->State = Releasing;
  B->Releaser = At;
}

/// Returns the youngest block at \p Address that the call may release, or null.
static Block *findAccepted(const Site *At, uint64_t Address) {
  Block *Youngest = NULL;
  for (Family **F = At->Callee->Releases; *F; ++F) {
    Block *B = blockAt(*F, Address);
    if (B && (!Youngest || B->Born > Youngest->Born))
      Youngest = B;
  }
  return Youngest;
}

/// Returns the youngest Live block at \p Address of any other family, or null.
static Block *findRefused(const Site *At, uint64_t Address) {
  Block *Youngest = NULL;
  for (Family *F = usedFamilies(); F; F = F->NextUsed) {
    Block *B = releasesFamily(At->Callee, F) ? NULL : blockAt(F, Address);
    if (B && B->State == Live && (!Youngest || B->Born > Youngest->Born))
      Youngest = B;
  }
  return Youngest;
}

/// Returns true if \p Outer is all of \p Inner under another family. If it is
/// smaller, it is only the first block of a pool's chunk.
static bool isWrapped(const Block *Inner, const Block *Outer) {
  return Outer->Born > Inner->Born && Outer->IsManual &&
         (Inner->Size == UNKNOWN_SIZE || Outer->Size >= Inner->Size);
}

static void reportRelease(CallFrame *Call, Findings *Found, Finding F) {
  if (ThisThread.IsExcused)
    return;
  F.Call.At = Call->At;
  addFinding(Found, F);
  ThisThread.IsExcused = Call->HasReported = true;
}

static Finding noEntryMadeIt(const Site *At) {
  return (Finding){.Kind = FalseClaim,
                   .Claim = FreesUnknownBlock,
                   .Call.At = At,
                   .Blamed = At};
}

/// The name `malloc+16` says what the family's blocks are, so any code can make
/// one from a block of `malloc`. Returns true if \p Address is such a block.
static bool isBehindHeader(const Family *Of, uint64_t Address) {
  const char *Plus = strrchr(Of->Name, '+');
  if (!Plus)
    return false;
  size_t Length = Plus - Of->Name;
  uint64_t Header = strtoull(Plus + 1, NULL, 10);
  for (Family *F = usedFamilies(); F && Header; F = F->NextUsed)
    if (strncmp(F->Name, Of->Name, Length) == 0 && !F->Name[Length])
      return blockAt(F, Address - Header) != NULL;
  return false;
}

static bool mayComeWithoutEntry(const Site *At, uint64_t Address) {
  for (Family **F = At->Callee->Releases; *F; ++F)
    if ((*F)->IsShared || isBehindHeader(*F, Address))
      return true;
  return false;
}

/// Returns true if \p At is the program's replacement of a library's function,
/// reached from untraced code. That may have been a function of another family:
/// the standard `new[]` and `delete[]` call a replaced `new` and `delete`.
static bool isCalledByLibrary(const Site *At) {
  return (At->Flags & TraceBody) && entryHas(At, TraceShipped);
}

static bool mayPairUnseen(const Block *B, const Site *Release) {
  return (isCalledByLibrary(B->From.At) && Release->Callee->Makes->IsShared) ||
         (isCalledByLibrary(Release) && B->Of->IsShared);
}

/// For an address at which the call's families have no block. Returns the
/// block that it releases all the same, or null.
static Block *releaseUnknown(CallFrame *Call, Findings *Found) {
  const Site *At = Call->At;
  const ReleasedBlock *Earlier = findRelease(Call->OldAddress);
  if (Earlier && releasesFamily(At->Callee, Earlier->Of)) {
    reportRelease(Call, Found,
                  (Finding){.Kind = DoubleFree,
                            .Block = Earlier->From,
                            .Earlier = Earlier->Releaser});
    return NULL;
  }
  Block *Other = findRefused(At, Call->OldAddress);
  if (Other) {
    if (!mayPairUnseen(Other, At))
      reportRelease(Call, Found,
                    (Finding){.Kind = Mismatch, .Block = Other->From});
    return Other;
  }
  if (!mayComeWithoutEntry(At, Call->OldAddress)) {
    reportRelease(Call, Found, noEntryMadeIt(At));
    return NULL;
  }
  // We cannot know who made it. A free of the user's must then pass it on.
  if (entryHas(At, TraceShipped | TraceAllocates) || ThisThread.IsExcused)
    return NULL;
  Block *Foreign = addBlock(At->Callee->Makes, Call->OldAddress);
  if (Foreign)
    Foreign->IsForeign = true;
  return Foreign;
}

void beginRelease(CallFrame *Call, Findings *Found) {
  const Site *At = Call->At;
  Block *B = findAccepted(At, Call->OldAddress);
  if (!B) {
    B = releaseUnknown(Call, Found);
  } else if (B->KeptAt && B->KeptAt->Callee->Symbol == At->Callee->Symbol) {
    // With this lifetime, the block may have been handed out again unseen.
    if (!entryHas(At, TraceLifetimeUnknown) && !ThisThread.IsExcused)
      Call->OldKeptAt = B->KeptAt;
  } else if (B->IsHandedOn && !(At->Flags & TraceInEntry)) {
    const Block *Outer = findRefused(At, B->Start);
    if (Outer && isWrapped(B, Outer))
      reportRelease(Call, Found,
                    (Finding){.Kind = Mismatch, .Block = Outer->From});
  }
  if (!B)
    return;
  Call->Old = handleOf(B);
  Call->OldPool = B->Pool;
  Call->OldHasPool = B->LinkInPool != NULL;
  if (B->SizeIsExact)
    Call->OldSize = B->Size;
  Call->IsOutermost = B->State != Releasing;
  if (Call->IsOutermost)
    markReleasing(B, At);
}

void retireBlock(Block *B, uint64_t Until) {
  rememberRelease(B);
  removeNested(B, Until);
  removeBlock(B);
}

void endRelease(const CallFrame *Call, Findings *Found) {
  Block *B = blockOf(Call->Old);
  if (!B || B->State != Releasing)
    return;
  if (B->IsForeign && Call->BodyWasTraced)
    addFinding(Found, noEntryMadeIt(Call->At));
  if (B->IsForeign || !Call->BodyWasTraced || sharesAddress(B)) {
    retireBlock(B, Call->Time);
    return;
  }
  // Only now is it clear that the call does not just empty its free list.
  if (Call->OldKeptAt)
    addFinding(Found, (Finding){.Kind = DoubleFree,
                                .Call.At = Call->At,
                                .Block = B->From,
                                .Earlier = Call->OldKeptAt});
  removeNested(B, Call->Time);
  B->State = Kept;
  B->KeptAt = Call->At;
}

void cancelRelease(const CallFrame *Call) {
  Block *B = blockOf(Call->Old);
  if (B && B->State == Releasing && Call->IsOutermost)
    B->State = B->KeptAt ? Kept : Live;
}

static void visitReset(const CallFrame *Call, void (*Visit)(Block *, void *)) {
  if (entryHas(Call->At, TraceHasPool)) {
    visitPool(Call->Pool, Visit, (void *)Call);
    return;
  }
  for (Family **F = Call->At->Callee->Releases; *F; ++F) {
    for (Block *B = blockAfter(*F, 0, 0); B;) {
      uint64_t Start = B->Start, Born = B->Born;
      Visit(B, (void *)Call);
      B = blockAfter(*F, Start, Born);
    }
  }
}

static void markForReset(Block *B, void *Context) {
  const CallFrame *Call = Context;
  if (B->State != Releasing && releasesFamily(Call->At->Callee, B->Of))
    markReleasing(B, Call->At);
}

static void retireAfterReset(Block *B, void *Context) {
  const CallFrame *Call = Context;
  if (B->State == Releasing && B->Releaser == Call->At && B->Made <= Call->Time)
    retireBlock(B, Call->Time);
}

// The blocks stay until the end, since the reset may free them one by one.
void beginReset(const CallFrame *Call) { visitReset(Call, markForReset); }
void endReset(const CallFrame *Call) { visitReset(Call, retireAfterReset); }
