// A ring wraps and hands out the same address again, with no free between.
#include <stdlib.h>
#include <string.h>
struct ev { long a, b; };
struct ring { char *b; size_t h, cap; };
void ring_init(struct ring *r) { r->b = malloc(4096); r->cap = 4096; r->h = 0; }
void *ring_reserve(struct ring *r, size_t n) { if (r->h + n > r->cap) r->h = 0; void *p = r->b + r->h; r->h += n; return p; }
void log_event(struct ring *r, long x) { struct ev *e = ring_reserve(r, sizeof *e); e->a = x; e->b = 0; }
void log_text(struct ring *r, char *s, size_t n) { memcpy(ring_reserve(r, n), s, n); }
// expect [--assume]: unknown-name
void *use_reserve(struct ring *r, size_t n) { return ring_reserve(r, n); }
