#include "Infer/IR/LinearSum.h"

#include "Support/Compat.h"

#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

namespace allocfn::infer {

static ValueSum sumWithin(const Value &V, unsigned Depth) {
  if (const auto *Number = dyn_cast<ConstantInt>(&V);
      Number && Number->getValue().isSignedIntN(64))
    return Number->getSExtValue();
  const auto *I = dyn_cast<BinaryOperator>(&V);
  if (!I || Depth == 0 || !V.getType()->isIntegerTy())
    return &V;
  auto Operand = [&](unsigned N) {
    return sumWithin(*I->getOperand(N), Depth - 1);
  };
  if (I->getOpcode() == Instruction::Add)
    return Operand(0) + Operand(1);
  if (I->getOpcode() == Instruction::Sub)
    return Operand(0) - Operand(1);
  bool IsSwapped = I->isCommutative() && isa<ConstantInt>(I->getOperand(0));
  ValueSum Number = sumWithin(*I->getOperand(!IsSwapped), 0);
  if (!Number.isConstant())
    return &V;
  if (I->getOpcode() == Instruction::Mul)
    return Operand(IsSwapped) * Number.Constant;
  if (I->getOpcode() == Instruction::Shl && Number.Constant < 64)
    return Operand(0) * (uint64_t{1} << Number.Constant);
  if (I->getOpcode() == Instruction::Xor && Number.Constant == UINT64_MAX)
    return Number - Operand(IsSwapped);
  return &V;
}

ValueSum sumOf(const Value &V) {
  constexpr unsigned MostDepth = 5;
  return sumWithin(V, MostDepth);
}

std::optional<ValueSum> offsetOf(const GEPOperator &GEP,
                                 const DataLayout &Layout) {
  ValueSum Bytes;
  for (auto It = gep_type_begin(GEP); It != gep_type_end(GEP); ++It) {
    ValueSum Index = sumWithin(*It.getOperand(), 0);
    TypeSize Size = Layout.getTypeAllocSize(It.getIndexedType());
    if (Size.isScalable())
      return std::nullopt;
    StructType *Struct = It.getStructTypeOrNull();
    Bytes = Bytes +
            (Struct ? ValueSum(Layout.getStructLayout(Struct)->getElementOffset(
                          Index.Constant))
                    : Index * Size);
  }
  return Bytes;
}

const Value *beforeAdding(int64_t Step, const Value &V) {
  ValueSum Rest = sumOf(V) - Step;
  bool IsOneValue = Rest.Constant == 0 && Rest.Factors.size() == 1 &&
                    Rest.Factors.begin()->second == 1;
  return IsOneValue ? Rest.Factors.begin()->first : nullptr;
}

/// Narrows \p Range, that of \p V, by the knowledge that \p Test is \p Holds.
static void narrow(ConstantRange &Range, const Value &V, const Value &Test,
                   bool Holds, unsigned Depth = 0) {
  using namespace PatternMatch;
  constexpr unsigned MostDepth = 4;
  const Value *A = nullptr, *B = nullptr;
  const APInt *Number = nullptr;
  if (Depth < MostDepth &&
      (Holds ? match(&Test, m_LogicalAnd(m_Value(A), m_Value(B)))
             : match(&Test, m_LogicalOr(m_Value(A), m_Value(B))))) {
    narrow(Range, V, *A, Holds, Depth + 1);
    narrow(Range, V, *B, Holds, Depth + 1);
  } else if (const auto *Compare = dyn_cast<ICmpInst>(&Test);
             Compare && match(Compare->getOperand(1), m_APInt(Number))) {
    if (ValueSum Added = sumOf(*Compare->getOperand(0)) - &V;
        Added.isConstant())
      Range = Range.intersectWith(
          ConstantRange::makeExactICmpRegion(
              Holds ? Compare->getPredicate() : Compare->getInversePredicate(),
              *Number)
              .subtract(APInt(64, Added.Constant)
                            .sextOrTrunc(Number->getBitWidth())));
  }
}

bool isBetween(uint64_t Least, const ValueSum &Sum, uint64_t Most,
               const Instruction &At) {
  constexpr unsigned MostTests = 16;
  ConstantRange Total(APInt(64, Sum.Constant));
  for (auto [Term, Factor] : Sum.Factors) {
    const Value *V =
        isa<ZExtInst, SExtInst>(Term) ? cast<User>(Term)->getOperand(0) : Term;
    ConstantRange Range =
        ConstantRange::getFull(V->getType()->getScalarSizeInBits());
    const BasicBlock *To = At.getParent();
    for (unsigned N = 0; N < MostTests && To->getSinglePredecessor(); ++N) {
      const BasicBlock *From = To->getSinglePredecessor();
      if (const auto *Branch =
              compat::asConditionalBranch(*From->getTerminator()))
        narrow(Range, *V, *Branch->getCondition(),
               Branch->getSuccessor(0) == To);
      To = From;
    }
    if (Range.getBitWidth() > 64 || !Range.isAllNonNegative())
      return false;
    Total = Total.add(Range.zextOrTrunc(64).multiply(APInt(64, Factor)));
  }
  return Total.getUnsignedMin().uge(Least) && Total.getUnsignedMax().ule(Most);
}

static std::optional<Rounding> matchMask(const Value &Operand,
                                         const Value &Mask) {
  ValueSum Bits = sumOf(Mask);
  ValueSum Negated = Bits * UINT64_MAX;
  // Any other mask may keep a whole address, and strip only a tag.
  if (Bits.isConstant() ? Bits.isAtLeast(0)
                        : isa_and_nonnull<Argument>(beforeAdding(-1, Mask)))
    return Rounding{Rounding::Part::Remainder, sumOf(Operand), Bits + 1};
  if (Bits.isConstant() ? isPowerOf2_64(Negated.Constant)
                        : Negated.Constant == 0 && Negated.isAtLeast(0))
    return Rounding{Rounding::Part::Multiple, sumOf(Operand), Negated};
  return std::nullopt;
}

std::optional<Rounding> matchRounding(const Value &V) {
  using Part = Rounding::Part;
  if (!isa<BinaryOperator, TruncInst>(V) || !V.getType()->isIntegerTy())
    return std::nullopt;
  const auto &I = cast<Instruction>(V);
  const Value &Left = *I.getOperand(0);
  auto PowerOfTwo = [&](Part Keeps, const ValueSum &Bits) {
    return Bits.isConstant() && Bits.Constant < 64
               ? std::optional(
                     Rounding{Keeps, sumOf(Left), uint64_t{1} << Bits.Constant})
               : std::nullopt;
  };
  switch (I.getOpcode()) {
  case Instruction::Trunc:
    return PowerOfTwo(Part::Remainder, V.getType()->getIntegerBitWidth());
  case Instruction::LShr:
    return PowerOfTwo(Part::Quotient, sumOf(*I.getOperand(1)));
  case Instruction::UDiv:
  case Instruction::URem:
    return Rounding{I.getOpcode() == Instruction::URem ? Part::Remainder
                                                       : Part::Quotient,
                    sumOf(Left), sumOf(*I.getOperand(1))};
  case Instruction::And: {
    // In `(align - 1) & -x`, either side looks like a mask.
    std::optional<Rounding> Usual = matchMask(Left, *I.getOperand(1));
    std::optional<Rounding> Swapped = matchMask(*I.getOperand(1), Left);
    return !Usual || (Swapped && Swapped->Keeps > Usual->Keeps &&
                      !Usual->roundsUp())
               ? Swapped
               : Usual;
  }
  default:
    return std::nullopt;
  }
}

namespace {

/// One of two values, and the condition under which it is chosen.
struct Choice {
  const Value *Chosen;
  const Value *Condition = nullptr;
  bool Holds = true;
};

Choice choiceOf(const PHINode &Phi, unsigned Index) {
  const BasicBlock *To = Phi.getParent();
  const BasicBlock *From = Phi.getIncomingBlock(Index);
  if (From->getSingleSuccessor() && From->getSinglePredecessor())
    To = std::exchange(From, From->getSinglePredecessor());
  const auto *Branch = compat::asConditionalBranch(*From->getTerminator());
  if (!Branch || Branch->getSuccessor(0) == Branch->getSuccessor(1))
    return {Phi.getIncomingValue(Index)};
  return {Phi.getIncomingValue(Index), Branch->getCondition(),
          Branch->getSuccessor(0) == To};
}

/// Returns the most that \p V can be where \p C is chosen.
APInt mostUnder(const Choice &C, const Value &V) {
  ConstantRange Range =
      ConstantRange::getFull(V.getType()->getIntegerBitWidth());
  narrow(Range, V, *C.Condition, C.Holds);
  return Range.getUnsignedMax();
}

/// Returns true if \p C is chosen only where it is at least \p Small.
bool isAtLeast(const Choice &C, const Value &Small) {
  if (const auto *Number = dyn_cast<ConstantInt>(C.Chosen))
    return mostUnder(C, Small).ule(Number->getValue());
  const auto *Compare = dyn_cast<ICmpInst>(C.Condition);
  if (!Compare)
    return false;
  CmpInst::Predicate Test =
      C.Holds ? Compare->getPredicate() : Compare->getInversePredicate();
  const Value *Left = Compare->getOperand(0), *Right = Compare->getOperand(1);
  if (Right == &Small) {
    std::swap(Left, Right);
    Test = CmpInst::getSwappedPredicate(Test);
  }
  return Left == &Small && Right == C.Chosen &&
         (Test == CmpInst::ICMP_ULT || Test == CmpInst::ICMP_ULE ||
          Test == CmpInst::ICMP_EQ);
}

std::optional<LowerBound> boundOf(const Choice &A, const Choice &B) {
  for (auto [Usual, Raised] : {std::pair(A, B), std::pair(B, A)}) {
    const Value *Least = Usual.Chosen;
    if (isa<Constant>(Least) || !Raised.Condition)
      continue;
    if (mostUnder(Raised, *Least).isZero())
      return LowerBound{Least, true};
    if (isAtLeast(Raised, *Least))
      return LowerBound{Least, false};
  }
  return std::nullopt;
}

} // namespace

std::optional<LowerBound> findLowerBound(const Value &V) {
  if (!V.getType()->isIntegerTy())
    return std::nullopt;
  if (const auto *Call = dyn_cast<IntrinsicInst>(&V);
      Call && Call->getIntrinsicID() == Intrinsic::umax) {
    const auto *Floor = dyn_cast<ConstantInt>(Call->getArgOperand(1));
    return LowerBound{Call->getArgOperand(0), Floor && Floor->isOne()};
  }
  if (const auto *Select = dyn_cast<SelectInst>(&V))
    return boundOf({Select->getTrueValue(), Select->getCondition(), true},
                   {Select->getFalseValue(), Select->getCondition(), false});
  if (const auto *Phi = dyn_cast<PHINode>(&V);
      Phi && Phi->getNumIncomingValues() == 2)
    return boundOf(choiceOf(*Phi, 0), choiceOf(*Phi, 1));
  return std::nullopt;
}

} // namespace allocfn::infer
