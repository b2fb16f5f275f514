// The runtime's own memory. It does not come from malloc, which may be the very
// allocator that is being traced, or have been interrupted by a signal.

#ifndef ALLOCFN_RUNTIME_MEMORY_H
#define ALLOCFN_RUNTIME_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// Each returns zeroed bytes or null. Those of takeMemory are never given back,
/// and count against the limit.
void *mapBytes(size_t Bytes);
void *takeMemory(size_t Bytes);

/// Some request for memory has failed.
extern bool IsOutOfMemory;

/// Bytes that grow, for a report.
typedef struct {
  char *Bytes;
  size_t Size, Room;
} Buffer;

/// Adds \p Size zeroed bytes, and returns them or null. A zero follows them.
void *extend(Buffer *B, size_t Size);
void freeBuffer(Buffer *B);

/// For a buffer of pointers. The C library's qsort would call malloc.
void addPointer(Buffer *B, const void *Pointer);
void sortPointers(Buffer *B, int (*Compare)(const void *, const void *));

static inline void *bytesAt(uint64_t Address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): some allocators give integers.
  return (void *)(uintptr_t)Address;
}

/// Mixes one more word into a hash. Use the result's high bits.
static inline uint64_t mixHash(uint64_t Hash, uint64_t Word) {
  return (Hash ^ (Hash >> 29) ^ Word) * 0x9e3779b97f4a7c15U;
}

#endif
