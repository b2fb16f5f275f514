// reserve() puts the parts of one block on the list through the list's own free.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
struct cell { struct cell *next; long v; };
static struct cell *spare;
void cell_drop(struct cell *x) { x->next = spare; spare = x; }
void reserve(int n) { struct cell *b = calloc(n, sizeof *b); if (!b) abort(); for (int i = 0; i < n; i++) cell_drop(b + i); }
struct cell *cell_new(void) { struct cell *x = spare; if (!x) return malloc(sizeof *x); spare = x->next; return x; }
// expect [--assume]: unknown-name|assumed family!=malloc
void *use_new(void) { return cell_new(); }
