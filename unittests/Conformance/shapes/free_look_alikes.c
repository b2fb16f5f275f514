// Functions that share a type or a helper with a free, and are none.
#include <stddef.h>

struct link { struct link *next, *prev; };
#define APPEND(head, item) ((item)->prev = (head)->prev, (item)->next = (head), (head)->prev->next = (item), (head)->prev = (item))
struct cache { long count; struct link spare; };
struct job { long id; struct link queued; };
struct worker { long id; struct link jobs; };
struct table { struct cache *cache; size_t extra; };
void *refill(struct cache *c, size_t n);
void note(struct job *j);
extern struct worker *current;

void *cache_get(struct cache *c, size_t n) {
  if (!c->count) return refill(c, n);
  struct link *l = c->spare.next;
  l->next->prev = l->prev;
  l->prev->next = l->next;
  c->count--;
  return l;
}
void cache_put(struct cache *c, void *p) {
  struct link *l = p;
  APPEND(&c->spare, l);
  c->count++;
}
void job_queue(struct job *j) { APPEND(&current->jobs, &j->queued); }

struct job *row_new(struct table *t) {
  char *p = cache_get(t->cache, t->extra + sizeof(struct job));
  return p ? (struct job *)(p + t->extra) : NULL;
}
void row_drop(struct table *t, struct job *j) { cache_put(t->cache, (char *)j - t->extra); }

// expect [--assume]: assumed kind=alloc family=cache_get
void first(struct cache *c) { struct job *j = cache_get(c, sizeof *j); j->id = 1; job_queue(j); }
void second(struct cache *c) { struct job *j = cache_get(c, sizeof *j); j->id = 2; cache_put(c, j); }
void third(struct cache *c) { struct job *j = cache_get(c, sizeof *j); j->id = 3; cache_put(c, j); }
void rows(struct table *t) { row_drop(t, row_new(t)); }
// expect [--assume]: assumed kind=free family=cache_get
void use_put(struct cache *c, void *p) { cache_put(c, p); }
// expect [--assume]: unknown-name
void use_queue(struct job *j) { job_queue(j); }
// expect [--assume]: assumed|unknown-name family!=cache_get
void use_drop(struct table *t, struct job *j) { row_drop(t, j); }

#define EMPTY(head) ((head)->next = (head)->prev = (head))
void start(struct cache *c, struct worker *w) { EMPTY(&c->spare); EMPTY(&w->jobs); }
