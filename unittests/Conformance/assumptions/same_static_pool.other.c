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
void *type_new(size_t n) { return bump(n); }
void types_clear(void) { while (chunks) { struct chunk *c = chunks; chunks = c->next; free(c); } cur = end = 0; }
