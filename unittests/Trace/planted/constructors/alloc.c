// A pool whose wrappers are entries too: one works on a header, and the others
// on an object that points to itself.
#include <stdlib.h>
struct head { struct head *next; size_t tag; };
static _Alignas(16) char store[64][80];
static struct head *spare;
static int used;

void *get(size_t n) {
  struct head *h = spare ? spare : (struct head *)store[used++];
  spare = spare ? h->next : NULL;
  return h + 1;
}
void put(void *p) { struct head *h = (struct head *)p - 1; h->next = spare; spare = h; }
void *get_tagged(size_t n, size_t tag) { struct head *p = get(n); p[-1].tag = tag; return p; }
size_t put_tagged(void *p) { size_t tag = ((struct head *)p)[-1].tag; put(p); return tag; }

// This one makes its object in the real block.
void **get_own_address(void) { struct head *h = (struct head *)store[used++]; void **p = (void **)(h + 1); return *p = p; }

struct ring { struct ring *next; char *name; } *current;
struct ring *ring_new(void) {
  struct ring *r = get(sizeof *r);
  r->next = r;
  r->name = get(9);
  return r;
}
void ring_delete(struct ring *r) {
  if (current == r) current = NULL;
  put(r->name);
  put(r);
}
