// Numbers and addresses on one path, as sums of unknowns with known ranges.
//
// After `pad = 16 - (start & 15); p = start + pad`, pad is `16 - u` for an
// unknown u of 0 to 15, and p is `start + 16 - u`. That shows that pad fits a
// byte, and that `p - pad` is start.

#ifndef ALLOCFN_INFER_HEADER_ARITHMETIC_H
#define ALLOCFN_INFER_HEADER_ARITHMETIC_H

#include "Infer/IR/LinearSum.h"

#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/InstrTypes.h"

namespace allocfn::infer {

struct Unknown {
  unsigned Id = 0;
  /// It may be computed from the address of a new block.
  bool FromBlock = false;

  bool operator<(const Unknown &O) const { return Id < O.Id; }
};

using Sum = LinearSum<Unknown>;

inline bool isFromBlock(const Sum &S) {
  return any_of(S.Factors, [](auto Term) { return Term.first.FromBlock; });
}

/// What one path knows of its sums. No width is more than 64 bits.
class Arithmetic {
public:
  Unknown makeUnknown(bool FromBlock, unsigned Bits = 64);

  /// Returns the same unknown whenever it is given the same arguments.
  Sum resultOf(unsigned Operation, unsigned Bits, const Sum &A, const Sum &B);

  ConstantRange rangeOf(const Sum &S, unsigned Bits = 64) const;

  /// Notes that \p S is within \p Range, unless that cannot be.
  void learn(const Sum &S, const ConstantRange &Range);

  /// Puts in the constants that some unknowns have turned out to be.
  Sum simplify(const Sum &S) const;

  /// Return the low bits of \p S as an unsigned and as a signed number.
  Sum zeroExtend(const Sum &S, unsigned Bits);
  Sum signExtend(const Sum &S, unsigned Bits);

  Sum apply(Instruction::BinaryOps Op, const Sum &A, const Sum &B,
            unsigned Bits);

  /// Where the result is open, takes that of \p Choose and remembers it.
  bool compare(CmpInst::Predicate Test, Sum A, Sum B, unsigned Bits,
               function_ref<bool()> Choose);

  /// If \p U has only a few values, lets \p Choose pick one.
  void enumerate(Unknown U, function_ref<bool()> Choose);

private:
  Sum applyAnd(const Sum &A, const Sum &B, unsigned Bits);
  uint64_t maximum(const Sum &S) const;

  unsigned Unknowns = 0;
  /// The ranges of sums whose Constant is 0.
  std::map<std::map<Unknown, uint64_t>, ConstantRange> Ranges;
  std::map<std::tuple<unsigned, unsigned, Sum, Sum>, Unknown> Results;
};

} // namespace allocfn::infer

#endif
