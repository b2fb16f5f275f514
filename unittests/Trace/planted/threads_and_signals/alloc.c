// A pool that needs no lock, so that a signal handler or a child may use it.
#include <stdatomic.h>
#include <stddef.h>
static _Alignas(16) char slots[256][64];
static atomic_bool taken[256];
void *get(size_t n) {
  for (int i = 0;; i = (i + 1) % 256)
    if (!atomic_exchange(&taken[i], 1)) return slots[i];
}
void put(void *p) { taken[((char *)p - *slots) / 64] = 0; }
