#include "Sites.h"

#include <string.h>

Buffer EntryNames;
_Atomic size_t FileCount, SiteCount, SitesRun;

Name *intern(const void *Text, size_t Length) {
  static Name *_Atomic Buckets[1 << 12];
  uint64_t Hash = 0;
  for (size_t I = 0; I < Length; ++I)
    Hash = mixHash(Hash, ((const unsigned char *)Text)[I]);
  for (Name *N = Buckets[Hash >> 52]; N; N = N->NextInBucket)
    if (N->Length == Length && memcmp(N->Text, Text, Length) == 0)
      return N;
  Name *N = takeMemory(sizeof(Name) + Length + 1);
  if (!N)
    return NULL;
  *N = (Name){.NextInBucket = Buckets[Hash >> 52], .Length = Length};
  memcpy(N->Text, Text, Length);
  Buckets[Hash >> 52] = N;
  return N;
}

/// Takes the first line off \p List. Returns null at its end too.
static Name *takeLine(const char **List) {
  const char *Line = *List;
  size_t Length = strcspn(Line, "\n");
  *List += Length + (Line[Length] != '\0');
  return Length ? intern(Line, Length) : NULL;
}

static Family *familyOf(Name *N) {
  Family *Pair = N && !N->AsFamily ? takeMemory(2 * sizeof(Family)) : NULL;
  if (Pair) {
    Pair[0] = (Family){.Name = N->Text, .Own = Pair, .Twins = Pair + 1};
    Pair[1] = (Family){.Name = N->Text, .Own = Pair};
    N->AsFamily = Pair;
  }
  return N ? N->AsFamily : NULL;
}

static Name *asEntry(Name *N) {
  if (N && !N->IsEntry) {
    addPointer(&EntryNames, N);
    N->IsEntry = true;
  }
  return N;
}

static Entry readEntry(const struct TraceEntryRecord *From, const char *Text) {
  const char *Symbol = Text + From->Symbol, *Listed = Text + From->ListedAs;
  const char *Own = Text + From->Family, *List = Text + From->ReleasedFamilies;
  Family **Releases =
      (Family **)takeMemory((From->ReleasedCount + 1) * sizeof(Family *));
  for (size_t I = 0; Releases && *List; ++I)
    Releases[I] = familyOf(takeLine(&List));
  return (Entry){takeLine(&Symbol), asEntry(takeLine(&Listed)),
                 familyOf(intern(Own, strlen(Own))), Releases, From->Flags};
}

Site *addModule(const struct TraceModule *Module) {
  const struct TraceHeader *Header = Module->Header;
  const struct TraceEntryRecord *EntryRecords = (const void *)(Header + 1);
  const struct TraceSiteRecord *From =
      (const void *)(EntryRecords + Header->EntryCount);
  // Most modules have the same profile, which may be long.
  static const Name *Known;
  const char *List = Module->OwnEntries;
  if (!Known || Known->Length != strlen(List) ||
      memcmp(Known->Text, List, Known->Length) != 0) {
    Known = intern(List, strlen(List));
    while (*List)
      asEntry(takeLine(&List));
  }
  List = Module->Text + Header->SharedFamilies;
  for (Family *F = familyOf(takeLine(&List)); F; F = familyOf(takeLine(&List)))
    F->IsShared = true;

  char *Text = takeMemory(Header->TextSize + 1);
  Entry *Entries = takeMemory(Header->EntryCount * sizeof(Entry));
  Site *Sites = takeMemory(Header->SiteCount * sizeof(Site));
  for (uint32_t I = 0; I < Header->EntryCount && !IsOutOfMemory; ++I)
    Entries[I] = readEntry(&EntryRecords[I], Module->Text);
  if (IsOutOfMemory)
    return NULL;
  memcpy(Text, Module->Text, Header->TextSize);
  for (Site *S = Sites; S != Sites + Header->SiteCount; ++S, ++From) {
    *S = (Site){&Entries[From->Entry],
                Text + From->File,
                Text + From->Function,
                Text + From->Text,
                From->Line,
                From->Flags,
                false};
    SiteCount += !(S->Flags & TraceBody);
    if ((S->Flags & TraceBody) && !(S->Flags & TraceCopyOfBody))
      S->Callee->Symbol->BodyFlags = S->Callee->Flags;
  }
  ++FileCount;
  return Sites;
}

bool releasesFamily(const Site *At, const Family *Of) {
  for (Family **F = At->Callee->Releases; *F; ++F)
    if (*F == Of->Own)
      return true;
  return false;
}
