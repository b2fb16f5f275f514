// A pool whose blocks are freed one by one or all at once, and an arena.
#include <stdlib.h>

struct pool {
  char *Chunk;
  size_t Used;
};

static void *carve(struct pool *Pool, size_t Size) {
  if (!Pool->Chunk)
    Pool->Chunk = malloc(1024); // leak: 1 block, 1024 bytes, from malloc
  return Pool->Chunk + (Pool->Used += Size) - Size;
}

void *pool_get(struct pool *Pool, size_t Size) { return carve(Pool, Size); }
void pool_put(void *Block) {}
void pool_reset(struct pool *Pool) { Pool->Used = 0; }
void *arena_get(struct pool *Pool, size_t Size) { return carve(Pool, Size); }

static struct pool Global;
void *global_get(size_t Size) { return carve(&Global, Size); }
void global_reset(void) { Global.Used = 0; }

void pool_rewind(struct pool *Pool, size_t Mark) { Pool->Used = Mark; }
void pool_cut(struct pool *Pool, void *Block) {
  Pool->Used = (char *)Block - Pool->Chunk;
}
void global_rewind(size_t Mark) { Global.Used = Mark; }
void *part_of(char *Block) { return Block + 4; }

// A rewind may have released any older block of its pool, or none.
static void rewinds(void) {
  static char Bytes[256];
  struct pool Pool = {Bytes, 0};
  void *Survivor = pool_get(&Pool, 8);
  for (int Round = 0; Round < 3; ++Round) {
    pool_get(&Pool, 8 + Round);
    part_of(pool_get(&Pool, 32 - 8 * Round));
    global_get(8 + Round);
    pool_rewind(&Pool, 8);
    global_rewind(0);
  }
  pool_put(Survivor);

  void *Mark = pool_get(&Pool, 8);
  pool_get(&Pool, 8);
  pool_cut(&Pool, Mark);
  pool_cut(&Pool, Mark); // double free: released by pool_cut
  pool_get(&Pool, 7); // leak: 1 block, 7 bytes, from pool_get
}

void (*volatile Reset)(struct pool *) = pool_reset;

int main(void) {
  struct pool First = {0}, Second = {0}, Third = {0}, Arena = {0};
  pool_get(&Second, 9); // leak: 1 block, 9 bytes, from pool_get
  for (int Round = 0; Round < 4; ++Round) {
    pool_put(pool_get(&First, 0));
    pool_get(&First, 8 + Round);
    pool_put(pool_get(&First, 8));
    global_get(8);
    global_get(8 + Round);
    (Round % 2 ? Reset : pool_reset)(&First);
    global_reset();
  }

  void *Block = pool_get(&First, 8);
  pool_reset(&First);
  pool_put(Block); // double free: released by pool_put, and before that by pool_reset
  free(First.Chunk);

  // Its blocks go with the chunk, though no entry says so.
  pool_get(&Third, 8);
  pool_get(&Third, 8);
  free(Third.Chunk);

  pool_put(malloc(8)); // mismatch: released by pool_put
  arena_get(&Arena, 8);
  rewinds();
}
