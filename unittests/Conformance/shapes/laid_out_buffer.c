// A cursor in the caller's variable lays out one buffer, and is no pool's.
#include <stdlib.h>
#include <string.h>
struct head { int count, flags; };
void *take(char **at, size_t n) { char *p = *at; *at += n; return p; }
void pack(char **out) {
  char *data = malloc(64), *at = data;
  struct head *h = take(&at, sizeof *h);
  h->count = 1;
  *out = data;
}
// expect [--assume]: unknown-name
void *use_take(char **at) { return take(at, 8); }
