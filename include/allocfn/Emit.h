// Emits the values of a heap call for instrumentation, whatever its shape, and
// the free that goes with an allocation.
//
// Each function says where its code goes. One that declines returns null
// or false, and has changed neither the IR nor the builder. All decline a call
// that is in no module, such as a clone that is in no block yet. They may add a
// private helper to the module, so use them in a module pass.

#ifndef ALLOCFN_EMIT_H
#define ALLOCFN_EMIT_H

#include "allocfn/HeapCall.h"

namespace llvm {
class CallInst;
class IRBuilderBase;
} // namespace llvm

namespace allocfn {

class Recognizer;

/// Gives the value to use in place of an operand, or null if there is none.
using EmitOperandMap = llvm::function_ref<llvm::Value *(llvm::Value *)>;

/// Emits the size in bytes in front of the call, as an integer of sizeBits()
/// bits. It is all ones where it overflows or a signed operand is negative. A
/// null string has length 0. \p Builder keeps its position.
///
/// Declines if the entry gives no size.
llvm::Value *emitSize(const HeapCall &Heap, llvm::IRBuilderBase &Builder);

/// Like emitSize, for the bytes that are surely usable: see minSizeFormula.
llvm::Value *emitMinSize(const HeapCall &Heap, llvm::IRBuilderBase &Builder);

/// These compute the same from the values that \p Map gives, and emit it at \p
/// Builder, which may be in another function. A string is measured there.
///
/// They also decline if a value is null, has another type than its operand, or
/// is not available at \p Builder.
llvm::Value *emitSize(const HeapCall &Heap, llvm::IRBuilderBase &Builder,
                      EmitOperandMap Map);
llvm::Value *emitMinSize(const HeapCall &Heap, llvm::IRBuilderBase &Builder,
                         EmitOperandMap Map);

/// Emits the pointer that the call is about to release, in front of the call,
/// as a pointer to bytes. \p Builder keeps its position.
///
/// Declines for a call that has no released place.
llvm::Value *emitReleasedPointer(const HeapCall &Heap,
                                 llvm::IRBuilderBase &Builder);

/// Emits the new pointer behind the call, as a pointer to bytes that is null if
/// the call has failed. A returned pointer whose failure is unknown is given as
/// it is. \p Builder is left behind the new code.
///
/// Declines for every kind of free, for a pointer stored through a parameter
/// if failure is unknown, and where moveBehind does.
llvm::Value *emitNewPointer(const HeapCall &Heap, llvm::IRBuilderBase &Builder);

/// Puts \p Builder where the call has just returned. For an `invoke` this may
/// split the edge to its normal destination.
///
/// Declines for `musttail` and `callbr`.
bool moveBehind(const HeapCall &Heap, llvm::IRBuilderBase &Builder);

/// Emits at \p Builder the call that releases \p Pointer: a live block that \p
/// Allocation made, or a copy of that call with the same operands. \p R has
/// identified \p Allocation, and identifies the result. The free is declared if
/// need be. Its size, alignment and pool come from the allocation's operands,
/// so the block must be from this run of the function. If one of those changes
/// in a loop, \p Pointer must be the call's result or emitNewPointer's.
///
/// The call undoes the allocation. It is no destructor, a counted block must
/// have no other reference, and the builder must be where the allocator could
/// be called too: under the same lock, for example. \p Pointer may be an
/// integer. Not every free takes null, so test the result of a call that can
/// fail.
///
/// Declines if no free is surely right, if either entry is assumed, if an
/// operand is unknown or not available at \p Builder, and if the module uses
/// the free's name for something else.
llvm::CallInst *emitFree(const Recognizer &R, const HeapCall &Allocation,
                         llvm::Value *Pointer, llvm::IRBuilderBase &Builder);

} // namespace allocfn

#endif
