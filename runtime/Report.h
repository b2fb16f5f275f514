// The findings and the summary, as text or as JSON lines.

#ifndef ALLOCFN_RUNTIME_REPORT_H
#define ALLOCFN_RUNTIME_REPORT_H

#include "Output.h"
#include "Sites.h"

/// Returns the frames from the return address \p First on, or null.
const Name *captureStack(const void *First);

typedef struct {
  size_t Count;
  struct SourceFrame {
    const char *Function, *File;
    /// 0 if it is not known.
    uint32_t Line;
  } Frames[1 + MostCallers];
  char Text[8192];
} SourceStack;

/// Gives the site and its callers, up to `main`. With no sanitizer's symbolizer
/// a caller is a module and an offset.
void resolveOrigin(const Origin *Of, SourceStack *Into);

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

/// Returns true if something was traced, to the end, and nothing was found.
bool reportSummary(void);

#endif
