// Hooks that may be null, that name their own caller, and that are no allocators.
#include <stdlib.h>

static void *(*optional)(size_t);
void set_optional(void *(*get)(size_t)) { optional = get; }
void *optional_get(size_t n) { return optional ? optional(n) : malloc(n); }

struct memory { void *(*get)(void *user, size_t n); void (*put)(void *user, void *block); void *user; };
void *memory_get(const struct memory *m, size_t n) { return m && m->get ? m->get(m->user, n) : malloc(n); }
void memory_put(const struct memory *m, void *block) { if (m->put) m->put(m->user, block); else free(block); }

// The hook holds its caller until somebody sets it.
void *own_get(size_t n);
static void *(*own)(size_t) = own_get;
void set_own(void *(*get)(size_t)) { own = get; }
void *own_get(size_t n) { return own != own_get ? own(n) : malloc(n); }

// A table that is constant, and a variable whose address is given away.
struct methods { void *(*get)(size_t); };
const struct methods standard = {malloc};
static void *(*reachable)(size_t) = malloc;
void *address_of_hook(void) { return &reachable; }
void *standard_get(size_t n) { return standard.get(n); }
void *reachable_get(size_t n) { return reachable(n); }

// The two functions that this slot is given make blocks of two families.
static void *with_header(size_t n) { char *p = malloc(n + 16); return p ? p + 16 : NULL; }
static void *(*either)(size_t) = malloc;
void debug(void) { either = with_header; }
void *either_get(size_t n) { return either(n); }

// This free is right only if the hook gives blocks of malloc's.
char *text_make(size_t n) { size_t k = n < 256 ? 3 : 9; char *p = reachable(k + n); if (!p) abort(); p += k; p[-1] = k; return p; }
void text_drop(char *p) { free(p - p[-1]); }

// A destructor is whatever its owner likes.
struct item { void *value; void (*destroy)(void *); };
void item_set(struct item *i, void *value, void (*destroy)(void *)) { i->value = value; i->destroy = destroy; }
void item_own(struct item *i, void *value) { item_set(i, value, free); }
void item_drop(struct item *i, void *value) { i->destroy(value); }

// expect: unknown-name
// expect [--assume]: assumed kind=alloc size=8
void *use_optional(void) { return optional_get(8); }
// expect [--assume]: assumed kind=alloc size=8
void *use_memory(struct memory *m) { return memory_get(m, 8); }
// expect [--assume]: assumed kind=free releases=arg1
void use_memory_put(struct memory *m, void *p) { memory_put(m, p); }
// expect: unknown-name
// expect [--assume]: assumed kind=alloc size=8
void *use_own(void) { return own_get(8); }
// expect: recognized kind=alloc size=8
void *use_standard(void) { return standard_get(8); }
// expect: unknown-name
// expect [--assume]: assumed kind=alloc
void *use_reachable(void) { return reachable_get(8); }
// expect: unknown-name
// expect [--assume]: assumed kind=free family=text_make+offset
void use_text_drop(char *p) { text_drop(p); }
// expect [--assume]: unknown-name
void *use_either(void) { return either_get(8); }
// expect [--assume]: unknown-name
void use_drop(struct item *i, void *p) { item_drop(i, p); }
