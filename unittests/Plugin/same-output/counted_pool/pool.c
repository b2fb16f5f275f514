#include <stdlib.h>

struct limits { size_t most, pad; };

static _Alignas(16) char memory[4096], slot[64];
static size_t used, busy;
size_t live, freed_bytes;

// Its free ignores the pointer.
__attribute__((noinline)) void *arena_get(const struct limits *l, size_t n) {
  size_t most = l->most, pad = l->pad;
  if (n > most) abort();
  live++;
  used += n + pad;
  return memory + used - n;
}
__attribute__((noinline)) void arena_put(void *p) { if (--live == 0) used = 0; }

// It ignores the size, and always returns one address.
__attribute__((noinline)) void *slot_get(size_t n) { if (busy++) abort(); return slot; }
__attribute__((noinline)) void slot_put(void *p) { if (!busy-- || p != slot) abort(); }

// Its free reads a header that is wider than the block.
__attribute__((noinline)) void *kept_get(const struct limits *l, size_t n) {
  size_t *header = malloc(16 + n + l->pad + l->most);
  if (!header) abort();
  header[1] = n;
  return header + 2;
}
void kept_put(void *p) { freed_bytes += ((size_t *)p)[-1]; free((size_t *)p - 2); }
