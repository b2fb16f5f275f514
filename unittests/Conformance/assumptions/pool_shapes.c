// The usual ways to write a pool, and buffers and cursors that look like one.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// An offset into the newest chunk, which a helper makes.
struct chunk { struct chunk *next; size_t used, room; char bytes[]; };
struct arena { int tag; struct chunk *head; };
static struct chunk *add_chunk(struct arena *a, size_t room) {
  struct chunk *c = malloc(sizeof *c + room);
  if (!c) abort();
  c->next = a->head;
  c->used = 0;
  c->room = room;
  return a->head = c;
}
void *arena_get(struct arena *a, size_t n) {
  struct chunk *c = a->head;
  if (!c || c->room - c->used < n) c = add_chunk(a, n + 4096);
  void *p = c->bytes + c->used;
  c->used += n;
  return p;
}
char *arena_text(struct arena *a, const char *s) { return strcpy(arena_get(a, strlen(s) + 1), s); }
void arena_clear(struct arena *a) {
  for (struct chunk *c = a->head, *next; c; c = next) { next = c->next; free(c); }
  a->head = NULL;
}
void arena_finish(struct arena *a) { arena_clear(a); a->tag = 0; }
void arena_rewind(struct arena *a, struct chunk *mark) {
  while (a->head != mark) { struct chunk *c = a->head; a->head = c->next; free(c); }
}
void arena_unref(struct arena *a) {
  if (--a->tag > 0) return;
  for (struct chunk *c = a->head, *next; c; c = next) { next = c->next; free(c); }
}
void arena_clear_if(struct arena *a, int really) {
  if (!really) return;
  for (struct chunk *c = a->head, *next; c; c = next) { next = c->next; free(c); }
}
void *arena_bits(struct arena *a, size_t bits) {
  struct chunk *c = a->head;
  if (!c || c->room - c->used < bits / 8) c = add_chunk(a, bits + 4096);
  void *p = c->bytes + c->used;
  c->used += bits / 8;
  return p;
}
void *arena_or_heap(struct arena *a, size_t n) { return n < 100 ? arena_get(a, n) : malloc(n); }
void *arena_or_given(struct arena *a, void *given) { return given ? given : arena_get(a, 8); }

// An aligned cursor that is an integer, in variables.
static uintptr_t cursor, limit;
static uintptr_t round_up(uintptr_t at, size_t align) { return (at + align - 1) & -align; }
void *forever_get(size_t n, size_t align) {
  uintptr_t at = round_up(cursor, align);
  if (at + n > limit) {
    cursor = (uintptr_t)malloc(n + 65536);
    if (!cursor) abort();
    limit = cursor + n + 65536;
    at = round_up(cursor, align);
  }
  cursor = at + n;
  return (void *)at;
}

// One chunk, which another function makes.
struct fixed { char *base; size_t used, room; };
void fixed_open(struct fixed *f, size_t room) { f->base = malloc(room); f->used = 0; f->room = room; }
void *fixed_get(struct fixed *f, size_t n) {
  if (n > f->room - f->used) return NULL;
  void *p = f->base + f->used;
  f->used += n;
  return p;
}
void fixed_close(struct fixed *f) { free(f->base); }

// A free list in front of the carving.
struct cell { struct cell *next; long value; };
struct cells { struct cell *spare, *next, *end; };
struct cell *cell_get(struct cells *all) {
  struct cell *c = all->spare;
  if (c) { all->spare = c->next; return c; }
  if (all->next == all->end) {
    all->next = malloc(64 * sizeof *c);
    if (!all->next) abort();
    all->end = all->next + 64;
  }
  return all->next++;
}
void cell_put(struct cells *all, struct cell *c) { c->next = all->spare; all->spare = c; }

// Each chunk is cut up at once, and its parts wait on a list.
struct slab { struct cell *ready; };
static void refill(struct slab *s) {
  struct cell *cells = malloc(100 * sizeof *cells);
  if (!cells) abort();
  for (int i = 0; i < 100; ++i) { cells[i].next = s->ready; s->ready = &cells[i]; }
}
struct cell *slab_get(struct slab *s) {
  if (!s->ready) refill(s);
  struct cell *c = s->ready;
  s->ready = c->next;
  return c;
}
void slab_put(struct slab *s, struct cell *c) { c->next = s->ready; s->ready = c; }
// These nodes are made one by one, and have a value when they are taken.
struct tokens { struct cell *first; };
struct cell *next_token(struct tokens *t) {
  if (!t->first) { t->first = calloc(1, sizeof(struct cell)); t->first->value = getchar(); }
  struct cell *c = t->first;
  t->first = c->next;
  return c;
}

// A buffer that grows moves what it has handed out.
struct vector { char *bytes; size_t length, room; };
void *vector_push(struct vector *v, size_t n) {
  if (v->length + n > v->room) v->bytes = realloc(v->bytes, v->room = 2 * (v->length + n));
  void *p = v->bytes + v->length;
  v->length += n;
  return p;
}
struct array { char *bytes; size_t length, room; };
void *array_push(struct array *v, size_t n) {
  if (v->length + n > v->room) {
    char *larger = malloc(v->room = 2 * (v->length + n));
    memcpy(larger, v->bytes, v->length);
    free(v->bytes);
    v->bytes = larger;
  }
  void *p = v->bytes + v->length;
  v->length += n;
  return p;
}

// A list in pieces keeps its elements.
struct piece { long *elements; size_t count; struct piece *next; };
struct list { struct piece *last; };
long *list_push(struct list *l) {
  if (l->last->count == 64) {
    struct piece *p = calloc(1, sizeof *p);
    p->elements = malloc(64 * sizeof(long));
    l->last = l->last->next = p;
  }
  return &l->last->elements[l->last->count++];
}
long piece_at(const struct piece *p, size_t i) { return p->elements[i]; }

// A ring hands out the same part again.
struct ring { char *bytes; size_t at; };
void ring_open(struct ring *r) { r->bytes = malloc(4096); r->at = 0; }
char *ring_next(struct ring *r, size_t n) {
  if (r->at + n > 4096) r->at = 0;
  char *p = r->bytes + r->at;
  r->at += n;
  return p;
}

// Cursors over text that is on the heap.
struct input { char *at, *end; };
void input_open(struct input *in, FILE *file) {
  in->at = malloc(4096);
  in->end = in->at + fread(in->at, 1, 4096, file);
}
char *input_take(struct input *in, size_t n) {
  if (n > (size_t)(in->end - in->at)) return NULL;
  char *p = in->at;
  in->at += n;
  return p;
}
struct lazy { FILE *file; char *at; };
char *lazy_take(struct lazy *in, size_t n) {
  if (!in->at) { in->at = malloc(4096); fread(in->at, 1, 4096, in->file); }
  char *p = in->at;
  in->at += n;
  return p;
}
struct output { char *bytes; size_t length, room; };
void output_open(struct output *o) { o->bytes = malloc(o->room = 4096); o->length = 0; }
char *output_reserve(struct output *o, size_t n) {
  if (n > o->room - o->length) return NULL;
  char *p = o->bytes + o->length;
  o->length += n;
  return p;
}
void output_flush(struct output *o) { fwrite(o->bytes, 1, o->length, stdout); o->length = 0; }

// A walk down a tree that grows on demand.
struct tree { struct tree *child[16]; };
struct tree **descend(struct tree **at, unsigned *depth) {
  if (!*at) *at = calloc(1, sizeof **at);
  return &(*at)->child[(*depth)++];
}

// Static storage, at first.
static char first[1024];
static char *top = first, *top_end = first + sizeof first;
void *early_get(size_t n) {
  if (n > (size_t)(top_end - top)) { top = malloc(n + 1024); top_end = top + n + 1024; }
  void *p = top;
  top += n;
  return p;
}

// expect [--assume]: assumed kind=alloc pool=arg0 min-size=24 lifetime=arena
void *use_get(struct arena *a) { return arena_get(a, 24); }
// expect [--assume]: assumed kind=alloc pool=arg0
char *use_text(struct arena *a) { return arena_text(a, "abc"); }
// expect: unknown-name
// expect [--assume]: assumed kind=free-all pool=arg0
void use_clear(struct arena *a) { arena_clear(a); }
// expect [--assume]: assumed kind=free-all pool=arg0
void use_finish(struct arena *a) { arena_finish(a); }
// expect [--assume]: unknown-name
void use_rewind(struct arena *a, struct chunk *mark) { arena_rewind(a, mark); }
// expect [--assume]: unknown-name
void use_unref(struct arena *a) { arena_unref(a); }
// expect [--assume]: unknown-name
void *use_or_heap(struct arena *a, size_t n) { return arena_or_heap(a, n); }
// expect [--assume]: unknown-name
void *use_or_given(struct arena *a, void *p) { return arena_or_given(a, p); }
// expect [--assume]: assumed kind=alloc pool=null min-size=24
void *use_forever(void) { return forever_get(24, 8); }
// expect [--assume]: assumed kind=alloc pool=arg0 min-size=24
void *use_fixed(struct fixed *f) { return fixed_get(f, 24); }
// expect [--assume]: assumed kind=free-all pool=arg0
void use_close(struct fixed *f) { fixed_close(f); }
// expect [--assume]: assumed kind=alloc pool=arg0 family=cell_get min-size=16
void *use_cell(struct cells *all) { return cell_get(all); }
// expect [--assume]: assumed kind=free releases=arg1 family=cell_get
void use_cell_put(struct cells *all, struct cell *c) { cell_put(all, c); }
// expect [--assume]: assumed kind=alloc pool=arg0 family=slab_get
void *use_slab(struct slab *s) { return slab_get(s); }
// expect [--assume]: assumed kind=free releases=arg1 family=slab_get
void use_slab_put(struct slab *s, struct cell *c) { slab_put(s, c); }
// expect [--assume]: unknown-name
void *use_token(struct tokens *t) { return next_token(t); }
// expect [--assume]: unknown-name
void *use_vector(struct vector *v) { return vector_push(v, 8); }
// expect [--assume]: unknown-name
void *use_array(struct array *v) { return array_push(v, 8); }
// expect [--assume]: unknown-name
void use_clear_if(struct arena *a, int really) { arena_clear_if(a, really); }
// expect [--assume]: assumed kind=alloc family=arena_get min-size=null
void *use_bits(struct arena *a) { return arena_bits(a, 64); }
// expect [--assume]: unknown-name
void *use_list(struct list *l) { return list_push(l); }
// expect [--assume]: unknown-name
void *use_ring(struct ring *r) { return ring_next(r, 8); }
// expect [--assume]: unknown-name
void *use_input(struct input *in) { return input_take(in, 8); }
// expect [--assume]: unknown-name
void *use_lazy(struct lazy *in) { return lazy_take(in, 8); }
// expect [--assume]: unknown-name
void *use_output(struct output *o) { return output_reserve(o, 8); }
// expect [--assume]: unknown-name
void *use_descend(struct tree **at, unsigned *depth) { return descend(at, depth); }
// expect [--assume]: unknown-name
void *use_early(void) { return early_get(8); }
