// What a wrapper can reach. The harness defines it all, out of inference's
// sight.

#ifndef WORLD_H
#define WORLD_H

#include <malloc.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct heap {
  struct heap *parent;
};

// profile.yaml describes these.
void *heap_get(struct heap *heap, size_t n);
void heap_put(struct heap *heap, void *block);
void heap_clear(struct heap *heap);
void *flagged_get(size_t n, int flags);
void *flagged_get_if(size_t n, int flags);
void flagged_put(void *block);
void *arena_get(size_t n);

extern struct heap other_heap;
extern jmp_buf on_error;

// Places in which to keep a block. remember() stores to `kept`.
extern void *kept;
extern uintptr_t kept_bits;
void remember(void *pointer);

// Aborts in the end, so that a loop that retries for ever can be run.
void wait_for_memory(void);

// Leaves by longjmp.
__attribute__((noreturn)) void raise_error(void);

// Each call of a wrapper is tried with these leaving by longjmp, and without.
void poll_events(void);
extern void (*on_event)(void);

extern size_t counter;
extern char *banner;   // Many bytes to copy from.
extern char label[];   // A short string of the same bytes.
extern char storage[]; // Memory that is no block.

#endif
