// Bugs: overrun underrun leak use-after-free double-free
// Missed: underrun
#include "alloc.h"
#include "../bug.h"

static void run(void) {
  char *p = tag_alloc(24, 7);
  memset(p, 0, tag_size(p));
  if (bug("overrun")) p[24] = 1;
  if (bug("underrun")) p[-1] = 1;
  if (!bug("leak")) tag_free(p);
  if (bug("use-after-free")) sink = p[3];
  if (bug("double-free")) tag_free(p);
}
