// What one value is on one path: an address within a tracked object, or a
// number of which the sign may be known.

#ifndef ALLOCFN_INFER_SUMMARY_ABSTRACTVALUE_H
#define ALLOCFN_INFER_SUMMARY_ABSTRACTVALUE_H

#include "Infer/IR/Ids.h"

#include "llvm/IR/ConstantRange.h"

namespace allocfn::infer {

/// A set of these classes of numbers. They are enough to tell every kind of
/// status and of failed pointer from success.
using Signs = uint8_t;
namespace sign {
inline constexpr Signs BelowMinusOne = 1, MinusOne = 2, Zero = 4, Positive = 8;
inline constexpr Signs Any = 15, Nonzero = Any & ~Zero;
} // namespace sign

/// Returns the classes that have a member in \p Range.
inline Signs signsIn(const ConstantRange &Range) {
  if (Range.isEmptySet())
    return 0;
  APInt Zero(Range.getBitWidth(), 0);
  return (Range.getSignedMin().slt(~Zero) ? sign::BelowMinusOne : 0) |
         (Range.contains(~Zero) ? sign::MinusOne : 0) |
         (Range.contains(Zero) ? sign::Zero : 0) |
         (Range.getSignedMax().sgt(Zero) ? sign::Positive : 0);
}

/// Returns nothing if either offset is unknown, or if the sum overflows.
inline std::optional<int64_t> addOffsets(std::optional<int64_t> A,
                                         std::optional<int64_t> B) {
  int64_t Sum = 0;
  return !A || !B || AddOverflow(*A, *B, Sum) ? std::nullopt
                                              : std::optional(Sum);
}

struct AbstractValue {
  enum class Form : uint8_t {
    Number,
    /// The null or marked pointer of an allocation that has failed.
    FailedPointer,
    /// The null that an allocator may give for 0 bytes.
    EmptyPointer,
    Address,
  };
  Form Kind = Form::Number;
  /// For all but an address.
  infer::Signs Signs = sign::Any;
  /// For an address: an index of HeapState::Objects, and the bytes from there.
  uint8_t Object = 0;
  std::optional<int64_t> Offset = 0;
  /// Where an unknown value came from. For messages, and not compared.
  MaybeInstruction Source = {};

  static AbstractValue number(infer::Signs Signs) {
    return {Form::Number, Signs};
  }
  static AbstractValue null() { return number(sign::Zero); }
  static AbstractValue address(unsigned Object,
                               std::optional<int64_t> Offset = 0) {
    return {Form::Address, sign::Any, static_cast<uint8_t>(Object), Offset};
  }

  bool isAddress() const { return Kind == Form::Address; }
  bool isNull() const { return Signs == sign::Zero; }
  bool isUnknown() const { return Kind == Form::Number && Signs == sign::Any; }

  auto shape() const { return std::tie(Kind, Signs, Object); }
  bool operator==(const AbstractValue &O) const {
    return shape() == O.shape() && Offset == O.Offset;
  }
};

} // namespace allocfn::infer

#endif
