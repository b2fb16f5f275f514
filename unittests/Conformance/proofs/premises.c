// What a correct program can break is no premise of a proof, and --assume says it.
#include <stdint.h>
#include <stdlib.h>
void poll_events(void);
uintptr_t low_bits;

void *grow(void *old, size_t n) { void *p = realloc(old, n); if (p) poll_events(); return p; }
void *grow_after(void *old, size_t n) { poll_events(); return realloc(old, n); }
void *notes_padding(size_t n, size_t align) { void *p = malloc(n); low_bits = (uintptr_t)p & (align - 1); return p; }
void *notes_little(size_t n, size_t align) {
  if (align < 1 || align > 64) return NULL;
  void *p = malloc(n);
  low_bits = (uintptr_t)p & (align - 1);
  return p;
}
void *must(size_t n) { void *p = malloc(n); if (!p && n) abort(); return p; }
void *must_more(size_t n) { return must(n + 8); }
void *must_more_int(unsigned n) { return must((size_t)n + 8); }
void *takes_over(char *name) { char **p = malloc(sizeof *p); if (p) *p = name; else free(name); return p; }
void frees_both(void *a, void *b, int flag) { free(a); if (flag) free(b); }

// expect: unknown-name
// expect [--assume]: assumed kind=realloc
void *use_grow(void *p) { return grow(p, 8); }
// expect: recognized kind=realloc
void *use_grow_after(void *p) { return grow_after(p, 8); }
// expect: unknown-name
// expect [--assume]: assumed kind=alloc
void *use_padding(size_t align) { return notes_padding(8, align); }
// expect: recognized kind=alloc
void *use_little(size_t align) { return notes_little(8, align); }
// expect: recognized kind=alloc on-failure!=does-not-return
void *use_more(size_t n) { return must_more(n); }
// expect: recognized kind=alloc on-failure=does-not-return
void *use_more_int(unsigned n) { return must_more_int(n); }
// expect [--assume]: unknown-name
void *use_takes_over(char *name) { return takes_over(name); }
// expect [--assume]: unknown-name
void use_frees_both(void *a, void *b, int flag) { frees_both(a, b, flag); }
