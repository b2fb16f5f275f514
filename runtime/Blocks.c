// Each family has a splay tree. The layers of an allocator ask for the same
// block one after another, and such a tree finds it again at once.

#include "Blocks.h"

#include <string.h>

Family *UsedFamilies;
Block *AllRecords;
Family Empties = {.Name = "", .Own = &Empties};

_Atomic uint64_t Clock;
static Block *UnusedRecords, *PoolBuckets[1 << 14];
/// Where visitPool goes on. It moves along if that block leaves the list.
static Block *NextToVisit;
/// A later release whose address has the same hash takes the place. In a
/// global, the addresses would hide leaks. A place gets its slot in Blocks at
/// its first use, so that a short run touches few pages.
static struct {
  _Atomic uint64_t Starts[1 << 14];
  uint16_t Slots[1 << 14], SlotsUsed;
  ReleasedBlock Blocks[1 + (1 << 14)];
} *_Atomic Released;

/// Returns the new root: the block at \p Address, or else one next to it.
static Block *splay(Block *Root, uint64_t Address) {
  Block *Sides[2] = {NULL}, **Ends[2] = {&Sides[0], &Sides[1]};
  while (Root && Root->Start != Address) {
    bool Up = Root->Start < Address;
    Block *Child = Root->Children[Up];
    if (Child && (Up ? Child->Start < Address : Child->Start > Address)) {
      Root->Children[Up] = Child->Children[!Up];
      Child->Children[!Up] = Root;
      Root = Child;
    }
    if (!Root->Children[Up])
      break;
    *Ends[!Up] = Root;
    Ends[!Up] = &Root->Children[Up];
    Root = Root->Children[Up];
  }
  for (int Side = 0; Root && Side < 2; ++Side) {
    *Ends[Side] = Root->Children[Side];
    Root->Children[Side] = Sides[Side];
  }
  return Root;
}

/// Returns the block at \p Address, or else the next one above or below it.
static Block *nearest(Family *Of, uint64_t Address, bool Up) {
  Block *Root = Of->Blocks = splay(Of->Blocks, Address);
  if (!Root || Root->Start == Address || (Root->Start > Address) == Up)
    return Root;
  return Root->Children[Up] = splay(Root->Children[Up], Address);
}

Block *blockAtOrBelow(Family *Of, uint64_t Address) {
  return nearest(Of, Address, false);
}

Block *blockAt(Family *Of, uint64_t Address) {
  Block *Root = Of->Blocks = splay(Of->Blocks, Address);
  return Root && Root->Start == Address ? Root : NULL;
}

Block *nextInRange(Family *Of, uint64_t *From, uint64_t To) {
  Block *B = nearest(Of, *From, true);
  *From = B ? B->Start + 1 : To;
  return B && B->Start < To ? B : NULL;
}

Block *newBlock(Family *Of, uint64_t Start) {
  Block *B = UnusedRecords ? UnusedRecords : takeMemory(sizeof(Block));
  if (!B)
    return NULL;
  bool IsFresh = !UnusedRecords;
  UnusedRecords = IsFresh ? NULL : prefetch(B->Children[0]);
  memset(B, 0, offsetof(Block, NextRecord));
  B->NextRecord = IsFresh ? AllRecords : B->NextRecord;
  Of->NextUsed = Of->IsUsed ? Of->NextUsed : UsedFamilies;
  B->Start = Start;
  B->Of = Of;
  B->Size = UNKNOWN_SIZE;
  // A fork may come at any point, and repairBlocks trusts what is published.
  atomic_signal_fence(memory_order_seq_cst);
  AllRecords = IsFresh ? B : AllRecords;
  UsedFamilies = Of->IsUsed ? UsedFamilies : Of;
  Of->IsUsed = true;
  B->Born = B->Made = tick();
  return B;
}

Block *insertBlock(Block *B) {
  if (!B)
    return NULL;
  if (blockAt(B->Of, B->Start))
    removeBlock(B->Of->Blocks);
  Block *Root = splay(B->Of->Blocks, B->Start);
  bool Up = Root && Root->Start < B->Start;
  B->Children[!Up] = Root;
  B->Children[Up] = Root ? Root->Children[Up] : NULL;
  if (Root)
    Root->Children[Up] = NULL;
  return B->Of->Blocks = B;
}

/// A \p List of null takes \p B out of any.
static void moveToList(Block *B, Block **List) {
  if (B == NextToVisit)
    NextToVisit = B->NextInList;
  if (B->LinkInList) {
    *B->LinkInList = B->NextInList;
    if (B->NextInList)
      B->NextInList->LinkInList = B->LinkInList;
  }
  B->LinkInList = List;
  B->NextInList = List ? *List : NULL;
  if (B->NextInList)
    B->NextInList->LinkInList = &B->NextInList;
  if (List)
    *List = B;
}

static Block **bucketOf(uint64_t Pool) {
  return &PoolBuckets[mixHash(0, Pool) >> (64 - 14)];
}

void fileBlock(Block *B) {
  Block **OfPool = B->HasPool ? bucketOf(B->Pool) : NULL;
  moveToList(B, B->IsPoisoned ? &B->Of->Poisoned : OfPool);
}

void visitPool(uint64_t Pool, Visitor *Visit, const void *Context) {
  for (Block *B = *bucketOf(Pool); B; B = NextToVisit) {
    NextToVisit = prefetch(B->NextInList);
    if (B->Pool == Pool)
      Visit(B, Context);
  }
}

void removeBlock(Block *B) {
  B->Made = 0;
  splay(B->Of->Blocks, B->Start);
  Block *Lower = splay(B->Children[0], B->Start);
  if (Lower)
    Lower->Children[1] = B->Children[1];
  B->Of->Blocks = Lower ? Lower : B->Children[1];
  moveToList(B, NULL);
  if (B->Root)
    *B->Root = 0;
  B->Children[0] = UnusedRecords;
  UnusedRecords = B;
}

void repairBlocks(void) {
  memset((void *)PoolBuckets, 0, sizeof PoolBuckets);
  UnusedRecords = NextToVisit = NULL;
  for (Family *F = UsedFamilies; F; F = F->NextUsed)
    F->Blocks = F->Poisoned = NULL;
  for (Block *B = AllRecords; B; B = B->NextRecord) {
    B->LinkInList = NULL;
    if (B->Made)
      fileBlock(insertBlock(B));
  }
}

static size_t placeOfRelease(uint64_t Start) {
  // Neighbours stay neighbours, or each call would miss the processor's cache.
  uint64_t Near = Start & 0xfff0;
  return ((mixHash(0, Start - Near) >> 48) + Near / 16) % (1 << 14);
}

void rememberRelease(const Block *B) {
  if (!Released)
    Released = mapBytes(sizeof *Released);
  if (!Released || !B->From.At)
    return;
  size_t I = placeOfRelease(B->Start);
  if (!Released->Slots[I])
    Released->Slots[I] = ++Released->SlotsUsed;
  Released->Blocks[Released->Slots[I]] =
      (ReleasedBlock){B->Of, B->From, B->State == Live ? NULL : B->Releaser,
                      B->IsWatched ? UINT64_MAX : now()};
  atomic_store_explicit(&Released->Starts[I], B->Start, memory_order_relaxed);
}

const ReleasedBlock *findRelease(uint64_t Start) {
  size_t I = placeOfRelease(Start);
  bool IsThere = Released && Released->Starts[I] == Start;
  return IsThere ? &Released->Blocks[Released->Slots[I]] : NULL;
}

void forgetRelease(uint64_t Start) {
  if (Released && Released->Starts[placeOfRelease(Start)] == Start)
    Released->Starts[placeOfRelease(Start)] = 0;
}
