// What hooks hold before start-up, and implementations that are installed only in a roundabout way.
#include <stdlib.h>

// Nothing else can set these two, so the allocator is proved.
static void *fail(size_t n) { return NULL; }
static void ignore(void *p) {}
static void *(*take)(size_t) = fail;
static void (*give)(void *) = ignore;
void start(void) { take = malloc; give = free; }
void *app_take(size_t n) { return take(n); }
void app_give(void *p) { give(p); }

// The first call installs the real function.
static void *first_call(size_t n);
static void *(*lazy)(size_t) = first_call;
static void *first_call(size_t n) { lazy = malloc; return lazy(n); }
void *lazy_take(size_t n) { return lazy(n); }

// Nothing calls the function that installs the shared buffer, but its address is taken.
struct source { void *(*take)(size_t); } source = {malloc};
static char buffer[64];
static void *shared(size_t n) { return buffer; }
void choose_shared(struct source *s) { s->take = shared; }
void (*chooser)(struct source *) = choose_shared;
void *source_take(size_t n) { return source.take(n); }

// expect: recognized kind=alloc size=24
// expect [--assume]: recognized kind=alloc size=24
void *use_take(void) { return app_take(24); }
// expect: unknown-name
// expect [--assume]: assumed kind=free family=malloc
void use_give(void *p) { app_give(p); }
// expect: unknown-name
// expect [--assume]: assumed kind=alloc family=malloc size=24
void *use_lazy(void) { return lazy_take(24); }
// expect [--assume]: unknown-name
void *use_source(void) { return source_take(24); }
