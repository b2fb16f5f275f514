// Bugs: overrun use-after-reset
#include "alloc.h"
#include "../bug.h"

struct Node { long weight = 3; int edges[4] = {}; ~Node() { sink = weight; } };
static void run() {
  Arena arena;
  Node *a = arena.make<Node>(), *b = arena.make<Node>();
  volatile int last = 3 + bug("overrun");
  sink = a->edges[last];
  arena.reset();
  if (bug("use-after-reset")) sink = b->weight;
  CHECK(arena.make<Node>()->weight == 3);
}
