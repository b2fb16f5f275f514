// Bugs at functions that have an entry, each beside its correct twin.
#include <stdlib.h>

struct pool;
void *get(size_t), *get_zeroed(size_t), *get_or_die(size_t), *typed_get_a(void);
void *grow(void *, size_t), *grow_or_die(void *, size_t);
void *xmalloc(size_t), *xrealloc(void *, size_t), *left(size_t), *right(size_t);
void put(void *), put_in(struct pool *, void *), put_either(void *);
void *by_label(size_t) __asm__("renamed_get");

static char buffer[64], *next = buffer;
static void *carve(size_t n) { return next += n; }
static void uncarve(void *p) { next = p; }

void clean(void) { put(get(8)); }
void leak(void) { get(8); }               // BUG: leak
void by_symbol(void) { by_label(8); }     // BUG: leak
void by_pattern(void) { typed_get_a(); }  // BUG: leak
void of_a_static(void) { carve(8); }      // BUG: leak
void clean_static(void) { uncarve(carve(8)); }
void twice(struct pool *from, void *p) {
  put_in(from, p);
  put_in(from, p); // BUG: Attempt to release already released
}
int after(int *p) {
  put(p);
  return *p; // BUG: Use of memory after
}

int garbage(void) {
  int *p = get(8);
  return p ? *p + 1 : 0; // BUG: garbage
}
int zeroed(void) {
  int *p = get_zeroed(8);
  return p ? 1 / *p : 0; // BUG: Division by zero
}
void never_null(void) {
  int *p = get_or_die(8), *q = 0;
  if (!p)
    *q = 1;
  put(p);
}

void other_family(void) { free(get(8)); } // BUG: not 'free()'
void libc_family(void) { free(xmalloc(8)); }
void two_families(void) {
  put_either(left(8));
  put_either(right(8));
}
void third_family(void) { put_either(get(8)); } // BUG: not 'put_either()'

void failed_realloc(void) {
  void *p = get(8), *q = grow(p, 16); // LEFT OUT: part of grow: the old block
  put(q ? q : p);
}
void realloc_leak(void *p) { grow(p, 16); } // BUG: leak
void case_that_frees(void *p) {
  grow(p, 0);
  put(p); // BUG: Attempt to release already released
}
int stale(int *p, int **out) {
  *out = grow_or_die(p, 16);
  return *p; // BUG: Use of memory after
}
void *lost_on_failure(void) {
  void *p = xmalloc(8);
  if (p)
    p = xrealloc(p, 16);
  return p ? p : NULL; // BUG: leak
}

static void apply(void (*f)(void *), void *p) { f(p); }
void by_address(void) {
  void *p = carve(8);
  apply(uncarve, p);
  put(p); // BUG: Attempt to release already released
}

static void put_variable(void **p) { put(*p); }
int cleanup(void) {
  __attribute__((cleanup(put_variable))) void *p = get(8);
  return p != NULL;
}

void *old_style() { return malloc(8); }
void *old_style_elsewhere();
void empty_parentheses(void) { old_style_elsewhere(); } // BUG: leak
void empty_definition(void) { put(old_style()); }
