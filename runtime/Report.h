// The findings and the summary, as text or as JSON lines.

#ifndef ALLOCFN_RUNTIME_REPORT_H
#define ALLOCFN_RUNTIME_REPORT_H

#include "Output.h"
#include "Stacks.h"

typedef enum { Leak, Mismatch, DoubleFree, FalseClaim } FindingKind;

typedef struct {
  FindingKind Kind;
  /// The call at which it showed, if any; and the one that made the block.
  Origin Call, Block;
  /// For a false claim: a site of the entry at fault, and its key.
  const Site *Blamed;
  const char *Key;
  /// For a leak.
  uint64_t Blocks, Bytes;
  bool BytesAreExact;
  /// The sentence that follows the kind.
  Buffer Words;
} Finding;

enum { MostFindings = 500 };

/// The child of a fork starts these afresh.
extern struct Findings {
  uint64_t Seen[MostFindings];
  size_t SeenCount, Printed;
  /// There were more than the limit. One could not be written.
  bool HasMore, IsLost;
} TheFindings;

/// Returns false if the same sites, or the same entry and key, have been
/// reported before. Otherwise the finding must be reported.
bool isNew(const Finding *F);

/// Also frees its words.
void reportFinding(Finding *F);

/// Reports the `manual` blocks that are left.
void reportLiveBlocks(void);

/// Returns true if something was traced, to the end, and nothing was found.
bool reportSummary(void);

#endif
