#include "Infer/Summary/Formulas.h"

#include "Infer/IR/LinearSum.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

namespace allocfn::infer {

using Op = Step::Op;

/// A formula that is being built. Empty where unknown.
using Steps = SmallVector<Step, 4>;

/// Nobody would want to review more, and a chain of wrappers must not grow it.
constexpr size_t MostSteps = 31;

static Steps constant(uint64_t Value) { return {{Op::Constant, Value}}; }

std::optional<uint64_t> constantIn(Formula F) {
  if (F.size() == 1 && F[0].Operation == Op::Constant)
    return F[0].Value;
  return std::nullopt;
}

static bool comesBefore(const Steps &A, const Steps &B) {
  if (constantIn(A) || constantIn(B))
    return !constantIn(A);
  return std::lexicographical_compare(
      A.begin(), A.end(), B.begin(), B.end(), [](Step L, Step R) {
        return std::tie(L.Value, L.Operation) < std::tie(R.Value, R.Operation);
      });
}

static Steps combine(Op Operation, Steps Left, Steps Right) {
  if (Left.empty() || Right.empty() || Left.size() + Right.size() >= MostSteps)
    return {};
  if (std::optional<uint64_t> Bits = constantIn(Right);
      Bits && Operation == Op::Shl)
    return *Bits < 64 ? combine(Op::Mul, Left, constant(uint64_t{1} << *Bits))
                      : Steps();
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
      return Overflow ? Steps() : Left;
    }
  }
  Left.append(Right);
  Left.push_back({Operation, 0});
  return Left;
}

static Steps stringLength(const Value *String, const CallBase &Call,
                          const PointerOrigins &Origins, Op Operation) {
  auto [Base, Offset] = Origins.originOf(String);
  const auto *Parameter = dyn_cast<Argument>(Base);
  // The entry speaks of the string as it was when the wrapper was called.
  if (!Parameter || Offset != 0 || !Parameter->getType()->isPointerTy() ||
      Parameter->hasPointeeInMemoryValueAttr() ||
      !Origins.isBeforeAnyWrite(Call))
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

static Steps expressResult(const CallBase &Call, const PointerOrigins &Origins,
                           unsigned Depth);

static Steps express(const Value *V, bool Signed, const PointerOrigins &Origins,
                     unsigned Depth) {
  using namespace PatternMatch;
  constexpr unsigned MostDepth = 12;
  if (Depth > MostDepth || !V->getType()->isIntegerTy())
    return {};
  auto Operand = [&](const Value *Inner, bool InnerSigned) {
    return express(Inner, InnerSigned, Origins, Depth + 1);
  };
  auto Binary = [&](Op Operation, const User &I) {
    Steps Left = Operand(I.getOperand(0), Signed);
    return Left.empty()
               ? Left
               : combine(Operation, Left, Operand(I.getOperand(1), Signed));
  };
  unsigned Bits = V->getType()->getIntegerBitWidth();

  // A negative constant stands for a subtraction, which a formula lacks.
  if (const auto *Number = dyn_cast<ConstantInt>(V))
    return Number->isNegative() || !Number->getValue().isIntN(64)
               ? Steps()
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
      return Shift->uge(Low->getActiveBits()) ? Binary(Op::Add, *I) : Steps();
    if (!isa<OverflowingBinaryOperator>(I) ||
        I->getOpcode() == Instruction::Sub ||
        !cannotWrap(*I, Signed, Origins.Body.SizeBits))
      return {};
    return Binary(I->getOpcode() == Instruction::Add   ? Op::Add
                  : I->getOpcode() == Instruction::Mul ? Op::Mul
                                                       : Op::Shl,
                  *I);
  }

  if (Signed || Bits < Origins.Body.SizeBits)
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
      Call && Origins.Whole.Link.callsStrlen(*Call))
    return stringLength(Call->getArgOperand(0), *Call, Origins, Op::StrLen);
  if (const auto *Call = dyn_cast<CallBase>(V))
    return expressResult(*Call, Origins, Depth + 1);
  return {};
}

Formula formulaOf(const Value &Bytes, const PointerOrigins &Origins) {
  return Origins.Whole.Memory.formula(express(&Bytes, false, Origins, 0));
}

namespace {

struct Restater {
  const CallBase &Call;
  const PointerOrigins &Origins;
  /// 0 if an argument is the whole formula.
  unsigned Depth;
  /// If not empty, this is the formula, and a lower bound will do.
  Formula Bounded;

  static std::optional<Steps> ifKnown(Steps Result) {
    if (Result.empty() || Result.size() > MostSteps)
      return std::nullopt;
    return Result;
  }

  static Steps constant(uint64_t Value) { return infer::constant(Value); }

  std::optional<Steps> argument(unsigned Index, bool Signed) const {
    const Value *Operand = Call.getArgOperand(Index);
    Steps Exact = express(Operand, Signed, Origins, Depth);
    if (!Exact.empty() || Bounded.empty() || Signed)
      return ifKnown(Exact);
    // Arithmetic on the larger value could wrap, which matters unless the bound
    // is then 0.
    auto IsZero = [&](unsigned N) {
      return N == Index ? Presence::Zero : Presence::Undecided;
    };
    std::optional<LowerBound> Bound = findLowerBound(*Operand);
    if (!Bound ||
        !(Depth == 0 || (Bound->DiffersOnlyAtZero &&
                         presenceOf(Bounded, IsZero) == Presence::Zero)))
      return std::nullopt;
    return ifKnown(express(Bound->Least, false, Origins, 1));
  }

  std::optional<Steps> length(unsigned Index,
                              const std::optional<Steps> &Bound) const {
    Steps Result = stringLength(Call.getArgOperand(Index), Call, Origins,
                                Bound ? Op::StrNLen : Op::StrLen);
    if (Bound && !Result.empty())
      Result.insert(Result.begin(), Bound->begin(), Bound->end());
    return ifKnown(Result);
  }

  static std::optional<Steps> binary(Op Operation, Steps Left, Steps Right) {
    return ifKnown(combine(Operation, std::move(Left), std::move(Right)));
  }
};

/// Works out whether a formula is surely 0, or surely not.
struct ZeroTest {
  function_ref<Presence(unsigned)> OfParameter;

  static Presence constant(uint64_t Value) {
    return Value ? Presence::Nonzero : Presence::Zero;
  }
  Presence argument(unsigned Index, bool) const { return OfParameter(Index); }
  static Presence length(unsigned, std::optional<Presence>) {
    return Presence::Undecided;
  }
  static Presence binary(Op Operation, Presence Left, Presence Right) {
    if (Operation == Op::Shl || Left == Right)
      return Left;
    Presence Decides =
        Operation == Op::Add ? Presence::Nonzero : Presence::Zero;
    return Left == Decides || Right == Decides ? Decides : Presence::Undecided;
  }
};

} // namespace

static Steps expressResult(const CallBase &Call, const PointerOrigins &Origins,
                           unsigned Depth) {
  // Each level may read an operand several times.
  constexpr unsigned Cost = 2;
  const Summary *Callee = Origins.Whole.bodySummaryOf(Call);
  if (!Callee)
    return {};
  return detail::fold<Steps>(Callee->ReturnsSize,
                             Restater{Call, Origins, Depth + Cost, {}})
      .value_or(Steps());
}

Formula formulaOfResult(const Value &Bytes, const PointerOrigins &Origins) {
  return Origins.Whole.Memory.formula(express(&Bytes, false, Origins, 1));
}

static Formula restate(Formula OfCallee, const CallBase &Call,
                       const PointerOrigins &Origins, Formula Bounded) {
  std::optional<Steps> Result = detail::fold<Steps>(
      OfCallee,
      Restater{Call, Origins, OfCallee.size() == 1 ? 0U : 1U, Bounded});
  return Result ? Origins.Whole.Memory.formula(*Result) : Formula();
}

Formula restate(Formula OfCallee, const CallBase &Call,
                const PointerOrigins &Origins) {
  return restate(OfCallee, Call, Origins, {});
}

Formula restateAsBound(Formula OfCallee, const CallBase &Call,
                       const PointerOrigins &Origins) {
  return restate(OfCallee, Call, Origins, OfCallee);
}

bool isSameOrOneMore(Formula Whole, Formula Part) {
  return !Whole.empty() &&
         (Whole == Part ||
          Whole == Formula(combine(Op::Add, Steps(Part.begin(), Part.end()),
                                   constant(1))));
}

Presence presenceOf(Formula Bytes,
                    function_ref<Presence(unsigned)> OfParameter) {
  return detail::fold<Presence>(Bytes, ZeroTest{OfParameter})
      .value_or(Presence::Undecided);
}

namespace {

/// Works out the most that a formula can be.
struct UpperBound {
  const Definition &D;

  static uint64_t constant(uint64_t Value) { return Value; }
  std::optional<uint64_t> argument(unsigned Index, bool Signed) const {
    unsigned Bits =
        std::min(D.Type->getParamType(Index)->getScalarSizeInBits(), 64U);
    return maxUIntN(Signed ? D.SizeBits : Bits);
  }
  /// No object is larger than ptrdiff_t can say.
  uint64_t length(unsigned, std::optional<uint64_t>) const {
    return maxIntN(D.SizeBits);
  }
  std::optional<uint64_t> binary(Op Operation, uint64_t Left,
                                 uint64_t Right) const {
    bool Overflow = Operation == Op::Shl;
    uint64_t Most = Overflow ? 0
                    : Operation == Op::Add
                        ? SaturatingAdd(Left, Right, &Overflow)
                        : SaturatingMultiply(Left, Right, &Overflow);
    return Overflow || !isUIntN(D.SizeBits, Most) ? std::nullopt
                                                  : std::optional(Most);
  }
};

} // namespace

bool mayWrap(Formula Bytes, const Definition &D) {
  return !detail::fold<uint64_t>(Bytes, UpperBound{D});
}

bool isPositive(Formula Bytes, const Definition &D) {
  return !mayWrap(Bytes, D) && presenceOf(Bytes, [](unsigned) {
                                 return Presence::Undecided;
                               }) == Presence::Nonzero;
}

} // namespace allocfn::infer
