// libraries: gnat
// packages: libgnat-12
// flags: -l:libgnat-12.so
// not-run: malloc realloc
#include "probe.h"
#include <stddef.h>

// System.Memory has no C header.
void *__gnat_malloc(size_t);
void *__gnat_realloc(void *, size_t);
void __gnat_free(void *);

int main(void) {
  PROBE(p = __gnat_malloc(200), __gnat_free(p));
  PROBE(p = __gnat_realloc(__gnat_malloc(8), 200), __gnat_free(p));
  return 0;
}
