// Emits the free that goes with an allocation. Every test comes before the
// first change, so that a refusal leaves the IR as it was.

#include "allocfn/Emit.h"

#include "Emit/EmitSupport.h"
#include "Emit/FreeCallee.h"
#include "Recognizer/ConstantValue.h"
#include "Recognizer/Operands.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace allocfn::detail {
namespace {

/// Looks through casts, fields, and selects of which one side is a constant.
const Value *stripToOrigin(const Value *V) {
  V = V->stripPointerCasts();
  if (isa<CastInst, ExtractValueInst>(V))
    return stripToOrigin(cast<Instruction>(V)->getOperand(0));
  if (const auto *Choice = dyn_cast<SelectInst>(V)) {
    if (isa<Constant>(Choice->getFalseValue()))
      return stripToOrigin(Choice->getTrueValue());
    if (isa<Constant>(Choice->getTrueValue()))
      return stripToOrigin(Choice->getFalseValue());
  }
  return V;
}

/// Returns the last instruction before \p Load that may write, or null if that
/// depends on the path.
const Instruction *lastWriteBefore(const LoadInst &Load) {
  for (const Instruction *I = Load.getPrevNode(); I; I = I->getPrevNode())
    if (I->mayWriteToMemory())
      return I;
  const BasicBlock *Before = Load.getParent()->getSinglePredecessor();
  return Before ? dyn_cast<InvokeInst>(&Before->back()) : nullptr;
}

/// Returns true if \p Block is surely from the latest run of \p Allocation, or
/// of a copy. A phi or memory may carry one over from an earlier run.
bool isLatestBlock(const Value &Block, const HeapCall &Allocation) {
  const CallBase &Call = Allocation.call();
  const Value *Maker = stripToOrigin(&Block);
  Place At = Allocation.resultPlace().value_or(Place{});
  if (At.Where == Place::In::Pointee) {
    const auto *Load = dyn_cast<LoadInst>(Maker);
    if (!Load || stripToOrigin(Load->getPointerOperand()) !=
                     stripToOrigin(Call.getArgOperand(At.Index)))
      return false;
    Maker = lastWriteBefore(*Load);
  }
  const auto *Copy = dyn_cast_or_null<CallBase>(Maker);
  return Copy && Copy->getCalledOperand() == Call.getCalledOperand() &&
         equal(Copy->args(), Call.args());
}

/// Tries one plan.
class FreeEmitter {
public:
  FreeEmitter(const Rules &Known, const HeapCall &Allocation,
              const FreePlan &Plan, Value &Block, const InsertPoint &Here,
              IRBuilderBase &Builder)
      : Known(Known), Allocation(Allocation), Plan(Plan), Block(Block),
        Here(Here), Builder(Builder) {}

  CallInst *emit() {
    FunctionType *Prototype = lowerPrototype();
    if (!Prototype)
      return nullptr;
    std::optional<FreeCallee> Callee =
        FreeCallee::find(Known, Allocation, Plan, Prototype, Here);
    if (!Callee || !isRight(*Callee))
      return nullptr;

    SmallVector<Value *, 4> Arguments;
    for (auto [Operand, To] : zip(Plan.Operands, Callee->type()->params()))
      Arguments.push_back(emitOperand(Operand, To));
    return Callee->emitCall(Arguments, Builder);
  }

private:
  using From = FreeOperand::From;

  Value *argument(uint64_t Index) const {
    return Allocation.call().getArgOperand(Index);
  }

  PointerType *bytePointer() const {
    return compat::pointerTo(Builder.getInt8Ty(), Known.abi().heapSpace());
  }

  /// \p Given is the type of the value that will be passed, if there is one.
  Type *lower(CType Wanted, Type *Given = nullptr) const {
    using Base = CType::Base;
    if (Wanted.isInteger())
      return Builder.getIntNTy(Known.abi().bits(Wanted));
    if (Wanted.isPointer())
      return Given && Given->isPointerTy() && Known.abi().fits(Wanted, *Given)
                 ? Given
                 : bytePointer();
    if (Wanted.Kind == Base::Any)
      return Given && Given->isIntOrPtrTy() ? Given : nullptr;
    return Wanted.Kind == Base::Void ? Builder.getVoidTy() : nullptr;
  }

  FunctionType *lowerPrototype() const {
    if (!Plan.Facts)
      return Here.module().getFunction(Plan.Symbol)->getFunctionType();
    const Prototype &Wanted = Plan.Facts->Type;
    SmallVector<Type *, 4> Parameters;
    for (auto [Operand, Parameter] : zip(Plan.Operands, Wanted.Parameters)) {
      const Value *Given = Operand.Source == From::Block ? &Block : nullptr;
      if (Operand.Source == From::Argument)
        Given = argument(Operand.Value);
      Parameters.push_back(
          lower(Parameter, Given ? Given->getType() : nullptr));
    }
    Type *Result = lower(Wanted.Result.front());
    if (Wanted.ReturnsStruct || !Result || is_contained(Parameters, nullptr))
      return nullptr;
    return FunctionType::get(Result, Parameters, false);
  }

  /// Returns true if the operands can be passed, and the recognizer will take
  /// the call for the planned free. A later entry may have replaced that.
  bool isRight(const FreeCallee &Callee) const {
    ArrayRef<Type *> Parameters = Callee.type()->params();
    if (Parameters.size() != Plan.Operands.size())
      return false;
    SmallVector<Value *, 4> Samples;
    for (auto [Operand, To] : zip(Plan.Operands, Parameters)) {
      if (!To->isIntOrPtrTy() || !canPass(Operand, *To))
        return false;
      Samples.push_back(sampleOf(Operand, To));
    }
    std::optional<HeapFunction> Free = Callee.identify(Samples);
    if (!Free || Free->kind() != Kind::Free || !Free->assumption().empty() ||
        !Free->mayRelease(Allocation))
      return false;
    EntryView Found(*Free);
    return !Plan.Facts || (Found->Releases == Plan.Facts->Releases &&
                           Found->Pool == Plan.Facts->Pool &&
                           Found->Size == Plan.Facts->Size &&
                           Found->Alignment == Plan.Facts->Alignment);
  }

  /// Returns as much of the operand as a condition could read.
  Value *sampleOf(const FreeOperand &Operand, Type *To) const {
    if (Operand.Source == From::Number)
      return number(Operand.Value, To);
    if (Operand.Source == From::Argument)
      if (std::optional<APInt> Fixed =
              constantValue(*argument(Operand.Value), Allocation.call()))
        return number(Fixed->getLimitedValue(), To);
    return UndefValue::get(To);
  }

  static Constant *number(uint64_t Value, Type *To) {
    return To->isPointerTy() ? Constant::getNullValue(To)
                             : ConstantInt::get(To, Value);
  }

  bool canPass(const FreeOperand &Operand, const Type &To) const {
    auto Holds = [&](uint64_t Number) {
      return To.isPointerTy() ? Number == 0
                              : isUIntN(To.getIntegerBitWidth(), Number);
    };
    switch (Operand.Source) {
    case From::Block:
      return isSameAddress(*Block.getType(), To);
    case From::BlockVariable:
      return To.isPointerTy() &&
             isSameAddress(*Block.getType(), *bytePointer());
    case From::Number:
      return Holds(Operand.Value);
    case From::EmptyString:
      return To.isPointerTy();
    case From::Argument: {
      const Value &Given = *argument(Operand.Value);
      if (!canRead(Given) ||
          Allocation.call().isPassPointeeByValueArgument(Operand.Value))
        return false;
      if (!Given.getType()->isIntegerTy() || !To.isIntegerTy())
        return isSameAddress(*Given.getType(), To);
      std::optional<APInt> Fixed = constantValue(Given, Allocation.call());
      return Given.getType()->getIntegerBitWidth() <= To.getIntegerBitWidth() ||
             (Fixed && Holds(Fixed->getLimitedValue()));
    }
    case From::Formula:
      if (!To.isIntegerTy())
        return false;
      if (std::optional<uint64_t> Bytes = evaluate(
              Operand.Steps, Allocation.call(), Allocation.sizeBits(), {}))
        return Holds(*Bytes);
      if (To.getIntegerBitWidth() < Allocation.sizeBits())
        return false;
      if (readsString(Operand.Steps))
        return canMeasureAtCall();
      return all_of(make_filter_range(Operand.Steps, readsArgument),
                    [&](Step S) { return canRead(*argument(S.Value)); });
    }
    return false;
  }

  /// Returns true if a cast from \p Given to \p To keeps every bit.
  bool isSameAddress(const Type &Given, const Type &To) const {
    if (Given.isPointerTy() && To.isPointerTy())
      return Given.getPointerAddressSpace() == To.getPointerAddressSpace();
    auto Bits = [&](const Type &T) {
      return T.isPointerTy() ? Known.abi().bits({CType::Base::IntPtr})
                             : T.getIntegerBitWidth();
    };
    return Given.isIntOrPtrTy() && Bits(Given) <= Bits(To);
  }

  /// Returns true if \p Operand has, at the builder, the value that it had for
  /// the block. In a loop, it has only that of the latest turn.
  bool canRead(const Value &Operand) const {
    const auto *Definition = dyn_cast<Instruction>(&Operand);
    return Here.canUse(Operand) &&
           (!Definition || isLatestBlock(Block, Allocation) ||
            !isInCycle(*Definition->getParent()));
  }

  static bool readsString(Formula Steps) {
    return any_of(Steps, [](Step S) {
      return readsArgument(S) && !isIntegerArgument(S);
    });
  }

  /// A string may have changed or gone by the time that its copy is freed.
  bool canMeasureAtCall() const { return canRead(Allocation.call()); }

  Value *convert(Value *Given, Type *To) const {
    if (To->isIntegerTy() && Given->getType()->isIntegerTy())
      return Builder.CreateZExtOrTrunc(Given, To);
    return Builder.CreateBitOrPointerCast(Given, To);
  }

  Value *emitBlockVariable() const {
    BasicBlock &Entry = Here.function().getEntryBlock();
    Value *Variable =
        IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(bytePointer());
    Builder.CreateStore(convert(&Block, bytePointer()), Variable);
    return Variable;
  }

  Value *emitOperand(const FreeOperand &Operand, Type *To) const {
    switch (Operand.Source) {
    case From::Block:
      return convert(&Block, To);
    case From::BlockVariable:
      return Builder.CreatePointerBitCastOrAddrSpaceCast(emitBlockVariable(),
                                                         To);
    case From::Number:
      return number(Operand.Value, To);
    case From::EmptyString:
      return Builder.CreatePointerBitCastOrAddrSpaceCast(
          Builder.CreateGlobalString(""), To);
    case From::Argument:
      return convert(argument(Operand.Value), To);
    case From::Formula:
      return convert(readsString(Operand.Steps)
                         ? emitFormula(Allocation, Operand.Steps, Builder)
                         : emitFormula(Allocation, Operand.Steps, Builder, {}),
                     To);
    }
    return nullptr;
  }

  const Rules &Known;
  const HeapCall &Allocation;
  const FreePlan &Plan;
  Value &Block;
  const InsertPoint &Here;
  IRBuilderBase &Builder;
};

/// An optimizer may elide the free exactly where it may elide the allocation.
void copyBuiltin(const CallBase &Allocation, CallInst &Free) {
  if (Allocation.getAttributes().hasFnAttr(Attribute::Builtin))
    Free.addFnAttr(Attribute::Builtin);
  else if (Allocation.isNoBuiltin() && !Free.isNoBuiltin())
    Free.addFnAttr(Attribute::NoBuiltin);
}

} // namespace
} // namespace allocfn::detail

llvm::CallInst *allocfn::emitFree(const Recognizer &R,
                                  const HeapCall &Allocation, Value *Pointer,
                                  IRBuilderBase &Builder) {
  using namespace detail;
  std::optional<InsertPoint> Here = InsertPoint::of(Builder);
  if (!Pointer || !Here || !Here->canUse(*Pointer) ||
      !isInModule(Allocation.call()) ||
      Allocation.call().getModule() != &Here->module())
    return nullptr;

  const Rules &Known = Rules::of(R);
  for (const FreePlan &Plan : chooseFree(Known, Allocation)) {
    CallInst *Free =
        FreeEmitter(Known, Allocation, Plan, *Pointer, *Here, Builder).emit();
    if (!Free)
      continue;
    copyBuiltin(Allocation.call(), *Free);
    // The verifier wants a location on a call that could be inlined.
    if (DISubprogram *Scope = Here->function().getSubprogram();
        Scope && !Free->getDebugLoc())
      Free->setDebugLoc(DILocation::get(Scope->getContext(), 0, 0, Scope));
    return Free;
  }
  return nullptr;
}
