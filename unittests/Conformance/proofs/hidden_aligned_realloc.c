// The textbook aligned allocator keeps the real address before the block. Its resize releases `old`.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
void *al_malloc(size_t n) { char *r = malloc(n + 72); if (!r) return 0; void **p = (void **)(((uintptr_t)r + 71) & ~(uintptr_t)63); p[-1] = r; return p; }
void al_free(void *p) { if (p) free(((void **)p)[-1]); }
void *al_realloc(void *old, size_t was, size_t n) {
  void *p = al_malloc(n);
  if (p && old) { memcpy(p, old, was < n ? was : n); al_free(old); }
  return p;
}
// expect: recognized|unknown-name kind=realloc releases=arg0
void *use_realloc(void *p) { return al_realloc(p, 8, 32); }
