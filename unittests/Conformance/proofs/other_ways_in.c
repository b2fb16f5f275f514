// A block or a hook can be reached by more ways than the function shows at first sight.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

char spare[64], *current, *previous;

// The recursion puts one parameter where the other is tested.
void *pick(size_t n, int next, int now) {
  if (now & 1) return malloc(n);
  return next == 3 ? pick(n, 0, next) : spare;
}
void *picked(size_t n) { return pick(n, 1, 0); }

// `out` may point to `current`, or to the same place as `also`.
int open_current(char **out, size_t n) { *out = calloc(1, n); previous = current; return *out ? 0 : -1; }
int open_two(char **out, char **also, size_t n) { *out = malloc(n); if (!*out) return -1; *also = NULL; return 0; }
int open_small(void **out, size_t n) { if (n < 64) { *out = spare; return 1; } return posix_memalign(out, 16, n) ? -1 : 0; }

void *shifted(size_t n) {
  char *slots[3] = {0};
  char *p = slots[1] = malloc(n);
  memmove(&slots[0], &slots[1], 2 * sizeof *slots);
  previous = slots[0];
  return p;
}

// An empty range is a request for 0 bytes.
void *must_resize(void *p, size_t n) { void *q = realloc(p, n); if (!q && n) abort(); return q; }
void *fit(void *p, long first, long last) { void *q = must_resize(p, last - first + 1); return q ? q : spare; }
void drop_unless_marked(void *p) { if (p && (uintptr_t)p - 1 != 0) free(p); }
char *cut_short(const char *s) { char *p = malloc(8); if (p) { memcpy(p, s, 8); p[7] = 0; } return p; }

void *in_words(void *p, size_t bytes) { return realloc(p, bytes / 8); }
void *rounded_down(size_t n) { return (void *)((uintptr_t)malloc(n) & -4096); }

// Each of the last two changes the tag that the first two agree on.
char *text_make(size_t n) { size_t k = n < 256 ? 3 : 9; char *p = malloc(k + n); if (!p) abort(); p += k; p[-1] = k; return p; }
void text_drop(char *p) { free(p - p[-1]); }
char *marked_make(size_t n) { char *p = text_make(n); p[-1] |= 64; return p; }
void marked_drop(char *p) { p[-1] ^= 64; text_drop(p); }

static void *the_spare(size_t n) { return spare; }
static union { uintptr_t bits; void *(*get)(size_t); } in_union = {(uintptr_t)the_spare};
void use_heap(void) { in_union.get = malloc; }
void *through_union(size_t n) { return in_union.get(n); }
static void *(*in_section)(size_t) __attribute__((section("hooks"), used)) = malloc;
void *through_section(size_t n) { return in_section(n); }

// What is true of two structs is not true of their type.
void *zeroed(size_t n) { return calloc(1, n); }
struct methods { void *(*get)(size_t); };
static struct methods plain = {malloc}, clearing = {zeroed};
void *through_either(size_t n, int clear) { return (clear ? clearing.get : plain.get)(n); }

// expect: unknown-name
void *use_picked(void) { return picked(8); }
// expect: unknown-name
int use_current(void) { return open_current(&current, 8); }
// expect: unknown-name
int use_two(void) { return open_two(&current, &current, 8); }
// expect: unknown-name
int use_small(void **out, size_t n) { return open_small(out, n); }
// expect: unknown-name
void *use_shifted(void) { return shifted(8); }
// expect: unknown-name
void *use_fit(void *p, long n) { return fit(p, 0, n); }
// expect: unknown-name
void use_drop(void *p) { drop_unless_marked(p); }
// expect: recognized copies=unknown
char *use_cut(const char *s) { return cut_short(s); }
// expect: recognized kind=realloc on-failure=unknown
void *use_words(void *p) { return in_words(p, 4); }
// expect: unknown-name
void *use_down(void) { return rounded_down(8); }
// expect: recognized family=marked_make+offset lifetime=unknown
char *use_marked(size_t n) { return marked_make(n); }
// expect: unknown-name
void use_marked_drop(char *p) { marked_drop(p); }
// expect: unknown-name
void *use_union(void) { return through_union(8); }
// expect: unknown-name
void *use_section(void) { return through_section(8); }
// expect: indirect-call
void *use_any_struct(struct methods *m) { return m->get(8); }
