// The commonest slab: refill() links the cells of one block.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
struct cell { struct cell *next; long v; };
static struct cell *spare;
static void refill(void) { struct cell *b = malloc(64 * sizeof *b); if (!b) abort(); for (int i = 0; i < 63; i++) b[i].next = &b[i + 1]; b[63].next = 0; spare = b; }
void *take(size_t n) { if (n > 16) return malloc(n); if (!spare) refill(); struct cell *x = spare; spare = x->next; return x; }
void give(void *p, size_t n) { if (n > 16) { free(p); return; } struct cell *x = p; x->next = spare; spare = x; }
void *take16(void) { return take(16); }
void give16(void *p) { give(p, 16); }
// expect [--assume]: unknown-name|assumed family!=malloc
void *use_take(void) { return take16(); }
// expect [--assume]: unknown-name|assumed family!=malloc
void use_give(void *p) { give16(p); }
