// A cache whose head is reused only if its key matches.
#include <stdlib.h>
struct ce { struct ce *next; int key; };
static struct ce *mru;
struct ce *mru_get(int k) { struct ce *e = mru; if (e && e->key == k) { mru = e->next; return e; } e = malloc(sizeof *e); if (e) e->key = k; return e; }
void mru_put(struct ce *e) { e->next = mru; mru = e; }
// expect [--assume]: unknown-name
struct ce *use_get(int k) { return mru_get(k); }
// expect [--assume]: unknown-name
void use_put(struct ce *e) { mru_put(e); }
