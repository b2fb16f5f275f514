#include <stdint.h>
#include <stdlib.h>
#include <string.h>
struct job { struct job *next; char *name; };
struct ctx { int k; struct job *todo; };
void submit(void *ctx, void *job) { struct ctx *c = ctx; struct job *j = job; j->next = c->todo; c->todo = j; }
