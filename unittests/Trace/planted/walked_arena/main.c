// Bugs: overrun
// Missed: overrun
#include "alloc.h"
#include "../bug.h"

struct step { long value, spare; };
static void run(void) {
  struct tape t = {0};
  for (int i = 1; i <= 4; i++) {
    struct step *s = tape_add(&t, sizeof *s);
    s->value = i;
    if (bug("overrun")) s[1].value = 0;
  }
  long sum = 0;
  for (struct step *s = (struct step *)t.start; (char *)s < t.at; s++) sum += s->value;
  CHECK(sum == 10);
  tape_destroy(&t);
}
