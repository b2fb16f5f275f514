#include "Recognizer/Operands.h"

#include "Recognizer/ConstantValue.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace allocfn::detail {

using Op = Step::Op;

static std::optional<uint64_t> integerValue(const Value *V, bool Signed,
                                            const CallBase &Call) {
  std::optional<APInt> Number = V ? constantValue(*V, Call) : std::nullopt;
  if (!Number || (Signed && Number->isNegative()) ||
      Number->getActiveBits() > 64)
    return std::nullopt;
  return Number->getZExtValue();
}

/// Returns the constant offset of a GEP over bytes. A GEP over any other type
/// is declined, since asking the data layout would fill its caches.
static std::optional<uint64_t> byteOffset(const GEPOperator &GEP,
                                          const CallBase &Call) {
  if (GEP.hasAllZeroIndices())
    return 0;
  Type *Element = GEP.getSourceElementType();
  if (Element->isArrayTy() && GEP.getNumIndices() == 2 &&
      integerValue(GEP.getOperand(1), true, Call) == 0U)
    Element = Element->getArrayElementType();
  else if (GEP.getNumIndices() != 1)
    return std::nullopt;
  if (!Element->isIntegerTy(8))
    return std::nullopt;
  return integerValue(GEP.getOperand(GEP.getNumIndices()), true, Call);
}

/// Returns strnlen(V, Bound) where V points into a constant array of bytes.
static std::optional<uint64_t> stringLength(const Value *V, uint64_t Bound,
                                            const CallBase &Call) {
  // Unreachable code may hold an instruction that is its own operand.
  constexpr unsigned MaxSteps = 8;
  uint64_t Offset = 0;
  for (unsigned Steps = 0; V && Steps < MaxSteps; ++Steps) {
    if (const auto *GEP = dyn_cast<GEPOperator>(V)) {
      std::optional<uint64_t> More = byteOffset(*GEP, Call);
      if (!More)
        return std::nullopt;
      Offset = SaturatingAdd(Offset, *More);
    } else if (!isa<BitCastOperator, AddrSpaceCastOperator>(V)) {
      break;
    }
    V = cast<Operator>(V)->getOperand(0);
  }
  const auto *Global = dyn_cast_or_null<GlobalVariable>(V);
  if (!Global || !Global->isConstant() || !Global->hasDefinitiveInitializer())
    return std::nullopt;
  const Constant *Bytes = Global->getInitializer();
  const auto *Array = dyn_cast<ArrayType>(Bytes->getType());
  if (!Array || !Array->getElementType()->isIntegerTy(8) ||
      Offset >= Array->getNumElements())
    return std::nullopt;
  if (isa<ConstantAggregateZero>(Bytes))
    return 0;
  const auto *Data = dyn_cast<ConstantDataArray>(Bytes);
  if (!Data)
    return std::nullopt;
  StringRef Text = Data->getRawDataValues().drop_front(Offset);
  const char *End = find(Text, '\0');
  if (End != Text.end())
    return std::min<uint64_t>(End - Text.begin(), Bound);
  return Bound <= Text.size() ? std::optional(Bound) : std::nullopt;
}

static std::optional<uint64_t> combine(Op Operation, uint64_t Left,
                                       uint64_t Right, unsigned Bits) {
  if (Operation == Op::Shl && Right >= std::min(Bits, 64U))
    return std::nullopt;
  bool Overflow = false;
  uint64_t Result =
      Operation == Op::Add
          ? SaturatingAdd(Left, Right, &Overflow)
          : SaturatingMultiply(
                Left, Operation == Op::Shl ? uint64_t{1} << Right : Right,
                &Overflow);
  return Overflow ? std::nullopt : std::optional(Result);
}

namespace {

/// Gives fold() the value of each step, or nothing if it is not a constant or
/// does not fit in Bits bits.
struct ConstantEvaluator {
  using Number = std::optional<uint64_t>;

  Number constant(uint64_t Value) const { return ifItFits(Value); }

  Number argument(unsigned Index, bool Signed) const {
    return ifItFits(integerValue(operand(Index), Signed, Call));
  }

  Number length(unsigned Index, Number Bound) const {
    return ifItFits(
        stringLength(operand(Index), Bound.value_or(UINT64_MAX), Call));
  }

  Number binary(Op Operation, uint64_t Left, uint64_t Right) const {
    return ifItFits(combine(Operation, Left, Right, Bits));
  }

  const Value *operand(unsigned Index) const {
    const Value *Operand = Call.getArgOperand(Index);
    return Map ? Map(Operand) : Operand;
  }

  Number ifItFits(Number Value) const {
    return Value && isUIntN(Bits, *Value) ? Value : std::nullopt;
  }

  const CallBase &Call;
  unsigned Bits;
  HeapCall::OperandMap Map;
};

} // namespace

std::optional<uint64_t> evaluate(Formula Steps, const CallBase &Call,
                                 unsigned Bits, HeapCall::OperandMap Map) {
  return fold<uint64_t>(Steps, ConstantEvaluator{Call, Bits, Map});
}

std::optional<bool> evaluate(const Condition &Test, const CallBase &Call) {
  const Value *Operand = Call.getArgOperand(Test.Parameter);
  if (std::optional<APInt> Number = constantValue(*Operand, Call)) {
    const APInt &Bits = *Number;
    unsigned Width = Bits.getBitWidth();
    // A number that is wider than the operand was written for another
    // prototype. In an operand wider than 64 bits, a top bit is ambiguous.
    auto Signed = static_cast<int64_t>(Test.Value);
    if (!isUIntN(Width, Test.Mask.value_or(0)) ||
        (Signed < 0 ? Width > 64 || !isIntN(Width, Signed)
                    : !isUIntN(Width, Test.Value)))
      return std::nullopt;
    APInt Tested = Test.Mask ? Bits & *Test.Mask : Bits;
    return (Tested == APInt(Width, Test.Value, Signed < 0)) == Test.IfZero;
  }
  if (isa<ConstantPointerNull>(Operand))
    return Test.IfZero;
  if (!isa<Constant>(Operand) || !Operand->getType()->isPointerTy())
    return std::nullopt;
  const auto *Global =
      dyn_cast<GlobalObject>(Operand->stripInBoundsConstantOffsets());
  if (Global && !Global->hasExternalWeakLinkage() &&
      Global->getAddressSpace() == 0)
    return !Test.IfZero;
  return std::nullopt;
}

} // namespace allocfn::detail
