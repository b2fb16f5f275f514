// An allocator that gives a marker for 0 bytes, and a free that takes a chain of blocks.
#include <stdlib.h>

struct point { long x, y; };
struct slot { struct slot *next; };
struct heap { char marker[8]; struct slot *spare[8]; };
struct slot *refill(struct heap *h, size_t class);

void *heap_get(struct heap *h, size_t n) {
  if (__builtin_expect(!!(n == 0), 0)) {
    return h->marker;
  }
  struct slot *s = h->spare[n / 16];
  if (!s) s = refill(h, n / 16);
  h->spare[n / 16] = s->next;
  return s;
}
// expect [--assume]: assumed kind=alloc family=heap_get
void first(struct heap *h) { struct point *p = heap_get(h, sizeof *p); p->x = 1; }
void second(struct heap *h) { struct point *p = heap_get(h, sizeof *p); p->y = 2; }
void third(struct heap *h) { struct point *p = heap_get(h, sizeof *p); p->y = 3; }

struct page { struct page *next; size_t size; };
struct cache { size_t largest; struct page *spare[4]; };

struct page *page_get(struct cache *c, size_t class) {
  struct page **head = &c->spare[0];
  while (!*head && head != &c->spare[c->largest]) ++head;
  struct page *p = *head;
  if (p && !p->next) c->largest = 0;
  if (!p) return malloc(4096 * class);
  *head = p->next;
  return p;
}
void pages_put(struct cache *c, struct page *p) {
  struct page *next;
  do {
    next = p->next;
    struct page **head = &c->spare[p->size];
    p->next = *head;
    *head = p;
    if (p->size > c->largest) c->largest = p->size;
  } while ((p = next));
}
// expect [--assume]: assumed kind=alloc family=malloc lifetime=unknown
void use_pages(struct cache *c) { pages_put(c, page_get(c, 1)); }
