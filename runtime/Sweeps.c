// A `free-some` does not say which blocks it releases, so each older block of
// its pool may be live or gone. Only the time of the call is kept: a program
// may rewind a large pool very often, and a finding is rare.

#include "Tracer.h"

#include "Memory.h"

enum { PoolBits = 16 };

/// Pools with the same hash share a place, which can only hide a finding.
static uint64_t PoolSweptAt[1 << PoolBits];

static uint64_t *timeOfSweep(const Family *Of, uint64_t Pool) {
  return &PoolSweptAt[mixHash(mixHash(0, (uintptr_t)Of), Pool) >>
                      (64 - PoolBits)];
}

void noteSweep(const CallFrame *Call) {
  for (Family **F = Call->At->Callee->Releases; *F; ++F) {
    (*F)->SomePoolSweptAt = now();
    if (entryHas(Call->At, TraceHasPool))
      *timeOfSweep(*F, Call->Pool) = now();
    else
      (*F)->EveryPoolSweptAt = now();
  }
}

/// Returns true if a sweep that covers \p B has run at \p Time or later. A
/// block whose entry names no pool may be in any.
static bool isSweptSince(const Block *B, uint64_t Time) {
  return B->Of->SomePoolSweptAt >= Time &&
         (!B->LinkInPool || B->Of->EveryPoolSweptAt >= Time ||
          *timeOfSweep(B->Of, B->Pool) >= Time);
}

bool mayBeSwept(const Block *B) {
  if (isSweptSince(B, B->Made))
    return true;
  for (Family *F = usedFamilies(); F; F = F->NextUsed) {
    if (F == B->Of || F->SomePoolSweptAt < B->Made)
      continue;
    const Block *Outer = blockAtOrBelow(F, B->Start);
    if (Outer && Outer->Born < B->Born && B->Start < endOf(Outer) &&
        isSweptSince(Outer, B->Made))
      return true;
  }
  return false;
}
