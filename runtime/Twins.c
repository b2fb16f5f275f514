// A sanitizer knows only the blocks of its own malloc. So the caller of a
// `movable` allocator gets a twin from there, with the real block's size,
// alignment and contents. The allocator itself runs unchanged:
//
//   p = pool_get(8);   the body returns a real block, and the caller its twin
//   pool_put(p);       the body gets the real block, and then the twin is freed
//
// While a twin is live its real block is poisoned, so that code which reaches
// it in another way is reported.

#include "Tracer.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

atomic_bool HasTwins;

bool isOnHeap(const Block *B) {
  for (Family *F = UsedFamilies; F && !B->IsWatched; F = F->NextUsed) {
    const Block *Outer = F == B->Of ? NULL : blockAtOrBelow(F, B->Start);
    if (Outer && Outer->IsWatched && Outer->State != Releasing &&
        endOf(B) <= endOf(Outer))
      return true;
  }
  return B->IsWatched;
}

/// Another process would not see what is written to a twin.
static bool isSharedMemory(uint64_t Address) {
  static uint64_t PrivateRegions[1024];
  uint64_t Size = getpagesize(), Page = Address / Size;
  uint64_t *Known = &PrivateRegions[Page % 1024];
  if (*Known == Page)
    return false;
  // Only a shared mapping can be mapped a second time in this way.
  void *Again = mremap(bytesAt(Page * Size), 0, Size, MREMAP_MAYMOVE);
  if (Again == MAP_FAILED)
    *Known = Page;
  else
    munmap(Again, Size);
  return Again != MAP_FAILED;
}

/// Returns the reason for the summary, or null if the block can have a twin.
static const char *whyNoTwin(const Block *B, const CallFrame *Call,
                             const NewBlock *New) {
  if (!entryHas(Call->At, TraceMovable))
    return "is not movable";
  if (!Call->IsBody && !entryHas(Call->At, TraceHook))
    return "was not compiled with tracing";
  if (New->Size == UNKNOWN_SIZE)
    return "has no size";
  // A copy would touch every page of what may be a mere reservation.
  if (New->Size > 1 << 28)
    return "was asked for more than 256 MiB";
  bool IsShared = !isOnHeap(B) && isSharedMemory(B->Start);
  return IsShared ? "hands out shared memory" : NULL;
}

static void noteUnchecked(Block *B, const CallFrame *Call, const char *Why) {
  // A library's other blocks are mappings and handles, or the sanitizer's own.
  if (B->IsUnchecked ||
      (entryHas(Call->At, TraceShipped) && !Call->IsBody && !B->HasPool))
    return;
  // So is that of a plain wrapper, unlike the first block of a chunk.
  if (__sanitizer_get_ownership(bytesAt(B->Start)) &&
      __sanitizer_get_allocated_size(bytesAt(B->Start)) / 8 <= B->Size)
    return;
  B->IsUnchecked = true;
  ++B->Of->UncheckedCount;
  B->Of->UncheckedEntry = symbolOf(Call->At);
  B->Of->WhyUnchecked = Why;
}

static bool isOnStack(uint64_t Address) {
  return Address - (uintptr_t)__builtin_frame_address(0) < 8 << 20 ||
         (checksAddresses() &&
          __asan_addr_is_in_fake_stack(__asan_get_current_fake_stack(),
                                       bytesAt(Address), NULL, NULL));
}

/// The pool, or code that has annotated a container, may have poisoned either.
static void copyBytes(uint64_t To, uint64_t From, uint64_t Size) {
  if (checksAddresses()) {
    __asan_unpoison_memory_region(bytesAt(To), Size);
    __asan_unpoison_memory_region(bytesAt(From), Size);
  }
  memcpy(bytesAt(To), bytesAt(From), Size);
}

static void setPoisoned(Block *Real, bool IsPoisoned) {
  // A word at either end may be shared with a neighbour.
  uint64_t From = (Real->Start + 7) / 8 * 8;
  uint64_t To = (Real->Start + Real->TwinBytes) / 8 * 8;
  if (From < To)
    (IsPoisoned ? __asan_poison_memory_region
                : __asan_unpoison_memory_region)(bytesAt(From), To - From);
  Real->IsPoisoned = IsPoisoned;
  fileBlock(Real);
}

void unpoison(Block *B, void *Unused) {
  (void)Unused;
  if (B->IsPoisoned)
    setPoisoned(B, false);
}

void hideReal(Block *Twin) {
  setRoot(Twin, !Twin->IsManual);
  Block *Real = blockOf(Twin->Partner);
  if (!Real)
    return;
  // The program's pointer may have been the only one into the chunk.
  setRoot(Real, true);
  // A buffer on the stack ends with no call, and poison would outlive it.
  if (!isOnHeap(Real) && isOnStack(Real->Start))
    Real->IsManual = Real->IsArena = false;
  else if (checksAddresses())
    setPoisoned(Real, true);
}

Block *makeTwin(Block *B, const CallFrame *Call, const NewBlock *New) {
  // Only a `manual` block can leak.
  if (!checksLeaks() || (!checksAddresses() && !B->IsManual) || isTwin(B))
    return NULL;
  for (unsigned I = 0; I < ThisThread.InsideCount; ++I)
    if (ThisThread.Inside[I] == B->Of)
      return NULL;
  const char *Why = whyNoTwin(B, Call, New);
  if (Why) {
    noteUnchecked(B, Call, Why);
    return NULL;
  }
  // A program may count on the real alignment, up to a page or a block's size.
  uint64_t Alignment = B->Start & -B->Start;
  while (Alignment > 4096 && Alignment / 2 >= New->Size &&
         Alignment > New->Alignment)
    Alignment /= 2;
  uint64_t Start = (uintptr_t)__interceptor_memalign(Alignment, New->Size);
  Block *Twin = Start ? insertBlock(newBlock(B->Of->Twins, Start)) : NULL;
  if (!Twin) {
    __interceptor_free(bytesAt(Start));
    return NULL;
  }
  copyBytes(Start, B->Start, New->Size);
  forgetRelease(Start);
  ThisThread.LastMade = Twin->Made;
  Twin->Thread = B->Thread;
  Twin->From = B->From;
  Twin->Size = Twin->Room = Twin->TwinBytes = B->TwinBytes = New->Size;
  Twin->FirstSize = B->FirstSize;
  Twin->SizeIsExact = entryHas(Call->At, TraceExactSize);
  Twin->RoomIsExact = Twin->IsWatched = B->IsHandedOn = true;
  Twin->IsManual = B->IsManual;
  Twin->IsArena = B->IsArena;
  Twin->HasPool = B->HasPool;
  Twin->Pool = B->Pool;
  Twin->Real = B->Start;
  Twin->Partner = handleOf(B);
  B->Partner = handleOf(Twin);
  B->Of->UncheckedCount -= B->IsUnchecked;
  if (!B->Of->TwinCount++)
    HasTwins = true;
  fileBlock(Twin);
  hideReal(Twin);
  return Twin;
}

Block *lendReal(Block *Twin, bool WithContents) {
  // The call may never end, if it throws or jumps.
  setRoot(Twin, true);
  Block *Real = blockOf(Twin->Partner);
  if (!Real)
    return NULL;
  unpoison(Real, NULL);
  setRoot(Real, false);
  if (WithContents)
    copyBytes(Real->Start, Twin->Start, Twin->TwinBytes);
  Real->State = Releasing;
  Real->Releaser = Twin->Releaser;
  return Real;
}

void freeTwin(Block *Twin) {
  Block *Real = blockOf(Twin->Partner);
  if (Real)
    unpoison(Real, NULL);
  // With no hooks, we would not have seen the program's own free of it.
  if (Twin->TwinBytes && __sanitizer_get_ownership(bytesAt(Twin->Start)))
    __interceptor_free(bytesAt(Twin->Start));
}

Block *twinAround(uint64_t Address) {
  for (Family *F = UsedFamilies; F; F = F->NextUsed) {
    Block *B = F->Twins ? NULL : blockAtOrBelow(F, Address);
    if (B && isTwin(B) && Address - B->Start <= B->TwinBytes)
      return B;
  }
  return NULL;
}

EXPORTED void *allocfn_trace_v2_real(uint64_t Address) {
  if (!HasTwins || !enterRuntime())
    return NULL;
  const Block *Twin = twinAround(Address);
  void *Real = Twin ? bytesAt(Twin->Real + (Address - Twin->Start)) : NULL;
  leaveRuntime();
  return Real;
}
