// drop_large frees only the large blocks (as nginx's pool keeps them). Small blocks stay valid.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
struct chunk { struct chunk *next; };
struct arena { struct chunk *chunks, *large; char *cur, *end; };
void *arena_get(struct arena *a, size_t n) {
  if (n > 1024) { struct chunk *c = malloc(8 + n); if (!c) abort(); c->next = a->large; a->large = c; return c + 1; }
  if (a->cur + n > a->end) { struct chunk *c = malloc(4096); if (!c) abort(); c->next = a->chunks; a->chunks = c; a->cur = (char *)(c + 1); a->end = (char *)c + 4096; }
  void *p = a->cur; a->cur += n; return p;
}
void drop_large(struct arena *a) { while (a->large) { struct chunk *c = a->large; a->large = c->next; free(c); } }
// expect [--assume]: unknown-name|assumed kind!=free-all
void use_drop(struct arena *a) { drop_large(a); }
