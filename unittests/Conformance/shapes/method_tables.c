// A handle points to a table of methods, and each method gets the handle.
#include <stdlib.h>

struct heap;
struct methods {
  void *(*take)(struct heap *, size_t);
  void (*give)(struct heap *, void *);
};
struct heap { const struct methods *methods; long calls; };

static void *plain_take(struct heap *h, size_t n) { h->calls++; return malloc(n); }
static void plain_give(struct heap *h, void *p) { free(p); }
static const struct methods plain = {plain_take, plain_give};
void heap_start(struct heap *h) { h->methods = &plain; }

// expect [--assume]: assumed kind=alloc family=malloc size=24
void *use_take(struct heap *h) { return h->methods->take(h, 24); }
// expect [--assume]: assumed kind=free family=malloc releases=arg1
void use_give(struct heap *h, void *p) { h->methods->give(h, p); }
