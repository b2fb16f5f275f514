// One slot, two prototypes: a union holds the old or the new form of a callback.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
struct config { int with_context; union { void (*plain)(void *); void (*full)(void *, void *); } release; void *context; } config;
void put_plain(void *p) { if (config.release.plain) config.release.plain(p); else free(p); }
void put_full(void *p) { if (config.release.full) config.release.full(config.context, p); else free(p); }
struct hooks { int with_context; union { void *(*plain)(size_t); void *(*full)(void *, size_t); } get; void *context; } hooks;
void *get_plain(size_t n) { return hooks.get.plain ? hooks.get.plain(n) : malloc(n); }
void *get_full(size_t n) { return hooks.get.full ? hooks.get.full(hooks.context, n) : malloc(n); }
void *wrap(size_t n) { return malloc(n); }
// expect: recognized kind=alloc
void *use_wrap(void) { return wrap(8); }
