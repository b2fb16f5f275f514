// A reset that happens only over a threshold is no free-all.
#include <stdlib.h>
struct ch { struct ch *next; char d[4096]; };
struct ar { struct ch *c; size_t used, total; };
void *ar_get(struct ar *a, size_t n) {
  if (!a->c || a->used + n > 4096) { struct ch *c = malloc(sizeof *c); if (!c) abort(); c->next = a->c; a->c = c; a->used = 0; }
  void *p = a->c->d + a->used; a->used += n; a->total += n; return p;
}
void ar_maybe(struct ar *a) { if (a->total > 9999) a->used = 0; }
// expect [--assume]: unknown-name|assumed kind!=free-all
void use_maybe(struct ar *a) { ar_maybe(a); }
