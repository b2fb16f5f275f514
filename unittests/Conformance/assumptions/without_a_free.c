// Where the free that goes with an assumed allocator is not found, a missing free is no leak.
#include <stdlib.h>
struct backend { void *(*take)(size_t); void (*give)(void *); };
void unseen_give(void *);
struct backend half = {malloc, unseen_give};
void *half_take(size_t n) { return half.take(n); }
void half_give(void *p) { half.give(p); }

struct pair { void *(*take)(size_t); void (*give)(void *); } whole = {malloc, free};
void *whole_take(size_t n) { return whole.take(n); }
void whole_give(void *p) { whole.give(p); }

// expect [--assume]: assumed kind=alloc lifetime=unknown
void *use_half(void) { return half_take(8); }
// expect [--assume]: assumed kind=alloc lifetime=manual
void *use_whole(void) { return whole_take(8); }
