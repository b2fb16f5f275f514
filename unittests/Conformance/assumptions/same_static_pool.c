// with: same_static_pool.other.c
// Two files each have a static pool `bump`. names_clear releases the blocks of only one.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
struct chunk { struct chunk *next; };
static struct chunk *chunks;
static char *cur, *end;
static void *bump(size_t n) {
  if ((size_t)(end - cur) < n) { struct chunk *c = malloc(4096 + n); if (!c) abort(); c->next = chunks; chunks = c; cur = (char *)(c + 1); end = cur + 4088 + n; }
  void *p = cur; cur += n; return p;
}
void *name_new(size_t n) { return bump(n); }
void names_clear(void) { while (chunks) { struct chunk *c = chunks; chunks = c->next; free(c); } cur = end = 0; }
void *type_new(size_t);
// expect [--assume]: unknown-name|assumed family!=bump
void *use_type(void) { return type_new(8); }
