// The sites, entries and families of all traced modules. They are copies, since
// a module may be unloaded before the report.

#ifndef ALLOCFN_RUNTIME_SITES_H
#define ALLOCFN_RUNTIME_SITES_H

#include "Trace/TraceAbi.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct Family {
  const char *Name;
  /// Untraced code may make and release its blocks.
  bool IsShared;
  /// The root of its blocks' tree.
  struct Block *Blocks;
  /// In the list of the families that have ever had a block.
  struct Family *NextUsed;
  /// The times of its latest `free-some`, and of the latest without a `pool`.
  uint64_t SomePoolSweptAt;
  uint64_t EveryPoolSweptAt;
  bool IsUsed;
} Family;

/// There is one Name for each text, so two are equal if their addresses are.
typedef struct Name {
  struct Name *NextInBucket;
  Family *AsFamily;
  /// The summary lists it as an entry.
  bool IsEntry;
  atomic_bool HasRun;
  char Text[];
} Name;

typedef struct {
  const Name *Symbol;
  Name *ListedAs;
  Family *Makes;
  /// Ends with null.
  Family **Releases;
  /// TraceEntryFlags.
  uint32_t Flags;
} Entry;

typedef struct {
  const Entry *Callee;
  const char *File;
  const char *Function;
  /// 0 without debug information.
  uint32_t Line;
  /// TraceSiteFlags.
  uint32_t Flags;
  atomic_bool HasRun;
} Site;

static inline bool entryHas(const Site *At, uint32_t Flags) {
  return (At->Callee->Flags & Flags) != 0;
}

bool releasesFamily(const Entry *E, const Family *Of);

/// Returns the sites of \p Module, or null if memory is out. Needs the lock.
Site *addModule(const struct TraceModule *Module);

typedef struct {
  size_t Files;
  size_t Sites;
  size_t SitesRun;
} SiteCounts;

/// Counts the calls, and not the bodies.
SiteCounts countSites(void);

/// Returns the names of all entries, sorted and ending with null, in memory
/// from malloc; or null.
const Name **listEntries(void);

#endif
