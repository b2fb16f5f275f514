// The chunks move to a permanent list: no block is released.
#include <stdlib.h>
struct ch { struct ch *next; char d[4096]; };
struct ar { struct ch *c; size_t used, total; };
void *ar_get(struct ar *a, size_t n) {
  if (!a->c || a->used + n > 4096) { struct ch *c = malloc(sizeof *c); if (!c) abort(); c->next = a->c; a->c = c; a->used = 0; }
  void *p = a->c->d + a->used; a->used += n; a->total += n; return p;
}
struct ch *permanent;
void ar_seal(struct ar *a) { struct ch *c = a->c; while (c->next) c = c->next; c->next = permanent; permanent = a->c; a->c = 0; a->used = 0; }
// expect [--assume]: unknown-name
void use_seal(struct ar *a) { ar_seal(a); }
