// A pool passes on the large blocks of an allocator that keeps them on a list.
#include <stdlib.h>

struct large { struct large *next; void *block; };
struct pool { char *at, *end; };
struct pair { long x, y; };
static struct large slots[8];
static int count;

void *large_get(size_t n) { void *p = malloc(n); slots[count++].block = p; return p; }
int is_large(void *p) { return slots[0].block == p; }
void fill(struct pair **to) { (*to = large_get(sizeof **to))->x = 1; (*to = large_get(sizeof **to))->y = 1; }

void *pool_get(struct pool *a, size_t n) {
  if (n > 1024) return large_get(n);
  if (n > (size_t)(a->end - a->at)) {
    if (!(a->at = malloc(4096))) abort();
    a->end = a->at + 4096;
  }
  char *p = a->at;
  a->at += n;
  return p;
}

// expect [--assume]: assumed kind=alloc movable=false
void *use(struct pool *a, size_t n) { return pool_get(a, n); }
