#include "Infer/Summary/Term.h"

#include "llvm/IR/ConstantRange.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace allocfn::summary {

Signs signsIn(const ConstantRange &Range) {
  if (Range.isEmptySet())
    return 0;
  APInt Zero = APInt::getZero(Range.getBitWidth());
  APInt MinusOne = APInt::getAllOnes(Range.getBitWidth());
  return (Range.getSignedMin().slt(MinusOne) ? sign::BelowMinusOne : 0) |
         (Range.contains(MinusOne) ? sign::MinusOne : 0) |
         (Range.contains(Zero) ? sign::Zero : 0) |
         (Range.getSignedMax().sgt(Zero) ? sign::Positive : 0);
}

std::optional<int64_t> addOffsets(std::optional<int64_t> A,
                                  std::optional<int64_t> B) {
  int64_t Sum = 0;
  if (!A || !B || AddOverflow(*A, *B, Sum))
    return std::nullopt;
  return Sum;
}

} // namespace allocfn::summary
