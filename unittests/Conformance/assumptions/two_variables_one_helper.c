// `spare` is a free list and `live` is a registry. They share a type and helpers. Nothing ever pops `live`.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
struct node { struct node *next; int v; };
struct list { struct node *head; };
static struct list spare, live;
static void push(struct list *l, struct node *x) { x->next = l->head; l->head = x; }
static struct node *pop(struct list *l) { struct node *x = l->head; if (x) l->head = x->next; return x; }
struct node *node_new(void) { struct node *x = pop(&spare); return x ? x : malloc(sizeof *x); }
void node_drop(struct node *x) { push(&spare, x); }
void enroll(struct node *x) { push(&live, x); }
struct node *first(void) { return live.head; }
// expect [--assume]: unknown-name
void use_enroll(struct node *x) { enroll(x); }
