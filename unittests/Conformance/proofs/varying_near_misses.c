// Allocators and frees with a header of varying size that may not agree.
#include <stdlib.h>
#include <string.h>

#define START(header)                                                          \
  size_t k = header;                                                           \
  unsigned char *p = malloc(k + n);                                            \
  if (!p) abort();                                                             \
  p += k

static void put(unsigned char *p, long at) { p[at] = 0; }

void *wrong_tag(size_t n) { START(n < 256 ? 3 : 9); p[-1] = 3; return p; }
void *too_wide(size_t n, size_t m) { START(m % 300 + 1); p[-1] = k; return p; }
void *one_branch(size_t n) { START(n < 256 ? 3 : 9); if (n) p[-1] = k; return p; }
void *overwritten(size_t n, long at) { START(n < 256 ? 3 : 9); p[-1] = k; p[at] = 0; return p; }
void *by_helper(size_t n, long at) { START(n < 256 ? 3 : 9); p[-1] = k; put(p, at); return p; }
void *last_byte(size_t n) { START(n < 256 ? 3 : 9); p[-1] = k; p[n - 1] = 0; return p; }
void *cleared(size_t n) { START(n < 256 ? 3 : 9); p[-1] = k; memset(p - k, 0, n); return p; }
void *in_loop(size_t n, long m) {
  START(n < 256 ? 3 : 9);
  p[-1] = k;
  for (long i = m; i > -2; i -= 3) p[i] = 0;
  return p;
}
void drop(unsigned char *p) { free(p - p[-1]); }

// expect: unknown-name
// expect [--assume]: assumed kind=free
void use_drop(void *p) { drop(p); }
// expect: recognized kind=alloc lifetime=unknown
void *use_wrong_tag(void) { return wrong_tag(1); }

// The high bits of the address leave with the padding.
unsigned char Log[8];
void *logged(size_t n) {
  void *p = malloc(n);
  for (int i = 0; i < 8; ++i) Log[i] = (size_t)p >> 8 * i;
  return p;
}

// expect: unknown-name
void *use_logged(void) { return logged(1); }

// Two headers, and no free that tells them apart. Only at -O2 is it an entry.
void *either(size_t n) {
  char *p = malloc(n + 16);
  if (!p) abort();
  if (n < 256) return p + 8;
  return p + 16;
}

// expect: unknown-name|recognized lifetime=unknown
void *use_either(void) { return either(1); }

// 200 fits the tag, but this free reads it as a negative number.
void *large(size_t n) { START(n < 256 ? 4 : 200); p[-2] = k; p[-1] = 0; return p; }
void signed_drop(signed char *p) { free(p - p[-2]); }

// expect: unknown-name
void use_signed_drop(void *p) { signed_drop(p); }
