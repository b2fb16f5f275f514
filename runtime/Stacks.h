// The callers that led to a call, and their names.

#ifndef ALLOCFN_RUNTIME_STACKS_H
#define ALLOCFN_RUNTIME_STACKS_H

#include "Options.h"
#include "Sites.h"

/// One call of a site.
typedef struct {
  const Site *At;
  /// Return addresses, the innermost first; or null if they are not known.
  const Name *Callers;
  /// How many frames at their start lead to the site.
  size_t OwnFrames;
} Origin;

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

#endif
