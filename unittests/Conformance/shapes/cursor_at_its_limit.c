// Setting the cursor to its limit closes the current page, and releases nothing.
#include <stdlib.h>
struct page { struct page *next; char bytes[]; };
struct arena { struct page *top; size_t used, room; };
void *arena_get(struct arena *a, size_t n) {
  if (a->used + n > a->room) {
    struct page *g = malloc(sizeof *g + a->room);
    if (!g) abort();
    g->next = a->top;
    a->top = g;
    a->used = 0;
  }
  void *p = a->top->bytes + a->used;
  a->used += n;
  return p;
}
void arena_close_page(struct arena *a) { a->used = a->room; }
void arena_clear(struct arena *a) { a->used = 0; }

// expect [--assume]: unknown-name
void use_close_page(struct arena *a) { arena_close_page(a); }
// expect [--assume]: assumed kind=free-all pool=arg0
void use_clear(struct arena *a) { arena_clear(a); }
