// The list holds the blocks, and each has its link before it.
#include <stdlib.h>

static char *behind;
void after_put(void *b) { ((char **)b)[-1] = behind; behind = b; }
void *after_get(void) {
  if (!behind) {
    char *c = malloc(8 * 56);
    if (!c) abort();
    for (int i = 0; i < 8; i++) { char *b = c + 8 + i * 56; ((char **)b)[-1] = behind; behind = b; }
  }
  char *b = behind;
  behind = ((char **)b)[-1];
  return b;
}
// expect [--assume]: assumed kind=alloc min-size=48
void *use_after_get(void) { return after_get(); }
