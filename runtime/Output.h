// The options in the environment variable ALLOCFN_TRACE, and writing the report
// where they say. A message is built in memory and written at once, so that the
// lines of several processes do not mix.

#ifndef ALLOCFN_RUNTIME_OUTPUT_H
#define ALLOCFN_RUNTIME_OUTPUT_H

#include "Memory.h"

#include <inttypes.h>
#include <limits.h>

enum { MostCallers = 64 };

extern struct Options {
  /// An ExitCode of 0 leaves the program's own status.
  uint64_t Callers, ExitCode, MemoryMiB;
  bool Json, Live;
  /// An absolute path, or empty for standard error.
  char Log[PATH_MAX];
} TheOptions;

/// Notes which file standard error is, so that no other is written to in its
/// place, and reads the options. Ends the program if one is bad: a job in CI
/// must not pass because its `exitcode` was misspelt.
void setUpOutput(void);

#define PRINTS(Index) __attribute__((format(printf, Index, (Index) + 1)))

PRINTS(2) void say(Buffer *Out, const char *Format, ...);

/// Adds \p Before as it is, and then printable \p Text as a JSON string.
void sayJson(Buffer *Out, const char *Before, const char *Text);

/// Replaces all but printable ASCII. The pass's texts are printable already.
char *makePrintable(char *Text);

/// Writes and frees \p Message. Returns false if it went nowhere.
bool sendMessage(Buffer *Message);

/// The log, or standard error, has refused a message.
extern bool HasWriteFailed;

static inline const char *plural(uint64_t N) { return N == 1 ? "" : "s"; }

#endif
