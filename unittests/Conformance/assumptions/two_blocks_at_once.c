// Once the optimizer has inlined the pool twice, `n` still is the size of the
// second block, and not of the one that is returned.
#include <stdlib.h>

struct pool { char *at, *end; struct note *notes; };
struct note { struct note *next; void *data; };

__attribute__((noinline)) void grow(struct pool *p, size_t n) {
  if (!(p->at = malloc(n + 1024))) abort();
  p->end = p->at + n + 1024;
}

void *take(struct pool *p, size_t n) {
  if ((size_t)(p->end - p->at) < n) grow(p, n);
  char *block = p->at;
  p->at = block + n;
  return block;
}

struct note *add_note(struct pool *p, size_t n) {
  struct note *note = take(p, sizeof *note);
  note->data = take(p, n);
  note->next = NULL;
  return note;
}

// expect [--assume]: assumed kind=alloc min-size!=4
void *use(struct pool *p) { return add_note(p, 4); }
