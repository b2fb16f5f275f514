// Starts tracing with the process, and reports at its end.

#include "Tracer.h"

#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>

static atomic_bool HasStarted, HasReported;
static atomic_uint Attached;
static bool IsClean = true;
/// This copy of the runtime is not in a library, which could be unloaded.
static bool IsInProgram;

/// Reads the first module, which is the program.
static int readProgram(struct dl_phdr_info *Module, UNUSED size_t Size,
                       UNUSED void *Context) {
  bool CanUnwind = false;
  for (int I = 0; I < Module->dlpi_phnum; ++I) {
    const ElfW(Phdr) *Segment = &Module->dlpi_phdr[I];
    uintptr_t Offset =
        (uintptr_t)&Attached - Module->dlpi_addr - Segment->p_vaddr;
    IsInProgram |= Segment->p_type == PT_LOAD && Offset < Segment->p_memsz;
    CanUnwind |=
        Segment->p_type == PT_GNU_EH_FRAME || Segment->p_type == PT_INTERP;
  }
  // GCC links a static program with no index of its frames. There the unwinder
  // aborts in an early constructor or a late destructor.
  if (!CanUnwind)
    TheOptions.Callers = 0;
  return 1;
}

/// Runs in a constructor, and so in one thread at a time.
static void start(void) {
  int Errno = errno;
  setUpOutput();
  dl_iterate_phdr(readProgram, NULL);
  watchForks();
  // A hook cannot be taken back.
  if (IsInProgram)
    installHooks();
  HasStarted = true;
  errno = Errno;
}

Site *sitesOf(struct TraceModule *Module) {
  Site *Sites = __atomic_load_n(&Module->Sites, __ATOMIC_ACQUIRE);
  // Before any constructor, the loader may call a program's own malloc. The C
  // library is not ready then, so such calls are not traced.
  if (Sites || !HasStarted || !enterRuntime())
    return Sites;
  Sites = Module->Sites ? Module->Sites : addModule(Module);
  __atomic_store_n(&Module->Sites, Sites, __ATOMIC_RELEASE);
  leaveRuntime();
  return Sites;
}

/// Tracing goes on afterwards, since other threads may still release twins.
static void reportAtExit(void) {
  abandonRuntime();
  if (atomic_exchange(&HasReported, true))
    return;
  prepareLeakCheck();
  int Before = 0;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &Before);
  enterRuntime();
  IsClean = reportSummary();
  leaveRuntime();
  pthread_setcancelstate(Before, NULL);
  allocfn_trace_v2_exiting();
}

static void stop(int Status, UNUSED void *Context) {
  reportAtExit();
  // glibc runs the remaining exit handlers, and flushes the files.
  if ((!IsClean && TheOptions.ExitCode) || (TheFindings.IsLost && !Status))
    exit(TheOptions.ExitCode ? (int)TheOptions.ExitCode : 1);
}

// Where several libraries have each linked the runtime, all call the first
// copy of these two, so they must not be inlined.

EXPORTED __attribute__((noinline)) void
allocfn_trace_v2_attach(struct TraceModule *Module) {
  ++Attached;
  if (!HasStarted)
    start();
  if (Module)
    sitesOf(Module);
}

EXPORTED __attribute__((noinline)) void allocfn_trace_v2_detach(void) {
  // The destructors of untraced libraries are still to come, and may release
  // blocks. A handler that is added now runs after them.
  if (--Attached == 0 && (!IsInProgram || on_exit(stop, NULL) != 0))
    stop(0, NULL);
}

// These let a program with no traced module say so.
__attribute__((constructor(101))) static void attachRuntime(void) {
  allocfn_trace_v2_attach(NULL);
}

__attribute__((destructor(101))) static void detachRuntime(void) {
  allocfn_trace_v2_detach();
}

/// LeakSanitizer's check is an exit handler of the program's, and ends the
/// process if it finds a leak. One that is added now runs just before it.
__attribute__((destructor)) static void precedeLeakCheck(void) {
  if (IsInProgram && checksLeaks())
    atexit(reportAtExit);
}
