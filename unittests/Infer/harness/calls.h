// How the harness calls a wrapper, whatever its prototype. The test writes one
// function for each.

#ifndef CALLS_H
#define CALLS_H

#include "world.h"

#include <stdbool.h>

struct call {
  char *p;
  size_t n, m;
  int flags;
  const char *s;
  struct heap *h;
  size_t a;
  void **out;
  size_t *usable;

  void *result;
  int status;
};

struct wrapper {
  void (*call)(struct call *);
  // If its blocks come with such functions, these add and drop a reference.
  void (*hold)(void *), (*drop)(void *);
};

extern const struct wrapper wrappers[];

// Makes the call, and returns whether it ended in an exception.
bool throws(const struct wrapper *callee, struct call *arguments);

#endif
