#include "Infer/Header/Arithmetic.h"

namespace allocfn::infer {

static ConstantRange only(uint64_t Number) { return {APInt(64, Number)}; }

static ConstantRange upTo(uint64_t Most) {
  return ConstantRange::getNonEmpty(APInt(64, 0), APInt(64, Most + 1));
}

static uint64_t maskOf(unsigned Bits) {
  return maskTrailingOnes<uint64_t>(Bits);
}

/// Returns the low bits that are 0 in \p S, whatever its unknowns are.
static uint64_t lowZerosOf(const Sum &S) {
  uint64_t Ones = S.Constant;
  for (auto [U, Factor] : S.Factors)
    Ones |= Factor;
  return (Ones - 1) & ~Ones;
}

Unknown Arithmetic::makeUnknown(bool FromBlock, unsigned Bits) {
  // A few bits of an address are no address.
  Unknown New{Unknowns++, FromBlock && Bits > 15};
  if (Bits < 64)
    learn(New, upTo(maskOf(Bits)));
  return New;
}

Sum Arithmetic::resultOf(unsigned Operation, unsigned Bits, const Sum &A,
                         const Sum &B) {
  auto [Found, IsNew] = Results.try_emplace({Operation, Bits, A, B});
  if (IsNew)
    Found->second = makeUnknown(isFromBlock(A) || isFromBlock(B), Bits);
  return simplify(Found->second);
}

ConstantRange Arithmetic::rangeOf(const Sum &S, unsigned Bits) const {
  auto Learned = [&](const Sum &Part) {
    auto Found = Ranges.find(Part.Factors);
    return Found == Ranges.end() ? ConstantRange::getFull(64) : Found->second;
  };
  ConstantRange Range = only(0);
  for (auto [U, Factor] : S.Factors)
    Range = Factor == 1 ? Range.add(Learned(U))
            : Factor == UINT64_MAX
                ? Range.sub(Learned(U))
                : Range.add(Learned(U).multiply(only(Factor)));
  return Range.intersectWith(Learned(S))
      .add(only(S.Constant))
      .zextOrTrunc(Bits);
}

uint64_t Arithmetic::maximum(const Sum &S) const {
  return rangeOf(S).getUnsignedMax().getZExtValue();
}

void Arithmetic::learn(const Sum &S, const ConstantRange &Range) {
  ConstantRange Both = rangeOf(S).intersectWith(Range);
  if (!S.isConstant() && !Both.isEmptySet())
    Ranges.insert_or_assign(S.Factors, Both.sub(only(S.Constant)));
}

Sum Arithmetic::simplify(const Sum &S) const {
  if (S.isConstant())
    return S;
  if (ConstantRange Range = rangeOf(S); Range.isSingleElement())
    return Range.getLower().getZExtValue();
  Sum Simple(S.Constant);
  for (auto [U, Factor] : S.Factors)
    if (ConstantRange Range = rangeOf(U); Range.isSingleElement())
      Simple.Constant += Factor * Range.getLower().getZExtValue();
    else
      Simple.Factors[U] = Factor;
  return Simple;
}

Sum Arithmetic::zeroExtend(const Sum &S, unsigned Bits) {
  if (Bits == 64)
    return S;
  uint64_t Mask = maskOf(Bits);
  Sum Low(S.Constant & Mask);
  for (auto [U, Factor] : S.Factors)
    if (Factor & Mask)
      Low.Factors[U] = SignExtend64(Factor, Bits);
  // Where the high bits are always the same, it is enough to subtract them.
  for (const Sum &Form : {Low, S}) {
    uint64_t High = rangeOf(Form).getLower().getZExtValue() & ~Mask;
    if (maximum(Form - High) <= Mask)
      return Form - High;
  }
  // The lowest bits stay known where no unknown reaches them.
  uint64_t Fixed = lowZerosOf(Low - Low.Constant);
  unsigned Shift = APInt(64, Fixed).getActiveBits();
  Sum Rest(Low.Constant >> Shift);
  for (auto [U, Factor] : Low.Factors)
    Rest.Factors[U] = int64_t(Factor) >> Shift;
  return resultOf(Instruction::ZExt, Bits - Shift, Rest, 0) * (Fixed + 1) +
         (Low.Constant & Fixed);
}

Sum Arithmetic::signExtend(const Sum &S, unsigned Bits) {
  uint64_t SignBit = uint64_t(1) << (Bits - 1);
  return zeroExtend(S + SignBit, Bits) - SignBit;
}

/// \p A and \p B are zero-extended, and \p B is the constant if there is one.
Sum Arithmetic::applyAnd(const Sum &A, const Sum &B, unsigned Bits) {
  if (B.isConstant() && isShiftedMask_64(B.Constant)) {
    APInt Mask(64, B.Constant);
    unsigned End = Mask.getActiveBits();
    unsigned Start = APInt(64, lowZerosOf(B)).getActiveBits();
    return zeroExtend(A, End) - (Start ? zeroExtend(A, Start) : 0);
  }
  // `a & b` is b without some of its bits. Saying so keeps it below b.
  Sum NotB = Sum(maskOf(Bits)) - B;
  bool Clears = maximum(NotB) < maximum(B);
  const Sum &Mask = Clears ? NotB : B;
  Sum Dropped = resultOf(Instruction::And, Bits, A, Mask);
  learn(Dropped, upTo(maximum(Mask)));
  Sum Kept = Mask - Dropped;
  learn(Kept, upTo(maximum(Mask)));
  return Clears ? A - Kept : Kept;
}

Sum Arithmetic::apply(Instruction::BinaryOps Op, const Sum &A, const Sum &B,
                      unsigned Bits) {
  if (Op == Instruction::Add || Op == Instruction::Sub)
    return Op == Instruction::Add ? A + B : A - B;
  Sum Left = zeroExtend(A, Bits);
  Sum Right = zeroExtend(B, Bits);
  if (Instruction::isCommutative(Op) && !Right.isConstant() &&
      maximum(Left) < maximum(Right))
    return apply(Op, B, A, Bits);
  if (Op == Instruction::Mul && Left.isConstant())
    return B * Left.Constant;
  if (Right.isConstant()) {
    uint64_t Number = Right.Constant;
    if (Op == Instruction::Mul)
      return A * Number;
    if (Op == Instruction::Shl && Number < Bits)
      return A * (uint64_t(1) << Number);
    if (Op == Instruction::URem && isPowerOf2_64(Number))
      return apply(Instruction::And, A, Number - 1, Bits);
    if (Op == Instruction::Xor && isMask_64(Number) && maximum(Left) <= Number)
      return Right - Left;
  }
  if (Left.isConstant() && Right.isConstant() &&
      Instruction::isBitwiseLogicOp(Op))
    return Op == Instruction::And  ? Left.Constant & Right.Constant
           : Op == Instruction::Or ? Left.Constant | Right.Constant
                                   : Left.Constant ^ Right.Constant;
  if (Op == Instruction::And)
    return applyAnd(Left, Right, Bits);
  if (Op == Instruction::Or) {
    if (maximum(Right) <= lowZerosOf(A) || maximum(Left) <= lowZerosOf(B))
      return maximum(Right) <= lowZerosOf(A) ? A + Right : B + Left;
    return Left + Right - applyAnd(Left, Right, Bits);
  }
  Sum Result = resultOf(Op, Bits, Left, Right);
  if (Op == Instruction::URem && !Right.isConstant()) {
    // Like `a & (b - 1)`, it is counted down from b - 1.
    ConstantRange Below = upTo(maximum(Right) - 1);
    learn(Result, Below);
    learn(Right - 1 - Result, Below);
    return Right - 1 - Result;
  }
  learn(Result,
        rangeOf(Left, Bits).binaryOp(Op, rangeOf(Right, Bits)).zextOrTrunc(64));
  return simplify(Result);
}

bool Arithmetic::compare(CmpInst::Predicate Test, Sum A, Sum B, unsigned Bits,
                         function_ref<bool()> Choose) {
  // A test and its opposite share one unknown.
  CmpInst::Predicate Opposite = CmpInst::getInversePredicate(Test);
  if (Opposite < Test)
    return !compare(Opposite, A, B, Bits, Choose);
  A = zeroExtend(A, Bits);
  B = zeroExtend(B, Bits);
  ConstantRange OfB = rangeOf(B, Bits);
  if (ConstantRange OfA = rangeOf(A, Bits);
      OfA.icmp(Test, OfB) || OfA.icmp(Opposite, OfB))
    return OfA.icmp(Test, OfB);
  Sum Result = resultOf(Instruction::OtherOpsEnd + Test, Bits, A, B);
  if (Result.isConstant())
    return Result.Constant;
  bool Holds = Choose();
  learn(Result, only(Holds));
  learn(A, ConstantRange::makeAllowedICmpRegion(Holds ? Test : Opposite, OfB)
               .zextOrTrunc(64));
  // `n + c > n` is how a program tests that a sum does not wrap around.
  CmpInst::Predicate True = Holds ? Test : Opposite;
  if (True == CmpInst::ICMP_ULT || True == CmpInst::ICMP_ULE)
    std::swap(A, B);
  if (Sum Added = A - B;
      CmpInst::isUnsigned(True) && Bits == 64 && Added.isConstant())
    learn(B, upTo(~Added.Constant));
  return Holds;
}

void Arithmetic::enumerate(Unknown U, function_ref<bool()> Choose) {
  constexpr uint64_t MostValues = 32;
  ConstantRange Range = rangeOf(U);
  if (Range.isSizeLargerThan(MostValues))
    return;
  APInt Number = Range.getLower();
  while (Number + 1 != Range.getUpper() && Choose())
    ++Number;
  learn(U, Number);
}

} // namespace allocfn::infer
