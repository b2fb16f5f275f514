// The result is `skip` bytes into a block of `n`, so fewer than `n` follow it.
#include <stdlib.h>

struct cell { struct cell *next; long value; } *all;
struct cell *cell_at(size_t n, size_t skip) {
  char *start = malloc(n);
  if (!start) abort();
  struct cell *c = (struct cell *)(start + skip);
  c->next = all;
  return all = c;
}
void first(void) { cell_at(sizeof(struct cell), 0)->value = 1; }
void second(void) { cell_at(sizeof(struct cell), 0)->value = 2; }

// expect [--assume]: assumed kind=alloc min-size=null
void *use_at(void) { return cell_at(32, 16); }
