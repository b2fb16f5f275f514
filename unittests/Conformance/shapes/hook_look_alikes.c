// Function pointers that only look like a part of an allocator.
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
void note(void);

// What runs after the hook too is no fallback.
void (*on_drop)(void *);
void *(*find_cached)(size_t);
void drop(void *p, int loud) { if (on_drop) { on_drop(p); if (loud) note(); } free(p); }
void *get(size_t n) { if (find_cached) { void *p = find_cached(n); if (p) return p; } return malloc(n); }

// A container's callbacks.
struct list { char *(*copy)(const char *); void (*discard)(void *); };
void hold_strings(struct list *l) { l->copy = strdup; l->discard = free; }
void hold(struct list *l, char *(*copy)(const char *), void (*discard)(void *)) { l->copy = copy; l->discard = discard; }

// The table gets a family of its own, but a name is freed with free.
struct backend { void *(*take)(size_t); void (*give)(void *); char *(*name)(void); };
static void *add_header(size_t n) { char *p = malloc(n + 16); return p ? p + 16 : NULL; }
static void drop_header(void *p) { if (p) free((char *)p - 16); }
static char *plain_name(void) { return strdup("plain"); }
struct backend plain = {malloc, free, plain_name}, checked = {add_header, drop_header, NULL};

// One decorator may jump when the old block is gone.
jmp_buf recover;
struct heap { void *(*limited)(struct heap *, void *, size_t); void *(*noted)(struct heap *, void *, size_t); struct heap *inner; long left; };
static void *resize(struct heap *h, void *p, size_t n) { return realloc(p, n ? n : 1); }
static void *limit(struct heap *h, void *p, size_t n) { p = h->inner->limited(h->inner, p, n); if (!--h->left) longjmp(recover, 1); return p; }
static void *tell(struct heap *h, void *p, size_t n) { p = h->inner->noted(h->inner, p, n); note(); return p; }
struct heap base = {resize, resize}, wrapped = {limit, tell, &base};

// expect [--assume]: indirect-call
void use_on_drop(void *p) { on_drop(p); }
// expect [--assume]: indirect-call
void *use_cached(void) { return find_cached(8); }
// expect [--assume]: indirect-call
char *use_copy(struct list *l, char *s) { return l->copy(s); }
// expect [--assume]: indirect-call
void use_discard(struct list *l, void *p) { l->discard(p); }
// expect [--assume]: assumed kind=alloc family=struct.backend+0
void *use_take(struct backend *b) { return b->take(8); }
// expect [--assume]: assumed kind=free family=struct.backend+0
void use_give(struct backend *b, void *p) { b->give(p); }
// expect [--assume]: assumed kind=alloc family=malloc
char *use_name(struct backend *b) { return b->name(); }
// expect [--assume]: indirect-call
void *use_limited(struct heap *h, void *p) { return h->limited(h, p, 8); }
// expect [--assume]: assumed kind=realloc family=malloc
void *use_noted(struct heap *h, void *p) { return h->noted(h, p, 8); }
