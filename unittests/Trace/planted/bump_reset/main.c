// Bugs: overrun underrun use-after-reset use-after-reuse leak
#include "alloc.h"
#include "../bug.h"

static void run(void) {
  struct arena a = {0};
  char *name = arena_alloc(&a, 16);
  int *counts = arena_calloc(&a, 6, sizeof(int));
  memset(name, 'x', 16 + bug("overrun"));
  if (bug("underrun")) sink = counts[-1];
  arena_reset(&a);
  if (bug("use-after-reset")) sink = counts[2];
  int *next = arena_calloc(&a, 40, sizeof(int));
  if (bug("use-after-reuse")) sink = counts[2];
  CHECK(next[39] == 0);
  if (!bug("leak")) arena_destroy(&a);
}
