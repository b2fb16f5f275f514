// One pool for each way in which other code depends on a block's address. The
// first has none, and so shows that the others fail for that reason alone.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

struct pair { long x, y; };
#define POOL(P, ALSO)                                                          \
  struct P { char *base, *at, *end; void *last; };                             \
  void *P##_get(struct P *a, size_t n, size_t *told) {                         \
    if (n > (size_t)(a->end - a->at)) {                                        \
      if (!(a->base = a->at = malloc(n + 4096))) abort();                      \
      a->end = a->at + n + 4096;                                               \
    }                                                                          \
    char *p = a->at;                                                           \
    a->at += n;                                                                \
    a->last = p;                                                               \
    ALSO;                                                                      \
    return p;                                                                  \
  }

POOL(plain, )
// expect [--assume]: assumed kind=alloc movable=true
void *use_plain(struct plain *a, size_t n) { return plain_get(a, n, 0); }

POOL(owned, )
int owns(struct owned *a, char *p) { return p >= a->base && p < a->at; }
// expect [--assume]: assumed kind=alloc movable=false
void *use_owned(struct owned *a, size_t n) { return owned_get(a, n, 0); }

POOL(handled, )
size_t handle_of(struct handled *a, char *p) { return p - a->base; }
// expect [--assume]: assumed kind=alloc movable=false
void *use_handled(struct handled *a, size_t n) { return handled_get(a, n, 0); }

POOL(latest, )
long last_x(struct latest *a) { return ((struct pair *)a->last)->x; }
// expect [--assume]: assumed kind=alloc movable=false
void *use_latest(struct latest *a, size_t n) { return latest_get(a, n, 0); }

POOL(lent, )
void *last_block(struct lent *a) { return a->last; }
// expect [--assume]: assumed kind=alloc movable=false
void *use_lent(struct lent *a, size_t n) { return lent_get(a, n, 0); }

POOL(dumped, )
void dump(struct dumped *a) { fprintf(stdout, "%.9s", a->base); }
// expect [--assume]: assumed kind=alloc movable=false
void *use_dumped(struct dumped *a, size_t n) { return dumped_get(a, n, 0); }

POOL(extended, )
void extend(struct extended *a, size_t more) { a->at += more; }
// expect [--assume]: assumed kind=alloc movable=false
void *use_extended(struct extended *a, size_t n) { return extended_get(a, n, 0); }

POOL(paged, )
void *page_of(struct paged *a) { return (void *)((uintptr_t)paged_get(a, 8, 0) & -4096); }
// expect [--assume]: assumed kind=alloc movable=false
void *use_paged(struct paged *a, size_t n) { return paged_get(a, n, 0); }

POOL(before, )
long before_y(struct before *a) { return ((struct pair *)before_get(a, 16, 0))[-1].y; }
// expect [--assume]: assumed kind=alloc movable=false
void *use_before(struct before *a, size_t n) { return before_get(a, n, 0); }

POOL(apart, )
long gap(struct apart *a) { return (char *)apart_get(a, 8, 0) - (char *)apart_get(a, 8, 0); }
// expect [--assume]: assumed kind=alloc movable=false
void *use_apart(struct apart *a, size_t n) { return apart_get(a, n, 0); }

POOL(small, )
void fill(struct small *a) { ((struct pair *)small_get(a, 8, 0))->y = 0; }
// expect [--assume]: assumed kind=alloc movable=false
void *use_small(struct small *a, size_t n) { return small_get(a, n, 0); }

POOL(telling, *told = a->end - p)
// expect [--assume]: assumed kind=alloc movable=false
void *use_telling(struct telling *a, size_t n) { return telling_get(a, n, 0); }

POOL(ended, p[n] = 0)
// expect [--assume]: assumed kind=alloc movable=false
void *use_ended(struct ended *a, size_t n) { return ended_get(a, n, 0); }

// No input calls the accessor with a block.
struct head { size_t room; };
struct headed { char *at, *end; };
void *headed_get(struct headed *a, size_t n) {
  if (n + sizeof(struct head) > (size_t)(a->end - a->at)) {
    if (!(a->at = malloc(n + 4096))) abort();
    a->end = a->at + n + 4096;
  }
  struct head *h = (struct head *)a->at;
  a->at += sizeof *h + n;
  h->room = n;
  return h + 1;
}
size_t room_of(void *p) { return ((size_t *)p)[-1]; }
// expect [--assume]: assumed kind=alloc movable=false
void *use_headed(struct headed *a, size_t n) { return headed_get(a, n); }

// Only the initializer shows that the table is the list's memory.
struct item { struct item *next; long value; };
struct items { struct item *table, *spare; };
void items_open(struct items *p) {
  p->table = calloc(16, sizeof *p->table);
  p->spare = NULL;
  for (int i = 0; i < 16; i++) { p->table[i].next = p->spare; p->spare = &p->table[i]; }
}
struct item *item_get(struct items *p) { struct item *i = p->spare; if (i) p->spare = i->next; return i; }
void item_put(struct items *p, struct item *i) { i->next = p->spare; p->spare = i; }
long id_of(struct items *p, struct item *i) { return i - p->table; }
// expect [--assume]: assumed kind=alloc min-size=16 movable=false
void use_items(struct items *p) { item_get(p)->value = 1; item_get(p)->value = 2; }
