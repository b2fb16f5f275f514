// libraries: bsd
// packages: libbsd-dev
// flags: -lbsd
// not-run: reallocarr malloc_conceal calloc_conceal
#include "probe.h"
#include <bsd/stdlib.h>
#include <malloc.h>

int main(void) {
  probe_usable_size = malloc_usable_size;
  PROBE(p = reallocf(malloc(8), 200), free(p));
  // Only the added bytes are cleared, so the old ones start as zero.
  PROBE(p = recallocarray(calloc(1, 200), 1, 3, 200), freezero(p, 600));
  PROBE(p = memalign(256, 200), free(p));
  PROBE(p = valloc(200), free(p));
  return 0;
}
