// Bugs: overrun overrun-on-stack use-after-reset use-after-reuse leak
// Needs its profile.
#include "alloc.h"
#include "../bug.h"
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

// No reset ends this arena.
__attribute__((noinline)) static void on_stack(void) {
  _Alignas(8) char buffer[256];
  struct arena a;
  arena_open(&a, buffer, sizeof buffer);
  sink = ((char *)memset(arena_get(&a, 100), 1, 100))[99 + bug("overrun-on-stack")];
}

// Its buffer is read-only by the time of the reset.
static void sealed(void) {
  struct arena a;
  arena_open(&a, mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 4096);
  strcpy(arena_get(&a, 16), "sealed");
  mprotect(a.start, 4096, PROT_READ);
  arena_reset(&a);
  munmap(a.start, 4096);
}

static void shared_with_a_child(void) {
  struct arena a;
  arena_open(&a, mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0), 4096);
  volatile int *answer = arena_get(&a, sizeof *answer);
  if (!fork()) { *answer = 42; _exit(0); }
  wait(NULL);
  CHECK(*answer == 42);
}

// Only a block keeps this arena's buffer, by way of the heap.
char **lasting;
// A block of this one points to its owner, which hides no leak.
static struct owner { struct arena arena; } *owned(void) {
  struct owner *o = malloc(sizeof *o);
  arena_open(&o->arena, malloc(64), 64);
  *(struct owner **)arena_get(&o->arena, sizeof o) = o;
  return o;
}

static void run(void) {
  struct arena outer, inner, *forgotten = malloc(sizeof *forgotten);
  arena_open(forgotten, malloc(64), 64);
  *(lasting = malloc(sizeof *lasting)) = arena_get(forgotten, 5);
  free(forgotten);

  arena_open(&outer, malloc(1024), 1024);
  arena_open(&inner, arena_get(&outer, 256), 256);
  char *first = strcpy(arena_get(&inner, 6), "first"), *mark = arena_get(&inner, 16);
  sink = first[5 + bug("overrun")];
  arena_rewind(&inner, mark);
  CHECK(inner.at == inner.start + 8);
  arena_get(&inner, 24);
  if (bug("use-after-reuse")) sink = *mark;
  CHECK(!strcmp(first, "first"));
  arena_reset(&outer);
  if (bug("use-after-reset")) sink = *first;
  free(outer.start);

  on_stack();
  on_stack();
  sealed();
  shared_with_a_child();
  struct owner *o = owned();
  if (!bug("leak")) free(o->arena.start), free(o);
}
