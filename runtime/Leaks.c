// Groups the blocks that are left by their site and callers, and reports them.

#include "ExitReport.h"

#include "Tracer.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  /// First, so that a group can be compared as its origin.
  Origin From;
  uint64_t Blocks;
  uint64_t Bytes;
  bool BytesAreExact;
} LeakGroup;

static bool isLeak(const Block *B, uint64_t Since) {
  // A realloc that was left by longjmp or an exception has kept its block.
  bool IsHeld =
      B->State == Live || (B->State == Releasing && !B->KeptAt && B->Releaser &&
                           entryHas(B->Releaser, TraceAllocates) &&
                           !entryHas(B->Releaser, TraceReleasesOnFailure));
  return IsHeld && (B->IsManual || B->HoldsManual) && !B->IsHandedOn &&
         B->Made > Since && !mayBeSwept(B);
}

/// Returns the number of leaked blocks, and writes them to \p Into if that is
/// not null.
static size_t listLeaks(uint64_t Since, LeakGroup *Into) {
  size_t Count = 0;
  for (Family *F = usedFamilies(); F; F = F->NextUsed) {
    for (Block *B = blockAfter(F, 0, 0); B;
         B = blockAfter(F, B->Start, B->Born)) {
      if (!isLeak(B, Since))
        continue;
      if (Into)
        Into[Count] = (LeakGroup){
            B->From, 1, B->Size == UNKNOWN_SIZE ? 0 : B->Size, B->SizeIsExact};
      ++Count;
    }
  }
  return Count;
}

static int compareNumbers(uintptr_t A, uintptr_t B) {
  return (A > B) - (A < B);
}

static int compareOrigins(const void *Left, const void *Right, void *Unused) {
  (void)Unused;
  const Origin *A = Left, *B = Right;
  int Order = compareNumbers((uintptr_t)A->At, (uintptr_t)B->At);
  if (!Order)
    Order = compareNumbers((uintptr_t)A->Callers, (uintptr_t)B->Callers);
  return Order ? Order : compareNumbers(A->StartsAtSite, B->StartsAtSite);
}

/// Two calls on one line have different addresses, and look the same.
static int compareSources(const void *Left, const void *Right, void *Known) {
  const Origin *A = Left, *B = Right;
  SourceStack OfA, OfB;
  resolveOrigin(Known, A, &OfA);
  resolveOrigin(Known, B, &OfB);
  for (size_t I = 0; I < OfA.Count && I < OfB.Count; ++I) {
    int Order = strcmp(OfA.Frames[I].File, OfB.Frames[I].File);
    if (!Order)
      Order = compareNumbers(OfA.Frames[I].Line, OfB.Frames[I].Line);
    if (!Order && !OfA.Frames[I].Line)
      Order = strcmp(OfA.Frames[I].Function, OfB.Frames[I].Function);
    if (Order)
      return Order;
  }
  if (OfA.Count != OfB.Count)
    return compareNumbers(OfA.Count, OfB.Count);
  return strcmp(A->At->Callee->Symbol->Text, B->At->Callee->Symbol->Text);
}

/// Sorts \p Groups and adds up the equal ones. Returns how many are left.
static size_t mergeGroups(LeakGroup *Groups, size_t Count,
                          int (*Compare)(const void *, const void *, void *),
                          void *Context) {
  qsort_r(Groups, Count, sizeof *Groups, Compare, Context);
  LeakGroup *Last = Groups;
  for (LeakGroup *Next = Groups + 1; Next < Groups + Count; ++Next) {
    if (Compare(Last, Next, Context)) {
      *++Last = *Next;
      continue;
    }
    Last->Blocks += Next->Blocks;
    Last->Bytes += Next->Bytes;
    Last->BytesAreExact &= Next->BytesAreExact;
  }
  return Last - Groups + 1;
}

static void reportGroups(LeakGroup *Groups, size_t Count, Origin *Origins) {
  Count = mergeGroups(Groups, Count, compareOrigins, NULL);
  for (size_t I = 0; I < Count; ++I)
    Origins[I] = Groups[I].From;
  Symbols Known = lookUpSymbols(Origins, Count);
  Count = mergeGroups(Groups, Count, compareSources, &Known);
  for (const LeakGroup *G = Groups; G != Groups + Count; ++G)
    reportFinding(&(Finding){.Kind = Leak,
                             .Block = G->From,
                             .Blocks = G->Blocks,
                             .Bytes = G->Bytes,
                             .BytesAreExact = G->BytesAreExact},
                  &Known);
  freeSymbols(&Known);
}

bool reportLeaks(uint64_t Since) {
  size_t Count = listLeaks(Since, NULL);
  if (!Count)
    return true;
  LeakGroup *Groups = calloc(Count, sizeof *Groups);
  Origin *Origins = calloc(Count, sizeof *Origins);
  bool HasMemory = Groups && Origins;
  if (HasMemory)
    reportGroups(Groups, listLeaks(Since, Groups), Origins);
  free(Groups);
  free(Origins);
  return HasMemory;
}
