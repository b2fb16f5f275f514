// Emits the size formula of a heap call.

#include "allocfn/Emit.h"

#include "Emit/EmitSupport.h"
#include "Emit/InsertPoint.h"
#include "Recognizer/Operands.h"
#include "Support/Compat.h"
#include "Table/Formula.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/FunctionComparator.h"

using namespace llvm;

namespace allocfn {
namespace {

using Op = Step::Op;

/// Creates a strnlen that accepts null. It is our own because the program may
/// have none, or something else of that name.
Function *createStringLength(Module &M, PointerType *String, IntegerType *Size,
                             StringRef Name) {
  Function *F = Function::Create(FunctionType::get(Size, {String, Size}, false),
                                 GlobalValue::PrivateLinkage, Name, M);
  F->addFnAttr("no-builtins");
  F->setDoesNotThrow();
  auto NewBlock = [&] { return BasicBlock::Create(M.getContext(), "", F); };
  BasicBlock *Entry = NewBlock();
  BasicBlock *Loop = NewBlock();
  BasicBlock *Read = NewBlock();
  BasicBlock *Done = NewBlock();
  Value *Zero = ConstantInt::get(Size, 0);

  IRBuilder<> B(Entry);
  Value *Bound =
      B.CreateSelect(B.CreateIsNull(F->getArg(0)), Zero, F->getArg(1));
  B.CreateBr(Loop);
  B.SetInsertPoint(Loop);
  PHINode *Length = B.CreatePHI(Size, 2);
  B.CreateCondBr(B.CreateICmpEQ(Length, Bound), Done, Read);
  B.SetInsertPoint(Read);
  Value *Byte = B.CreateLoad(B.getInt8Ty(),
                             B.CreateGEP(B.getInt8Ty(), F->getArg(0), Length));
  Length->addIncoming(Zero, Entry);
  Length->addIncoming(B.CreateAdd(Length, ConstantInt::get(Size, 1)), Read);
  B.CreateCondBr(B.CreateIsNull(Byte), Done, Loop);
  B.SetInsertPoint(Done);
  B.CreateRet(Length);
  return F;
}

/// Reuses the module's helper only if it is exactly as it was created. The
/// optimizer may have fitted its parameters or its body to the earlier callers.
Function *getStringLength(Module &M, PointerType *String, IntegerType *Size) {
  std::string Name = ("allocfn.strnlen.p" + Twine(String->getAddressSpace()) +
                      ".i" + Twine(Size->getBitWidth()))
                         .str();
  Function *Existing = M.getFunction(Name);
  Function *Fresh = createStringLength(M, String, Size, Name);
  GlobalNumberState Globals;
  if (Existing && Existing->hasLocalLinkage() &&
      Existing->getType() == Fresh->getType() &&
      Existing->getFunctionType() == Fresh->getFunctionType() &&
      FunctionComparator(Existing, Fresh, &Globals).compare() == 0) {
    Fresh->eraseFromParent();
    return Existing;
  }
  detail::supersede(Existing, *Fresh);
  return Fresh;
}

/// Gives fold() the IR for each step, and collects the conditions under which
/// the size has no value.
class SizeEmitter {
public:
  SizeEmitter(ArrayRef<Value *> Operands, detail::Bundles Funclet,
              IntegerType *Size, IRBuilderBase &Builder)
      : Operands(Operands), Funclet(std::move(Funclet)), Size(Size),
        Builder(Builder) {}

  Value *emit(detail::Formula Steps) {
    Value *Bytes = detail::fold<Value *>(Steps, *this).value_or(nullptr);
    return Invalid ? Builder.CreateSelect(Invalid, allOnes(), Bytes) : Bytes;
  }

  Value *constant(uint64_t Number) { return fit(Builder.getInt64(Number)); }

  Value *argument(unsigned Index, bool Signed) {
    Value *Operand = Operands[Index];
    if (Signed)
      invalidIf(Builder.CreateICmpSLT(
          Operand, Constant::getNullValue(Operand->getType())));
    return fit(Operand);
  }

  Value *length(unsigned Index, std::optional<Value *> Bound) {
    Value *String = Operands[Index];
    PointerType *Bytes = compat::pointerTo(
        Builder.getInt8Ty(), String->getType()->getPointerAddressSpace());
    return Builder.CreateCall(
        getStringLength(*Builder.GetInsertBlock()->getModule(), Bytes, Size),
        {Builder.CreateBitCast(String, Bytes), Bound.value_or(allOnes())},
        Funclet);
  }

  Value *binary(Op Operation, Value *Left, Value *Right) {
    Value *Pair = Builder.CreateBinaryIntrinsic(
        Operation == Op::Add ? Intrinsic::uadd_with_overflow
                             : Intrinsic::umul_with_overflow,
        Left, Operation == Op::Shl ? powerOfTwo(Right) : Right);
    invalidIf(Builder.CreateExtractValue(Pair, 1));
    return Builder.CreateExtractValue(Pair, 0);
  }

private:
  Value *allOnes() const { return Constant::getAllOnesValue(Size); }

  void invalidIf(Value *Condition) {
    Invalid = Invalid ? Builder.CreateOr(Invalid, Condition) : Condition;
  }

  Value *fit(Value *Number) {
    if (Number->getType()->getIntegerBitWidth() > Size->getBitWidth())
      invalidIf(Builder.CreateICmpUGT(
          Number, Builder.CreateZExt(allOnes(), Number->getType())));
    return Builder.CreateZExtOrTrunc(Number, Size);
  }

  Value *powerOfTwo(Value *Exponent) {
    Value *TooLarge = Builder.CreateICmpUGE(
        Exponent, ConstantInt::get(Size, Size->getBitWidth()));
    invalidIf(TooLarge);
    return Builder.CreateSelect(
        TooLarge, allOnes(),
        Builder.CreateShl(ConstantInt::get(Size, 1), Exponent));
  }

  ArrayRef<Value *> Operands;
  detail::Bundles Funclet;
  IntegerType *Size;
  IRBuilderBase &Builder;
  Value *Invalid = nullptr;
};

} // namespace

Value *detail::emitFormula(const HeapCall &Heap, Formula Steps,
                           IRBuilderBase &Builder) {
  if (Steps.empty() || !isInModule(Heap.call()))
    return nullptr;
  IntegerType *Size = Builder.getIntNTy(Heap.sizeBits());
  if (std::optional<uint64_t> Bytes =
          evaluate(Steps, Heap.call(), Heap.sizeBits(), {}))
    return ConstantInt::get(Size, *Bytes);
  IRBuilderBase::InsertPointGuard Restore(Builder);
  Builder.SetInsertPoint(&Heap.call());
  Bundles Funclet;
  if (auto Own = Heap.call().getOperandBundle(LLVMContext::OB_funclet))
    Funclet.emplace_back(*Own);
  SmallVector<Value *, 4> Operands(Heap.call().args());
  return SizeEmitter(Operands, std::move(Funclet), Size, Builder).emit(Steps);
}

Value *detail::emitFormula(const HeapCall &Heap, Formula Steps,
                           IRBuilderBase &Builder, EmitOperandMap Map) {
  const CallBase &Call = Heap.call();
  if (Steps.empty() || !isInModule(Call))
    return nullptr;
  SmallVector<Value *, 4> Operands(Call.arg_size());
  SmallDenseMap<const Value *, Value *, 4> Mapped;
  for (const Step &S : make_filter_range(Steps, readsArgument)) {
    Value *Own = Call.getArgOperand(S.Value);
    Value *&Other = Mapped[Own];
    if (!Other)
      Other = Map ? Map(Own) : Own;
    if (!Other || Other->getType() != Own->getType())
      return nullptr;
    Operands[S.Value] = Other;
  }

  IntegerType *Size = Builder.getIntNTy(Heap.sizeBits());
  if (std::optional<uint64_t> Bytes =
          evaluate(Steps, Call, Heap.sizeBits(),
                   [&](const Value *Own) { return Mapped.lookup(Own); }))
    return ConstantInt::get(Size, *Bytes);
  std::optional<InsertPoint> Here = InsertPoint::of(Builder);
  if (!Here || any_of(make_second_range(Mapped),
                      [&](const Value *V) { return !Here->canUse(*V); }))
    return nullptr;
  return SizeEmitter(Operands, Here->funclet(), Size, Builder).emit(Steps);
}

Value *emitSize(const HeapCall &Heap, IRBuilderBase &Builder) {
  return detail::emitFormula(Heap, Heap.sizeFormula(), Builder);
}

Value *emitMinSize(const HeapCall &Heap, IRBuilderBase &Builder) {
  return detail::emitFormula(Heap, Heap.minSizeFormula(), Builder);
}

Value *emitSize(const HeapCall &Heap, IRBuilderBase &Builder,
                EmitOperandMap Map) {
  return detail::emitFormula(Heap, Heap.sizeFormula(), Builder, Map);
}

Value *emitMinSize(const HeapCall &Heap, IRBuilderBase &Builder,
                   EmitOperandMap Map) {
  return detail::emitFormula(Heap, Heap.minSizeFormula(), Builder, Map);
}

} // namespace allocfn
