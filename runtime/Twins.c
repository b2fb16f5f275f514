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
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/single_threaded.h>
#include <unistd.h>

volatile size_t TwinsLeft;

/// Returns true for the sanitizer's heap and the program's globals.
static bool isPlainMemory(const Block *B) {
  return B->IsOnHeap || B->Start < (uintptr_t)sbrk(0);
}

/// Another process would not see what is written to a twin.
static bool isSharedMemory(const Block *B) {
  // The kernel puts these bytes on the main stack, far from other mappings.
  if (getauxval(AT_RANDOM) - B->Start < 1 << 23)
    return false;
  // Only a shared mapping can be mapped a second time in this way.
  size_t Page = getpagesize();
  void *Again = mremap(bytesAt(B->Start & -Page), 0, Page, MREMAP_MAYMOVE);
  return Again != MAP_FAILED && munmap(Again, Page) == 0;
}

/// Returns the reason for the summary, or null if the block can have a twin.
static const char *whyNoTwin(const Block *B, const CallFrame *Call,
                             const NewBlock *New) {
  if (!entryHas(Call->At, TraceMovable))
    return "is not movable";
  if (!Call->IsBody && !entryHas(Call->At, TraceHook))
    return "was not compiled with tracing";
  for (unsigned I = 0; I < ThisThread.InsideCount; ++I)
    if (ThisThread.Inside[I] == B->Of)
      return "ran inside another entry of its family";
  // The handler may have interrupted the sanitizer's malloc.
  if (ThisThread.MayBeInHandler)
    return "ran with a signal blocked, as in a handler";
  if (New->Size == UNKNOWN_SIZE)
    return "has no size";
  // A copy would touch every page of what may be a mere reservation.
  if (New->Size > 1 << 28)
    return "was asked for more than 256 MiB";
  return !isPlainMemory(B) && isSharedMemory(B) ? "gave shared memory" : NULL;
}

static void noteUnchecked(Block *B, const CallFrame *Call, const char *Why) {
  // A library's other blocks are mappings and handles, or the sanitizer's own,
  // as a plain wrapper's is. LeakSanitizer 14 crashes on a foreign address.
  if ((entryHas(Call->At, TraceShipped) && !Call->IsBody && !B->HasPool) ||
      (!ThisThread.MayBeInHandler && (B->IsWatched || checksAddresses()) &&
       __sanitizer_get_ownership(bytesAt(B->Start)) &&
       __sanitizer_get_allocated_size(bytesAt(B->Start)) / 8 <= B->Size))
    return;
  B->Of->UncheckedCount += !B->IsUnchecked;
  B->IsUnchecked = true;
  B->Of->UncheckedEntry = symbolOf(Call->At);
  B->Of->WhyUnchecked = Why;
}

/// A pointer into the block itself, as in a short std::string, moves with it.
/// memcpy would report the bytes that a pool or a container has poisoned.
static void copyBytes(uint64_t To, uint64_t From, uint64_t Size) {
  volatile PointerSlot *Words = bytesAt(To);
  for (uint64_t I = 0; I < Size / sizeof *Words; ++I) {
    uint64_t Word = (uintptr_t)((PointerSlot *)bytesAt(From))[I].Pointer;
    Words[I].Pointer = bytesAt(Word - From < Size ? Word - From + To : Word);
  }
  for (uint64_t I = Size - Size % sizeof *Words; I < Size; ++I)
    ((volatile char *)Words)[I] = ((char *)bytesAt(From))[I];
}

static void setPoisoned(Block *Real, bool IsPoisoned) {
  // A word at either end may be shared with a neighbour. And a pool with no
  // lock reads the link in a block that another thread has just taken.
  bool MayRace = IsPoisoned && !__libc_single_threaded;
  uint64_t From = (Real->Start + 7) / 8 * 8 + (MayRace ? 16 : 0);
  uint64_t To = (Real->Start + Real->TwinBytes) / 8 * 8;
  if (From < To)
    (IsPoisoned ? __asan_poison_memory_region
                : __asan_unpoison_memory_region)(bytesAt(From), To - From);
  Real->IsPoisoned = IsPoisoned;
  fileBlock(Real);
}

void unpoison(Block *B) {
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
  // Poison must not outlive the block. Unpoisoned, its bytes would hide leaks.
  if (checksAddresses() && endsByCall(Real))
    setPoisoned(Real, true);
  else if (!checksAddresses())
    memset(bytesAt(Real->Start), 0, Real->TwinBytes);
}

Block *makeTwin(Block *B, const CallFrame *Call, const NewBlock *New) {
  if (!checksLeaks() || isTwin(B))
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
  ++TwinsLeft;
  copyBytes(Start, B->Start, New->Size);
  forgetRelease(Start);
  ThisThread.LastMade = handleOf(Twin);
  Twin->Thread = B->Thread;
  Twin->From = B->From;
  Twin->Size = Twin->Room = Twin->TwinBytes = B->TwinBytes = New->Size;
  Twin->FirstSize = B->FirstSize;
  Twin->SizeIsExact = entryHas(Call->At, TraceExactSize);
  Twin->RoomIsExact = Twin->IsWatched = Twin->IsOnHeap = B->IsHandedOn = true;
  Twin->IsManual = B->IsManual;
  Twin->IsArena = B->IsArena;
  Twin->HasPool = B->HasPool;
  Twin->Pool = B->Pool;
  Twin->Real = B->Start;
  Twin->Partner = handleOf(B);
  B->Partner = handleOf(Twin);
  B->Of->UncheckedCount -= B->IsUnchecked;
  B->IsUnchecked = false;
  ++B->Of->TwinCount;
  fileBlock(Twin);
  hideReal(Twin);
  return Twin;
}

Block *lendReal(Block *Twin, bool IsOneOfMany) {
  // The call may never end, if it throws or jumps.
  setRoot(Twin, Twin->State != Live || !Twin->IsManual);
  Block *Real = blockOf(Twin->Partner);
  if (!Real)
    return NULL;
  unpoison(Real);
  setRoot(Real, Twin->State == Live);
  // At a reset or a sweep the real bytes may be gone, read-only or in use.
  if (!IsOneOfMany || (isPlainMemory(Real) && !mayBeSwept(Twin)))
    copyBytes(Real->Start, Twin->Start, Real->TwinBytes);
  Real->State = Twin->State;
  Real->Releaser = Twin->Releaser;
  return Real;
}

void removeTwin(Block *Twin) {
  if (blockOf(Twin->Partner))
    unpoison(Twin->Partner.Record);
  // The sanitizer cannot be called in a handler, so the twin stays as no leak.
  if (Twin->TwinBytes && ThisThread.MayBeInHandler) {
    Twin->State = Kept;
    setRoot(Twin, true);
    return;
  }
  // With no hooks, we would not have seen the program's own free of it.
  void *Bytes = bytesAt(Twin->Start);
  if (Twin->TwinBytes && (HasHooks || __sanitizer_get_ownership(Bytes)))
    __interceptor_free(Bytes);
  removeBlock(Twin);
  --TwinsLeft;
}

Block *pairedAround(uint64_t Address, PairSide Side) {
  for (Family *F = UsedFamilies; F; F = F->NextUsed) {
    bool IsOfSide = Side == (F == F->Own ? TheReal : TheTwin);
    Block *B = IsOfSide ? blockAtOrBelow(F, Address) : NULL;
    if (B && Address - B->Start < B->TwinBytes + isTwin(B))
      return B;
  }
  return NULL;
}

EXPORTED void *allocfn_trace_v2_real(uint64_t Address) {
  if (!TwinsLeft || !enterRuntime())
    return NULL;
  const Block *Twin = pairedAround(Address, TheTwin);
  void *Real = Twin ? bytesAt(Twin->Real + (Address - Twin->Start)) : NULL;
  leaveRuntime();
  return Real;
}
