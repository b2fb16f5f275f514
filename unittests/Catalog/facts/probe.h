// The run-time checks of FactsTest.cpp. A program states no expectation: the
// test puts a call of probe_check, with what the tables claim, behind each
// allocation.

#ifndef ALLOCFN_PROBE_H
#define ALLOCFN_PROBE_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PROBE_BLOCKS = 16, PROBE_MOST_LIVE = 4 * PROBE_BLOCKS };

/// Runs `allocate`, which sets p, several times, and then `release` for each p.
/// The second round gets the memory that the first has dirtied.
#define PROBE(allocate, release)                                               \
  for (int probe_round = 0; probe_round < 2; ++probe_round) {                  \
    void *probe_kept[PROBE_BLOCKS];                                            \
    probe_is_on = 1;                                                           \
    for (int probe_i = 0; probe_i < PROBE_BLOCKS; ++probe_i) {                 \
      void *p = 0;                                                             \
      allocate;                                                                \
      probe_kept[probe_i] = p;                                                 \
    }                                                                          \
    probe_dirty();                                                             \
    for (int probe_i = 0; probe_i < PROBE_BLOCKS; ++probe_i) {                 \
      void *p = probe_kept[probe_i];                                           \
      release;                                                                 \
    }                                                                          \
  }

/// A program sets this where the library can tell how large a block is.
static size_t (*probe_usable_size)(void *);

static int probe_is_on;
static int probe_count;
static struct {
  char *start;
  size_t size;
} probe_live[PROBE_MOST_LIVE];

static void probe_require(int holds, const char *name, const char *otherwise) {
  if (holds)
    return;
  fprintf(stderr, "%s: the block %s\n", name, otherwise);
  _Exit(1);
}

/// Writes every byte that was claimed, and ends the round.
static void probe_dirty(void) {
  for (int i = 0; i < probe_count; ++i)
    memset(probe_live[i].start, 0xa5, probe_live[i].size);
  probe_count = probe_is_on = 0;
}

/// Returns the size that the block had, or 0 if it was not live.
static size_t probe_forget(char *block) {
  for (int i = 0; i < probe_count; ++i) {
    if (probe_live[i].start == block) {
      size_t size = probe_live[i].size;
      probe_live[i] = probe_live[--probe_count];
      return size;
    }
  }
  return 0;
}

static void probe_remember(const char *name, char *block, size_t size) {
  uintptr_t start = (uintptr_t)block;
  for (int i = 0; i < probe_count; ++i) {
    uintptr_t other = (uintptr_t)probe_live[i].start;
    probe_require(start + size <= other || other + probe_live[i].size <= start,
                  name, "overlaps another");
  }
  probe_require(probe_count < PROBE_MOST_LIVE, name, "is one too many to keep");
  probe_live[probe_count].start = block;
  probe_live[probe_count++].size = size;
}

#ifdef __cplusplus
extern "C" void probe_check(const char *, char *, char *, size_t, size_t, int);
#endif

/// A size or an alignment of 0 claims nothing. `old` is a realloc's old block.
void probe_check(const char *name, char *block, char *old, size_t size,
                 size_t alignment, int zeroed) {
  if (!probe_is_on)
    return;
  probe_require(block != 0, name, "is null");
  size_t kept = probe_forget(old);
  if (alignment) {
    probe_require((uintptr_t)block % alignment == 0, name, "is misaligned");
    printf("%s alignment\n", name);
  }
  if (size) {
    probe_require(!probe_usable_size || probe_usable_size(block) >= size, name,
                  "is smaller than claimed");
    probe_remember(name, block, size);
    printf("%s size\n", name);
  }
  // Of a realloc, only the added bytes.
  if (zeroed && kept < size) {
    for (size_t i = kept; i < size; ++i)
      probe_require(block[i] == 0, name, "is not zeroed");
    printf("%s zeroed\n", name);
  }
}

#endif
