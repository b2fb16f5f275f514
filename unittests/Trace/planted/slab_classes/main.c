// Bugs: overrun overrun-into-slack use-after-free wrong-size leak
// Missed when inferred: wrong-size leak
#include "alloc.h"
#include "../bug.h"

static void run(void) {
  char *a = slab_alloc(32), *b = slab_alloc(32), *odd = slab_alloc(21);
  memset(a, 1, 32); memset(b, 2, 32); memset(odd, 3, 21);
  if (bug("overrun")) a[32] = 0;
  if (bug("overrun-into-slack")) odd[21] = 0;
  slab_free(a, 32);
  if (bug("use-after-free")) sink = a[20];
  slab_free(odd, bug("wrong-size") ? 64 : 21);
  if (!bug("leak")) slab_free(b, 32);
  for (int i = 0; i < 300; i++) slab_free(memset(slab_alloc(250), 4, 250), 250);
  slab_shutdown();
}
