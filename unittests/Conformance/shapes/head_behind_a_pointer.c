// flags: --target=thumbv7m-none-eabi -ffreestanding
// Firmware with pools of one size, whose descriptors point to the heads of their lists, and with a first-fit heap that
// is linked by offsets. The two share a type for their statistics.
#include <stddef.h>
struct tally { unsigned used; };
struct slot { struct slot *next; };
struct kind { struct tally *tally; struct slot **spare; };
extern const struct kind *const kinds[3];

static void *take(const struct kind *k) {
  struct slot *s = *k->spare;
  if (!s) return NULL;
  *k->spare = s->next;
  k->tally->used++;
  return s;
}
static void give(const struct kind *k, void *p) {
  struct slot *s = p;
  k->tally->used--;
  s->next = *k->spare;
  *k->spare = s;
}
__attribute__((noinline)) void *slot_get(unsigned which) { return which < 3 ? take(kinds[which]) : NULL; }
__attribute__((noinline)) void slot_put(unsigned which, void *p) { if (which < 3 && p) give(kinds[which], p); }
// This test is no check of bounds: the block stays for two valid kinds.
void slot_put_first(unsigned which, void *p) { if (which < 1) slot_put(which, p); }
// A push on some other list.
void enqueue(struct slot **list, struct slot *s) { s->next = *list; *list = s; }

struct tag { unsigned short next, busy; };
char *heap;
struct tag *lowest;
struct tally heap_tally;
static struct tag *tag_at(unsigned offset) { return (struct tag *)(heap + offset); }
__attribute__((noinline)) void *heap_get(size_t n) {
  for (unsigned at = (char *)lowest - heap; at < 8192; at = tag_at(at)->next) {
    struct tag *t = tag_at(at);
    if (t->busy || t->next - at - sizeof *t < n) continue;
    t->busy = 1;
    heap_tally.used += t->next - at;
    if (t == lowest) lowest = tag_at(t->next);
    return t + 1;
  }
  return NULL;
}
__attribute__((noinline)) void heap_put(void *p) {
  struct tag *t = (struct tag *)p - 1;
  t->busy = 0;
  heap_tally.used -= t->next - ((char *)t - heap);
  if (t < lowest) lowest = t;
}
// It may find one that is marked already.
__attribute__((noinline)) void *heap_find_or_get(size_t n) {
  struct tag *t = tag_at(n * 16);
  if (!t->busy) t->busy = 1;
  return t + 1;
}

// Its first node is freed only with the last reference.
struct packet { struct packet *next; unsigned char owners; };
__attribute__((noinline)) void packet_drop(struct packet *p) {
  while (p && --p->owners == 0) { struct packet *next = p->next; heap_put(p); p = next; }
}

// expect [--assume]: assumed kind=alloc
void *use_get(void) { return slot_get(1); }
// expect [--assume]: assumed kind=free releases=arg1
void use_put(void *p) { slot_put(1, p); }
// expect [--assume]: unknown-name
void use_put_first(unsigned which) { slot_put_first(which, kinds[0]->tally); }
// expect [--assume]: unknown-name
void use_enqueue(struct slot **list, struct slot *s) { enqueue(list, s); }
// expect [--assume]: assumed kind=alloc family=heap_get
void *use_heap_get(void) { return heap_get(24); }
// expect [--assume]: assumed kind=free family=heap_get
void use_heap_put(void *p) { heap_put(p); }
// expect [--assume]: unknown-name
void *use_find(void) { return heap_find_or_get(24); }
// expect [--assume]: unknown-name
void use_drop(struct packet *p) { packet_drop(p); }

// Callers, as any real program has.
struct point { long x, y, z; };
void show(struct point *);
void plot(unsigned which) {
  struct point *a = slot_get(0); a->y = 1; show(a);
  struct point *b = slot_get(1); b->y = 2; show(b);
  struct point *c = heap_get(sizeof *c); c->y = 3; show(c);
  struct point *d = heap_get(sizeof *d); d->y = 4; show(d);
  struct point *e = heap_find_or_get(sizeof *e); e->y = 5; show(e);
  struct point *f = heap_find_or_get(sizeof *f); f->y = 6; show(f);
  struct packet *g = heap_get(sizeof *g); g->owners = 1;
  slot_put(0, a); slot_put_first(which, b); heap_put(c); heap_put(d); packet_drop(g);
}
