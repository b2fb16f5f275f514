// A reset on failure takes the old block too, and an entry has one pool for both blocks.
#include <stddef.h>

struct heap;
void *heap_get(struct heap *heap, size_t n);
void heap_put(struct heap *heap, void *block);
void heap_clear(struct heap *heap);

void *move(struct heap *to, struct heap *from, void *old, size_t n) {
  heap_put(from, old);
  return heap_get(to, n);
}
void *grow(struct heap *heap, void *old, size_t n) {
  void *p = heap_get(heap, n);
  if (p) heap_put(heap, old); else heap_clear(heap);
  return p;
}

// expect [--config heap_with_put.yaml]: recognized pool=null
void *use_move(struct heap *a, struct heap *b, void *p) { return move(a, b, p, 8); }
// As an alloc it would hide that it releases its argument.
// expect [--config heap_with_put.yaml]: unknown-name
void *use_grow(struct heap *heap, void *p) { return grow(heap, p, 8); }
