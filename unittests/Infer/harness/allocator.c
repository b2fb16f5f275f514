#include "allocator.h"

#include <errno.h>
#include <sys/mman.h>

// GAP bytes around each block absorb small overruns.
enum { ARENA_SIZE = 1 << 18, GUARD_SIZE = 1 << 16, GAP = 64 };

struct block blocks[ARENA_SIZE / GAP];
int block_count;
struct script script;

static unsigned char *arena;
static size_t arena_used;

unsigned char *guarded_memory(size_t size) {
  unsigned char *all = mmap(NULL, size + 2 * GUARD_SIZE, PROT_NONE,
                            MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (all == MAP_FAILED ||
      mprotect(all + GUARD_SIZE, size, PROT_READ | PROT_WRITE))
    _Exit(2);
  return all + GUARD_SIZE;
}

void forget_blocks(void) {
  if (!arena)
    arena = guarded_memory(ARENA_SIZE);
  arena_used = block_count = 0;
}

struct block *make_block(enum Allocator origin, struct heap *pool, size_t size,
                         size_t alignment) {
  // An odd multiple, so that no block is better aligned than it must be.
  size_t start = ((arena_used + GAP) / alignment + 1 | 1) * alignment;
  size_t end = start + size + GAP;
  if (end > ARENA_SIZE)
    abort();
  memset(arena + arena_used, UNWRITTEN, end - arena_used);
  arena_used = end;
  blocks[block_count] = (struct block){.start = arena + start,
                                       .size = size,
                                       .usable = size,
                                       .origin = origin,
                                       .pool = pool,
                                       .live = true};
  return &blocks[block_count++];
}

struct block *block_around(uintptr_t pointer) {
  for (struct block *b = blocks; b < blocks + block_count; ++b)
    if (pointer - (uintptr_t)b->start <= b->usable)
      return b;
  return NULL;
}

bool is_between_blocks(const void *pointer) {
  uintptr_t address = (uintptr_t)pointer;
  return address - (uintptr_t)arena < ARENA_SIZE && !block_around(address);
}

static struct block *live_block(enum Allocator origin, void *start) {
  struct block *b = block_around((uintptr_t)start);
  return b && b->start == start && b->origin == origin && b->live ? b : NULL;
}

static char next_answer(const char *options) {
  int index = script.requests++;
  if (index == MOST_REQUESTS)
    abort(); // It would retry for ever.
  if (index >= SCRIPTED_REQUESTS)
    return options[0];
  if (!script.answers[index])
    script.answers[index] = options[0];
  script.options[index] = options;
  return script.answers[index];
}

static char answer_to_request(size_t size, bool may_free) {
  script.asked_for_zero |= size == 0;
  return next_answer(size > LARGEST_BLOCK ? "-" : may_free ? "+0-" : "+-");
}

bool is_interrupted(void) { return next_answer("+!") == '!'; }

void *get(enum Allocator origin, struct heap *pool, size_t size,
          size_t alignment) {
  if (answer_to_request(size, false) == '-')
    return NULL;
  return make_block(origin, pool, size, alignment)->start;
}

void release(enum Allocator origin, struct heap *pool, void *start) {
  script.watched_is_released |= start && start == script.watched;
  struct block *b = live_block(origin, start);
  if (b) {
    b->live = false;
    b->released_to = pool;
  }
}

static bool can_align_to(size_t alignment) {
  return __builtin_popcountll(alignment) == 1 && alignment <= LARGEST_BLOCK;
}

static size_t product(size_t count, size_t size) {
  return size && count > SIZE_MAX / size ? SIZE_MAX : count * size;
}

void *__wrap_malloc(size_t size) { return get(FromMalloc, NULL, size, 16); }

void __wrap_free(void *start) { release(FromMalloc, NULL, start); }

void *__wrap_calloc(size_t count, size_t size) {
  void *start = __wrap_malloc(product(count, size));
  return start ? memset(start, 0, count * size) : NULL;
}

void *__wrap_realloc(void *start, size_t size) {
  struct block *around = block_around((uintptr_t)start);
  if (around && !around->live)
    abort(); // A use after free, which shows nothing.
  struct block *old = live_block(FromMalloc, start);
  char answer = answer_to_request(size, old && size == 0);
  if (answer == '-')
    return NULL;
  __wrap_free(start);
  if (answer == '0')
    return NULL;
  struct block *b = make_block(FromMalloc, NULL, size, 16);
  if (old)
    memcpy(b->start, start, size < old->usable ? size : old->usable);
  return b->start;
}

void *__wrap_reallocarray(void *start, size_t count, size_t size) {
  return __wrap_realloc(start, product(count, size));
}

char *__wrap_strndup(const char *s, size_t most) {
  size_t length = strnlen(s, most);
  char *text = __wrap_malloc(length + 1);
  if (!text)
    return NULL;
  text[length] = 0;
  return memcpy(text, s, length);
}

char *__wrap_strdup(const char *s) { return __wrap_strndup(s, strlen(s)); }

void *__wrap_aligned_alloc(size_t alignment, size_t size) {
  return can_align_to(alignment) ? get(FromMalloc, NULL, size, alignment)
                                 : NULL;
}

int __wrap_posix_memalign(void **out, size_t alignment, size_t size) {
  if (!can_align_to(alignment))
    return EINVAL;
  void *start = __wrap_aligned_alloc(alignment, size);
  if (!start && size)
    return ENOMEM;
  *out = start;
  return 0;
}

size_t __wrap_malloc_usable_size(void *start) {
  struct block *b = live_block(FromMalloc, start);
  return b ? b->usable = b->size + 8 : 0;
}

void *heap_get(struct heap *heap, size_t n) {
  return get(FromHeap, heap, n, 16);
}

void heap_put(struct heap *heap, void *block) {
  release(FromHeap, heap, block);
}

void heap_clear(struct heap *heap) {
  for (struct block *b = blocks; b < blocks + block_count; ++b)
    if (b->pool == heap)
      heap_put(heap, b->start);
}

void *flagged_get(size_t n, int flags) {
  void *start = get(FromFlagged, NULL, n, 16);
  return start && flags & 2 ? memset(start, 0, n) : start;
}

void *flagged_get_if(size_t n, int flags) {
  return flags & 1 ? flagged_get(n, 0) : storage;
}

void flagged_put(void *block) { release(FromFlagged, NULL, block); }

void *arena_get(size_t n) { return get(FromArena, NULL, n, 16); }
