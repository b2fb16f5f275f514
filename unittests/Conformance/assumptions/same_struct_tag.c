// with: same_struct_tag.other.c
// Each file has a private `struct ctx`. The other one holds a work list.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
struct node { struct node *next; int v; };
struct ctx { int k; struct node *spare; };
struct node *node_new(struct ctx *c) { struct node *x = c->spare; if (!x) return malloc(sizeof *x); c->spare = x->next; return x; }
void node_drop(struct ctx *c, struct node *x) { x->next = c->spare; c->spare = x; }
void submit(void *, void *);
// expect [--assume]: unknown-name
void use_submit(void *c, void *j) { submit(c, j); }
