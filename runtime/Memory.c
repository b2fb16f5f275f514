#include "Memory.h"

#include "Output.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

bool IsOutOfMemory;

void *mapBytes(size_t Bytes) {
  void *Start = mmap(NULL, Bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  IsOutOfMemory |= Start == MAP_FAILED;
  return Start == MAP_FAILED ? NULL : Start;
}

void *takeMemory(size_t Bytes) {
  // The order of these stores must hold for a fork between two of them.
  static char *volatile Chunk;
  static volatile size_t Left, Mapped;
  Bytes = (Bytes + 7) & ~(size_t)7;
  if (Bytes > Left) {
    size_t Wanted = MAX(Bytes, Mapped < 1 << 21 ? 1U << 18 : 1U << 21);
    Left = 0;
    Mapped += Wanted;
    IsOutOfMemory |= Mapped > TheOptions.MemoryMiB << 20;
    Chunk = IsOutOfMemory ? NULL : mapBytes(Wanted);
    if (!Chunk)
      return NULL;
    madvise(Chunk, Wanted, MADV_HUGEPAGE); // A long run saves many page faults.
    Left = Wanted;
  }
  Left -= Bytes;
  return Chunk + Left;
}

void *extend(Buffer *B, size_t Size) {
  if (B->Size + Size >= B->Room) {
    size_t Room = 2 * (B->Size + Size) + 4096;
    char *Larger = mapBytes(Room);
    if (!Larger)
      return NULL;
    if (B->Bytes)
      memcpy(Larger, B->Bytes, B->Size);
    freeBuffer(B);
    *B = (Buffer){Larger, B->Size, Room};
  }
  B->Size += Size;
  return B->Bytes + B->Size - Size;
}

void freeBuffer(Buffer *B) {
  if (B->Bytes)
    munmap(B->Bytes, B->Room);
}

void addPointer(Buffer *B, const void *Pointer) {
  const void **Place = (const void **)extend(B, sizeof Pointer);
  if (Place)
    *Place = Pointer;
}

void sortPointers(Buffer *B, int (*Compare)(const void *, const void *)) {
  const void **All = (const void **)B->Bytes;
  size_t Count = B->Size / sizeof *All;
  for (size_t Gap = Count / 2; Gap; Gap = Gap == 2 ? 1 : Gap * 5 / 11) {
    for (size_t I = Gap; I < Count; ++I) {
      const void *Moved = All[I];
      size_t J = I;
      for (; J >= Gap && Compare(All[J - Gap], Moved) > 0; J -= Gap)
        All[J] = All[J - Gap];
      All[J] = Moved;
    }
  }
}
