// Keeps the C API's enums equal to those of C++. A value that differs fails its
// static_assert, and -Wswitch asks about one that C lacks.

#ifndef ALLOCFN_CAPI_ENUMS_H
#define ALLOCFN_CAPI_ENUMS_H

#include "allocfn-c/allocfn.h"
#include "allocfn/Explanation.h"
#include "allocfn/Facts.h"

namespace allocfn::capi {

#define SAME(InCxx, InC)                                                       \
  case InCxx:                                                                  \
    static_assert(static_cast<int>(InCxx) == (InC));                           \
    return InC

constexpr AllocFnVerdict toC(Verdict Value) {
  switch (Value) {
    SAME(Verdict::IndirectCall, AllocFnVerdictIndirectCall);
    SAME(Verdict::NotEnabled, AllocFnVerdictNotEnabled);
    SAME(Verdict::UnknownName, AllocFnVerdictUnknownName);
    SAME(Verdict::PrototypeMismatch, AllocFnVerdictPrototypeMismatch);
    SAME(Verdict::CallMismatch, AllocFnVerdictCallMismatch);
    SAME(Verdict::LocalLinkage, AllocFnVerdictLocalLinkage);
    SAME(Verdict::Conditional, AllocFnVerdictConditional);
    SAME(Verdict::Freestanding, AllocFnVerdictFreestanding);
    SAME(Verdict::NoBuiltin, AllocFnVerdictNoBuiltin);
    SAME(Verdict::DefinedHere, AllocFnVerdictDefinedHere);
    SAME(Verdict::Recognized, AllocFnVerdictRecognized);
    SAME(Verdict::Assumed, AllocFnVerdictAssumed);
  }
  return AllocFnVerdictNone;
}

constexpr AllocFnCallKind toC(Kind Value) {
  switch (Value) {
    SAME(Kind::Alloc, AllocFnKindAlloc);
    SAME(Kind::Realloc, AllocFnKindRealloc);
    SAME(Kind::Free, AllocFnKindFree);
    SAME(Kind::FreeAll, AllocFnKindFreeAll);
    SAME(Kind::FreeSome, AllocFnKindFreeSome);
  }
  return AllocFnKindNone;
}

constexpr AllocFnStep toC(Step::Op Value) {
  switch (Value) {
    SAME(Step::Op::Constant, AllocFnStepConstant);
    SAME(Step::Op::UnsignedArgument, AllocFnStepUnsignedArgument);
    SAME(Step::Op::SignedArgument, AllocFnStepSignedArgument);
    SAME(Step::Op::StrLen, AllocFnStepStrLen);
    SAME(Step::Op::StrNLen, AllocFnStepStrNLen);
    SAME(Step::Op::Add, AllocFnStepAdd);
    SAME(Step::Op::Mul, AllocFnStepMul);
    SAME(Step::Op::Shl, AllocFnStepShl);
  }
  return AllocFnStepNone;
}

constexpr AllocFnContents toC(Contents Value) {
  switch (Value) {
    SAME(Contents::Unknown, AllocFnContentsUnknown);
    SAME(Contents::Uninitialized, AllocFnContentsUninitialized);
    SAME(Contents::Zeroed, AllocFnContentsZeroed);
  }
  return AllocFnContentsUnknown;
}

constexpr AllocFnCopySource toC(CopySource::From Value) {
  switch (Value) {
    SAME(CopySource::From::Unknown, AllocFnCopySourceUnknown);
    SAME(CopySource::From::None, AllocFnCopySourceNone);
    SAME(CopySource::From::Argument, AllocFnCopySourceArgument);
    SAME(CopySource::From::Pointee, AllocFnCopySourcePointee);
  }
  return AllocFnCopySourceUnknown;
}

constexpr AllocFnOnFailure toC(OnFailure Value) {
  switch (Value) {
    SAME(OnFailure::Unknown, AllocFnOnFailureUnknown);
    SAME(OnFailure::ReturnsNull, AllocFnOnFailureReturnsNull);
    SAME(OnFailure::DoesNotReturn, AllocFnOnFailureDoesNotReturn);
    SAME(OnFailure::ReturnsNonzero, AllocFnOnFailureReturnsNonzero);
    SAME(OnFailure::ReturnsNegative, AllocFnOnFailureReturnsNegative);
    SAME(OnFailure::ReturnsZero, AllocFnOnFailureReturnsZero);
    SAME(OnFailure::ReturnsMinusOne, AllocFnOnFailureReturnsMinusOne);
    SAME(OnFailure::ReturnsErrorPointer, AllocFnOnFailureReturnsErrorPointer);
  }
  return AllocFnOnFailureUnknown;
}

constexpr AllocFnOnZeroSize toC(OnZeroSize Value) {
  switch (Value) {
    SAME(OnZeroSize::Unknown, AllocFnOnZeroSizeUnknown);
    SAME(OnZeroSize::Frees, AllocFnOnZeroSizeFrees);
    SAME(OnZeroSize::Allocates, AllocFnOnZeroSizeAllocates);
  }
  return AllocFnOnZeroSizeUnknown;
}

constexpr AllocFnLifetime toC(Lifetime Value) {
  switch (Value) {
    SAME(Lifetime::Unknown, AllocFnLifetimeUnknown);
    SAME(Lifetime::Manual, AllocFnLifetimeManual);
    SAME(Lifetime::Collected, AllocFnLifetimeCollected);
    SAME(Lifetime::Counted, AllocFnLifetimeCounted);
    SAME(Lifetime::Arena, AllocFnLifetimeArena);
  }
  return AllocFnLifetimeUnknown;
}

constexpr AllocFnPlace toC(Place::In Value) {
  switch (Value) {
    SAME(Place::In::Return, AllocFnPlaceReturn);
    SAME(Place::In::ReturnField, AllocFnPlaceReturnField);
    SAME(Place::In::Argument, AllocFnPlaceArgument);
    SAME(Place::In::Pointee, AllocFnPlacePointee);
  }
  return AllocFnPlaceNone;
}

#undef SAME

} // namespace allocfn::capi

#endif
