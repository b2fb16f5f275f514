// The one form in which inference reads arithmetic: a constant plus multiples
// of variables. However a program spells `align - 1`, `~align + 1` or `2 * n`,
// and whatever the optimizer has made of it, the sum is the same.

#ifndef ALLOCFN_INFER_IR_LINEARSUM_H
#define ALLOCFN_INFER_IR_LINEARSUM_H

#include "Infer/IR/Ids.h"

#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Operator.h"

#include <map>
#include <optional>

namespace allocfn::infer {

/// A sum modulo 2^64. A narrower value is its low bits, whatever the rest are.
template <typename Variable> struct LinearSum {
  uint64_t Constant = 0;
  /// No factor is 0.
  std::map<Variable, uint64_t> Factors;

  LinearSum(uint64_t Constant = 0) : Constant(Constant) {}
  LinearSum(Variable V) : Factors{{V, 1}} {}

  bool isConstant() const { return Factors.empty(); }
  /// Returns true if it is \p Least or more wherever no variable is negative.
  bool isAtLeast(int64_t Least) const {
    return int64_t(Constant) >= Least &&
           all_of(Factors, [](auto Term) { return int64_t(Term.second) > 0; });
  }

  LinearSum operator+(LinearSum O) const {
    O.Constant += Constant;
    for (auto [V, Factor] : Factors) {
      O.Factors[V] += Factor;
      if (O.Factors[V] == 0)
        O.Factors.erase(V);
    }
    return O;
  }
  LinearSum operator*(uint64_t Factor) const {
    LinearSum Product(Constant * Factor);
    for (auto [V, Own] : Factors)
      if (Own * Factor != 0)
        Product.Factors[V] = Own * Factor;
    return Product;
  }
  LinearSum operator-(const LinearSum &O) const {
    return *this + O * UINT64_MAX;
  }
  bool operator<(const LinearSum &O) const {
    return std::tie(Constant, Factors) < std::tie(O.Constant, O.Factors);
  }
};

/// Its variables are in no fixed order.
using ValueSum = LinearSum<const Value *>;

/// Takes apart the additions, subtractions and multiples in the integer \p V.
ValueSum sumOf(const Value &V);

/// Returns the bytes that \p GEP adds to its pointer, as multiples of its
/// indices. Returns nothing if they depend on the size of a vector register.
std::optional<ValueSum> offsetOf(const GEPOperator &GEP,
                                 const DataLayout &Layout);

/// Returns X if \p V is `X + Step`, and else null.
const Value *beforeAdding(int64_t Step, const Value &V);

/// Returns true if the tests on the only way to \p At show that \p Sum is from
/// \p Least to \p Most.
bool isBetween(uint64_t Least, const ValueSum &Sum, uint64_t Most,
               const Instruction &At);

/// A division by an alignment, however it is spelled.
struct Rounding {
  enum class Part : uint8_t {
    /// `x & -16`
    Multiple,
    /// `x & 15`, `x % 16` or `(uint8_t)x`: less than the alignment.
    Remainder,
    /// `x >> 4` or `x / 16`
    Quotient,
  };
  Part Keeps;
  ValueSum Operand;
  ValueSum Alignment;

  /// Returns true if `Alignment - 1` or more was added first.
  bool roundsUp() const { return (Operand - Alignment).isAtLeast(-1); }
};

std::optional<Rounding> matchRounding(const Value &V);

/// The `n` of a size that is raised to a minimum, as in `n ? n : 1`.
struct LowerBound {
  /// As an unsigned integer, this is never more than the value.
  const Value *Least;
  /// The two are equal unless Least is 0.
  bool DiffersOnlyAtZero;
};

/// Returns nothing unless \p V chooses the larger of two values.
std::optional<LowerBound> findLowerBound(const Value &V);

} // namespace allocfn::infer

#endif
