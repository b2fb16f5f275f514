// A cache: an entry is found by its key and comes back with its contents.
#include <stdlib.h>
struct ce { struct ce *next; int key, value; };
static struct ce *cache;
struct ce *checkout(int key) {
  for (struct ce **p = &cache; *p; p = &(*p)->next) if ((*p)->key == key) { struct ce *e = *p; *p = e->next; return e; }
  struct ce *e = malloc(sizeof *e); if (!e) abort(); e->key = key; e->value = 0; return e;
}
void checkin(struct ce *e) { e->next = cache; cache = e; }
// expect [--assume]: unknown-name
int use_checkout(int key) { struct ce *e = checkout(key); int v = e->value++; checkin(e); return v; }
