// What the sanitizer tells the runtime: each malloc and free, those of untraced
// code too, and the address of an error.

#include "Tracer.h"

bool HasHooks;

static void onMalloc(const void *Pointer, UNUSED size_t Size) {
  forgetRelease((uintptr_t)Pointer);
  if (!ThisThread.IsBusy)
    ThisThread.LastFromHeap = ~(uintptr_t)Pointer;
}

static void onFree(const void *Pointer) {
  bool IsTraced = ThisThread.LastToHeap == ~(uintptr_t)Pointer;
  ThisThread.LastToHeap = 0;
  if (IsTraced || !Pointer || ThisThread.IsBusy ||
      !__sanitizer_get_ownership(Pointer) || !enterRuntime())
    return;
  for (Family *F = UsedFamilies; F; F = F->NextUsed) {
    Block *B = blockAt(F, (uintptr_t)Pointer);
    // The bytes of a twin are being freed already.
    if (B && isTwin(B))
      B->TwinBytes = 0;
    if (B && B->IsWatched && (isTwin(B) || !blockOf(B->Partner)))
      retireBlock(B, now());
  }
  // A pool may have got its chunk by a call that is not traced.
  uint64_t Size = __sanitizer_get_allocated_size(Pointer);
  removeNested(
      &(Block){.Start = (uintptr_t)Pointer, .Size = Size, .HasParts = true},
      now());
  leaveRuntime();
}

/// If the program has touched a poisoned real block, the fault is the entry's.
static void onReport(UNUSED const char *Text) {
  if (!enterRuntime())
    return;
  uint64_t Address = (uintptr_t)__asan_get_report_address();
  const Block *B = pairedAround(Address, TheReal);
  if (B && B->IsPoisoned)
    report(NULL, (Finding){FalseClaim, .Block = B->From, B->From.At, "movable"},
           "the error above is an access to the pool's own copy of a block, "
           "and not to the one that the program was given");
  leaveRuntime();
}

void installHooks(void) {
  if (__sanitizer_install_malloc_and_free_hooks)
    HasHooks = __sanitizer_install_malloc_and_free_hooks(onMalloc, onFree);
  if (checksAddresses())
    __asan_set_error_report_callback(onReport);
}
