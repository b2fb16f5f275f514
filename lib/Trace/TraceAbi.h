// What traced code and the runtime agree on. It is C, so that both can include
// it. The version in the functions' names changes with anything here, so that
// objects of another release fail to link.

#ifndef ALLOCFN_TRACE_TRACEABI_H
#define ALLOCFN_TRACE_TRACEABI_H

#include <stdint.h>

// NOLINTBEGIN(performance-enum-size): C11 cannot choose an enum's type.

enum TraceEntryFlag {
  TraceAllocates = 1 << 0,
  TraceReleases = 1 << 1,
  TraceResets = 1 << 2,
  /// The entry has a `pool`.
  TraceHasPool = 1 << 3,
  /// Its lifetime. With neither flag it is collected, counted or unknown.
  TraceManual = 1 << 4,
  TraceArena = 1 << 5,
  TraceLifetimeUnknown = 1 << 6,
  /// It has `size`, or it has `min-size`.
  TraceExactSize = 1 << 7,
  TraceMinSize = 1 << 8,
  TraceReleasesOnFailure = 1 << 9,
  /// `on-zero-size: allocates`: null is a failure even for 0 bytes.
  TraceAllocatesForZero = 1 << 10,
  /// It is not the user's: it is shipped, or made from LLVM's attributes.
  TraceShipped = 1 << 11,
  /// Its blocks may have twins.
  TraceMovable = 1 << 12,
  /// It describes a function pointer, and not a function.
  TraceHook = 1 << 13,
  /// It is a `free-some`.
  TraceSweeps = 1 << 14,
  TraceAssumed = 1 << 15,
  /// Its family has a `free-all` with a `pool`.
  TraceResetsByPool = 1 << 16,
  /// Every entry has this, so that its flags are not 0.
  TraceIsEntry = 1 << 17,
  /// Its block may start inside another of its family. A program may put any
  /// allocator in a hook, such as one that adds a header. And inference puts
  /// all that one reset ends in one family.
  TraceMayNest = 1 << 18,
};

enum TraceSiteFlag {
  /// The site is the body of the entry's function, and not a call of it.
  TraceBody = 1 << 0,
  /// The site is in a function that has an entry.
  TraceInEntry = 1 << 1,
  /// The callee works on its family's real blocks, and not on their twins.
  TraceSeesReal = 1 << 2,
  /// The call is `musttail`, or gives no way to find its new pointer.
  TraceResultUnseen = 1 << 3,
  /// The body is here only to be inlined. Other calls go to another copy.
  TraceCopyOfBody = 1 << 4,
  /// The call may fill a free list with new memory: see Parts.h.
  TraceGivesParts = 1 << 5,
};

/// What the entry claims of one call, given its operands.
enum TraceClaim {
  TraceZeroed = 1 << 0,
  /// TraceZeroed comes from `zeroed-if`.
  TraceZeroedByCondition = 1 << 1,
  TraceNotNull = 1 << 2,
};

/// The traced function lends the runtime this many 64-bit words for each call.
enum { TraceFrameWords = 14 };

// NOLINTEND(performance-enum-size)

/// Texts are offsets into TraceModule::Text. A list has one name a line.
struct TraceEntryRecord {
  uint32_t Symbol;
  /// The symbol, or the pattern that it fits.
  uint32_t ListedAs;
  uint32_t Family;
  uint32_t ReleasedFamilies;
  /// No fewer than that list has.
  uint32_t ReleasedCount;
  uint32_t Flags;
};

struct TraceSiteRecord {
  uint32_t Entry;
  uint32_t File;
  uint32_t Line;
  uint32_t Function;
  /// "free (line 5 of a.c)".
  uint32_t Text;
  uint32_t Flags;
};

/// The entries follow this, and then the sites.
struct TraceHeader {
  uint32_t EntryCount;
  uint32_t SiteCount;
  uint32_t TextSize;
  /// The families in which untraced code may make and release blocks.
  uint32_t SharedFamilies;
};

struct TraceModule {
  /// The runtime's own. Null at first.
  void *Sites;
  const struct TraceHeader *Header;
  const char *Text;
  /// Every entry of the user's profiles. It stands apart from Text, so that the
  /// linker keeps one copy.
  const char *OwnEntries;
};

#ifdef __cplusplus
extern "C" {
#endif

/// A module's first constructor and its last destructor call these. The last
/// detach prints the report.
void allocfn_trace_v2_attach(struct TraceModule *Module);
void allocfn_trace_v2_detach(void);

/// These stand around a call, or a body. No end follows if that throws or
/// leaves by longjmp. A size of all ones is unknown, and so is an alignment
/// that is no power of two.
///
/// Each returns the pointer that takes the place of the released or the new
/// one, or null. It also stores that in \p Slot, unless that is null.
void *allocfn_trace_v2_begin(void *Frame, struct TraceModule *Module,
                             uint64_t SiteIndex, uint64_t Released, void *Slot,
                             uint64_t Size, uint64_t Pool);
void *allocfn_trace_v2_end(void *Frame, uint64_t Made, void *Slot,
                           uint64_t Size, uint64_t Alignment, uint64_t Claims);

/// For an address in a twin, returns the same place in its real block. Returns
/// null for any other.
void *allocfn_trace_v2_real(uint64_t Address);

/// Follows a setjmp, and the start of a catch.
void allocfn_trace_v2_resume(void);

/// Precedes the end of the program. It clears the dead part of the stack, where
/// the addresses that tracing has left would hide leaks.
void allocfn_trace_v2_exiting(void);

/// Precedes a call that installs a signal handler.
void allocfn_trace_v2_signals(void);

/// Nonzero if untraced code may have run: see ControlFlow.cpp.
// NOLINTNEXTLINE(readability-identifier-naming): it is a symbol of the ABI.
extern uint32_t allocfn_trace_v2_untraced;

#ifdef __cplusplus
}
#endif

#endif
