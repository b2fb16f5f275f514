// Bugs: overrun use-after-rewind
// Missed: use-after-rewind
#include "alloc.h"
#include "../bug.h"

static void run(void) {
  struct scratch s;
  scratch_open(&s, 4096);
  char *kept = scratch_push(&s, 32);
  strcpy(kept, "kept");
  for (int round = 1; round <= 3; round++) {
    size_t mark = scratch_mark(&s);
    char *line = scratch_push(&s, 32 * round);
    memset(line, '-', 32 * round);
    if (bug("overrun")) kept[32] = 0;
    scratch_rewind(&s, mark);
    if (bug("use-after-rewind")) sink = line[1];
  }
  // A rewind may give back only the unused end of a block.
  char *number = scratch_push(&s, 64);
  strcpy(number, "12");
  scratch_rewind(&s, scratch_mark(&s) - 48);
  memset(scratch_push(&s, 16), '+', 16);
  size_t start = scratch_mark(&s);
  strcpy(scratch_push(&s, 64), "again");
  scratch_rewind(&s, start);
  CHECK(memcmp(scratch_push(&s, 16), "again", 6) == 0);
  CHECK(kept[0] == 'k' && number[1] == '2');
  scratch_close(&s);
}
