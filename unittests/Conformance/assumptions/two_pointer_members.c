// Two members that point to lists of one type, with no shared helper.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
struct node { struct node *next; int v; };
struct list { struct node *head; int len; };
struct graph { struct list *spare, *live; };
struct node *node_new(struct graph *g) { struct node *x = g->spare->head; if (!x) return malloc(sizeof *x); g->spare->head = x->next; return x; }
void node_drop(struct graph *g, struct node *x) { x->next = g->spare->head; g->spare->head = x; }
void enroll(struct graph *g, struct node *x) { x->next = g->live->head; g->live->head = x; }
// expect [--assume]: unknown-name
void use_enroll(struct graph *g, struct node *x) { enroll(g, x); }
