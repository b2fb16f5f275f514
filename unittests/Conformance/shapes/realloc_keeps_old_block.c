// A realloc that returns the old block where it fails, and says so through a parameter.
#include <stdlib.h>
#include <string.h>
void *(*get)(size_t) = malloc;
void *(*resize)(void *, size_t) = realloc;
void (*put)(void *) = free;

void *renew(void *p, size_t each, size_t had, size_t wanted, int *error) {
  *error = 0;
  if (each == 0 || wanted == 0) { put(p); return NULL; }
  void *q = had == 0 ? get(each * wanted) : resize(p, each * wanted);
  if (q && wanted > had) memset((char *)q + each * had, 0, each * (wanted - had));
  if (q) return q;
  *error = 1;
  return had == 0 ? NULL : p;
}
void *try_grow(void *p, size_t n, int *error) {
  if (n == 0) { free(p); return NULL; }
  void *q = realloc(p, n);
  *error = !q;
  return q ? q : p;
}
// For 0 bytes, this may return a block that is freed.
void *careless_grow(void *p, size_t n) {
  void *q = realloc(p, n);
  return q ? q : p;
}
// A flag of 0, and no count, makes this leave the old block to its owner.
void *grow_if_owner(void *p, size_t n, long owner) {
  if (n == 0) abort();
  return owner ? resize(p, n) : get(n);
}

// expect [--assume]: assumed kind=realloc releases=arg0 on-failure=unknown size=null
void *use_renew(void *p, int *error) { return renew(p, 8, 1, 2, error); }
// expect: unknown-name
// expect [--assume]: assumed kind=realloc releases=arg0 on-failure=unknown size=null
void *use_try(void *p, int *error) { return try_grow(p, 8, error); }
// expect [--assume]: unknown-name
void *use_careless(void *p) { return careless_grow(p, 8); }
// expect [--assume]: unknown-name
void *use_if_owner(void *p, long owner) { return grow_if_owner(p, 8, owner); }
