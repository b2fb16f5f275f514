// with: two_prototypes_same_tag.other.c
// Two files each have a private `struct hooks`, with other prototypes.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
struct hooks { void *(*get)(size_t); void (*put)(void *); };
void *get(struct hooks *h, size_t n) { return h->get ? h->get(n) : malloc(n); }
void put(struct hooks *h, void *p) { if (h->put) h->put(p); else free(p); }
void *wrap(size_t n) { return malloc(n); }
// expect: recognized kind=alloc
void *use_wrap(void) { return wrap(8); }
