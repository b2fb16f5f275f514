// Functions and hooks for which `infer --assume` tries an assumption, and refuses it.
#define _GNU_SOURCE
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

struct box { struct box *next; long guard; } *newest;
void set_up(void *), enter(const char *, void *);
static void enrol(struct box *b) {
  newest = b; // why listed: be a constructor: 'enrol' stores the block's address in 'newest'.
}
struct box *plain_box(void) { struct box *b = malloc(16); set_up(b); return b; }
struct box *listed(void) { struct box *b = malloc(16); set_up(b); enrol(b); return b; }
struct box *linked(struct box *after) {
  struct box *b = malloc(16);
  set_up(b);
  after->next = b; // why linked: be a constructor: it stores the block's address in 'struct.box+0' (the field 'next').
  return b;
}
struct box *keyed(void) {
  struct box *b = malloc(16);
  enter("key", b); // why keyed: be a constructor: it passes the block to 'enter', which is not among the inputs
  return b;
}
struct box *replaced(struct box *old, int drop) { // why replaced: be a constructor: it would be no 'alloc' even if
  struct box *b = malloc(16);
  set_up(b);
  if (drop) free(old);
  return b;
}

struct rope { char *bytes; size_t size; } *current;
char *last_text;
void each_char(void (*)(void *), void *);
static void grow(void *to) { struct rope *r = to; r->bytes = realloc(r->bytes, ++r->size); }
static void grow_and_keep(void *to) {
  struct rope *r = to;
  grow(r);
  last_text = r->bytes; // why kept_text: be a builder: 'grow_and_keep' stores the block's address in 'last_text'.
}
char *kept_text(void) { struct rope r = {0}; each_char(grow_and_keep, &r); return r.bytes; }
char *shared_text(void) {
  struct rope r = {0};
  current = &r; // why shared_text: be a builder: it stores the struct's address in 'current'.
  each_char(grow, &r);
  return r.bytes;
}
char *borrowed_text(void) {
  struct rope r = {0};
  each_char(grow, &r);
  if (!r.size) r.bytes = ""; // why borrowed_text: be a builder: it may put other memory
  return r.bytes;
}

char *careless(int n) {
  char *text;
  if (asprintf(&text, "%d", n) == -2) abort(); // why careless: test for a status of -1: it compares the status of 'asprintf' with another number
  return text;
}

jmp_buf recover;
static void *try_grow(void *p, size_t n) { if (n > 1000) { free(p); return NULL; } return realloc(p, n ? n : 1); }
static void jump_out(void) {
  longjmp(recover, 1); // why grow_or_jump: have a handler that ends the process: 'jump_out' calls '
}
static void ignore(void) {
} // why grow_or_go_on: have a handler that ends the process: 'ignore' may return.
void (*on_jump)(void) = jump_out, (*on_ignore)(void) = ignore, (*on_unset)(void);
void *grow_or_jump(void *p, size_t n) { p = try_grow(p, n); if (!p) on_jump(); return p; }
void *grow_or_go_on(void *p, size_t n) { p = try_grow(p, n); if (!p) on_ignore(); return p; }
void *grow_or_ask(void *p, size_t n) {
  p = try_grow(p, n);
  if (!p) on_unset(); // why grow_or_ask: have a handler that ends the process: it makes a call through 'on_unset', where no input
  return p;
}

struct list { void (*discard)(void *); } strings = {free};
void discard(struct list *l, void *p) {
  l->discard(p); // why struct.list+0: behave as what it holds: it releases, but has no allocator beside it
}
struct heap { void *(*get)(struct heap *, size_t); struct heap *inner; };
static void *system_get(struct heap *h, size_t n) { return malloc(n); }
static void *doubled_get(struct heap *h, size_t n) {
  return h->inner->get(h->inner, 2 * n); // why doubled_get: be a decorator: it does not just pass its arguments on
}
struct heap heaps[] = {{system_get}, {doubled_get, heaps}};
