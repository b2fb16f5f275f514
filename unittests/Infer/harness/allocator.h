// An allocator that records its blocks and fails on request. The linker's
// --wrap puts it in the place of the C library's.

#ifndef ALLOCATOR_H
#define ALLOCATOR_H

#include "observation.h"
#include "world.h"

// What new memory is filled with.
enum { UNWRITTEN = 0xab };
enum { LARGEST_BLOCK = 1 << 14, MOST_REQUESTS = 80, SCRIPTED_REQUESTS = 4 };

struct block {
  unsigned char *start;
  size_t size, usable;
  enum Allocator origin;
  struct heap *pool, *released_to;
  bool live;
};

// Blocks never share an address, and released ones stay in the list.
extern struct block blocks[];
extern int block_count;

struct script {
  // The answers to the first requests, as in Observation. Any that are missing
  // are granted, and added.
  char answers[SCRIPTED_REQUESTS + 1];
  // The answers that each could get, in the order in which they are tried.
  const char *options[SCRIPTED_REQUESTS];
  int requests;
  bool asked_for_zero;
  // Memory that is no block, and whether it was given to a free all the same.
  const void *watched;
  bool watched_is_released;
};
extern struct script script;

// Returns memory between two pages that cannot be touched, so that a wrapper
// that overruns it crashes before it can harm the harness.
unsigned char *guarded_memory(size_t size);

void forget_blocks(void);

// Makes a block without consulting the script.
struct block *make_block(enum Allocator origin, struct heap *pool, size_t size,
                         size_t alignment);

// Returns a new block, or null if the script refuses it.
void *get(enum Allocator origin, struct heap *pool, size_t size,
          size_t alignment);

// A wrong pointer releases nothing, which is what the judge will notice.
void release(enum Allocator origin, struct heap *pool, void *start);

// Returns whether the script has a callee jump or throw now.
bool is_interrupted(void);

// Returns the block that `pointer` is in or just past, or null.
struct block *block_around(uintptr_t pointer);

// Returns true for a pointer that has left its block.
bool is_between_blocks(const void *pointer);

#endif
