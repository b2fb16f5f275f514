// Tables whose implementations differ in their family, and are all installed. Only a matching free gives them one family.
#include <stdlib.h>

static void *with16(size_t n) { char *p = malloc(n + 16); return p ? p + 16 : NULL; }
static void without16(void *p) { if (p) free((char *)p - 16); }
static void without8(void *p) { if (p) free((char *)p - 8); }
static void nothing(void *p) {}
static void *name(size_t n) { return calloc(n, 1); }
static void *other_name(size_t n) { return calloc(1, n); }

struct backend { void *(*take)(size_t); void (*give)(void *); void *(*grow)(void *, size_t); void *(*name)(size_t); };
const struct backend plain = {malloc, free, realloc, name}, checked = {with16, without16, NULL, other_name};
void *backend_take(const struct backend *b, size_t n) { return b->take(n); }

struct unmatched { void *(*take)(size_t); void (*give)(void *); };
const struct unmatched first = {malloc, free}, second = {with16, without8};

// A pool's free may do nothing.
struct arena { char *next, *end; } arena;
static void *carve(size_t n) {
  if (n > (size_t)(arena.end - arena.next)) {
    arena.next = malloc(n + 4096);
    if (!arena.next) abort();
    arena.end = arena.next + n + 4096;
  }
  void *p = arena.next;
  arena.next += n;
  return p;
}
struct source { void *(*take)(size_t); void (*give)(void *); };
const struct source heap = {malloc, free}, pooled = {carve, nothing};

// This one borrows what it is given.
struct holder { void *(*take)(size_t); void (*give)(void *); };
const struct holder owning = {malloc, free}, borrowing = {malloc, nothing};

// expect: indirect-call
// expect [--assume]: assumed kind=alloc family=struct.backend+0 size=null
void *use_take(const struct backend *b) { return b->take(24); }
// expect [--assume]: assumed kind=alloc family=struct.backend+0
void *use_wrapper(const struct backend *b) { return backend_take(b, 24); }
// expect [--assume]: assumed kind=free family=struct.backend+0
void use_give(const struct backend *b, void *p) { b->give(p); }
// expect [--assume]: assumed kind=realloc family=struct.backend+0
void *use_grow(const struct backend *b, void *p) { return b->grow(p, 24); }
// expect [--assume]: assumed kind=alloc family=malloc
void *use_name(const struct backend *b) { return b->name(24); }
// expect [--assume]: indirect-call
void *use_unmatched_take(const struct unmatched *u) { return u->take(24); }
// expect [--assume]: indirect-call
void use_unmatched_give(const struct unmatched *u, void *p) { u->give(p); }
// expect [--assume]: assumed kind=alloc family=struct.source+0 lifetime=unknown
void *use_source_take(const struct source *s) { return s->take(24); }
// expect [--assume]: assumed kind=free family=struct.source+0
void use_source_give(const struct source *s, void *p) { s->give(p); }
// expect [--assume]: assumed kind=alloc family=malloc
void *use_holder_take(const struct holder *h) { return h->take(24); }
// expect [--assume]: indirect-call
void use_holder_give(const struct holder *h, void *p) { h->give(p); }
