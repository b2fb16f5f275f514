// What belongs to a pool, and what to its chunks or to their allocator.
#include <stdlib.h>

// The first slot of a new chunk lies after the chunk's header, and is no smaller.
union cell { union cell *next; char bytes[32]; };
struct page { struct page *next; union cell cells[8]; };
static union cell *spare;
static struct page *pages;
void *cell_get(void) {
  if (!spare) {
    struct page *p = malloc(sizeof *p);
    if (!p) abort();
    p->next = pages; pages = p;
    for (int i = 1; i < 8; i++) { p->cells[i].next = spare; spare = &p->cells[i]; }
    return &p->cells[0];
  }
  union cell *c = spare;
  spare = c->next;
  return c;
}
void cell_put(void *p) { union cell *c = p; c->next = spare; spare = c; }
// expect [--assume]: assumed kind=alloc min-size=32 movable=true
void *use_cell_get(void) { return cell_get(); }

// A reset that rebuilds the list through the free does not tear the pool down.
static union cell store[32], *idle;
void slot_put(void *p) { union cell *c = p; c->next = idle; idle = c; }
void *slot_get(void) { union cell *c = idle; if (c) idle = c->next; return c; }
void slot_reset(void) { idle = NULL; for (int i = 0; i < 32; i++) slot_put(&store[i]); }
// expect [--assume]: assumed kind=alloc movable=false
void use_slot_get(void) { *(char *)slot_get() = 1; *(char *)slot_get() = 2; }
void again(void) { char *p = slot_get(); *p = 1; slot_put(p); *(char *)slot_get() = 1; slot_reset(); }

// An arena takes its chunks from a cache that has no entry. The free of that
// cache is not the arena's.
struct link { struct link *next; };
struct cache { struct link *head; void *latest; long *counter; };
void *cache_get(struct cache *c) {
  struct link *l = c->head;
  if (l) { c->head = l->next; return l; }
  return c->latest = malloc(4096);
}
void cache_put(struct cache *c, void *p) {
  if (c->counter) { ++*c->counter; return; }
  ((struct link *)p)->next = c->head;
  c->head = p;
}
struct arena { struct cache *cache; struct link *chunks; char *at; int left; };
void *arena_get(struct arena *a) {
  if (!a->left) {
    struct link *l = cache_get(a->cache);
    if (!l) return NULL;
    l->next = a->chunks; a->chunks = l;
    a->at = (char *)(l + 1); a->left = 100;
  }
  a->left--;
  void *p = a->at;
  a->at += 24;
  return p;
}
struct holder { void *any; };
void fill(struct holder *h, struct arena *a) { h->any = arena_get(a); }
// expect [--assume]: unknown-name
void drop(struct holder *h, struct cache *c) { cache_put(c, h->any); }

// The size of a slot is given to an initializing function.
#define SIZED(P, SIZE, MORE)                                                   \
  struct P { struct link *spare, *chunks; int size; MORE };                    \
  void P##_open(struct P *p, int n) { p->spare = p->chunks = NULL; p->size = SIZE; } \
  void P##_put(struct P *p, void *b) { ((struct link *)b)->next = p->spare; p->spare = b; } \
  void *P##_get(struct P *p) {                                                 \
    if (!p->spare) {                                                           \
      struct link *c = malloc(16 + 8 * p->size);                               \
      if (!c) abort();                                                         \
      c->next = p->chunks; p->chunks = c;                                      \
      for (int i = 0; i < 8; i++) {                                            \
        struct link *l = (struct link *)((char *)c + 16 + i * p->size);        \
        l->next = p->spare; p->spare = l;                                      \
      }                                                                        \
    }                                                                          \
    struct link *l = p->spare;                                                 \
    p->spare = l->next;                                                        \
    return l;                                                                  \
  }                                                                            \
  void P##_start(struct P *p) { P##_open(p, 40); }
SIZED(summed, (n + 8 + 7) & ~7, long other[2];)
// expect [--assume]: assumed kind=alloc min-size=48 movable=true
void *use_summed(struct summed *p) { return summed_get(p); }
// Another pool of this type has its size from an initializer.
SIZED(twice, n, )
struct twice large = {.size = 200};
// expect [--assume]: assumed kind=alloc movable=false
void *use_twice(void) { return twice_get(&large); }

// Only a part of each slot goes on the list.
struct tagged { long tag; union cell payload; };
static union cell *unused;
void part_put(void *p) { union cell *c = p; c->next = unused; unused = c; }
void *part_get(void) {
  if (!unused) {
    struct tagged *t = malloc(8 * sizeof *t);
    if (!t) abort();
    for (int i = 0; i < 8; i++) { t[i].payload.next = unused; unused = &t[i].payload; }
  }
  union cell *c = unused;
  unused = c->next;
  return c;
}
// expect [--assume]: assumed kind=alloc movable=false
void *use_part_get(void) { return part_get(); }

// A program that ends with its pool is no reset of that.
void cells_end(void) { for (struct page *p; (p = pages); free(p)) pages = p->next; spare = NULL; }
void work(void) { *(char *)cell_get() = 1; }
int program(void) { work(); cells_end(); return 0; }
// expect [--assume]: unknown-name
int use_program(int n) { return program() + n; }
// expect [--assume]: assumed kind=free-all
void use_cells_end(int n) { cells_end(); }
