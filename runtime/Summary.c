// The last lines of a run: for `live` the blocks that are left, by their site
// and callers; then what was traced and checked, and which entries ran.

#include "Tracer.h"

#include <string.h>

#define LINE "allocfn-trace: "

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

/// Reports the `manual` blocks that are left.
static void reportLiveBlocks(void) {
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

static int compareNames(const void *A, const void *B) {
  return strcmp(((const Name *)A)->Text, ((const Name *)B)->Text);
}

/// Lists the entries that have run, or the others. Returns their number.
static size_t sayEntries(Buffer *Out, bool HasRun) {
  const Name **All = (const Name **)EntryNames.Bytes;
  size_t Count = 0;
  for (size_t I = 0; I < EntryNames.Size / sizeof(Name *); ++I) {
    if (Out && All[I]->HasRun == HasRun && TheOptions.Json)
      sayJson(Out, Count ? "," : "", All[I]->Text);
    else if (Out && All[I]->HasRun == HasRun)
      say(Out, "%s%s", Count ? ", " : "", All[I]->Text);
    Count += All[I]->HasRun == HasRun;
  }
  return Count;
}

static void sayJsonSummary(Buffer *Out) {
  say(Out,
      "{\"kind\":\"summary\",\"findings\":%zu,\"complete\":%s,\"files\":%zu,"
      "\"sites\":%zu,\"sites-run\":%zu,\"leaks-checked\":%s,\"exercised\":[",
      TheFindings.Printed,
      IsOutOfMemory || TheFindings.HasMore ? "false" : "true", +FileCount,
      +SiteCount, +SitesRun, checksLeaks() ? "true" : "false");
  sayEntries(Out, true);
  say(Out, "],\"never-ran\":[");
  sayEntries(Out, false);
  say(Out, "],\"unchecked\":[");
  size_t Count = 0;
  for (const Family *F = UsedFamilies; F; F = F->NextUsed) {
    if (!F->UncheckedCount)
      continue;
    sayJson(Out, Count++ ? ",{\"family\":" : "{\"family\":", F->Name);
    sayJson(Out, ",\"entry\":", F->UncheckedEntry);
    say(Out, ",\"reason\":\"%s\"}", F->WhyUnchecked);
  }
  say(Out, "]}\n");
}

static void saySummary(Buffer *Out) {
  if (!sayEntries(NULL, true))
    say(Out, LINE "nothing was traced: no identified heap call ran\n");
  say(Out, LINE "%zu site%s traced in %zu file%s, %zu ran; %s%zu finding%s\n",
      +SiteCount, plural(SiteCount), +FileCount, plural(FileCount), +SitesRun,
      TheFindings.HasMore ? "more than " : "", TheFindings.Printed,
      plural(TheFindings.Printed));
  for (int HasRun = 1; HasRun >= 0; --HasRun) {
    size_t Count = sayEntries(NULL, HasRun);
    if (!Count)
      continue;
    say(Out, LINE "%zu %s %s: ", Count, Count == 1 ? "entry" : "entries",
        HasRun ? "exercised" : "never ran");
    sayEntries(Out, HasRun);
    say(Out, "\n");
  }
  if (!checksLeaks())
    say(Out, LINE "leaks were not checked: build with -fsanitize=leak, or "
                  "-fsanitize=address for bounds too\n");
  for (const Family *F = UsedFamilies; F; F = F->NextUsed) {
    if (F->TwinCount)
      say(Out, LINE "the family '%s' was checked in %" PRIu64 " block%s\n",
          F->Name, F->TwinCount, plural(F->TwinCount));
    if (F->UncheckedCount)
      say(Out,
          LINE "the family '%s' was not checked in %" PRIu64
               " block%s: %s %s\n",
          F->Name, F->UncheckedCount, plural(F->UncheckedCount),
          F->UncheckedEntry, F->WhyUnchecked);
  }
}

bool reportSummary(void) {
  if (TheOptions.Live)
    reportLiveBlocks();
  sortPointers(&EntryNames, compareNames);
  Buffer Out = {0};
  if (IsOutOfMemory && !TheOptions.Json)
    say(&Out,
        LINE "incomplete: tracing ran out of memory (its limit is "
             "memory=%" PRIu64 " MiB), and checked nothing after that\n",
        TheOptions.MemoryMiB);
  if (TheOptions.Json)
    sayJsonSummary(&Out);
  else if (FileCount)
    saySummary(&Out);
  else
    say(&Out,
        LINE "nothing was traced: no file was compiled with "
             "-fpass-plugin=AllocFnPlugin.so and ALLOCFN_OPTIONS=trace\n");
  sendMessage(&Out);
  return !IsOutOfMemory && sayEntries(NULL, true) && !TheFindings.Printed &&
         !HasWriteFailed;
}
