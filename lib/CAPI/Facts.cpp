// The C API's facts of a call.

#include "CAPI/Enums.h"
#include "CAPI/Handles.h"

using namespace llvm;
using namespace allocfn;
using capi::toC;

AllocFnOpaqueHeapCall::AllocFnOpaqueHeapCall(const Recognizer &R,
                                             const HeapCall &Call)
    : Owner(R), Function(Call), Kind(Call.kind()), Symbol(Call.symbol()),
      Family(Call.family()), SizeBits(Call.sizeBits()),
      MinAlignment(Call.minAlignment()), Contents(Call.contents()),
      Copies(Call.copies()), OnFailure(Call.onFailure()),
      OnZeroSize(Call.onZeroSize()), Lifetime(Call.lifetime()),
      ResultPlace(Call.resultPlace()), ReleasedPlace(Call.releasedPlace()),
      ReleasedPointer(wrap(Call.releasedPointer())), Pool(wrap(Call.pool())),
      Touches(Call.touches()) {
  for (unsigned I = Call.call().getFunctionType()->getNumParams();
       Touches && I < Call.call().arg_size(); ++I)
    Touches->push_back(I);
  Quantities[AllocFnQuantitySize] = {Call.constantSize(), Call.sizeFormula()};
  Quantities[AllocFnQuantityMinSize] = {Call.constantMinSize(),
                                        Call.minSizeFormula()};
  Quantities[AllocFnQuantityAlignment] = {Call.constantAlignment(),
                                          Call.alignmentFormula()};
  Conditions[AllocFnConditionOnlyIf] = Call.onlyIf();
  Conditions[AllocFnConditionZeroedIf] = Call.zeroedIf();
  Properties[AllocFnPropertyAccessible] = Call.isAccessible();
  Properties[AllocFnPropertyReleasesOnFailure] = Call.releasesOnFailure();
  Properties[AllocFnPropertyMayBeElided] = Call.mayBeElided();
  Properties[AllocFnPropertyNoOtherEffects] =
      Call.otherEffects() == OtherEffects::None && R.match(Call.call());
}

void AllocFnDisposeHeapCall(AllocFnHeapCallRef Call) { delete Call; }

template <typename T> static void give(T *Out, T Value) {
  if (Out)
    *Out = Value;
}

/// Returns null for an index that is out of range.
template <typename List>
static const typename List::value_type *elementAt(const List &Elements,
                                                  int64_t Index) {
  return Index >= 0 && Index < static_cast<int64_t>(Elements.size())
             ? &Elements[Index]
             : nullptr;
}

static const char *giveString(const std::string *Text, size_t *OutLength) {
  give(OutLength, Text ? Text->size() : 0);
  return Text ? Text->c_str() : "";
}

static AllocFnPlace givePlace(std::optional<Place> At, unsigned *OutIndex) {
  give(OutIndex, At ? At->Index : 0);
  return At ? toC(At->Where) : AllocFnPlaceNone;
}

AllocFnCallKind AllocFnGetKind(AllocFnHeapCallRef Call) {
  return Call ? toC(Call->Kind) : AllocFnKindNone;
}

const char *AllocFnGetSymbol(AllocFnHeapCallRef Call, size_t *OutLength) {
  return giveString(Call ? &Call->Symbol : nullptr, OutLength);
}

const char *AllocFnGetFamily(AllocFnHeapCallRef Call, size_t *OutLength) {
  return giveString(Call ? &Call->Family : nullptr, OutLength);
}

LLVMBool AllocFnMayRelease(AllocFnHeapCallRef Release,
                           AllocFnHeapCallRef Allocation) {
  return Release && Allocation &&
         Release->Function.mayRelease(Allocation->Function);
}

LLVMBool AllocFnGetConstant(AllocFnHeapCallRef Call, AllocFnQuantity Quantity,
                            uint64_t *OutBytes) {
  const auto *Asked = Call ? elementAt(Call->Quantities, Quantity) : nullptr;
  std::optional<uint64_t> Bytes = Asked ? Asked->Constant : std::nullopt;
  give(OutBytes, Bytes.value_or(0));
  return Bytes.has_value();
}

AllocFnStep AllocFnGetStep(AllocFnHeapCallRef Call, AllocFnQuantity Quantity,
                           unsigned Index, uint64_t *OutValue) {
  const auto *Asked = Call ? elementAt(Call->Quantities, Quantity) : nullptr;
  const Step *Found = Asked ? elementAt(Asked->Formula, Index) : nullptr;
  give(OutValue, Found ? Found->Value : 0);
  return Found ? toC(Found->Operation) : AllocFnStepNone;
}

unsigned AllocFnGetSizeBits(AllocFnHeapCallRef Call) {
  return Call ? Call->SizeBits : 0;
}

uint64_t AllocFnGetMinAlignment(AllocFnHeapCallRef Call) {
  return Call ? Call->MinAlignment : 1;
}

AllocFnContents AllocFnGetContents(AllocFnHeapCallRef Call) {
  return toC(Call ? Call->Contents : Contents::Unknown);
}

AllocFnComparison AllocFnGetCondition(AllocFnHeapCallRef Call,
                                      AllocFnCondition Condition,
                                      unsigned *OutIndex, uint64_t *OutMask,
                                      uint64_t *OutValue) {
  const auto *Asked = Call ? elementAt(Call->Conditions, Condition) : nullptr;
  std::optional<allocfn::Condition> Test = Asked ? *Asked : std::nullopt;
  give(OutIndex, Test ? Test->Parameter : 0);
  give(OutMask, Test ? Test->Mask.value_or(UINT64_MAX) : 0);
  give(OutValue, Test ? Test->Value : 0);
  if (!Test)
    return AllocFnComparisonNone;
  return Test->IfZero ? AllocFnComparisonEqual : AllocFnComparisonNotEqual;
}

AllocFnCopySource AllocFnGetCopySource(AllocFnHeapCallRef Call,
                                       unsigned *OutIndex) {
  CopySource Source = Call ? Call->Copies : CopySource();
  give(OutIndex, Source.Index);
  return toC(Source.Where);
}

AllocFnOnFailure AllocFnGetOnFailure(AllocFnHeapCallRef Call) {
  return toC(Call ? Call->OnFailure : OnFailure::Unknown);
}

AllocFnOnZeroSize AllocFnGetOnZeroSize(AllocFnHeapCallRef Call) {
  return toC(Call ? Call->OnZeroSize : OnZeroSize::Unknown);
}

AllocFnLifetime AllocFnGetLifetime(AllocFnHeapCallRef Call) {
  return toC(Call ? Call->Lifetime : Lifetime::Unknown);
}

AllocFnPlace AllocFnGetResultPlace(AllocFnHeapCallRef Call,
                                   unsigned *OutIndex) {
  return givePlace(Call ? Call->ResultPlace : std::nullopt, OutIndex);
}

AllocFnPlace AllocFnGetReleasedPlace(AllocFnHeapCallRef Call,
                                     unsigned *OutIndex) {
  return givePlace(Call ? Call->ReleasedPlace : std::nullopt, OutIndex);
}

LLVMValueRef AllocFnGetReleasedPointer(AllocFnHeapCallRef Call) {
  return Call ? Call->ReleasedPointer : nullptr;
}

LLVMValueRef AllocFnGetPool(AllocFnHeapCallRef Call) {
  return Call ? Call->Pool : nullptr;
}

LLVMBool AllocFnMayTouch(AllocFnHeapCallRef Call, unsigned Index) {
  return !Call || !Call->Touches || is_contained(*Call->Touches, Index);
}

LLVMBool AllocFnHasProperty(AllocFnHeapCallRef Call, AllocFnProperty Property) {
  const bool *Holds = Call ? elementAt(Call->Properties, Property) : nullptr;
  return Holds && *Holds;
}
