// Bugs: overrun use-after-free double-free leak
// Needs its profile.
// A pool behind virtual methods, which throws or jumps when it is asked for too much.
#include "../bug.h"
#include <setjmp.h>

static jmp_buf full;
struct Heap {
  virtual void *get(size_t n) = 0;
  virtual void put(void *p) = 0;
};
struct Pool : Heap {
  void *get(size_t n) override {
    if (n == 100) longjmp(full, 1);
    if (n > sizeof *slots) throw n;
    Slot *s = spare ? spare : &slots[used++];
    spare = spare ? s->next : nullptr;
    return s;
  }
  void put(void *p) override { spare = new_head(static_cast<Slot *>(p)); }

private:
  union Slot { Slot *next; char bytes[48]; } slots[8], *spare = nullptr;
  Slot *new_head(Slot *s) { s->next = spare; return s; }
  int used = 0;
};
static Pool pool;
static Heap *volatile heap = &pool;

// Its frame lies deeper than those that were left.
__attribute__((noinline)) static void deep() {
  volatile char padding[2000] = {};
  char *block = static_cast<char *>(heap->get(20 + padding[0]));
  sink = block[19 + bug("overrun")];
  if (!bug("leak")) pool.put(block);
  if (bug("use-after-free")) sink = block[10];
  if (bug("double-free")) heap->put(block);
}

static void run() {
  try { heap->get(1000); } catch (size_t) {}
  if (!setjmp(full)) heap->get(100);
  deep();
}
