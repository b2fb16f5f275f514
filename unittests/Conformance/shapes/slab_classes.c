// Slabs of several sizes, whose blocks only constructors write first.
#include <stdlib.h>

struct item { struct item *next, *prev; int flags; };
struct class { struct item *idle; unsigned count, size; } classes[8];
void slab_put(void *p, unsigned id) {
  struct class *c = &classes[id];
  struct item *it = p;
  it->prev = NULL;
  it->next = c->idle;
  if (it->next) it->next->prev = it;
  c->idle = it;
  c->count++;
}
static void refill(unsigned id) {
  char *page = malloc(1 << 16);
  for (unsigned at = 0; page && at + classes[id].size <= 1 << 16; at += classes[id].size)
    slab_put(page + at, id);
}
void *slab_get(unsigned id) {
  struct class *c = &classes[id];
  if (!c->count) refill(id);
  if (!c->count) return NULL;
  struct item *it = c->idle;
  c->idle = it->next;
  if (it->next) it->next->prev = NULL;
  c->count--;
  return it;
}

struct item *item_new(unsigned id) { struct item *it = slab_get(id); if (it) it->flags = 1; return it; }
struct item *chunk_new(unsigned id) { struct item *it = slab_get(id); if (it) it->flags = 2; return it; }
int store(void) { struct item *it = item_new(1); int f = it->flags; slab_put(it, 1); return f; }
int append(void) { return chunk_new(2)->flags + item_new(3)->flags; }

// expect [--assume]: assumed kind=alloc family=slab_get
void *use_get(void) { return slab_get(1); }
// expect [--assume]: assumed kind=free family=slab_get releases=arg0
void use_put(void *p) { slab_put(p, 1); }
