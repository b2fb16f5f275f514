// Bugs: overrun leak use-after-free double-free
#include "alloc.h"
#include "../bug.h"

static void run(void) {
  use_pool();
  char *a = mem.get(64), *b = mem.get(24), *large = mem.get(500);
  memset(a, 1, 64); memset(b, 2, 24); memset(large, 3, 500);
  if (bug("overrun")) a[64] = 0;
  if (!bug("leak")) mem.put(b);
  if (bug("use-after-free")) sink = b[12];
  if (bug("double-free")) mem.put(b);
  mem.put(a);
  mem.put(large);
}
