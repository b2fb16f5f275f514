#include "Analysis/Infer/Formula.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace allocfn::infer {

using Op = Step::Op;

/// Nobody would want to review more, and a chain of wrappers must not grow it.
constexpr size_t MostSteps = 31;

static Formula constant(uint64_t Value) { return {{Op::Constant, Value}}; }

static std::optional<uint64_t> constantIn(ArrayRef<Step> F) {
  if (F.size() == 1 && F[0].Operation == Op::Constant)
    return F[0].Value;
  return std::nullopt;
}

static bool comesBefore(const Formula &A, const Formula &B) {
  if (constantIn(A) || constantIn(B))
    return !constantIn(A);
  return std::lexicographical_compare(
      A.begin(), A.end(), B.begin(), B.end(), [](Step L, Step R) {
        return std::tie(L.Value, L.Operation) < std::tie(R.Value, R.Operation);
      });
}

static Formula combine(Op Operation, Formula Left, Formula Right) {
  if (Left.empty() || Right.empty() || Left.size() + Right.size() >= MostSteps)
    return {};
  if (std::optional<uint64_t> Bits = constantIn(Right);
      Bits && Operation == Op::Shl)
    return *Bits < 64 ? combine(Op::Mul, Left, constant(uint64_t{1} << *Bits))
                      : Formula();
  if (Operation != Op::Shl && comesBefore(Right, Left))
    std::swap(Left, Right);

  if (std::optional<uint64_t> Number = constantIn(Right)) {
    if (*Number == (Operation == Op::Mul ? 1 : 0))
      return Left;
    // Fold it into a constant, or into the one that ends `x + 8`.
    bool Chained = Left.size() > 2 && Left.back().Operation == Operation;
    Step &Earlier = Left[Left.size() - (Chained ? 2 : 1)];
    if ((Chained || Left.size() == 1) && Earlier.Operation == Op::Constant) {
      bool Overflow = false;
      Earlier.Value =
          Operation == Op::Mul
              ? SaturatingMultiply(Earlier.Value, *Number, &Overflow)
              : SaturatingAdd(Earlier.Value, *Number, &Overflow);
      return Overflow ? Formula() : Left;
    }
  }
  Left.append(Right);
  Left.push_back({Operation, 0});
  return Left;
}

static Formula stringLength(const Value *String, const CallBase &Call,
                            const Flow &Body, Op Operation) {
  auto [Base, Offset] = Body.originOf(String);
  const auto *Parameter = dyn_cast<Argument>(Base);
  // The entry speaks of the string as it was when the wrapper was called.
  if (!Parameter || Offset != 0 || !Parameter->getType()->isPointerTy() ||
      Parameter->hasPointeeInMemoryValueAttr() || !Body.isBeforeAnyWrite(Call))
    return {};
  return {{Operation, Parameter->getArgNo()}};
}

/// A formula has no value where size_t overflows, so at that width wrapping
/// does no harm. Narrower, the code would go on with a wrong size.
static bool cannotWrap(const BinaryOperator &I, bool Signed,
                       unsigned SizeBits) {
  if (Signed)
    return I.hasNoSignedWrap();
  return I.hasNoUnsignedWrap() || I.getType()->getIntegerBitWidth() >= SizeBits;
}

static Formula express(const Value *V, bool Signed, const Flow &Body,
                       unsigned Depth) {
  using namespace PatternMatch;
  constexpr unsigned MostDepth = 12;
  if (Depth > MostDepth || !V->getType()->isIntegerTy())
    return {};
  auto Operand = [&](const Value *Inner, bool InnerSigned) {
    return express(Inner, InnerSigned, Body, Depth + 1);
  };
  auto Binary = [&](Op Operation, const User &I) {
    Formula Left = Operand(I.getOperand(0), Signed);
    return Left.empty()
               ? Left
               : combine(Operation, Left, Operand(I.getOperand(1), Signed));
  };
  unsigned Bits = V->getType()->getIntegerBitWidth();

  // A negative constant stands for a subtraction, which a formula lacks.
  if (const auto *Number = dyn_cast<ConstantInt>(V))
    return Number->isNegative() || !Number->getValue().isIntN(64)
               ? Formula()
               : constant(Number->getZExtValue());
  if (const auto *Parameter = dyn_cast<Argument>(V))
    return {{Signed ? Op::SignedArgument : Op::UnsignedArgument,
             Parameter->getArgNo()}};
  if (isa<ZExtInst, SExtInst>(V))
    return Operand(cast<User>(V)->getOperand(0), isa<SExtInst>(V));

  if (const auto *I = dyn_cast<BinaryOperator>(V)) {
    const APInt *Shift = nullptr;
    const APInt *Low = nullptr;
    // The optimizer writes `n * 2 + 1` so.
    if (match(V, m_Or(m_Shl(m_Value(), m_APInt(Shift)), m_APInt(Low))))
      return Shift->uge(Low->getActiveBits()) ? Binary(Op::Add, *I) : Formula();
    if (!isa<OverflowingBinaryOperator>(I) ||
        I->getOpcode() == Instruction::Sub ||
        !cannotWrap(*I, Signed, Body.Of.SizeBits))
      return {};
    return Binary(I->getOpcode() == Instruction::Add   ? Op::Add
                  : I->getOpcode() == Instruction::Mul ? Op::Mul
                                                       : Op::Shl,
                  *I);
  }

  if (Signed || Bits < Body.Of.SizeBits)
    return {};
  if (const auto *Field = dyn_cast<ExtractValueInst>(V))
    if (const auto *Checked =
            dyn_cast<WithOverflowInst>(Field->getAggregateOperand());
        Checked && Checked->getBinaryOp() != Instruction::Sub &&
        !Checked->isSigned())
      return Binary(Checked->getBinaryOp() == Instruction::Add ? Op::Add
                                                               : Op::Mul,
                    *Checked);
  // `new T[n]` asks for all ones on overflow, which no allocator can give.
  if (const auto *Select = dyn_cast<SelectInst>(V);
      Select && Depth == 0 && match(Select->getTrueValue(), m_AllOnes()))
    return Operand(Select->getFalseValue(), false);
  if (const auto *Call = dyn_cast<CallBase>(V);
      Call && Body.Whole.callsStrlen(*Call))
    return stringLength(Call->getArgOperand(0), *Call, Body, Op::StrLen);
  return {};
}

Formula formulaOf(const Value &Bytes, const Flow &Body) {
  return express(&Bytes, false, Body, 0);
}

Formula restate(const Formula &OfCallee, const CallBase &Call,
                const Flow &Body) {
  SmallVector<Formula, 4> Stack;
  for (const Step &S : OfCallee) {
    Formula Result;
    switch (S.Operation) {
    case Op::Constant:
      Result = {S};
      break;
    case Op::UnsignedArgument:
    case Op::SignedArgument:
      Result = express(Call.getArgOperand(S.Value),
                       S.Operation == Op::SignedArgument, Body,
                       OfCallee.size() == 1 ? 0 : 1);
      break;
    case Op::StrLen:
    case Op::StrNLen:
      Result =
          stringLength(Call.getArgOperand(S.Value), Call, Body, S.Operation);
      if (S.Operation == Op::StrNLen && !Result.empty()) {
        Formula Bound = Stack.pop_back_val();
        Result.insert(Result.begin(), Bound.begin(), Bound.end());
      }
      break;
    default:
      Formula Right = Stack.pop_back_val();
      Result = combine(S.Operation, Stack.pop_back_val(), Right);
    }
    if (Result.empty() || Result.size() > MostSteps)
      return {};
    Stack.push_back(std::move(Result));
  }
  return Stack.empty() ? Formula() : Stack.back();
}

} // namespace allocfn::infer
