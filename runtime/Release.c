// What a free, and the first half of a realloc, do to the blocks.

#include "Tracer.h"

#include <stdlib.h>
#include <string.h>

/// Returns the youngest block at \p Address that the call may release, or null.
/// The program does not have the address of a real block whose twin is live.
static Block *findAccepted(const Site *At, uint64_t Address) {
  Block *Youngest = NULL;
  for (Family **F = At->Callee->Releases; *F; ++F) {
    for (Family *Of = *F; Of; Of = Of->Twins) {
      Block *B = blockAt(Of, Address);
      if (B && (!Youngest || B->Born > Youngest->Born) &&
          (isTwin(B) || B->State != Live || !blockOf(B->Partner)))
        Youngest = B;
    }
  }
  return Youngest;
}

/// Returns the youngest Live block at \p Address of any other family, or null.
static Block *findRefused(const Site *At, uint64_t Address) {
  Block *Youngest = NULL;
  for (Family *F = UsedFamilies; F; F = F->NextUsed) {
    Block *B = releasesFamily(At, F) ? NULL : blockAt(F, Address);
    if (B && B->State == Live && B->From.At &&
        (!Youngest || B->Born > Youngest->Born))
      Youngest = B;
  }
  return Youngest;
}

/// Returns false inside a release that has been reported. The calls that it
/// makes would say the same again.
static bool mayReport(CallFrame *Call) {
  Call->HasReported |= !ThisThread.IsExcused;
  ThisThread.IsExcused = true;
  return Call->HasReported;
}

/// Returns true if \p At may rightly deal in the blocks of a shared family. The
/// library's `new[]` calls a replaced `new`, and a pool before malloc may have
/// a realloc without an entry.
static bool mayMix(const Site *At) {
  return ((At->Flags & TraceBody) && entryHas(At, TraceShipped)) ||
         (entryHas(At, TraceAssumed) && entryHas(At, TraceLifetimeUnknown));
}

/// Two assumed entries may be layers of one allocator, under two names.
static void reportMismatch(CallFrame *Call, const Block *B) {
  const Site *At = Call->At, *From = B->From.At;
  bool IsExcused = (mayMix(From) && At->Callee->Makes->IsShared) ||
                   (mayMix(At) && B->Of->Own->IsShared) ||
                   entryHas(At, From->Callee->Flags & TraceAssumed);
  if (isCurrent(B) && (isTwin(B) || !IsExcused) && mayReport(Call))
    report(Call, (Finding){.Kind = Mismatch, .Block = B->From},
           "released by %s, from %s", At->Text, symbolOf(From));
}

static void reportDoubleFree(const CallFrame *Call, Origin From,
                             const Site *Earlier) {
  report(Call, (Finding){.Kind = DoubleFree, .Block = From},
         "released by %s, and before that by %s, from %s", symbolOf(Call->At),
         Earlier ? Earlier->Text : "untraced code", From.At->Text);
}

static void reportUnknownBlock(const CallFrame *Call) {
  report(Call, (Finding){.Kind = FalseClaim, .Key = "kind"},
         "it releases what no entry of the family '%s' made, so it is no free "
         "of that, or an allocator's entry is missing",
         (*Call->At->Callee->Releases)->Name);
}

/// The name `malloc+16` says what the family's blocks are, so any code can make
/// one from a block of `malloc`. Returns true if \p Address is such a block.
static bool isAfterHeader(const Family *Of, uint64_t Address) {
  const char *Plus = strrchr(Of->Name, '+');
  const Name *Base = Plus ? intern(Of->Name, Plus - Of->Name) : NULL;
  uint64_t Header = Base && Base->AsFamily ? strtoull(Plus + 1, NULL, 10) : 0;
  return Header && (blockAt(Base->AsFamily, Address - Header) ||
                    blockAt(Base->AsFamily->Twins, Address - Header));
}

/// For an address at which the call's families have no block. Returns the
/// block that it releases all the same, or null.
static Block *releaseUnknown(CallFrame *Call) {
  const Site *At = Call->At;
  const ReleasedBlock *Earlier = findRelease(Call->OldAddress);
  if (Earlier && releasesFamily(At, Earlier->Of) &&
      isCurrentSince(Earlier->Of, Earlier->Time)) {
    Call->IsStaleTwin = Earlier->Of != Earlier->Of->Own;
    if (mayReport(Call))
      reportDoubleFree(Call, Earlier->From, Earlier->Releaser);
    return NULL;
  }
  Block *B = findRefused(At, Call->OldAddress);
  if (B)
    reportMismatch(Call, B);
  bool MayComeUnseen = B != NULL;
  for (Family **F = At->Callee->Releases; *F; ++F)
    MayComeUnseen |= (*F)->IsShared || isAfterHeader(*F, Call->OldAddress);
  if (!MayComeUnseen && mayReport(Call))
    reportUnknownBlock(Call);
  if (B || ThisThread.IsExcused ||
      entryHas(At, TraceShipped | TraceAllocates | TraceAssumed))
    return B;
  // We cannot know who made it. A reviewed free must then pass it on.
  B = insertBlock(newBlock(At->Callee->Makes, Call->OldAddress));
  if (B) {
    B->IsForeign = true;
    findChunk(B);
  }
  return B;
}

static void removePart(Block *Part, uint64_t Until) {
  Block *Twin = blockOf(Part->Partner);
  if (Part->State != Live)
    rememberRelease(Part);
  removeBlock(Part);
  if (!Twin || Twin->State == Releasing)
    return;
  // With no `free-all` at work, a reviewed profile says that this is a leak.
  bool IsLeak = Twin->State == Live && Twin->IsManual &&
                !entryHas(Twin->From.At, TraceAssumed) && !mayBeSwept(Twin) &&
                !ThisThread.InsideCount;
  if (!IsLeak)
    retireBlock(Twin, Until);
}

/// Removes, or else unpoisons, what was made inside \p B up to \p Until.
static void releaseNested(const Block *B, uint64_t Until, bool Removes) {
  uint64_t End = B->IsHeader ? B->Start + B->Room : endOf(B);
  for (Family *F = UsedFamilies; F && B->HasParts; F = F->NextUsed) {
    if ((F == B->Of && !B->IsHeader) || F->Own != F ||
        !(Removes || F->Poisoned))
      continue;
    uint64_t From = B->Start;
    for (Block *Part; (Part = nextInRange(F, &From, End));)
      if (Part->Born > B->Born && Part->Born <= Until)
        Removes ? removePart(Part, Until) : unpoison(Part);
  }
}

void removeNested(const Block *B, uint64_t Until) {
  releaseNested(B, Until, true);
}

void beginRelease(CallFrame *Call, uint64_t Size) {
  const Site *At = Call->At;
  Block *B = findAccepted(At, Call->OldAddress);
  if (!(B && isTwin(B)) && blockAt(&Empties, Call->OldAddress)) {
    Empties.Blocks->Room -= Empties.Blocks->Room && !entryHas(At, TraceSweeps);
    // Nothing shows whether a block at the same address is meant.
    if (B)
      B->IsManual = B->IsArena = B->HoldsManual = false;
    return;
  }
  if ((At->Flags & TraceGivesParts) && !(B && B->State == Live)) {
    mayReport(Call); // The calls that it makes are excused too.
  } else if (!B) {
    B = releaseUnknown(Call);
  } else if (B->KeptAt && B->KeptAt->Callee->Symbol == At->Callee->Symbol) {
    // With this lifetime, the block may have been handed out again unseen.
    if (!entryHas(At, TraceLifetimeUnknown) && !ThisThread.IsExcused)
      Call->OldKeptAt = B->KeptAt;
  } else if (B->IsHandedOn && !(At->Flags & TraceInEntry)) {
    const Block *Outer = findRefused(At, B->Start);
    // If it is smaller, it is only the first block of a pool's chunk.
    if (Outer && Outer->Born > B->Born && Outer->IsManual &&
        !entryHas(Outer->From.At, TraceAssumed) &&
        (B->Size == UNKNOWN_SIZE || Outer->Size >= B->Size))
      reportMismatch(Call, Outer);
  }
  if (!B)
    return;
  prefetch(B->Partner.Record);
  __builtin_prefetch(bytesAt(B->Real));
  // A wrapper may have asked for more than it claims.
  if (Size != UNKNOWN_SIZE && B->SizeIsExact && Size != B->Size &&
      Size != B->FirstSize && B->State == Live && isCurrent(B) &&
      mayReport(Call))
    report(Call, (Finding){.Kind = Mismatch, .Block = B->From},
           "released by %s as %" PRIu64 " bytes, but it has %" PRIu64
           ", from %s",
           At->Text, Size, B->Size, symbolOf(B->From.At));
  Call->Old = handleOf(B);
  Call->OldPool = B->Pool;
  Call->OldHasPool = B->HasPool;
  if (B->SizeIsExact)
    Call->OldSize = B->Size;
  Call->IsOutermost = B->State != Releasing;
  if (Call->IsOutermost)
    B->Releaser = At;
  B->State = Releasing;
  // The allocator beneath may write to a chunk that it gets back.
  releaseNested(B, now(), false);
}

void retireBlock(Block *B, uint64_t Until) {
  rememberRelease(B);
  removeNested(B, Until);
  (isTwin(B) ? removeTwin : removeBlock)(B);
}

void endRelease(const CallFrame *Call) {
  if (blockOf(Call->Twin))
    retireBlock(Call->Twin.Record, Call->Time);
  Block *B = blockOf(Call->Old);
  if (!B || B->State != Releasing)
    return;
  if (B->IsForeign && Call->IsBody)
    reportUnknownBlock(Call);
  // A twin that its allocator has not been given is still in use somewhere.
  if (B->IsForeign || (!Call->IsBody && !isTwin(B))) {
    retireBlock(B, Call->Time);
    return;
  }
  // Only now is it clear that the call does not just empty its free list.
  if (Call->OldKeptAt && B->From.At)
    reportDoubleFree(Call, B->From, Call->OldKeptAt);
  removeNested(B, Call->Time);
  B->State = Kept;
  B->KeptAt = Call->At;
  if (isTwin(B))
    setRoot(B, true);
}

void cancelRelease(const CallFrame *Call) {
  Block *B = blockOf(Call->Old), *Twin = blockOf(Call->Twin);
  if (B && B->State == Releasing && (Call->IsOutermost || Twin))
    B->State = B->KeptAt ? Kept : Live;
  if (!Twin)
    return;
  Twin->State = Live;
  hideReal(Twin);
  if (Call->Slot && Call->Slot->Pointer == bytesAt(Twin->Real))
    Call->Slot->Pointer = bytesAt(Twin->Start);
}
