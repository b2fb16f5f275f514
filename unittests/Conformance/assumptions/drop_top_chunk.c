// Only the newest chunk is freed, and the cursor goes to the end: older blocks stay live.
#include <stdlib.h>
struct ch { struct ch *next; char d[4096]; };
struct ar { struct ch *c; size_t used, total; };
void *ar_get(struct ar *a, size_t n) {
  if (!a->c || a->used + n > 4096) { struct ch *c = malloc(sizeof *c); if (!c) abort(); c->next = a->c; a->c = c; a->used = 0; }
  void *p = a->c->d + a->used; a->used += n; a->total += n; return p;
}
void ar_droptop(struct ar *a) { struct ch *c = a->c; a->c = c->next; free(c); a->used = 4096; }
// expect [--assume]: unknown-name|assumed kind!=free-all
void use_droptop(struct ar *a) { ar_droptop(a); }
