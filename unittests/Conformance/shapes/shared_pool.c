// Another process must find a block where the pool has put it.
#include <stddef.h>
#include <sys/mman.h>

struct pair { long x, y; };
struct zone { char *at; };
void zone_open(struct zone *z) { z->at = mmap(NULL, 1 << 20, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0); }
void *zone_get(struct zone *z, size_t n) { void *p = z->at; z->at += n; return p; }
// expect [--assume]: assumed kind=alloc movable=false
void use_zone(struct zone *z) {
  struct pair *a = zone_get(z, sizeof *a), *b = zone_get(z, sizeof *b);
  a->x = 1; b->x = 2;
}
