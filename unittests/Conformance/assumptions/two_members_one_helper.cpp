// Two members of one type: `spare` is a free list, `live` holds nodes in use.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
struct Node { Node *next; int v; };
struct Stack { Node *top; void push(Node *t) { t->next = top; top = t; } Node *pop() { Node *t = top; if (t) top = t->next; return t; } };
struct Graph { Stack spare, live; };
extern "C" {
Node *node_new(Graph *g) { Node *n = g->spare.pop(); return n ? n : (Node *)malloc(sizeof(Node)); }
void node_drop(Graph *g, Node *n) { g->spare.push(n); }
void enroll(Graph *g, Node *n) { g->live.push(n); }
// expect [--assume]: unknown-name
void use_enroll(Graph *g, Node *n) { enroll(g, n); }
}
