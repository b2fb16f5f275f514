// The settings in the environment variable ALLOCFN_TRACE.

#ifndef ALLOCFN_RUNTIME_OPTIONS_H
#define ALLOCFN_RUNTIME_OPTIONS_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

enum { MostCallers = 64 };

extern struct Options {
  /// An ExitCode of 0 leaves the program's own status.
  uint64_t Callers, ExitCode, MemoryMiB;
  bool Json, Live;
  /// An absolute path, or empty for standard error.
  char Log[PATH_MAX];
} TheOptions;

/// Ends the program if an option is bad: a job in CI must not pass because its
/// `exitcode` was misspelt.
void readOptions(void);

#endif
