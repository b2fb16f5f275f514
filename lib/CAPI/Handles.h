// What the C API's handles point to.

#ifndef ALLOCFN_CAPI_HANDLES_H
#define ALLOCFN_CAPI_HANDLES_H

#include "allocfn-c/allocfn.h"
#include "allocfn/Recognizer.h"

#include <array>
#include <string>

struct AllocFnOpaqueConfig : allocfn::Config {};

struct AllocFnOpaqueRecognizer : allocfn::Recognizer {
  using Recognizer::Recognizer;
};

/// A copy of every fact. A HeapCall reads the IR when it is asked, but a client
/// with a garbage collector cannot say which of the two dies first.
struct AllocFnOpaqueHeapCall {
  AllocFnOpaqueHeapCall(const allocfn::Recognizer &R,
                        const allocfn::HeapCall &Call);

  struct Quantity {
    std::optional<uint64_t> Constant;
    llvm::SmallVector<allocfn::Step, 4> Formula;
  };

  /// Keeps the entry of Function alive.
  allocfn::Recognizer Owner;
  /// Only for mayRelease, whose rule depends on more than the public facts.
  allocfn::HeapFunction Function;

  allocfn::Kind Kind;
  std::string Symbol;
  std::string Family;
  /// These two are indexed by AllocFnQuantity and AllocFnProperty.
  std::array<Quantity, AllocFnQuantityAlignment + 1> Quantities;
  std::array<bool, AllocFnPropertyNoOtherEffects + 1> Properties{};
  /// Indexed by AllocFnCondition.
  std::array<std::optional<allocfn::Condition>, AllocFnConditionZeroedIf + 1>
      Conditions;
  unsigned SizeBits;
  uint64_t MinAlignment;
  allocfn::Contents Contents;
  allocfn::CopySource Copies;
  allocfn::OnFailure OnFailure;
  allocfn::OnZeroSize OnZeroSize;
  allocfn::Lifetime Lifetime;
  std::optional<allocfn::Place> ResultPlace;
  std::optional<allocfn::Place> ReleasedPlace;
  LLVMValueRef ReleasedPointer;
  LLVMValueRef Pool;
  /// With the arguments for a `...`.
  std::optional<llvm::SmallVector<unsigned, 2>> Touches;
};

#endif
