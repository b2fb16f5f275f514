// Free lists that a function without an entry uses too.
#include <stdlib.h>

struct node { long value; struct node *next; };

// Emptying a list hands nothing out.
static struct node *closed;
static struct node *take_closed(void) { struct node *n = closed; if (n) closed = n->next; return n; }
struct node *closed_get(void) { struct node *n = take_closed(); return n ? n : malloc(sizeof *n); }
void closed_put(struct node *n) { n->next = closed; closed = n; }
void closed_empty(void) { while (closed) { struct node *n = closed; closed = n->next; free(n); } }

// A block comes back from this list without an allocator.
static struct node *spare;
struct node *spare_get(void) { struct node *n = spare; if (!n) return malloc(sizeof *n); spare = n->next; return n; }
void spare_put(struct node *n) { n->next = spare; spare = n; }
void append(struct node *last) { last->next = spare; if (spare) spare = spare->next; }

// And from this one through its helper.
static struct node *stack[16];
static int depth;
static struct node *take_top(void) { return depth ? stack[--depth] : NULL; }
struct node *stack_get(void) { struct node *n = take_top(); return n ? n : malloc(sizeof *n); }
void stack_put(struct node *n) { if (depth < 16) stack[depth++] = n; else free(n); }
void attach(struct node *last) { last->next = take_top(); }

// A block goes on these lists without a free.
static struct node *idle[16];
static int idle_count;
struct node *idle_get(void) { return idle_count ? idle[--idle_count] : malloc(sizeof(struct node)); }
int try_idle(struct node *n) { if (idle_count == 16) return 0; idle[idle_count++] = n; return 1; }

static struct node *used;
struct node *used_get(void) { struct node *n = used; if (!n) return malloc(sizeof *n); used = n->next; return n; }
void used_put(struct node *n) { n->next = used; used = n; }
void drop_next(struct node *of) { struct node *n = of->next; of->next = NULL; n->next = used; used = n; }

// expect [--assume]: assumed kind=alloc lifetime=manual
void *use_closed_get(void) { return closed_get(); }
// expect [--assume]: assumed kind=free lifetime=manual
void use_closed_put(struct node *n) { closed_put(n); }
// expect [--assume]: assumed kind=alloc lifetime=manual
void *use_spare_get(void) { return spare_get(); }
// expect [--assume]: assumed kind=free lifetime=unknown
void use_spare_put(struct node *n) { spare_put(n); }
// expect [--assume]: assumed kind=free lifetime=unknown
void use_stack_put(struct node *n) { stack_put(n); }
// expect [--assume]: assumed kind=alloc lifetime=unknown
void *use_idle_get(void) { return idle_get(); }
// expect [--assume]: assumed kind=alloc lifetime=unknown
void *use_used_get(void) { return used_get(); }
// expect [--assume]: assumed kind=free lifetime=manual
void use_used_put(struct node *n) { used_put(n); }

// A function that releases the block only if it fails still takes from the list.
int fill(struct node *);
static struct node *kept;
struct node *kept_get(void) { struct node *n = kept; if (!n) return malloc(sizeof *n); kept = n->next; return n; }
void kept_put(struct node *n) { n->next = kept; kept = n; }
void kept_done(struct node *n) { n->value = 0; kept_put(n); }
void extend(struct node *last) { struct node *n = kept; if (!n) return; kept = n->next; if (fill(n)) free(n); else last->next = n; }

// expect [--assume]: assumed kind=free lifetime=unknown
void use_kept_put(struct node *n) { kept_put(n); }
// expect [--assume]: assumed kind=free lifetime=unknown
void use_kept_done(struct node *n) { kept_done(n); }
