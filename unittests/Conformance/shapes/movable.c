// Pools whose blocks may lie anywhere, though other code knows of the pool.
#include <stdlib.h>
#include <string.h>

struct chunk { struct chunk *next; size_t room; };
struct arena { struct chunk *chunks; char *at, *end; };
void *arena_get(struct arena *a, size_t n) {
  if (n > (size_t)(a->end - a->at)) {
    struct chunk *c = malloc(sizeof *c + n + 4096);
    if (!c) abort();
    c->next = a->chunks; c->room = n + 4096; a->chunks = c;
    a->at = (char *)(c + 1); a->end = a->at + c->room;
  }
  void *p = a->at;
  a->at += n;
  return p;
}
void arena_open(struct arena *a) { a->chunks = NULL; a->at = a->end = NULL; }
size_t arena_left(struct arena *a) { return a->end - a->at; }
size_t arena_bytes(struct arena *a) {
  size_t sum = 0;
  for (struct chunk *c = a->chunks; c; c = c->next) sum += c->room;
  return sum;
}
void arena_close(struct arena *a) {
  for (struct chunk *c = a->chunks, *next; c; c = next) { next = c->next; free(c); }
}
// expect [--assume]: assumed kind=alloc movable=true
void *use_get(struct arena *a, size_t n) { return arena_get(a, n); }
// A wrapper sees the address that its callers see.
// expect [--assume]: assumed kind=alloc movable=false
void *use_wrapper(struct arena *a, size_t n) { return use_get(a, n); }
// This is a bug for the sanitizer to find, and no header.
long underrun(struct arena *a) { return ((long *)arena_get(a, 16))[-1]; }

struct note { struct note *next; char text[56]; };
static struct note *spare;
struct note *note_new(void) {
  struct note *n = spare;
  if (!n) return malloc(sizeof *n);
  spare = n->next;
  return n;
}
void note_drop(struct note *n) { n->next = spare; spare = n; }
// Its users may link their own lists through the same field.
char second(struct note *list) { return list->next->text[0]; }
// expect [--assume]: assumed kind=alloc movable=true
void *use_new(void) { return note_new(); }
// expect [--assume]: assumed kind=free movable=true
void use_drop(struct note *n) { note_drop(n); }
