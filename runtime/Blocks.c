// Each family has a splay tree. The layers of an allocator ask for the same
// block one after another, and such a tree finds it again at once.

#include "Blocks.h"

#include "Memory.h"

enum { PoolBucketBits = 14, ReleasedBits = 16 };

static _Atomic uint64_t Clock;
static Family *FirstUsedFamily;
static Block *UnusedRecords;
static Block *PoolBuckets[1 << PoolBucketBits];
/// A later release whose address has the same hash takes the place.
static ReleasedBlock Released[1 << ReleasedBits];

uint64_t now(void) {
  return atomic_load_explicit(&Clock, memory_order_relaxed);
}

uint64_t tick(void) {
  uint64_t Next = now() + 1;
  atomic_store_explicit(&Clock, Next, memory_order_relaxed);
  return Next;
}

Family *usedFamilies(void) { return FirstUsedFamily; }

static bool isBefore(const Block *B, uint64_t Start, uint64_t Born) {
  return B->Start != Start ? B->Start < Start : B->Born <= Born;
}

/// Returns the new root: one of the two blocks between which the place lies.
static Block *splay(Block *Root, uint64_t Start, uint64_t Born) {
  if (!Root)
    return NULL;
  Block *Lower = NULL, **LowerEnd = &Lower;
  Block *Higher = NULL, **HigherEnd = &Higher;
  for (;;) {
    if (isBefore(Root, Start, Born)) {
      Block *Child = Root->Right;
      if (Child && isBefore(Child, Start, Born)) {
        Root->Right = Child->Left;
        Child->Left = Root;
        Root = Child;
      }
      if (!Root->Right)
        break;
      *LowerEnd = Root;
      LowerEnd = &Root->Right;
      Root = Root->Right;
    } else {
      Block *Child = Root->Left;
      if (Child && !isBefore(Child, Start, Born)) {
        Root->Left = Child->Right;
        Child->Right = Root;
        Root = Child;
      }
      if (!Root->Left)
        break;
      *HigherEnd = Root;
      HigherEnd = &Root->Left;
      Root = Root->Left;
    }
  }
  *LowerEnd = Root->Left;
  *HigherEnd = Root->Right;
  Root->Left = Lower;
  Root->Right = Higher;
  return Root;
}

/// The two sides of a place: the last block up to it, and the first behind it.
static Block *blockUpTo(Family *Of, uint64_t Start, uint64_t Born) {
  Block *Root = Of->Blocks = splay(Of->Blocks, Start, Born);
  if (!Root || isBefore(Root, Start, Born))
    return Root;
  return Root->Left = splay(Root->Left, Start, Born);
}

Block *blockAfter(Family *Of, uint64_t Start, uint64_t Born) {
  Block *Root = Of->Blocks = splay(Of->Blocks, Start, Born);
  if (!Root || !isBefore(Root, Start, Born))
    return Root;
  return Root->Right = splay(Root->Right, Start, Born);
}

Block *blockAtOrBelow(Family *Of, uint64_t Address) {
  return blockUpTo(Of, Address, UINT64_MAX);
}

Block *blockAt(Family *Of, uint64_t Address) {
  Block *B = blockAtOrBelow(Of, Address);
  return B && B->Start == Address ? B : NULL;
}

bool sharesAddress(const Block *B) {
  const Block *Older = blockUpTo(B->Of, B->Start, B->Born - 1);
  return Older && Older->Start == B->Start;
}

uint64_t endOf(const Block *B) {
  uint64_t Size = B->Size == UNKNOWN_SIZE ? 1 : B->Size;
  return Size > UINT64_MAX - B->Start ? UINT64_MAX : B->Start + Size;
}

Block *addBlock(Family *Of, uint64_t Start) {
  Block *B = UnusedRecords ? UnusedRecords : takeMemory(sizeof(Block));
  if (!B)
    return NULL;
  UnusedRecords = B->Left;
  uint64_t Time = tick();
  *B = (Block){.Start = Start, .Born = Time, .Made = Time, .Of = Of};

  Block *Root = splay(Of->Blocks, Start, Time);
  if (Root && isBefore(Root, Start, Time)) {
    B->Left = Root;
    B->Right = Root->Right;
    Root->Right = NULL;
  } else if (Root) {
    B->Right = Root;
    B->Left = Root->Left;
    Root->Left = NULL;
  }
  if (!Of->IsUsed) {
    Of->IsUsed = true;
    Of->NextUsed = FirstUsedFamily;
    FirstUsedFamily = Of;
  }
  return Of->Blocks = B;
}

static void unlinkFromPool(Block *B) {
  if (!B->LinkInPool)
    return;
  *B->LinkInPool = B->NextInPool;
  if (B->NextInPool)
    B->NextInPool->LinkInPool = B->LinkInPool;
  B->LinkInPool = NULL;
}

static void moveToList(Block *B, Block **List) {
  unlinkFromPool(B);
  B->NextInPool = *List;
  if (*List)
    (*List)->LinkInPool = &B->NextInPool;
  B->LinkInPool = List;
  *List = B;
}

static Block **bucketOf(uint64_t Pool) {
  return &PoolBuckets[mixHash(0, Pool) >> (64 - PoolBucketBits)];
}

void setPool(Block *B, uint64_t Pool) {
  B->Pool = Pool;
  moveToList(B, bucketOf(Pool));
}

void visitPool(uint64_t Pool, void (*Visit)(Block *, void *), void *Context) {
  // Whatever Visit removes leaves this list too.
  static Block *Unvisited;
  Block **Bucket = bucketOf(Pool);
  while (*Bucket)
    moveToList(*Bucket, &Unvisited);
  while (Unvisited) {
    Block *B = Unvisited;
    moveToList(B, Bucket);
    if (B->Pool == Pool)
      Visit(B, Context);
  }
}

void removeBlock(Block *B) {
  // Split the tree behind B, which is then the last of the lower part.
  Block *Root = splay(B->Of->Blocks, B->Start, B->Born);
  if (Root == B) {
    Root = splay(B->Left, B->Start, B->Born);
    if (Root)
      Root->Right = B->Right;
    else
      Root = B->Right;
  } else {
    Root->Left = splay(Root->Left, B->Start, B->Born)->Left;
  }
  B->Of->Blocks = Root;
  unlinkFromPool(B);
  B->Made = 0;
  B->Left = UnusedRecords;
  UnusedRecords = B;
}

void removeNested(const Block *B, uint64_t Until) {
  uint64_t End = B->IsHeader ? B->Start + B->Room : endOf(B);
  for (Family *F = FirstUsedFamily; F; F = F->NextUsed) {
    if (F == B->Of && !B->IsHeader)
      continue;
    // One of 0 bytes may stand at the very end, behind a header.
    for (Block *Part = blockAfter(F, B->Start, 0);
         Part && (Part->Start < End || (Part->Start == End && !Part->Room));) {
      Block *Next = blockAfter(F, Part->Start, Part->Born);
      if (Part->Born > B->Born && Part->Born <= Until) {
        if (Part->State != Live)
          rememberRelease(Part);
        removeBlock(Part);
      }
      Part = Next;
    }
  }
}

static ReleasedBlock *placeOfRelease(uint64_t Start) {
  // Neighbours stay neighbours, or each call would miss the processor's cache.
  uint64_t Near = Start & 0xfff0;
  uint64_t Region = mixHash(0, Start - Near) >> (64 - ReleasedBits);
  return &Released[(Region + Near / 16) % (1 << ReleasedBits)];
}

void rememberRelease(const Block *B) {
  if (!B->IsForeign && (B->IsWatched || !B->Of->IsShared))
    *placeOfRelease(B->Start) =
        (ReleasedBlock){B->Start, B->Of, B->From,
                        B->State == Live ? NULL : B->Releaser, B->IsWatched};
}

const ReleasedBlock *findRelease(uint64_t Start) {
  const ReleasedBlock *Found = placeOfRelease(Start);
  if (!Start || Found->Start != Start)
    return NULL;
  // Since then, a call that we lost sight of may have made a block there.
  return Found->WasWatched || !Found->Of->IsShared ? Found : NULL;
}

void forgetRelease(uint64_t Start) {
  if (findRelease(Start))
    placeOfRelease(Start)->Start = 0;
}
