// The list of `live`: the blocks that are left, by their site and callers.

#include "Tracer.h"

#include <string.h>

static bool isLeft(const Block *B) {
  // A realloc that was left by longjmp or an exception has kept its block.
  bool IsHeld =
      B->State == Live || (B->State == Releasing && !B->KeptAt && B->Releaser &&
                           entryHas(B->Releaser, TraceAllocates) &&
                           !entryHas(B->Releaser, TraceReleasesOnFailure));
  return B->Made > ForkTime && IsHeld && (B->IsManual || B->HoldsManual) &&
         !B->IsHandedOn && !mayBeSwept(B);
}

static int compareOrigins(const void *A, const void *B) {
  return memcmp(&((const Block *)A)->From, &((const Block *)B)->From,
                sizeof(Origin));
}

/// Two calls on one line have different addresses, and look the same.
static const Name *spellOrigin(const Origin *Of) {
  static SourceStack Source;
  resolveOrigin(Of, &Source);
  Buffer Text = {0};
  for (const struct SourceFrame *F = Source.Frames; Source.Count--; ++F)
    say(&Text, "%s\1%" PRIu32 "\1%s\1", F->File, F->Line, F->Function);
  say(&Text, "%s", symbolOf(Of->At));
  const Name *Spelled = intern(Text.Bytes, Text.Size);
  freeBuffer(&Text);
  return Spelled;
}

static int compareSpellings(const void *A, const void *B) {
  return strverscmp(((const Block *)A)->Spelled->Text,
                    ((const Block *)B)->Spelled->Text);
}

void reportLiveBlocks(void) {
  Buffer Left = {0};
  for (const Block *B = AllRecords; B; B = B->NextRecord)
    if (isLeft(B))
      addPointer(&Left, B);
  Block **All = (Block **)Left.Bytes;
  size_t Count = Left.Size / sizeof(Block *);
  sortPointers(&Left, compareOrigins);
  for (size_t I = 0; I < Count; ++I)
    All[I]->Spelled = I && !compareOrigins(All[I - 1], All[I])
                          ? All[I - 1]->Spelled
                          : spellOrigin(&All[I]->From);
  if (!IsOutOfMemory)
    sortPointers(&Left, compareSpellings);
  for (size_t I = 0; I < Count && !IsOutOfMemory;) {
    Finding F = {.Kind = Leak, .Block = All[I]->From, .BytesAreExact = true};
    for (const Name *Same = All[I]->Spelled;
         I < Count && All[I]->Spelled == Same; ++I, ++F.Blocks) {
      F.Bytes += All[I]->Size == UNKNOWN_SIZE ? 0 : All[I]->Size;
      F.BytesAreExact &= All[I]->SizeIsExact;
    }
    say(&F.Words, "%" PRIu64 " block%s, %s%" PRIu64 " bytes, from %s", F.Blocks,
        plural(F.Blocks), F.BytesAreExact ? "" : "at least ", F.Bytes,
        symbolOf(F.Block.At));
    reportFinding(&F);
  }
  freeBuffer(&Left);
}
