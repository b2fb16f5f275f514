// As two_prototypes_union.c, with the longer prototype first.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
struct config { int with_context; union { void (*plain)(void *); void (*full)(void *, void *); } release; void *context; } config;
void put_full(void *p) { if (config.release.full) config.release.full(config.context, p); else free(p); }
void put_plain(void *p) { if (config.release.plain) config.release.plain(p); else free(p); }
void *wrap(size_t n) { return malloc(n); }
// expect: recognized kind=alloc
void *use_wrap(void) { return wrap(8); }
