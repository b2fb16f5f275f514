// Methods that a program may replace by wrappers, which call the saved ones.
#include <stdio.h>
#include <stdlib.h>

struct methods { void *(*get)(size_t); void (*put)(void *); };
struct methods current = {malloc, free};
static struct methods saved;
static void *logged_get(size_t n) { puts("get"); return saved.get(n); }
static void logged_put(void *p) { puts("put"); saved.put(p); }
static const struct methods logged = {logged_get, logged_put};
void start_log(void) { saved = current; current = logged; }
void *get(size_t n) { return current.get(n); }
void put(void *p) { current.put(p); }

// This wrapper is no allocator.
struct source { long id; void *(*get)(size_t); };
struct source source = {0, malloc};
static struct source earlier;
static void *shared_get(size_t n) { static void *only; if (!only) only = earlier.get(n); return only; }
static const struct source shared = {1, shared_get};
void share(void) { earlier = source; source = shared; }
void *source_get(size_t n) { return source.get(n); }

// expect: unknown-name
// expect [--assume]: assumed kind=alloc family=malloc size=8
void *use_get(void) { return get(8); }
// expect [--assume]: assumed kind=free family=malloc
void use_put(void *p) { put(p); }
// expect [--assume]: unknown-name
void *use_source(void) { return source_get(8); }
