// Constructors whose new block is seen by something that cannot make a second holder of it.
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

struct ring { struct ring *next, *prev; };
struct box { unsigned salt; struct ring members; pthread_mutex_t guard; };
static struct box *box_raw(void) { struct box *b = malloc(sizeof *b); if (!b) abort(); return b; }
void ring_reset(struct ring *r) { r->next = r; r->prev = r; }

struct box *box_salted(void) { struct box *b = box_raw(); b->salt = (unsigned)((uintptr_t)b >> 4) ^ 77; return b; }
struct box *box_guarded(void) { struct box *b = box_raw(); pthread_mutex_init(&b->guard, NULL); return b; }
struct box *box_logged(void) { struct box *b = box_raw(); fprintf(stderr, "%p\n", (void *)b); return b; }

struct table { struct ring all, **heads; };
struct table *table_new(void) {
  struct table *t = malloc(sizeof *t);
  if (!t || !(t->heads = malloc(4 * sizeof *t->heads))) abort();
  ring_reset(&t->all);
  for (int i = 0; i < 4; i++) t->heads[i] = &t->all;
  return t;
}

// expect [--assume]: recognized|assumed kind=alloc
struct box *use_salted(void) { return box_salted(); }
// expect [--assume]: recognized|assumed kind=alloc
struct box *use_guarded(void) { return box_guarded(); }
// expect [--assume]: recognized|assumed kind=alloc
struct box *use_logged(void) { return box_logged(); }
// expect [--assume]: recognized|assumed kind=alloc size=24
struct table *use_table(void) { return table_new(); }

// expect: unknown-name
struct box *use_unproved(void) { return box_guarded(); }

// What a failure does with the block does not count, and wrappers follow.
struct box *failed;
struct box *box_checked(void) {
  struct box *b = box_raw();
  if (pthread_mutex_init(&b->guard, NULL)) { failed = b; return NULL; }
  return b;
}
struct box *box_twice(void) { struct box *b = box_logged(); pthread_mutex_init(&b->guard, NULL); return b; }
int box_open(struct box **out) { struct box *b = box_raw(); pthread_mutex_init(&b->guard, NULL); *out = b; return 0; }
// expect [--assume]: assumed kind=alloc size=64
struct box *use_checked(void) { return box_checked(); }
// expect [--assume]: assumed kind=alloc contents=unknown
struct box *use_twice(void) { return box_twice(); }
// expect [--assume]: assumed kind=alloc result=arg0
int use_open(struct box **out) { return box_open(out); }

// Each of these is seen to have a second holder.
struct box *newest;
uintptr_t newest_bits;
struct node { struct node *parent, *child; };
struct job { struct node *parent, *made; };
void ring_add(struct ring *head, struct ring *r) { r->prev = head->prev; r->next = head; r->prev->next = r; }
void table_insert(void *table, const char *key, void *value);
static void adopt(struct job *j) { j->parent->child = j->made; }
static void pong(struct box *b, int n);
static void ping(struct box *b, int n) { if (n) pong(b, n - 1); else newest = b; }
static void pong(struct box *b, int n) { ping(b, n); }

struct box *box_global(void) { struct box *b = box_guarded(); newest = b; return b; }
struct box *box_hidden(void) { struct box *b = box_guarded(); newest_bits = ~(uintptr_t)b; return b; }
struct box *box_linked(struct ring *all) { struct box *b = box_guarded(); ring_add(all, &b->members); return b; }
struct box *box_inserted(void *table) { struct box *b = box_raw(); table_insert(table, "key", b); return b; }
struct box *box_announced(void (*tell)(void *, void *), void *to) { struct box *b = box_raw(); tell(to, b); return b; }
struct box *box_of_thread(pthread_key_t key) { struct box *b = box_raw(); pthread_setspecific(key, b); return b; }
struct box *box_cached(void) { return newest ? newest : box_guarded(); }
struct box *box_pinged(void) { struct box *b = box_raw(); ping(b, 2); return b; }
struct box *box_ponged(void) { struct box *b = box_raw(); pong(b, 2); return b; }
struct box *box_passed_on(void) { struct box *b = box_global(); pthread_mutex_init(&b->guard, NULL); return b; }
struct box *box_also_out(struct box **out) { struct box *b = box_guarded(); *out = b; return b; }
struct node *node_under(struct node *parent) { struct node *n = malloc(sizeof *n); n->parent = parent; n->parent->child = n; return n; }
struct node *node_by_job(struct node *parent) { struct node *n = malloc(sizeof *n); struct job j = {parent, n}; adopt(&j); return n; }

// expect [--assume]: unknown-name
void *use_box_global(void *p) { return box_global(); }
// expect [--assume]: unknown-name
void *use_box_hidden(void *p) { return box_hidden(); }
// expect [--assume]: unknown-name
void *use_box_linked(void *p) { return box_linked(p); }
// expect [--assume]: unknown-name
void *use_box_inserted(void *p) { return box_inserted(p); }
// expect [--assume]: unknown-name
void *use_box_announced(void *p) { return box_announced(p, p); }
// expect [--assume]: unknown-name
void *use_box_cached(void *p) { return box_cached(); }
// expect [--assume]: unknown-name
void *use_box_pinged(void *p) { return box_pinged(); }
// expect [--assume]: unknown-name
void *use_box_ponged(void *p) { return box_ponged(); }
// expect [--assume]: unknown-name
void *use_box_passed_on(void *p) { return box_passed_on(); }
// expect [--assume]: unknown-name
void *use_box_also_out(void *p) { return box_also_out(p); }
// expect [--assume]: unknown-name
void *use_node_under(void *p) { return node_under(p); }
// expect [--assume]: unknown-name
void *use_node_by_job(void *p) { return node_by_job(p); }
// expect [--assume]: unknown-name
void *use_box_of_thread(void) { return box_of_thread(1); }
