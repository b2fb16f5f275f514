// The callers keep each result in a field, and use it at its size elsewhere.
#include <stdlib.h>

struct frame { char *data; int size, on_heap; };
struct scratch { char bytes[4096]; int used, depth; struct frame frames[16]; };
void *scratch_push(struct scratch *s, int size) {
  struct frame *f = s->frames + s->depth;
  f->size = size;
  f->on_heap = s->used + size > 4096;
  if (f->on_heap) f->data = malloc(size);
  else { f->data = s->bytes + s->used; s->used += size; }
  s->depth++;
  return f->data;
}
void scratch_pop(struct scratch *s, void *p) {
  struct frame *f = s->frames + s->depth - 1;
  if (f->on_heap) free(p);
  else s->used -= f->size;
  s->depth--;
}

struct pair { long a, b; };
struct solver { struct scratch *memory; struct pair *pairs; double *weights; };
void solver_start(struct solver *s, int n) {
  s->pairs = scratch_push(s->memory, n * sizeof(struct pair));
  s->weights = scratch_push(s->memory, n * sizeof(double));
}
void solver_set(struct solver *s, int i) { s->pairs[i].a = i; s->weights[i] = 1; }
void solver_end(struct solver *s) { scratch_pop(s->memory, s->weights); scratch_pop(s->memory, s->pairs); }

// expect [--assume]: assumed kind=alloc pool=arg0 min-size=8
void *use_push(struct scratch *s) { return scratch_push(s, 8); }
// expect [--assume]: assumed kind=free releases=arg1
void use_pop(struct scratch *s, void *p) { scratch_pop(s, p); }
