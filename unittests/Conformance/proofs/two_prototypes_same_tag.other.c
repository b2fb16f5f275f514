#include <stdint.h>
#include <stdlib.h>
#include <string.h>
struct hooks { void *(*get)(void *, size_t); void (*put)(void *, void *); };
void *get2(struct hooks *h, size_t n) { return h->get ? h->get(h, n) : malloc(n); }
void put2(struct hooks *h, void *p) { if (h->put) h->put(h, p); else free(p); }
