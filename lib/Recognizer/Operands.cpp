#include "Recognizer/Operands.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace allocfn::detail {

using Op = Step::Op;

static std::optional<uint64_t> integerValue(const Value *V, bool Signed) {
  const auto *Number = dyn_cast_or_null<ConstantInt>(V);
  if (!Number || (Signed && Number->isNegative()) ||
      Number->getValue().getActiveBits() > 64)
    return std::nullopt;
  return Number->getZExtValue();
}

/// Returns the offset of a step into an array of bytes. Any other would need
/// the data layout.
static std::optional<uint64_t> byteOffset(const GEPOperator &GEP) {
  if (GEP.hasAllZeroIndices())
    return 0;
  Type *Element = GEP.getSourceElementType();
  if (Element->isArrayTy() && GEP.getNumIndices() == 2 &&
      integerValue(GEP.getOperand(1), true) == 0U)
    Element = Element->getArrayElementType();
  else if (GEP.getNumIndices() != 1)
    return std::nullopt;
  if (!Element->isIntegerTy(8))
    return std::nullopt;
  return integerValue(GEP.getOperand(GEP.getNumIndices()), true);
}

/// Returns strnlen(V, Bound) where V points into a constant array of bytes.
static std::optional<uint64_t> stringLength(const Value *V, uint64_t Bound) {
  // Unreachable code may hold an instruction that is its own operand.
  constexpr unsigned MostSteps = 8;
  uint64_t Offset = 0;
  for (unsigned Steps = 0; V && Steps < MostSteps; ++Steps) {
    if (const auto *GEP = dyn_cast<GEPOperator>(V)) {
      std::optional<uint64_t> More = byteOffset(*GEP);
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

std::optional<uint64_t> evaluate(ArrayRef<Step> Formula, const CallBase &Call,
                                 unsigned Bits, HeapCall::OperandMap Map) {
  SmallVector<uint64_t, 8> Stack;
  for (const Step &S : Formula) {
    auto Argument = [&] {
      const Value *Operand = Call.getArgOperand(S.Value);
      return Map ? Map(Operand) : Operand;
    };
    std::optional<uint64_t> Result;
    switch (S.Operation) {
    case Op::Constant:
      Result = S.Value;
      break;
    case Op::UnsignedArgument:
    case Op::SignedArgument:
      Result = integerValue(Argument(), S.Operation == Op::SignedArgument);
      break;
    case Op::StrLen:
      Result = stringLength(Argument(), UINT64_MAX);
      break;
    case Op::StrNLen:
      Result = stringLength(Argument(), Stack.pop_back_val());
      break;
    case Op::Add:
    case Op::Mul:
    case Op::Shl:
      uint64_t Right = Stack.pop_back_val();
      Result = combine(S.Operation, Stack.pop_back_val(), Right, Bits);
      break;
    }
    if (!Result || !isUIntN(Bits, *Result))
      return std::nullopt;
    Stack.push_back(*Result);
  }
  return Stack.empty() ? std::nullopt : std::optional(Stack.back());
}

std::optional<bool> evaluate(const Condition &Test, const CallBase &Call) {
  const Value *Operand = Call.getArgOperand(Test.Parameter);
  if (const auto *Number = dyn_cast<ConstantInt>(Operand)) {
    const APInt &Bits = Number->getValue();
    // A mask with bits that the operand lacks was meant for something else.
    if (Test.Mask && !isUIntN(Bits.getBitWidth(), *Test.Mask))
      return std::nullopt;
    bool IsZero =
        Test.Mask ? (Bits.getRawData()[0] & *Test.Mask) == 0 : Bits.isZero();
    return IsZero == Test.IfZero;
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
