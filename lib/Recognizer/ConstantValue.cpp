#include "Recognizer/ConstantValue.h"

#include "Recognizer/ResolvedCall.h"
#include "Recognizer/TypeLayout.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace allocfn::detail {
namespace {

std::optional<APInt> computeBinary(unsigned Opcode, const APInt &Left,
                                   const APInt &Right) {
  if ((Instruction::isIntDivRem(Opcode) && Right.isZero()) ||
      (Instruction::isShift(Opcode) && Right.uge(Left.getBitWidth())))
    return std::nullopt;
  switch (Opcode) {
  case Instruction::Add:
    return Left + Right;
  case Instruction::Sub:
    return Left - Right;
  case Instruction::Mul:
    return Left * Right;
  case Instruction::UDiv:
    return Left.udiv(Right);
  case Instruction::SDiv:
    return Left.sdiv(Right);
  case Instruction::URem:
    return Left.urem(Right);
  case Instruction::SRem:
    return Left.srem(Right);
  case Instruction::Shl:
    return Left.shl(Right);
  case Instruction::LShr:
    return Left.lshr(Right);
  case Instruction::AShr:
    return Left.ashr(Right);
  case Instruction::And:
    return Left & Right;
  case Instruction::Or:
    return Left | Right;
  case Instruction::Xor:
    return Left ^ Right;
  default:
    return std::nullopt;
  }
}

/// A pointer counts as the number that it is away from null.
class ConstantComputer {
public:
  explicit ConstantComputer(const DataLayout *Layout) : Layout(Layout) {}

  std::optional<APInt> valueOf(const Value &V) {
    unsigned Bits = widthOf(*V.getType());
    if (Bits == 0 || ValuesLeft == 0)
      return std::nullopt;
    --ValuesLeft;
    if (const auto *Number = dyn_cast<ConstantInt>(&V))
      return Number->getValue();
    if (isa<ConstantPointerNull>(V))
      return APInt(Bits, 0);
    const auto *Op = dyn_cast<Operator>(&V);
    if (!Op || !computes(Op->getOpcode()))
      return std::nullopt;
    std::optional<APInt> First = valueOf(*Op->getOperand(0));
    if (!First)
      return std::nullopt;
    if (Instruction::isCast(Op->getOpcode()))
      return Op->getOpcode() == Instruction::SExt ? First->sextOrTrunc(Bits)
                                                  : First->zextOrTrunc(Bits);
    if (const auto *GEP = dyn_cast<GEPOperator>(Op))
      return addIndices(*GEP, *First);
    if (Op->getOpcode() == Instruction::Select)
      return valueOf(*Op->getOperand(First->isZero() ? 2 : 1));
    std::optional<APInt> Second = valueOf(*Op->getOperand(1));
    if (!Second)
      return std::nullopt;
    if (const auto *Test = dyn_cast<ICmpInst>(Op))
      return APInt(1, ICmpInst::compare(*First, *Second, Test->getPredicate()));
    return computeBinary(Op->getOpcode(), *First, *Second);
  }

private:
  static bool computes(unsigned Opcode) {
    return Instruction::isCast(Opcode) || Instruction::isBinaryOp(Opcode) ||
           Opcode == Instruction::GetElementPtr ||
           Opcode == Instruction::Select || Opcode == Instruction::ICmp;
  }

  /// Returns 0 for a type whose values are no plain numbers. In another address
  /// space, null may not be 0.
  unsigned widthOf(const Type &T) const {
    if (T.isIntegerTy())
      return T.getIntegerBitWidth();
    if (!Layout || !T.isPointerTy() || T.getPointerAddressSpace() != 0 ||
        Layout->getPointerSizeInBits(0) != Layout->getIndexSizeInBits(0))
      return 0;
    return Layout->getPointerSizeInBits(0);
  }

  std::optional<APInt> addIndices(const GEPOperator &GEP, APInt Address) {
    TypeLayout Types(*Layout);
    for (auto It = gep_type_begin(GEP); It != gep_type_end(GEP); ++It) {
      std::optional<APInt> Index = valueOf(*It.getOperand());
      if (!Index)
        return std::nullopt;
      const StructType *Struct = It.getStructTypeOrNull();
      std::optional<uint64_t> Bytes =
          Struct ? Types.offsetOf(*Struct, Index->getZExtValue())
                 : Types.sizeOf(*It.getIndexedType());
      if (!Bytes)
        return std::nullopt;
      if (Struct)
        Address += *Bytes;
      else
        Address += Index->sextOrTrunc(Address.getBitWidth()) * *Bytes;
    }
    return Address;
  }

  /// Null if the module has none.
  const DataLayout *Layout;
  /// Operands may be shared, and in unreachable code they may form a cycle.
  unsigned ValuesLeft = 256;
};

} // namespace

std::optional<APInt> constantValue(const Value &V, const Instruction &At) {
  if (!V.getType()->isIntegerTy())
    return std::nullopt;
  if (const auto *Number = dyn_cast<ConstantInt>(&V))
    return Number->getValue();
  const Module *M = moduleOf(At);
  bool HasLayout = M && !M->getDataLayoutStr().empty();
  return ConstantComputer(HasLayout ? &M->getDataLayout() : nullptr).valueOf(V);
}

} // namespace allocfn::detail
