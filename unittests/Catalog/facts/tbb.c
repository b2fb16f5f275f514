// libraries: tbb
// packages: libtbb-dev
// flags: -ltbbmalloc -ltbb
#include "probe.h"
#include <oneapi/tbb/scalable_allocator.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

// The C++ interface, as C sees it.
struct policy {
  void *(*grow)(intptr_t, size_t *);
  int (*shrink)(intptr_t, void *, size_t);
  size_t granularity;
  int version;
  unsigned flags;
};
int pool_create(intptr_t, const struct policy *, void **) __asm__(
    "_ZN3rml14pool_create_v1ElPKNS_13MemPoolPolicyEPPNS_10MemoryPoolE");
void *
allocate_memory(size_t size) __asm__("_ZN3tbb6detail2r115allocate_memoryEm");
void deallocate_memory(void *block) __asm__(
    "_ZN3tbb6detail2r117deallocate_memoryEPv");
void *cache_aligned_allocate(size_t size) __asm__(
    "_ZN3tbb6detail2r122cache_aligned_allocateEm");
void cache_aligned_deallocate(void *block) __asm__(
    "_ZN3tbb6detail2r124cache_aligned_deallocateEPv");
void *
pool_malloc(void *pool,
            size_t size) __asm__("_ZN3rml11pool_mallocEPNS_10MemoryPoolEm");
void *pool_aligned_malloc(void *pool, size_t size, size_t alignment) __asm__(
    "_ZN3rml19pool_aligned_mallocEPNS_10MemoryPoolEmm");
void *
pool_realloc(void *pool, void *block,
             size_t size) __asm__("_ZN3rml12pool_reallocEPNS_10MemoryPoolEPvm");
void *
pool_aligned_realloc(void *pool, void *block, size_t size,
                     size_t alignment) __asm__("_ZN3rml20pool_aligned_"
                                               "reallocEPNS_10MemoryPoolEPvmm");
bool pool_free(void *pool,
               void *block) __asm__("_ZN3rml9pool_freeEPNS_10MemoryPoolEPv");

static size_t usable(void *p) { return scalable_msize(p); }

// A chunk overlaps the pool's blocks, so the check must not see it allocated.
static void *(*unchecked_malloc)(size_t) = malloc;

static void *grow(intptr_t id, size_t *size) { return unchecked_malloc(*size); }

static int shrink(intptr_t id, void *chunk, size_t size) {
  free(chunk);
  return 0;
}

int main(void) {
  struct policy policy = {.grow = grow, .shrink = shrink, .version = 1};
  void *pool;
  if (pool_create(0, &policy, &pool) != 0)
    return 1;

  probe_usable_size = usable;
  PROBE(p = scalable_malloc(200), scalable_free(p));
  PROBE(p = scalable_calloc(3, 200), scalable_free(p));
  PROBE(scalable_posix_memalign(&p, 256, 200), scalable_free(p));
  PROBE_RESIZE(p = scalable_realloc(scalable_malloc(8), n), scalable_free(p));
  PROBE(p = scalable_aligned_malloc(200, 256), scalable_aligned_free(p));
  PROBE(p = scalable_aligned_realloc(scalable_aligned_malloc(8, 16), 200, 256),
        scalable_aligned_free(p));

  probe_usable_size = 0;
  PROBE(p = allocate_memory(200), deallocate_memory(p));
  PROBE(p = cache_aligned_allocate(200), cache_aligned_deallocate(p));
  PROBE(p = pool_malloc(pool, 200), pool_free(pool, p));
  PROBE(p = pool_aligned_malloc(pool, 200, 256), pool_free(pool, p));
  PROBE_RESIZE(p = pool_realloc(pool, pool_malloc(pool, 8), n),
               pool_free(pool, p));
  PROBE(p = pool_aligned_realloc(pool, pool_malloc(pool, 8), 200, 256),
        pool_free(pool, p));
  return 0;
}
