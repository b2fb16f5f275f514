// Bugs: overrun underrun use-after-realloc use-after-free double-free leak
#include "alloc.h"
#include "../bug.h"

static void run(void) {
  heap_init();
  char *a = heap_alloc(40), *b = heap_alloc(16);
  memset(a, 1, 40); memset(b, 2, 16);
  if (bug("overrun")) sink = a[40];
  if (bug("underrun")) sink = b[-1];
  char *grown = heap_realloc(a, 100);
  if (bug("use-after-realloc")) sink = a[5];
  grown = heap_realloc(grown, 90);
  CHECK(grown[39] == 1);
  heap_free(b);
  if (bug("use-after-free")) sink = b[5];
  if (bug("double-free")) heap_free(b);
  char *small = heap_alloc(8);
  small[7] = 0;
  heap_free(small);
  if (!bug("leak")) heap_free(grown);
  for (int i = 0; i < 50; i++) { char *packet = heap_alloc(200); CHECK(packet); heap_free(packet); }
}
