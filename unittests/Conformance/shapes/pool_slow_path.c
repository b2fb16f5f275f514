// A pool's slow path is an allocator too. A helper that only adds a chunk is none of the pool's.
#include <stdlib.h>
struct chunk { struct chunk *next; };
struct arena { struct chunk *chunks; char *at, *end; };

void *arena_slow(struct arena *a, size_t n) {
  struct chunk *c = malloc(sizeof *c + n + 4096);
  if (!c) return NULL;
  c->next = a->chunks;
  a->chunks = c;
  char *p = (char *)(c + 1);
  a->at = p + n;
  a->end = p + n + 4096;
  return p;
}
void *arena_get(struct arena *a, size_t n) {
  if ((size_t)(a->end - a->at) < n) return arena_slow(a, n);
  void *p = a->at;
  a->at += n;
  return p;
}

struct strip { struct chunk *chunks; char *at, *end; };
char *strip_refill(struct strip *s, size_t n) {
  struct chunk *c = malloc(sizeof *c + n + 4096);
  if (!c) abort();
  c->next = s->chunks;
  s->chunks = c;
  s->at = (char *)(c + 1);
  s->end = s->at + n + 4096;
  return (char *)(c + 1);
}
void *strip_get(struct strip *s, size_t n) {
  char *p = (size_t)(s->end - s->at) < n ? strip_refill(s, n) : s->at;
  s->at = p + n;
  return p;
}

// expect [--assume]: assumed kind=alloc family=arena_get pool=arg0 min-size=24
void *use_slow(struct arena *a) { return arena_slow(a, 24); }
// expect [--assume]: assumed kind=alloc family=strip_get pool=arg0
void *use_strip(struct strip *s) { return strip_get(s, 24); }
// expect [--assume]: unknown-name
void *use_refill(struct strip *s) { return strip_refill(s, 24); }
