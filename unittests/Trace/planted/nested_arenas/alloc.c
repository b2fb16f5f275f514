// An arena in a buffer that its caller chooses, with a rewind to a block.
#include "alloc.h"
void arena_open(struct arena *a, void *buffer, size_t size) { *a = (struct arena){buffer, buffer, size}; }
void *arena_get(struct arena *a, size_t n) {
  n = (n + 7) / 8 * 8;
  if (n > a->size - (a->at - a->start)) return NULL;
  return (a->at += n) - n;
}
void arena_rewind(struct arena *a, void *mark) { a->at = mark; }
void arena_reset(struct arena *a) { a->at = a->start; }
