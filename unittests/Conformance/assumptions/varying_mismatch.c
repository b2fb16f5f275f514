// A free that is seen to miss the start of the block is not even assumed.
#include <stdlib.h>

char *make(size_t n) {
  size_t k = n < 256 ? 3 : 9;
  char *p = malloc(k + n);
  if (!p) abort();
  p[k - 1] = 3;
  return p + k;
}
void drop(char *p) { free(p - p[-1]); }

// expect: unknown-name
// expect [--assume]: unknown-name
void use_drop(char *p) { drop(p); }
