// A function for each answer of `infer --why`. A line that ends in
// "// why NAME: TEXT" is one at which the answer for NAME says TEXT.

// clang-format off
#include <stdlib.h>
#include <string.h>

struct buf {
  size_t length;
  char *text;
};
struct methods {
  void *(*make)(size_t);
  void *(*unset)(size_t);
};
void *last;
char spare[8];
void *(*get_hook)(size_t) = malloc;
void *elsewhere(size_t);
void give_away(void *);
int choose(void);

void *proved(size_t n) { return malloc(n); }

void *hooked(size_t n) {
  return get_hook(n); // why hooked: a call through 'get_hook'
}

void *or_static(size_t n) {
  if (n < 8)
    return spare; // why or_static: static storage, 'spare'
  return malloc(n);
}

void *or_given(void *given, size_t n) {
  if (given)
    return given; // why or_given: its parameter 'given'
  return malloc(n);
}

char *detach(struct buf *b) {
  return b->text; // why detach_twice: loads from 'struct.buf+8'
}
char *detach_once(struct buf *b) {
  return detach(b); // why detach_twice: the result of 'detach'
}
char *detach_twice(struct buf *b) { return detach_once(b); }

void *cached(size_t n) {
  void *p = malloc(n);
  last = p; // why via_cached: stores the address of the new block in 'last'
  return p;
}
void *via_cached(size_t n) {
  return cached(n); // why via_cached: the result of 'cached'
}

void remember(void *p) {
  last = p; // why remembered: 'remember' stores the address of that block
}
void *remembered(size_t n) {
  void *p = malloc(n);
  remember(p); // why remembered: passes the new block to 'remember'
  return p;
}

void *shown(size_t n) {
  void *p = malloc(n);
  give_away(p); // why shown: passes the new block to 'give_away'
  return p;
}

void *dangling(size_t n) {
  void *p = malloc(n);
  free(p); // why dangling: a block that 'free' may have released
  return p;
}

void *mixed(size_t n) {
  char *p = malloc(n + 8); // why mixed: more than one family (malloc, malloc+8)
  return !p || choose() ? p : p + 8;
}

void *untested(size_t n) {
  char *p = malloc(n + 8); // why untested: an offset from a null
  return choose() ? p : p + 8;
}

void *in_front(size_t n) {
  return (char *)malloc(n) - 8; // why in_front: before its new block
}

void free_behind(char *p) {
  free(p + 8); // why free_behind: an address after the one
}

void free_varying(char *p) { // why free_varying: at a varying offset
  free(p - p[-1]);
}

void unref(int *count) {
  if (--*count == 0)
    free(count); // why unref: may release its parameter 'count' through 'free'
}

void free_both(void *a, void *b) { // why free_both: more than one of its
  free(a);
  free(b);
}

void shrink(void *p) {
  last = realloc(p, 1); // why shrink: may move the block
}

void *unclear(void *p, size_t n) {
  void *q = realloc(p, n + 1);
  if (!q && choose())
    free(p);
  return q; // why unclear: whether the old one is still there
}

void *many(void *a, void *b, void *c, void *d, void *e, void *f, void *g, void *h) { // why many: than inference tracks
#define TRY(P) choose() ? P :
  return TRY(a) TRY(b) TRY(c) TRY(d) TRY(e) TRY(f) TRY(g) TRY(h) malloc(8);
}

void paths(void *a, void *b, void *c, void *d, void *e, void *f, void *g) { // why paths: more paths
#define MAYBE(P) choose() ? free(P) : (void)0
  MAYBE(a), MAYBE(b), MAYBE(c), MAYBE(d), MAYBE(e), MAYBE(f), MAYBE(g);
}

void *outside(size_t n) {
  return elsewhere(n); // why outside: the result of 'elsewhere'
}

void *by_method(struct methods *m, size_t n) {
  return m->make(n); // why by_method: is seen to hold 'or_static'
}
void *by_unset(struct methods *m, size_t n) {
  return m->unset(n); // why struct.methods+8: holds no function
}
void set_method(struct methods *m) { m->make = or_static; }

void hand_over(void *p) {
  give_away(p); // why hand_over: passes its parameter 'p' to 'give_away'
}

void *retry(size_t n) { // why retry: is recursive
  void *p = malloc(n);
  return p ? p : retry(n);
}

__attribute__((weak)) void *weak(size_t n) { // why weak: has a weak body
  return malloc(n);
}

int add(int a, int b) { // why add: is not seen to return a new block
  return a + b;
}
