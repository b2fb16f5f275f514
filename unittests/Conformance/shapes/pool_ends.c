// The end of a pool whose pages go back to a cache, a reset by way of a helper, and the wrappers of a reset.
#include <stdlib.h>

struct page { struct page *next; char *limit; };
struct stock { struct page *idle; int room; };
struct page *page_get(struct stock *s) {
  struct page *g = s->idle;
  if (g) { s->idle = g->next; s->room++; }
  else if (!(g = malloc(4096))) abort();
  return g;
}
void pages_put(struct stock *s, struct page *g) {
  for (struct page *next; g; g = next) {
    next = g->next;
    if (s->room) { s->room--; g->next = s->idle; s->idle = g; }
    else free(g);
  }
}

struct zone { struct stock *stock; struct page *first, *top; char *at, *end; int owners, resets; void *note; };
void zone_open(struct zone *z, struct stock *s) {
  struct page *g = page_get(s);
  g->next = NULL;
  z->stock = s;
  z->first = z->top = g;
  z->at = (char *)(g + 1);
  z->end = (char *)g + 4096;
}
void *zone_get(struct zone *z, size_t n) {
  if (n > 1024) return NULL;
  if ((size_t)(z->end - z->at) < n) {
    struct page *g = page_get(z->stock);
    g->next = NULL;
    z->top->next = g;
    z->top = g;
    z->at = (char *)(g + 1);
    z->end = (char *)g + 4096;
  }
  void *p = z->at;
  z->at += n;
  return p;
}

int report(const char *what);
void zone_end(struct zone *z) {
  if (report("end") != 0) report("again");
  pages_put(z->stock, z->first);
}
void zone_drop(struct zone *z) { if (--z->owners == 0) pages_put(z->stock, z->first); }

__attribute__((noinline)) void enter(struct zone *z, struct page *g) {
  z->top = g;
  z->at = (char *)(g + 1);
  z->end = (char *)g + 4096;
}
void zone_reset(struct zone *z, int loud) { if (loud) report("reset"); enter(z, z->first); }
void zone_reset_if(struct zone *z, int really) { if (really) enter(z, z->first); }
void zone_next_page(struct zone *z) { enter(z, z->top->next); }

__attribute__((noinline)) void zone_clear(struct zone *z) { enter(z, z->first); }
void zone_counted_clear(struct zone *z) {
  if (z->resets++ == 0) report("first");
  zone_clear(z);
}
// Its note is live when it returns.
void zone_renew(struct zone *z) { zone_clear(z); z->note = zone_get(z, 8); }
void add_note(struct zone *z) { z->note = zone_get(z, 8); }
void zone_restart(struct zone *z) { enter(z, z->first); add_note(z); }

// expect [--assume]: unknown-name
void use_restart(struct zone *z) { zone_restart(z); }
// expect [--assume]: assumed kind=free-all pool=arg0
void use_end(struct zone *z) { zone_end(z); }
// expect [--assume]: unknown-name
void use_drop(struct zone *z) { zone_drop(z); }
// expect [--assume]: assumed kind=free-all pool=arg0
void use_reset(struct zone *z, int loud) { zone_reset(z, loud); }
// expect [--assume]: unknown-name
void use_reset_if(struct zone *z, int really) { zone_reset_if(z, really); }
// expect [--assume]: unknown-name
void use_next_page(struct zone *z) { zone_next_page(z); }
// expect [--assume]: assumed kind=free-all pool=arg0
void use_counted_clear(struct zone *z) { zone_counted_clear(z); }
// expect [--assume]: unknown-name
void use_renew(struct zone *z) { zone_renew(z); }
