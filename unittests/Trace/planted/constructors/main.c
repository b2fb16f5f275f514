// Bugs: overrun overrun-of-part use-after-free leak-of-part
// Needs its profile.
#include "../bug.h"
extern struct ring { struct ring *next; char *name; } *current;
struct ring *ring_new(void);
void ring_delete(struct ring *), put(void *), *get_tagged(size_t, size_t);
size_t put_tagged(void *);
void **get_own_address(void);
static void (*volatile by_pointer)(void *) = put;

static void run(void) {
  char *tagged = get_tagged(10, 42);
  sink = tagged[9 + bug("overrun")];
  CHECK(put_tagged(tagged) == 42);
  by_pointer(get_tagged(10, 1));
  void **own = get_own_address();
  CHECK(*own == own);
  put(own);

  struct ring *r = current = ring_new();
  CHECK(r->next == r);
  sink = r->name[8 + bug("overrun-of-part")];
  if (bug("leak-of-part")) by_pointer(r);
  else ring_delete(r);
  CHECK(!current);
  if (bug("use-after-free")) sink = (long)r->next;
}
