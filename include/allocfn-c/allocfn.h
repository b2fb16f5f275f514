// The C API: tells which calls allocate, reallocate or free heap memory.
//
// Ownership. Dispose of each config, recognizer and heap call once, in any
// order: none needs another, or the module, to stay alive. A `char **`
// receives a message to give to LLVMDisposeMessage, or NULL. A `const char *`
// result belongs to its heap call, and an LLVMValueRef to its module.
//
// Strings. Those passed in come with a length and need no terminator. Those
// passed out are always terminated.
//
// NULL. Any pointer may be NULL. An out-pointer is then skipped, and a handle
// gives an error, NULL, 0, "", or the value that says "none" or "unknown".
//
// Enums are ints, and may gain values in a later release: give a switch a
// default that assumes nothing. allocfn/Facts.h and allocfn/HeapCall.h say more
// about the names that they share with this file.

#ifndef ALLOCFN_C_ALLOCFN_H
#define ALLOCFN_C_ALLOCFN_H

#include "llvm-c/Types.h"

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(performance-enum-size): before C23 an enum has no base type. */

typedef struct AllocFnOpaqueConfig *AllocFnConfigRef;
typedef struct AllocFnOpaqueRecognizer *AllocFnRecognizerRef;
typedef struct AllocFnOpaqueHeapCall *AllocFnHeapCallRef;

/// \name Which libraries and profiles are used beyond the target's own
/// A function that returns an LLVMBool returns 0 on success, as in llvm-c.
/// Otherwise it has changed nothing, and \p OutMessage says why.
/// @{

AllocFnConfigRef AllocFnCreateConfig(void);
void AllocFnDisposeConfig(AllocFnConfigRef Config);

/// Switches on a shipped library.
LLVMBool AllocFnConfigUse(AllocFnConfigRef Config, const char *Name,
                          size_t NameLength, char **OutMessage);

/// Adds a YAML profile. Its entries win over libraries and earlier profiles.
LLVMBool AllocFnConfigAddFile(AllocFnConfigRef Config, const char *Path,
                              size_t PathLength, char **OutMessage);

/// Like AllocFnConfigAddFile. \p Name stands for the file in messages.
LLVMBool AllocFnConfigAddText(AllocFnConfigRef Config, const char *Text,
                              size_t TextLength, const char *Name,
                              size_t NameLength, char **OutMessage);

/// Says that \p Symbol has the prototype and facts of \p Existing, a symbol of
/// a shipped library or an earlier profile.
LLVMBool AllocFnConfigAddLike(AllocFnConfigRef Config, const char *Symbol,
                              size_t SymbolLength, const char *Existing,
                              size_t ExistingLength, char **OutMessage);

/// Says that there is no hosted library, whatever the IR says.
void AllocFnConfigSetFreestanding(AllocFnConfigRef Config, LLVMBool Value);

/// Says that the module was linked and internalized, so that AllocFnIdentify
/// accepts a local definition with an entry's symbol and prototype.
void AllocFnConfigSetWholeProgram(AllocFnConfigRef Config, LLVMBool Value);

/// @}
/// \name Asking about a call
/// Queries are safe from several threads while nobody changes the LLVMContext.
/// @{

/// Returns a recognizer for any module with the target of \p Module, or NULL if
/// that is NULL. Without a \p Config it uses the target's own libraries. Later
/// changes to \p Config do not reach it.
AllocFnRecognizerRef AllocFnCreateRecognizer(LLVMModuleRef Module,
                                             AllocFnConfigRef Config);
void AllocFnDisposeRecognizer(AllocFnRecognizerRef Recognizer);

/// Returns the facts of \p Value if it is a heap call whose library semantics
/// may be assumed, and otherwise NULL. This is the question of an optimizer.
AllocFnHeapCallRef AllocFnMatch(AllocFnRecognizerRef Recognizer,
                                LLVMValueRef Value);

/// Like AllocFnMatch, but asks only which allocator is called. This is the
/// question of a leak checker or of instrumentation.
AllocFnHeapCallRef AllocFnIdentify(AllocFnRecognizerRef Recognizer,
                                   LLVMValueRef Value);

void AllocFnDisposeHeapCall(AllocFnHeapCallRef Call);

/// See docs/rules.md. The numbers are in no order, so do not compare with `<`.
typedef int AllocFnVerdict;
enum {
  /// The value is no call, or an argument is NULL.
  AllocFnVerdictNone = -1,
  // Neither identified nor matched:
  AllocFnVerdictIndirectCall = 0,
  AllocFnVerdictNotEnabled = 1,
  AllocFnVerdictUnknownName = 2,
  AllocFnVerdictPrototypeMismatch = 3,
  AllocFnVerdictCallMismatch = 4,
  AllocFnVerdictLocalLinkage = 5,
  AllocFnVerdictConditional = 6,
  // Identified, but not matched:
  AllocFnVerdictFreestanding = 7,
  AllocFnVerdictNoBuiltin = 8,
  AllocFnVerdictDefinedHere = 9,
  AllocFnVerdictAssumed = 11,
  // Identified and matched:
  AllocFnVerdictRecognized = 10
};

/// Returns the verdict on \p Value. \p OutMessage always receives one line that
/// names the cause, whose wording may change.
AllocFnVerdict AllocFnExplain(AllocFnRecognizerRef Recognizer,
                              LLVMValueRef Value, char **OutMessage);

/// @}
/// \name The facts of a call
/// They are those at the time of the query: later changes to the IR do not
/// reach them. Where there is no answer, an out-pointer receives 0.
/// @{

/// Not AllocFnKind, which is a name in LLVM's C++ API.
typedef int AllocFnCallKind;
enum {
  /// Only for a NULL call.
  AllocFnKindNone = -1,
  AllocFnKindAlloc = 0,
  AllocFnKindRealloc = 1,
  AllocFnKindFree = 2,
  /// Releases every block of a pool.
  AllocFnKindFreeAll = 3,
  /// Releases some blocks of a pool. Any at the released place is among them.
  AllocFnKindFreeSome = 4
};
AllocFnCallKind AllocFnGetKind(AllocFnHeapCallRef Call);

/// Returns the callee's name without the target's decoration, a hook's slot, or
/// "" for an indirect call that is described by its attributes.
const char *AllocFnGetSymbol(AllocFnHeapCallRef Call, size_t *OutLength);

/// Returns the family of the blocks, or "" if that is unknown. To pair calls
/// use AllocFnMayRelease: some frees take the blocks of several families.
const char *AllocFnGetFamily(AllocFnHeapCallRef Call, size_t *OutLength);

/// Returns true if \p Release is a right way to release a block that
/// \p Allocation made. Unlike the other facts, this needs the LLVMContext of
/// each call to be alive.
LLVMBool AllocFnMayRelease(AllocFnHeapCallRef Release,
                           AllocFnHeapCallRef Allocation);

/// A number of bytes. On a free, the size and the alignment are what the caller
/// says of the block.
typedef int AllocFnQuantity;
enum {
  /// The block has exactly so many.
  AllocFnQuantitySize = 0,
  /// So many are surely usable, and the block may have more.
  AllocFnQuantityMinSize = 1,
  /// The alignment that the call asks for.
  AllocFnQuantityAlignment = 2
};

/// Returns true, and gives the number, if constant operands decide it. A size
/// that overflows size_t and an alignment that is no power of two are unknown.
LLVMBool AllocFnGetConstant(AllocFnHeapCallRef Call, AllocFnQuantity Quantity,
                            uint64_t *OutBytes);

/// A formula is a list of steps in postfix order. It has no value where a step
/// overflows AllocFnGetSizeBits or a signed argument is negative.
typedef int AllocFnStep;
enum {
  /// The formula has ended. One that is unknown ends at index 0.
  AllocFnStepNone = -1,
  /// Pushes the step's value.
  AllocFnStepConstant = 0,
  /// These two push the integer argument whose number is the step's value.
  AllocFnStepUnsignedArgument = 1,
  AllocFnStepSignedArgument = 2,
  /// Pushes the length of the string that this argument points to.
  AllocFnStepStrLen = 3,
  /// Like AllocFnStepStrLen, but first pops a bound on that length.
  AllocFnStepStrNLen = 4,
  /// These pop the right operand, then the left, and push the result.
  AllocFnStepAdd = 5,
  AllocFnStepMul = 6,
  AllocFnStepShl = 7
};

/// Returns step \p Index of the formula for \p Quantity, and gives its value.
AllocFnStep AllocFnGetStep(AllocFnHeapCallRef Call, AllocFnQuantity Quantity,
                           unsigned Index, uint64_t *OutValue);

/// Returns the width at which formulas are computed: that of size_t.
unsigned AllocFnGetSizeBits(AllocFnHeapCallRef Call);

/// Returns the alignment that every block of this call has, or 1 if that is
/// unknown. It includes what the target promises of malloc and `new`.
uint64_t AllocFnGetMinAlignment(AllocFnHeapCallRef Call);

/// What a new block holds. For a realloc: what its added bytes hold.
typedef int AllocFnContents;
enum {
  AllocFnContentsUnknown = 0,
  AllocFnContentsUninitialized = 1,
  AllocFnContentsZeroed = 2
};
AllocFnContents AllocFnGetContents(AllocFnHeapCallRef Call);

/// A condition of the call's entry: its `only-if`, which the call meets, or its
/// `zeroed-if`, which AllocFnGetContents has applied if it could.
typedef int AllocFnCondition;
enum { AllocFnConditionOnlyIf = 0, AllocFnConditionZeroedIf = 1 };

typedef int AllocFnComparison;
enum {
  /// The entry has no such condition.
  AllocFnComparisonNone = -1,
  AllocFnComparisonEqual = 0,
  AllocFnComparisonNotEqual = 1
};

/// Returns how `argument OutIndex & OutMask` is compared with OutValue, at the
/// argument's width. Where the whole argument is tested, the mask is all ones.
AllocFnComparison AllocFnGetCondition(AllocFnHeapCallRef Call,
                                      AllocFnCondition Condition,
                                      unsigned *OutIndex, uint64_t *OutMask,
                                      uint64_t *OutValue);

/// The memory that a call copies into its new block.
typedef int AllocFnCopySource;
enum {
  AllocFnCopySourceUnknown = 0,
  AllocFnCopySourceNone = 1,
  /// The memory that argument OutIndex points to.
  AllocFnCopySourceArgument = 2,
  /// The block whose pointer is stored where argument OutIndex points.
  AllocFnCopySourcePointee = 3
};
AllocFnCopySource AllocFnGetCopySource(AllocFnHeapCallRef Call,
                                       unsigned *OutIndex);

/// How a caller can tell that the call failed.
typedef int AllocFnOnFailure;
enum {
  AllocFnOnFailureUnknown = 0,
  AllocFnOnFailureReturnsNull = 1,
  /// Throws or aborts. The result may still be null for a size of 0.
  AllocFnOnFailureDoesNotReturn = 2,
  /// In these three the result is an integer status.
  AllocFnOnFailureReturnsNonzero = 3,
  AllocFnOnFailureReturnsNegative = 4,
  AllocFnOnFailureReturnsZero = 5,
  /// The new pointer is -1.
  AllocFnOnFailureReturnsMinusOne = 6,
  /// The new pointer is one of the last 4095 addresses.
  AllocFnOnFailureReturnsErrorPointer = 7
};
AllocFnOnFailure AllocFnGetOnFailure(AllocFnHeapCallRef Call);

/// What a realloc does when the new size is 0.
typedef int AllocFnOnZeroSize;
enum {
  AllocFnOnZeroSizeUnknown = 0,
  /// Releases the block and returns null, which is no failure.
  AllocFnOnZeroSizeFrees = 1,
  AllocFnOnZeroSizeAllocates = 2
};
AllocFnOnZeroSize AllocFnGetOnZeroSize(AllocFnHeapCallRef Call);

/// Who releases a block, and so whether a missing free is a leak.
typedef int AllocFnLifetime;
enum {
  AllocFnLifetimeUnknown = 0,
  AllocFnLifetimeManual = 1,
  AllocFnLifetimeCollected = 2,
  /// A free drops a reference, and releases the block only with the last.
  AllocFnLifetimeCounted = 3,
  AllocFnLifetimeArena = 4
};
AllocFnLifetime AllocFnGetLifetime(AllocFnHeapCallRef Call);

/// Where a call puts its new pointer, or finds the one that it releases.
typedef int AllocFnPlace;
enum {
  AllocFnPlaceNone = -1,
  AllocFnPlaceReturn = 0,
  /// Field OutIndex of the returned struct.
  AllocFnPlaceReturnField = 1,
  /// Argument OutIndex itself.
  AllocFnPlaceArgument = 2,
  /// The memory that argument OutIndex points to.
  AllocFnPlacePointee = 3
};
AllocFnPlace AllocFnGetResultPlace(AllocFnHeapCallRef Call, unsigned *OutIndex);
AllocFnPlace AllocFnGetReleasedPlace(AllocFnHeapCallRef Call,
                                     unsigned *OutIndex);

/// Returns the operand that is freed, which is an integer where addresses are,
/// or NULL if the released place is not AllocFnPlaceArgument.
LLVMValueRef AllocFnGetReleasedPointer(AllocFnHeapCallRef Call);

/// Returns the operand that names the heap, zone or arena, or NULL.
LLVMValueRef AllocFnGetPool(AllocFnHeapCallRef Call);

/// Returns true if the call may keep, release or write through its pointer
/// argument number \p Index, besides what the other facts say of that argument.
/// It is true of every argument if the entry has no `touches`, and for a NULL
/// call.
LLVMBool AllocFnMayTouch(AllocFnHeapCallRef Call, unsigned Index);

typedef int AllocFnProperty;
enum {
  /// The calling code can touch the bytes, as it cannot with device memory.
  AllocFnPropertyAccessible = 0,
  /// A realloc that releases the old block when it fails too.
  AllocFnPropertyReleasesOnFailure = 1,
  /// The call is matched. A block may be deleted or put on the stack if this
  /// holds of every call that makes, resizes or frees it.
  AllocFnPropertyMayBeElided = 2,
  /// The call is matched, and touches nothing that the program can see besides
  /// its blocks, what it copies, and errno.
  AllocFnPropertyNoOtherEffects = 3
};

/// Returns false for a property that this release does not know.
LLVMBool AllocFnHasProperty(AllocFnHeapCallRef Call, AllocFnProperty Property);

/// @}

/* NOLINTEND(performance-enum-size) */

#ifdef __cplusplus
}
#endif

#endif
