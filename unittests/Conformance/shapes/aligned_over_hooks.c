// An aligned allocator keeps the real address before each block, and both
// layers are hooks.
#include <stdint.h>
#include <stdlib.h>

void *(*raw_get)(size_t) = malloc;
void (*raw_put)(void *) = free;
static void *padded_get(size_t n) {
  char *real = raw_get(n + 72);
  if (!real) return NULL;
  void **block = (void **)(((uintptr_t)real + 72) & ~(uintptr_t)63);
  block[-1] = real;
  return block;
}
static void padded_put(void *p) { if (p) raw_put(((void **)p)[-1]); }
void *(*wide_get_hook)(size_t) = padded_get;
void (*wide_put_hook)(void *) = padded_put;
void *wide_get(size_t n) { return wide_get_hook(n); }
void wide_put(void *p) { if (p) wide_put_hook(p); }

struct vec { double x, y; int shared; };
struct body { struct vec *at, *speed, *force; };
void vec_drop(struct vec *v) { if (!v->shared) wide_put(v); }
void body_start(struct body *b) {
  struct vec *v = wide_get(sizeof *v); v->x = 0; b->at = v;
  v = wide_get(sizeof *v); v->y = 0; b->speed = v;
  v = wide_get(sizeof *v); v->y = 1; b->force = v;
}
void body_end(struct body *b) { wide_put(b->at); wide_put(b->speed); vec_drop(b->force); }

// expect [--assume]: assumed kind=alloc family=padded_get+offset
void *use_get(void) { return wide_get(8); }
// expect [--assume]: assumed kind=free family=padded_get+offset releases=arg0
void use_put(void *p) { wide_put(p); }
// expect [--assume]: unknown-name
void use_drop(struct vec *v) { vec_drop(v); }
