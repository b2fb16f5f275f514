// Which blocks LeakSanitizer takes to be reachable. It cannot see the records.
//
// An arena's twins, and the real blocks of all twins, are roots while the
// program runs, so that no check finds a false leak. That would hide an arena
// that is lost as a whole, so most of these roots go before the check at exit.

#include "Tracer.h"

#include <link.h>
#include <string.h>

/// The first roots are globals, since a region makes each check read /proc.
static uint64_t FirstRoots[1024];

void setRoot(Block *B, bool IsRoot) {
  enum { RootsAtOnce = 8192 };
  static uint64_t *Roots = FirstRoots;
  static size_t Left = sizeof FirstRoots / sizeof *Roots;
  if (IsRoot && !B->Root) {
    if (!Left) {
      Roots = takeMemory(RootsAtOnce * sizeof *Roots);
      if (!Roots)
        return;
      __lsan_register_root_region(Roots, RootsAtOnce * sizeof *Roots);
      Left = RootsAtOnce;
    }
    B->Root = &Roots[--Left];
  }
  if (B->Root)
    *B->Root = IsRoot ? B->Start : 0;
}

/// Returns true for a real block that the allocator is not working on.
static bool holdsStaleCopy(const Block *B) {
  return B && B->TwinBytes && !isTwin(B) &&
         (B->State == Kept || (B->State == Live && blockOf(B->Partner)));
}

static void hold(Block *B, UNUSED const void *Context) { B->IsHeld = true; }

/// A released block keeps no twin alive, as it would not on the sanitizer's
/// heap. Any other pointer keeps the arena that it points into: if its holder
/// is lost too, that is reported. \p In is null for a global.
__attribute__((no_sanitize("address", "thread"))) static void
scanWords(uint64_t From, uint64_t To, const Block *In) {
  for (From = (From + 7) / 8 * 8; From + 8 <= To; From += 8) {
    uint64_t *Word = bytesAt(From), Value = *Word;
    bool IsRoot = From - (uintptr_t)FirstRoots < sizeof FirstRoots;
    Block *Twin = Value && !IsRoot ? pairedAround(Value, TheTwin) : NULL;
    if (Twin && Twin->IsManual && holdsStaleCopy(pairedAround(From, TheReal)))
      __sync_bool_compare_and_swap(Word, Value, 0);
    else if (Twin && Twin->IsArena && Twin->HasPool && !Twin->IsHeld &&
             (!In || In->Pool != Twin->Pool) && !holdsStaleCopy(In))
      visitPool(Twin->Pool, hold, NULL);
  }
}

static int scanGlobals(struct dl_phdr_info *Module, UNUSED size_t Size,
                       UNUSED void *Context) {
  for (int I = 0; I < Module->dlpi_phnum; ++I) {
    const ElfW(Phdr) *Segment = &Module->dlpi_phdr[I];
    uint64_t Start = Module->dlpi_addr + Segment->p_vaddr;
    if (Segment->p_type == PT_TLS)
      Start = (uintptr_t)Module->dlpi_tls_data;
    bool IsData = Segment->p_type == PT_LOAD && (Segment->p_flags & PF_W);
    if ((IsData || (Segment->p_type == PT_TLS && Start)) && enterRuntime()) {
      scanWords(Start, Start + Segment->p_memsz, NULL);
      leaveRuntime();
    }
  }
  return 0;
}

/// Makes \p Twin reachable just if its chunk is, by a pointer in the real
/// block.
static void tieToChunk(Block *Twin) {
  Block *Real = blockOf(Twin->Partner);
  if (!Real || !Twin->HasPool || Twin->IsHeld || !Real->IsOnHeap)
    return;
  setRoot(Real, false);
  uint64_t Word = (Real->Start + 7) / 8 * 8;
  if (Word + 8 > Real->Start + Real->TwinBytes || mayBeSwept(Twin))
    return;
  unpoison(Real);
  *(uint64_t *)bytesAt(Word) = Twin->Start;
  setRoot(Twin, false);
}

void prepareLeakCheck(void) {
  if (!TwinsLeft)
    return;
  // The loader's lock comes before ours.
  dl_iterate_phdr(scanGlobals, NULL);
  if (!enterRuntime())
    return;
  for (const Block *B = AllRecords; B; B = B->NextRecord)
    if (B->Made && holdsStaleCopy(B) && B->IsOnHeap)
      scanWords(B->Start, B->Start + B->TwinBytes, B);
    else if (B->Made && B->IsWatched && B->State == Live && !B->HasParts)
      scanWords(B->Start, endOf(B), B);
  for (Block *B = AllRecords; B; B = B->NextRecord)
    if (B->Made && isTwin(B) && B->IsManual && mayBeSwept(B))
      setRoot(B, true);
    else if (B->Made && isTwin(B) && B->IsArena && B->State == Live)
      tieToChunk(B);
  leaveRuntime();
}

EXPORTED __attribute__((noinline)) void allocfn_trace_v2_exiting(void) {
  char Used[2048];
  if (checksLeaks())
    explicit_bzero(Used, sizeof Used);
}
