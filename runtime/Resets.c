// What a `free-all` and a `free-some` do to the blocks.
//
// A `free-some` does not say which blocks it releases, so each older block of
// its pool may be live or gone. Only the time of the call is kept: a program
// may rewind a large pool very often, and a finding is rare.

#include "Tracer.h"

/// Pools with the same hash share a place, which can only hide a finding.
static uint64_t *timeOfSweep(const Family *Of, uint64_t Pool) {
  static uint64_t Times[1 << 12];
  return &Times[mixHash(mixHash(0, (uintptr_t)Of), Pool) >> 52];
}

static void excuseOlderBlocks(const CallFrame *Call) {
  for (Family **F = Call->At->Callee->Releases; *F; ++F) {
    (*F)->SomePoolSweptAt = now();
    if (entryHas(Call->At, TraceHasPool))
      *timeOfSweep(*F, Call->Pool) = now();
    else
      (*F)->EveryPoolSweptAt = now();
  }
}

void noteSweep(const CallFrame *Call) {
  // A program may rewind, and then take again just the bytes that it has used.
  for (Family **F = Call->At->Callee->Releases; *F; ++F)
    for (Block *B; (B = (*F)->Poisoned); unpoison(B))
      if (blockOf(B->Partner))
        lendReal(B->Partner.Record, true);
  excuseOlderBlocks(Call);
}

/// Returns true if a sweep that covers \p B has run at \p Time or later. A
/// block whose entry names no pool may be in any.
static bool isSweptSince(const Block *B, uint64_t Time) {
  const Family *Of = B->Of->Own;
  return Of->SomePoolSweptAt >= Time &&
         (!B->HasPool || Of->EveryPoolSweptAt >= Time ||
          *timeOfSweep(Of, B->Pool) >= Time);
}

bool mayBeSwept(const Block *B) {
  // A twin lies in no older block.
  if (isTwin(B))
    return isSweptSince(B, B->Made);
  for (Family *F = UsedFamilies; F; F = F->NextUsed) {
    const Block *Outer =
        F->Own->SomePoolSweptAt < B->Made ? NULL : blockAtOrBelow(F, B->Start);
    if (Outer && Outer->Born <= B->Born && B->Start < endOf(Outer) &&
        isSweptSince(Outer, B->Made))
      return true;
  }
  return false;
}

static void visitReset(const CallFrame *Call, Visitor *Visit) {
  if (entryHas(Call->At, TraceHasPool)) {
    visitPool(Call->Pool, Visit, Call);
    return;
  }
  for (Family *F = UsedFamilies; F; F = F->NextUsed) {
    uint64_t From = 0, To = releasesFamily(Call->At, F) ? UINT64_MAX : 0;
    for (Block *B; (B = nextInRange(F, &From, To));)
      Visit(B, Call);
  }
}

static void markForReset(Block *B, const void *Context) {
  const CallFrame *Call = Context;
  if (B->State == Releasing || !releasesFamily(Call->At, B->Of))
    return;
  B->State = Releasing;
  B->Releaser = Call->At;
  if (isTwin(B))
    lendReal(B, true);
}

static void retireAfterReset(Block *B, const void *Context) {
  const CallFrame *Call = Context;
  if (B->State == Releasing && B->Releaser == Call->At && B->Made <= Call->Time)
    retireBlock(B, Call->Time);
}

// The blocks stay until the end: the reset may free them one by one, or run
// clean-ups that read them.
void beginReset(const CallFrame *Call) { visitReset(Call, markForReset); }

void endReset(const CallFrame *Call) {
  visitReset(Call, retireAfterReset);
  // What a clean-up has allocated may have gone with the rest.
  if (ThisThread.LastMade.Made > Call->Time)
    excuseOlderBlocks(Call);
}
