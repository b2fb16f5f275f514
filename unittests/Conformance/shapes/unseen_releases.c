// Pools whose blocks may end with no call that has an entry. The first of each
// group has none of that, and so shows that the others fail for it alone.
#include <stdlib.h>

#define POOL(P)                                                                \
  struct P { char *base, *at, *end; char **chunks; };                          \
  void *P##_get(struct P *a, size_t n) {                                       \
    if (n > (size_t)(a->end - a->at)) {                                        \
      if (!(a->base = a->at = malloc(n + 4096))) abort();                      \
      a->end = a->at + n + 4096;                                               \
    }                                                                          \
    char *p = a->at;                                                           \
    a->at += n;                                                                \
    return p;                                                                  \
  }                                                                            \
  void P##_work(struct P *a) { *(long *)P##_get(a, sizeof(long)) = 1; }

POOL(plain)
// expect [--assume]: assumed kind=alloc movable=true lifetime=arena
void *use_plain(struct plain *a, size_t n) { return plain_get(a, n); }

POOL(shrunk)
void shrunk_back(struct shrunk *a, size_t n) { a->at -= n; }
// expect [--assume]: assumed kind=alloc movable=false lifetime=unknown
void *use_shrunk(struct shrunk *a, size_t n) { return shrunk_get(a, n); }

// It frees some chunks, but is no teardown.
POOL(reused)
char **first_of(char **all);
void reused_reset(struct reused *a) { free(a->chunks[1]); a->at = *first_of(a->chunks); }
// expect [--assume]: assumed kind=alloc movable=false lifetime=unknown
void *use_reused(struct reused *a, size_t n) { return reused_get(a, n); }

POOL(local)
void run_local(void) { struct local a; a.at = a.end = NULL; local_work(&a); }
// expect [--assume]: assumed kind=alloc movable=true lifetime=arena
void *use_local(struct local *a, size_t n) { return local_get(a, n); }

POOL(again)
void run_again(void) { struct again a = {0}; again_work(&a); a.at = a.base; again_work(&a); }
// expect [--assume]: assumed kind=alloc movable=false lifetime=unknown
void *use_again(struct again *a, size_t n) { return again_get(a, n); }

POOL(built)
struct builder { int id; struct built pool; };
static struct built no_blocks(void) { return (struct built){0}; }
void set_up(struct builder *b) { b->pool = no_blocks(); }
// expect [--assume]: assumed kind=alloc movable=true
void *use_built(struct built *a, size_t n) { return built_get(a, n); }

POOL(handed)
struct heir { int id; struct handed pool; };
void hand_over(struct heir *h) { struct handed a = {0}; handed_work(&a); h->pool = a; }
// expect [--assume]: assumed kind=alloc movable=false
void *use_handed(struct handed *a, size_t n) { return handed_get(a, n); }

POOL(owned)
struct owner { int id; struct owned pool; };
static void assign(struct owner *to, struct owner *from) { *to = *from; }
void move_owner(struct owner *to) { struct owner o = {0}; owned_work(&o.pool); assign(to, &o); }
// expect [--assume]: assumed kind=alloc movable=false
void *use_owned(struct owned *a, size_t n) { return owned_get(a, n); }

POOL(scratch)
void with_copy(struct scratch a) { scratch_work(&a); }
void lend(struct scratch *a) { with_copy(*a); }
// expect [--assume]: assumed kind=alloc movable=false lifetime=unknown
void *use_scratch(struct scratch *a, size_t n) { return scratch_get(a, n); }

POOL(marked)
struct mark { struct marked *pool; char *at; };
void marked_end(struct mark m) { m.pool->at = m.at; }
// expect [--assume]: assumed kind=alloc movable=false lifetime=unknown
void *use_marked(struct marked *a, size_t n) { return marked_get(a, n); }

POOL(undone)
long *parse(struct undone *a, int fails) {
  char *mark = a->at;
  long *node = undone_get(a, sizeof *node);
  if (!fails) return node;
  a->at = mark;
  return NULL;
}
// expect [--assume]: assumed kind=alloc movable=false lifetime=unknown
void *use_undone(struct undone *a, size_t n) { return undone_get(a, n); }

POOL(aliased)
void work_on(struct aliased **a) { aliased_work(*a); }
void run_aliased(void) { struct aliased a = {0}, *p = &a; work_on(&p); a.at = a.base; work_on(&p); }
// expect [--assume]: assumed kind=alloc movable=false lifetime=unknown
void *use_aliased(struct aliased *a, size_t n) { return aliased_get(a, n); }

POOL(looped)
void looped_open(struct looped *a) { a->base = a->at = malloc(64); a->end = a->at + 64; }
void run_looped(int n) {
  while (n--) { struct looped a; looped_open(&a); *(long *)looped_get(&a, 8) = n; free(a.base); }
}
// expect [--assume]: assumed kind=alloc movable=true
void *use_looped(struct looped *a, size_t n) { return looped_get(a, n); }

// Only the member before the pool is copied.
POOL(second)
struct options { long a, b, c, d, e; };
struct context { struct options options; struct second pool; };
void configure(struct context *c, struct options *o) { c->options = *o; second_work(&c->pool); }
// expect [--assume]: assumed kind=alloc movable=true
void *use_second(struct second *a, size_t n) { return second_get(a, n); }

POOL(shifted)
struct entry { int id; struct shifted pool; };
void drop_first(struct entry *all, size_t n) { __builtin_memmove(all, all + 1, n * sizeof *all); }
// expect [--assume]: assumed kind=alloc movable=false
void *use_shifted(struct shifted *a, size_t n) { return shifted_get(a, n); }

POOL(grown)
struct grown *add_one(struct grown *all, size_t n) { all = realloc(all, (n + 1) * sizeof *all); grown_work(&all[n]); return all; }
// expect [--assume]: assumed kind=alloc movable=false
void *use_grown(struct grown *a, size_t n) { return grown_get(a, n); }

POOL(sorted)
void sort_all(struct sorted *all, int (*order)(const void *, const void *)) { sorted_work(&all[1]); qsort(all, 2, sizeof *all, order); }
// expect [--assume]: assumed kind=alloc movable=false
void *use_sorted(struct sorted *a, size_t n) { return sorted_get(a, n); }

POOL(once)
void run_once(void) { static char store[64]; struct once a = {store, store, store + 64}; once_work(&a); }
// expect [--assume]: assumed kind=alloc movable=true
void *use_once(struct once *a, size_t n) { return once_get(a, n); }

POOL(twice)
void run_one(void) { static char store[64]; struct twice a = {store, store, store + 64}; twice_work(&a); }
void run_twice(void) { run_one(); run_one(); }
// expect [--assume]: assumed kind=alloc movable=false lifetime=unknown
void *use_twice(struct twice *a, size_t n) { return twice_get(a, n); }

struct small { char *at, *end; };
void *small_get(struct small *a, size_t n) {
  if (n > (size_t)(a->end - a->at)) {
    if (!(a->at = malloc(n + 4096))) abort();
    a->end = a->at + n + 4096;
  }
  a->at += n;
  return a->at - n;
}
struct small in_registers(long **to) { struct small a = {0}; *to = small_get(&a, 8); return a; }
// expect [--assume]: assumed kind=alloc movable=false
void *use_small(struct small *a, size_t n) { return small_get(a, n); }
