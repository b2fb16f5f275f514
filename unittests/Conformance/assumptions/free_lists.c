// Free lists of several forms, and other lists that a function takes from.
#include <stdlib.h>

struct node { long value; struct node *next; };

static struct node *stack[16];
static int depth;
struct node *stack_get(void) { return depth ? stack[--depth] : malloc(sizeof(struct node)); }
void stack_put(struct node *n) { if (depth < 16) stack[depth++] = n; else free(n); }

struct cache { int count; struct node *by_size[8]; };
void *class_get(struct cache *c, unsigned class) {
  struct node *n = c->by_size[class];
  if (n) c->by_size[class] = n->next; else n = malloc(16u << class);
  return n;
}
void class_put(struct cache *c, unsigned class, struct node *n) { n->next = c->by_size[class]; c->by_size[class] = n; }

// A helper takes the block off the list.
static struct node *spare;
static struct node *take_spare(void) { struct node *n = spare; if (n) spare = n->next; return n; }
struct node *node_get(void) { struct node *n = take_spare(); return n ? n : malloc(sizeof *n); }
void node_put(struct node *n) { n->next = spare; spare = n; }

// This list starts with the parts of a buffer, which free cannot take.
static struct node *slots;
void slots_open(struct node *buffer, int n) { while (n--) { buffer[n].next = slots; slots = &buffer[n]; } }
int is_slot(const struct node *n) { return n->value < 0; }
struct node *slot_get(void) { struct node *n = slots; if (!n) return malloc(sizeof *n); slots = n->next; return n; }
struct node *slot_or_heap(int heap) { return heap ? malloc(sizeof(struct node)) : slot_get(); }
struct node *slot_if(int wanted) { return wanted ? slot_get() : malloc(sizeof(struct node)); }
void slot_put(struct node *n) { if (is_slot(n)) { n->next = slots; slots = n; } else free(n); }

// Only one of these two stacks is a free list.
struct stacks { struct node **idle, **held; int idle_count, held_count; };
struct node *idle_get(struct stacks *s) { return s->idle_count ? s->idle[--s->idle_count] : malloc(sizeof(struct node)); }
void hold(struct stacks *s, struct node *n) { s->held[s->held_count++] = n; }

// This one starts with static storage.
static struct node reserve[4], *reserved;
void reserve_open(int i) { reserve[i].next = reserved; reserved = &reserve[i]; }
struct node *reserved_get(void) { struct node *n = reserved; if (!n) return malloc(sizeof *n); reserved = n->next; return n; }

// A block from the list is not cleared.
_Thread_local struct node *used;
struct node *cleared_or_used(void) { struct node *n = used; if (!n) return calloc(1, sizeof *n); used = n->next; return n; }

// Nothing says how large the blocks on this list are.
struct node *any_size;
void *sized_get(size_t size) { struct node *n = any_size; if (!n) return malloc(size); any_size = n->next; return n; }

// Without an allocator behind it, a list is a queue.
static struct node *waiting;
struct node *next_job(void) { struct node *n = waiting; if (n) waiting = n->next; return n; }
void add_job(struct node *n) { n->next = waiting; waiting = n; }

// It keeps what it hands out.
static struct node *idle, *busy;
struct node *start(void) {
  struct node *n = idle;
  if (n) idle = n->next; else n = malloc(sizeof *n);
  n->next = busy;
  return busy = n;
}
// The head stays on the list if it fits.
struct node *recent;
struct node *cached(long value) {
  struct node *n = recent;
  if (!n) return malloc(sizeof *n);
  if (n->value == value) return n;
  recent = n->next;
  return n;
}
struct shared { long pad[3], holders; };
void node_unref(struct node *n) { if (--((struct shared *)n)->holders == 0) node_put(n); }

// expect: unknown-name
// expect [--assume]: assumed kind=alloc family=malloc min-size=16
void *use_stack(void) { return stack_get(); }
// expect [--assume]: assumed kind=free family=malloc
void use_stack_put(struct node *n) { stack_put(n); }
// expect [--assume]: assumed kind=alloc contents=unknown
void *use_class(struct cache *c) { return class_get(c, 1); }
// expect [--assume]: assumed kind=free releases=arg2
void use_class_put(struct cache *c, struct node *n) { class_put(c, 1, n); }
// expect [--assume]: assumed kind=alloc min-size=16
void *use_node(void) { return node_get(); }
// expect [--assume]: assumed kind=free
void use_node_put(struct node *n) { node_put(n); }
// expect [--assume]: assumed kind=alloc family=slot_get lifetime=manual
void *use_slot(int heap) { return slot_or_heap(heap); }
// expect [--assume]: assumed kind=alloc family=malloc
void *use_no_slot(void) { return slot_if(0); }
// expect [--assume]: unknown-name
void use_hold(struct stacks *s, struct node *n) { hold(s, n); }
// expect [--assume]: assumed kind=free family=slot_get
void use_slot_put(struct node *n) { slot_put(n); }
// expect [--assume]: unknown-name
void *use_reserved(void) { return reserved_get(); }
// expect [--assume]: assumed kind=alloc contents=unknown
void *use_cleared(void) { return cleared_or_used(); }
// expect [--assume]: assumed kind=alloc min-size=null
void *use_sized(void) { return sized_get(4096); }
// expect [--assume]: unknown-name
void *use_next_job(void) { return next_job(); }
// expect [--assume]: unknown-name
void use_add_job(struct node *n) { add_job(n); }
// expect [--assume]: unknown-name
void *use_start(void) { return start(); }
// expect [--assume]: unknown-name
void *use_cached(void) { return cached(1); }
// expect [--assume]: unknown-name
void use_unref(struct node *n) { node_unref(n); }
