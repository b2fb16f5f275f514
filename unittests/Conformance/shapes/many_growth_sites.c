// One buffer, grown at many places, is one object however many calls grow it.
#include <stdlib.h>

void *must_grow(void *p, size_t n) { p = realloc(p, n); if (!p) abort(); return p; }
#define PUT(c) do { if (used + 2 > room) out = must_grow(out, room *= 2); out[used++] = (c); } while (0)

char *escape_all(const char *in) {
  size_t room = 16, used = 0;
  char *out = must_grow(NULL, room);
  for (; *in; in++)
    switch (*in) {
    case '\n': PUT('^'); PUT('n'); break;
    case '\t': PUT('^'); PUT('t'); break;
    case '\r': PUT('^'); PUT('r'); break;
    case '^': PUT('^'); PUT('^'); break;
    default: PUT(*in);
    }
  out[used] = 0;
  return out;
}
// The same with three places.
char *escape_one(const char *in) {
  size_t room = 16, used = 0;
  char *out = must_grow(NULL, room);
  for (; *in; in++)
    if (*in == '^') { PUT('^'); PUT('^'); } else PUT(*in);
  out[used] = 0;
  return out;
}

// expect: recognized kind=alloc family=malloc
char *use_all(void) { return escape_all("a"); }
// expect: recognized kind=alloc family=malloc
char *use_one(void) { return escape_one("a"); }

#define NINE(step) step; step; step; step; step; step; step; step; step
char *last;
// It may still be where it was when it was kept.
char *kept_on_the_way(size_t n) {
  char *out = must_grow(NULL, 1);
  last = out;
  NINE(if (n-- & 1) out = must_grow(out, n + 1));
  return out;
}
// The first of two buffers is kept, after the second has been made.
char *two_buffers(size_t n) {
  char *first = must_grow(NULL, 1), *second = must_grow(NULL, 1);
  NINE(if (n-- & 1) second = must_grow(second, n + 1));
  last = first;
  return n ? first : second;
}
// expect [--assume]: unknown-name
char *use_kept(void) { return kept_on_the_way(3); }
// expect [--assume]: unknown-name
char *use_two(void) { return two_buffers(3); }
