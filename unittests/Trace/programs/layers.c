// Wrappers, a header, a hook, a free list, and calls through pointers.
// Needs hooks, and the symbolizer for a caller's line.
#include <errno.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

static jmp_buf Failed;
void *(*hook)(size_t) = malloc;

void *get(size_t Size) { return hook(Size); }
void *get_zeroed(size_t Size) { return memset(get(Size), 0, Size); }
void put(void *Block) { free(Block); }
void *resize(void *Block, size_t Size) {
  void *New = realloc(Block, Size);
  if (!New && Size)
    longjmp(Failed, 1);
  return New;
}

void *counted_get(size_t Size) { return (char *)get(Size + 16) + 16; }
void counted_put(void *Block) { put((char *)Block - 16); }

static void *Cached;
void *cached_get(void) {
  void *Block = Cached ? Cached : malloc(32);
  Cached = NULL;
  return Block;
}
void cached_put(void *Block) { Cached = Block; }

void **pair(void) {
  void **Block = get(16);
  Block[0] = get(3); // leak: 1 block, 3 bytes, from get
  return Block;
}

void *(*volatile Maker)(size_t) = counted_get;
void (*volatile Destructor)(void *) = counted_put;
void (*volatile LibcFree)(void *) = free;

int main(void) {
  get_zeroed(10); // leak: 1 block, 10 bytes, from get_zeroed
  counted_get(11); // leak: 1 block, 11 bytes, from counted_get
  hook(12); // leak: 1 block, 12 bytes, from hook
  Maker(13); // leak: 1 block, 13 bytes, from counted_get
  resize(get(1), 14000); // leak: 1 block, 14000 bytes, from resize
  put(pair());

  free(get(1));
  put(malloc(1));
  Destructor(counted_get(0));
  counted_put(Maker(2));
  LibcFree(get(3));
  resize(get(4), 0);

  cached_put(cached_get());
  void *Block = cached_get();
  cached_put(Block);
  cached_put(Block); // double free: released by cached_put
  free(Cached);

  Block = get(15); // leak: 1 block, 15 bytes, from get
  if (!setjmp(Failed))
    resize(Block, (size_t)-1 / 2);
  Block = get(5);
  if (!setjmp(Failed))
    resize(Block, (size_t)-1 / 2);
  put(Block);

  errno = EDOM;
  put(get(1));
  return errno != EDOM;
}
