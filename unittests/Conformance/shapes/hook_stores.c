// Each hook here holds malloc, and also gets `peek` in a way that is no plain store.
#include <stdlib.h>
typedef void *(*Get)(size_t);
static char buffer[64];
void *peek(size_t n) { return buffer; }
void *peek_too(size_t) __attribute__((alias("peek")));

// Clang gives these constants types without names.
struct padded { int tag; Get get; };
struct mixed { union { char c; long l; } u; long more; Get get; };
const struct padded padded_table = {1, peek};
const struct mixed mixed_table = {{1}, 2, peek};
// Only such a constant fills this one, and the last has its layout but other prototypes.
struct good { char tag; Get get; void (*put)(void *); };
const struct good good_table = {1, malloc, free};
const struct other { short tag; int (*test)(int); void (*stop)(void); } other_table = {1, abs, abort};

Get stored = malloc, exchanged = malloc, chosen = malloc, aliased = malloc, set_once = malloc;
Get listed[2] = {malloc, peek_too};
struct field { long tag; long more[2]; Get get; };
struct row { long tag; long more[3]; Get get[2]; };
static Get choose(void) { return peek; }
static void set(Get *at, Get to) { *at = to; }

void fill(struct padded *p, struct mixed *m, struct field *f, struct row *r, int i) {
  p->get = m->get = f->get = r->get[1] = malloc;
  __atomic_store_n(&stored, peek, __ATOMIC_SEQ_CST);
  __atomic_exchange_n(&exchanged, peek, __ATOMIC_SEQ_CST);
  chosen = choose();
  aliased = peek_too;
  set(&f->get, peek);
  set(&set_once, malloc);
  r->get[i] = peek;
}
void *get_listed(int i, size_t n) { return listed[i](n); }

// expect [--assume]: indirect-call
void *use_padded(struct padded *p) { return p->get(8); }
// expect [--assume]: indirect-call
void *use_mixed(struct mixed *m) { return m->get(8); }
// expect [--assume]: assumed kind=alloc family=malloc size=8
void *use_good(struct good *g) { return g->get(8); }
// expect [--assume]: assumed kind=free family=malloc
void use_good_put(struct good *g, void *p) { g->put(p); }
// expect [--assume]: indirect-call
void *use_stored(void) { return stored(8); }
// expect [--assume]: indirect-call
void *use_exchanged(void) { return exchanged(8); }
// expect [--assume]: indirect-call
void *use_chosen(void) { return chosen(8); }
// expect [--assume]: indirect-call
void *use_aliased(void) { return aliased(8); }
// expect [--assume]: unknown-name
void *use_listed(int i) { return get_listed(i, 8); }
// expect [--assume]: indirect-call
void *use_field(struct field *f) { return f->get(8); }
// expect [--assume]: indirect-call
void *use_row(struct row *r) { return r->get[1](8); }
// What the setter puts elsewhere does not count.
// expect [--assume]: assumed kind=alloc family=malloc size=8
void *use_set_once(void) { return set_once(8); }
