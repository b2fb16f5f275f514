// Inference names a family by its allocator, and may miss some of its entries.
#include <stdint.h>
#include <stdlib.h>

static _Alignas(64) char Store[256], *Next = Store + 8;

// Each has small blocks in front of malloc, which no call here asks for.
void *front_get(size_t Size) { return malloc(Size); }
void front_put(void *Block) { free(Block); }
void *listed_get(size_t Size) { return malloc(Size); }
void *reviewed_get(size_t Size) { return malloc(Size); }

void *arena_get(size_t Size) { return (Next += Size) - Size; }
void *arena_aligned(size_t Size) {
  char *Block = arena_get(Size + 31);
  return Block + (-(uintptr_t)Block & 31);
}

int main(void) {
  front_put(realloc(front_get(100), 200));
  free(listed_get(100));
  free(reviewed_get(100)); // mismatch: released by free
  arena_aligned(16);
}
