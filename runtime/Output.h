// Writes the report where the options say. A message is built in memory and
// written at once, so that the lines of several processes do not mix.

#ifndef ALLOCFN_RUNTIME_OUTPUT_H
#define ALLOCFN_RUNTIME_OUTPUT_H

#include "Memory.h"

#include <inttypes.h>

#define PRINTS(Index) __attribute__((format(printf, Index, (Index) + 1)))

PRINTS(2) void say(Buffer *Out, const char *Format, ...);

/// Adds \p Before as it is, and then printable \p Text as a JSON string.
void sayJson(Buffer *Out, const char *Before, const char *Text);

/// Replaces all but printable ASCII. The pass's texts are printable already.
char *makePrintable(char *Text);

/// Notes which file standard error is. No other is written to in its place.
void rememberStandardError(void);

/// Writes and frees \p Message. Returns false if it went nowhere.
bool sendMessage(Buffer *Message);

/// The log, or standard error, has refused a message.
extern bool HasWriteFailed;

static inline const char *plural(uint64_t N) { return N == 1 ? "" : "s"; }

#endif
