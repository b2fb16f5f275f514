// Small allocators of which a sanitizer needs every entry, and the size.
#include <stdlib.h>
#include <string.h>

struct pair { long x, y; };
static volatile int wrong;

// A bitmap over static slots.
static struct { char bytes[48]; } slots[64];
static unsigned char taken[64];
void *slot_get(void) {
  for (int i = 0; i < 64; i++)
    if (!taken[i]) { taken[i] = 1; return &slots[i]; }
  return NULL;
}
void slot_put(void *p) { taken[((char *)p - (char *)slots) / 48] = 0; }
// expect [--assume]: assumed kind=alloc min-size=48 movable=true lifetime=manual
long use_slots(void) {
  struct pair *a = slot_get(), *b = slot_get();
  a->x = 1; b->x = 2;
  slot_put(a);
  // A bug on one path does not hide the free.
  if (wrong) return a->x;
  slot_put(b);
  return 0;
}
// expect [--assume]: assumed kind=free movable=true
void use_slot_put(void *p) { slot_put(p); }

// The size of a cell is given to the initializer.
struct cell { struct cell *next; };
struct cells { struct cell *spare; };
void cells_open(struct cells *c, size_t each, size_t count) {
  char *all = malloc(each * count);
  c->spare = NULL;
  for (size_t i = 0; i < count; i++) {
    struct cell *one = (struct cell *)(all + i * each);
    one->next = c->spare; c->spare = one;
  }
}
void *cell_get(struct cells *c) { struct cell *one = c->spare; if (one) c->spare = one->next; return one; }
void cell_put(struct cells *c, void *p) { ((struct cell *)p)->next = c->spare; c->spare = p; }
void open_cells(struct cells *c) { cells_open(c, 24, 100); }
// expect [--assume]: assumed kind=alloc min-size=24
void use_cells(struct cells *c) {
  struct pair *a = cell_get(c), *b = cell_get(c);
  a->x = 1; b->x = 2;
  cell_put(c, a); cell_put(c, b);
}

// Size classes, whose lists a helper fills.
struct link { struct link *next; };
static struct link *classes[17];
static void push(struct link **list, void *p) { ((struct link *)p)->next = *list; *list = p; }
void *class_get(size_t n) {
  if (n > 256) return malloc(n);
  size_t k = (n + 15) / 16;
  if (!classes[k]) {
    char *page = malloc(8 * 16 * k);
    for (int i = 0; i < 8; i++) push(&classes[k], page + i * 16 * k);
  }
  struct link *p = classes[k];
  classes[k] = p->next;
  return p;
}
void class_put(void *p, size_t n) { if (n > 256) free(p); else push(&classes[(n + 15) / 16], p); }
// expect [--assume]: assumed kind=alloc family=class_get min-size=16 movable=true
void use_classes(void) { struct pair *a = class_get(sizeof *a); a->x = 1; class_put(a, sizeof *a); }
// expect [--assume]: assumed kind=free movable=true
void use_class_put(void *p) { class_put(p, 16); }

// An arena in its caller's buffer, which grows its newest block in place.
struct arena { char *base; size_t used, room; };
void *arena_get(struct arena *a, size_t n) {
  if (n > a->room - a->used) return NULL;
  void *p = a->base + a->used;
  a->used += n;
  return p;
}
void *arena_grow(struct arena *a, char *p, size_t old, size_t n) {
  if (p + old == a->base + a->used) { a->used += n - old; return p; }
  return memcpy(arena_get(a, n), p, old);
}
void arena_clear(struct arena *a) { a->used = 0; }
// expect [--assume]: assumed kind=alloc movable=true
void use_arena(struct arena *a) {
  struct pair *p = arena_get(a, sizeof *p), *q = arena_get(a, sizeof *q);
  p->x = 1; q->x = 2;
}
// expect [--assume]: assumed kind=realloc min-size=32 movable=true
void use_grow(struct arena *a, char *p) { memset(arena_grow(a, p, 16, 32), 0, 32); }
// expect [--assume]: assumed kind=free-all
void use_clear(struct arena *a) { arena_clear(a); }
void job(struct arena *a) { memset(arena_get(a, 16), 0, 16); arena_clear(a); }
// expect [--assume]: unknown-name
void use_job(struct arena *a) { job(a); }
