// trim frees only the leading chunks that hold no block, and stops at the first that does.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
struct chunk { struct chunk *next; long used; };
struct arena { struct chunk *chunks; char *cur, *end; };
void *arena_get(struct arena *a, size_t n) {
  if (a->cur + n > a->end) { struct chunk *c = malloc(4096 + n); if (!c) abort(); c->next = a->chunks; a->chunks = c; c->used = 0; a->cur = (char *)(c + 1); a->end = (char *)c + 4096 + n; }
  void *p = a->cur; a->cur += n; a->chunks->used++; return p;
}
void trim(struct arena *a) { while (a->chunks && !a->chunks->used) { struct chunk *c = a->chunks; a->chunks = c->next; free(c); a->cur = a->end = 0; } }
// expect [--assume]: unknown-name|assumed kind!=free-all
void use_trim(struct arena *a) { trim(a); }
