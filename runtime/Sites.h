// The sites, entries and families of all traced modules. They are copies, since
// a module may be unloaded before the report.

#ifndef ALLOCFN_RUNTIME_SITES_H
#define ALLOCFN_RUNTIME_SITES_H

#include "Memory.h"
#include "Trace/TraceAbi.h"

#include <stdatomic.h>

/// Records are reused, so this tells whether one still is the same block.
typedef struct {
  struct Block *Record;
  uint64_t Made;
} BlockHandle;

typedef struct Family {
  const char *Name;
  /// Untraced code may make and release its blocks.
  bool IsShared;
  /// It is in UsedFamilies.
  bool IsUsed;
  struct Family *NextUsed;
  /// A pool may be cut from a twin of its own family, so the twins have a
  /// Family to themselves. There Twins is null, and Own the program's family.
  struct Family *Twins, *Own;
  /// The tree of its blocks, and the list of those that are poisoned.
  struct Block *Blocks, *Poisoned;
  /// A block in which its latest lay.
  BlockHandle Chunk;
  /// The times of its latest `free-some`, and of the latest without a `pool`.
  uint64_t SomePoolSweptAt, EveryPoolSweptAt;
  /// For the summary: how many blocks had a twin, and why others had none.
  uint64_t TwinCount, UncheckedCount;
  const char *UncheckedEntry, *WhyUnchecked;
} Family;

/// There is one Name for each text, so two are equal if their addresses are.
typedef struct Name {
  struct Name *NextInBucket;
  Family *AsFamily;
  /// The TraceEntryFlags of a traced body of that name, or 0.
  _Atomic uint32_t BodyFlags;
  /// It is in EntryNames.
  bool IsEntry;
  atomic_bool HasRun;
  size_t Length;
  char Text[];
} Name;

typedef struct {
  Name *Symbol, *ListedAs;
  /// Releases ends with null.
  Family *Makes, **Releases;
  /// TraceEntryFlags.
  uint32_t Flags;
} Entry;

typedef struct {
  const Entry *Callee;
  /// Text is "free (line 5 of a.c)".
  const char *File, *Function, *Text;
  /// Line is 0 without debug information. Flags are TraceSiteFlags.
  uint32_t Line, Flags;
  atomic_bool HasRun;
} Site;

/// One call of a site.
typedef struct {
  const Site *At;
  /// Return addresses, the innermost first; or null if they are not known.
  const Name *Callers;
  /// How many frames at their start lead to the site.
  size_t OwnFrames;
} Origin;

/// For the summary. The sites that count are calls, and not bodies.
extern Buffer EntryNames;
extern _Atomic size_t FileCount, SiteCount, SitesRun;

/// Each returns null if memory is out.
Name *intern(const void *Text, size_t Length);
Site *addModule(const struct TraceModule *Module);

bool releasesFamily(const Site *At, const Family *Of);

static inline bool entryHas(const Site *At, uint32_t Flags) {
  return (At->Callee->Flags & Flags) != 0;
}

static inline const char *symbolOf(const Site *At) {
  return At->Callee->Symbol->Text;
}

#endif
