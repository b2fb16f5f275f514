// options: config=profile.yaml
// Every block is annotated. A linker that sees the pool's code could rewrite the
// calls, so that one of a pair is deleted or a size names another parameter.
#include <stdio.h>
#include <string.h>

struct limits { size_t most, pad; };
static const struct limits small = {100, 1}, big = {900, 2};

void *arena_get(const struct limits *, size_t), arena_put(void *);
void *slot_get(size_t), slot_put(void *);
void *kept_get(const struct limits *, size_t), kept_put(void *);
extern size_t live, freed_bytes;

#define USE(get, put, write, read)   \
  do {                               \
    char *p = get;                   \
    memset(p, 1, 4);                 \
    p[(write) & 3] = 2;              \
    printf("%d ", p[(read) & 3]);    \
    put(p);                          \
  } while (0)

int main(int argc, char **argv) {
  USE(arena_get(&small, 4), arena_put, 1, 1);
  USE(arena_get(&big, 8), arena_put, argc, argc * argc);
  USE(slot_get(4), slot_put, 1, 1);
  USE(slot_get(8), slot_put, argc, argc * argc);
  USE(kept_get(&small, 4), kept_put, argc, argc * argc);
  USE(kept_get(&big, 6), kept_put, argc, argc * argc);
  kept_get(&small, 4);
  printf("%zu %zu\n", live, freed_bytes);
}
