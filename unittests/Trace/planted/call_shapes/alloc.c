// The pointers pass through parameters, a returned struct and an integer.
#include <stdint.h>
#include <string.h>
struct span { char *start; size_t size; };
static _Alignas(64) char store[1 << 14];
static size_t used;
static void *last_freed;

static char *carve(size_t n) {
  if (n > 1000) return NULL;
  used += (n + 63) / 64 * 64;
  return store + used - (n + 63) / 64 * 64;
}
int get_into(void **out, size_t n) { return (*out = carve(n)) ? 0 : -1; }
struct span get_span(size_t n) { return (struct span){carve(n), n}; }
uintptr_t get_address(size_t n) { return (uintptr_t)carve(n); }
int resize(void **block, size_t old, size_t n) {
  char *moved = carve(n);
  if (!moved) return -1;
  *block = memcpy(moved, *block, old);
  return 0;
}
void put_and_clear(void **block) { last_freed = *block; *block = NULL; }
void put_address(uintptr_t block) { last_freed = (void *)block; }
int was_real(void) { return (size_t)((char *)last_freed - store) < sizeof store; }
