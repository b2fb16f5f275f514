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
