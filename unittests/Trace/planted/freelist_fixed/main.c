// Bugs: overrun use-after-free double-free use-after-reuse leak
// Missed: leak
#include "alloc.h"
#include "../bug.h"

static void run(void) {
  struct cells c = {0};
  long *a = cell_get(&c), *b = cell_get(&c);
  for (int i = 0; i < 4; i++) a[i] = b[i] = i;
  if (bug("overrun")) a[4] = 9;
  cell_put(&c, a);
  if (bug("use-after-free")) sink = a[2];
  if (bug("double-free")) cell_put(&c, a);
  long *again = cell_get(&c);
  again[2] = 7;
  if (bug("use-after-reuse")) sink = a[2];
  cell_put(&c, again);
  if (!bug("leak")) cell_put(&c, b);
  for (int i = 0; i < 200 && !*wanted; i++) cell_put(&c, cell_get(&c));
  cells_destroy(&c);
}
