// Functions that set a pool's cursor or end a pool, and are no reset of their argument.
#include <stdlib.h>

struct Mark { char *base; size_t used; };
struct Arena {
  char *base;
  size_t used, room;
  int live;
  Arena(Mark *from);
};
Arena::Arena(Mark *from) : base(from->base), used(from->used) {}
struct Document { Arena arena; char *title; };

extern "C" {
void arena_open(Arena *a, size_t room) { if (!(a->base = (char *)malloc(room))) abort(); a->used = 0; a->room = room; }
void *arena_get(Arena *a, size_t n) {
  if (n > a->room - a->used) return NULL;
  a->used += n;
  return a->base + a->used - n;
}
void arena_save(Arena *a, Mark *m) { m->used = a->used; }
void arena_reset(Arena *a) { a->used = 0; }
void arena_trim(Arena *a) { if (a->live == 0) a->used = 0; }
void document_clear(Document *d) { arena_reset(&d->arena); d->title = NULL; }

// expect [--assume]: assumed kind=free-all pool=arg0
void use_reset(Arena *a) { arena_reset(a); }
// expect [--assume]: unknown-name
void use_trim(Arena *a) { arena_trim(a); }
// expect [--assume]: unknown-name
void use_clear(Document *d) { document_clear(d); }
// expect [--assume]: unknown-name
void use_constructor(Mark *m) { Arena a(m); }

struct Point { long x, y; };
void plot(Arena *a) {
  Point *p = (Point *)arena_get(a, sizeof *p);
  if (p) p->x = 1;
}
}
