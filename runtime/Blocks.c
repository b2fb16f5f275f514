// Each family has a splay tree. The layers of an allocator ask for the same
// block one after another, and such a tree finds it again at once.

#include "Blocks.h"

#include <string.h>

Family *UsedFamilies;
Block *AllRecords;
Family Empties = {.Name = "", .Own = &Empties};

static _Atomic uint64_t Clock;
static Block *UnusedRecords, *PoolBuckets[1 << 14];
/// The blocks that visitPool has yet to visit. Removing one takes it out.
static Block *Unvisited;
/// A later release whose address has the same hash takes the place. In a
/// global, the addresses would hide leaks.
static ReleasedBlock *_Atomic Released;

uint64_t now(void) { return Clock; }

uint64_t tick(void) {
  atomic_store_explicit(&Clock, Clock + 1, memory_order_relaxed);
  return Clock;
}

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

void visitRange(Family *Of, uint64_t From, uint64_t To, Visitor *Visit,
                void *Context) {
  for (Block *B = nearest(Of, From, true); B && B->Start < To;
       B = nearest(Of, From, true)) {
    From = B->Start + 1;
    Visit(B, Context);
  }
}

uint64_t endOf(const Block *B) {
  uint64_t Size = B->Size == UNKNOWN_SIZE ? 1 : B->Size;
  return Size > UINT64_MAX - B->Start ? UINT64_MAX : B->Start + Size;
}

Block *newBlock(Family *Of, uint64_t Start) {
  Block *B = UnusedRecords ? UnusedRecords : takeMemory(sizeof(Block));
  if (!B)
    return NULL;
  bool IsFresh = !UnusedRecords;
  UnusedRecords = B->Children[0];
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

void visitPool(uint64_t Pool, Visitor *Visit, void *Context) {
  for (Block **Bucket = bucketOf(Pool); *Bucket;)
    moveToList(*Bucket, &Unvisited);
  for (Block *B = Unvisited; B; B = Unvisited) {
    fileBlock(B);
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
  UnusedRecords = Unvisited = NULL;
  for (Family *F = UsedFamilies; F; F = F->NextUsed)
    F->Blocks = F->Poisoned = NULL;
  for (Block *B = AllRecords; B; B = B->NextRecord) {
    B->LinkInList = NULL;
    if (B->Made)
      fileBlock(insertBlock(B));
  }
}

static ReleasedBlock *placeOfRelease(uint64_t Start) {
  // Neighbours stay neighbours, or each call would miss the processor's cache.
  uint64_t Near = Start & 0xfff0;
  return &Released[((mixHash(0, Start - Near) >> 48) + Near / 16) % (1 << 14)];
}

void rememberRelease(const Block *B) {
  if (!Released)
    Released = mapBytes(sizeof(ReleasedBlock) << 14);
  if (!Released || !B->From.At)
    return;
  ReleasedBlock *Place = placeOfRelease(B->Start);
  atomic_store_explicit(&Place->Start, B->Start, memory_order_relaxed);
  Place->Of = B->Of;
  Place->From = B->From;
  Place->Releaser = B->State == Live ? NULL : B->Releaser;
  Place->Time = B->IsWatched ? UINT64_MAX : now();
}

const ReleasedBlock *findRelease(uint64_t Start) {
  const ReleasedBlock *Found = Released ? placeOfRelease(Start) : NULL;
  return Found && Found->Start == Start ? Found : NULL;
}

void forgetRelease(uint64_t Start) {
  if (findRelease(Start))
    placeOfRelease(Start)->Start = 0;
}
