// What one value is on one path: an address within a tracked object, or a
// number of which the sign may be known.

#ifndef ALLOCFN_SUMMARY_TERM_H
#define ALLOCFN_SUMMARY_TERM_H

#include <cstdint>
#include <optional>
#include <tuple>

namespace llvm {
class ConstantRange;
class Value;
} // namespace llvm

namespace allocfn::summary {

/// A set of these classes of numbers. They are enough to tell every kind of
/// status and of failed pointer from success.
using Signs = uint8_t;
namespace sign {
inline constexpr Signs BelowMinusOne = 1, MinusOne = 2, Zero = 4, Positive = 8;
inline constexpr Signs Any = 15, Nonzero = Any & ~Zero;
} // namespace sign

/// Returns the classes that have a member in \p Range.
Signs signsIn(const llvm::ConstantRange &Range);

/// Returns nothing if either offset is unknown, or if the sum overflows.
std::optional<int64_t> addOffsets(std::optional<int64_t> A,
                                  std::optional<int64_t> B);

struct Term {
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
  summary::Signs Signs = sign::Any;
  /// For an address: an index of HeapState::Objects, and the bytes from there.
  uint8_t Object = 0;
  std::optional<int64_t> Offset = 0;
  /// Where an unknown value came from. For messages, and not compared.
  const llvm::Value *Source = nullptr;

  static Term number(summary::Signs Signs) { return {Form::Number, Signs}; }
  static Term null() { return number(sign::Zero); }
  static Term address(unsigned Object, std::optional<int64_t> Offset = 0) {
    return {Form::Address, sign::Any, static_cast<uint8_t>(Object), Offset};
  }

  bool isAddress() const { return Kind == Form::Address; }
  bool isNull() const { return Signs == sign::Zero; }
  bool isUnknown() const { return Kind == Form::Number && Signs == sign::Any; }

  auto shape() const { return std::tie(Kind, Signs, Object); }
  bool operator==(const Term &O) const {
    return shape() == O.shape() && Offset == O.Offset;
  }
};

} // namespace allocfn::summary

#endif
