// An unrolled list is a container: its elements are read by index, and moved when one is erased.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
struct rec { long k, v; };
struct blk { struct blk *next; int n; struct rec a[32]; };
struct bag { struct blk *head; };
struct rec *add(struct bag *b) {
  if (!b->head || b->head->n == 32) { struct blk *k = malloc(sizeof *k); if (!k) abort(); k->n = 0; k->next = b->head; b->head = k; }
  return &b->head->a[b->head->n++];
}
struct rec *at(struct bag *b, int i) { struct blk *k = b->head; while (i >= k->n) { i -= k->n; k = k->next; } return &k->a[i]; }
void erase(struct bag *b, int i) { struct rec *r = at(b, i); *r = b->head->a[--b->head->n]; }
// expect [--assume]: unknown-name
struct rec *use_add(struct bag *b) { return add(b); }
