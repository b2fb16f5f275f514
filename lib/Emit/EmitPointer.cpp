// Emits the new and the released pointer of a heap call.

#include "allocfn/Emit.h"

#include "Emit/EmitSupport.h"
#include "Recognizer/FailureRange.h"
#include "Support/Compat.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace allocfn {

using detail::failureRange;
using detail::FailureSign;
using detail::failureSign;

static Value *asBytePointer(Value *Address, IRBuilderBase &Builder) {
  Type *From = Address->getType();
  return Builder.CreateBitOrPointerCast(
      Address, compat::pointerTo(
                   Builder.getInt8Ty(),
                   From->isPointerTy() ? From->getPointerAddressSpace() : 0));
}

/// Returns a constant global that holds a null \p Pointer. It reuses the
/// module's only if no pass has changed that.
static GlobalVariable *getNullSlot(Module &M, PointerType *Pointer) {
  std::string Name =
      "allocfn.null." + std::to_string(Pointer->getAddressSpace());
  Constant *Null = ConstantPointerNull::get(Pointer);
  GlobalVariable *Existing = M.getNamedGlobal(Name);
  if (Existing && Existing->hasLocalLinkage() && Existing->isConstant() &&
      Existing->getInitializer() == Null)
    return Existing;
  auto *Fresh = new GlobalVariable(M, Pointer, true,
                                   GlobalValue::PrivateLinkage, Null, Name);
  detail::supersede(Existing, *Fresh);
  return Fresh;
}

/// Returns the pointer in \p Slot where \p Valid holds, and else null. A failed
/// call may have been given no slot, so the load must not touch it then.
static Value *loadIf(Value *Valid, Value *Slot, IRBuilderBase &Builder) {
  Module &M = *Builder.GetInsertBlock()->getModule();
  unsigned Space = Slot->getType()->getPointerAddressSpace();
  PointerType *Pointer = compat::pointerTo(Builder.getInt8Ty(), Space);
  PointerType *SlotType = compat::pointerTo(Pointer, Space);

  GlobalVariable *Null = getNullSlot(M, Pointer);
  Value *From = Builder.CreateSelect(
      Valid, Builder.CreateBitCast(Slot, SlotType),
      Builder.CreatePointerBitCastOrAddrSpaceCast(Null, SlotType));
  // The slot may be a field of a packed struct.
  return Builder.CreateAlignedLoad(Pointer, From, Align(1));
}

Value *emitReleasedPointer(const HeapCall &Heap, IRBuilderBase &Builder) {
  std::optional<Place> At = Heap.releasedPlace();
  if (!At || !detail::isInModule(Heap.call()))
    return nullptr;
  IRBuilderBase::InsertPointGuard Restore(Builder);
  Builder.SetInsertPoint(&Heap.call());
  Value *Operand = Heap.call().getArgOperand(At->Index);
  if (At->Where == Place::In::Pointee)
    return loadIf(Builder.CreateIsNotNull(Operand), Operand, Builder);
  return asBytePointer(Operand, Builder);
}

bool moveBehind(const HeapCall &Heap, IRBuilderBase &Builder) {
  CallBase &Call = Heap.call();
  if (!detail::isInModule(Call))
    return false;
  if (auto *Invoke = dyn_cast<InvokeInst>(&Call)) {
    BasicBlock *Next = Invoke->getNormalDest();
    if (!Next->getSinglePredecessor()) {
      BasicBlock *Edge = BasicBlock::Create(Call.getContext(), "returned",
                                            Call.getFunction(), Next);
      IRBuilder<>(Edge).CreateBr(Next)->setDebugLoc(Call.getDebugLoc());
      Next->replacePhiUsesWith(Invoke->getParent(), Edge);
      Invoke->setNormalDest(Edge);
      Next = Edge;
    }
    Builder.SetInsertPoint(Next, Next->getFirstInsertionPt());
  } else if (Call.isTerminator() || Call.isMustTailCall()) {
    return false;
  } else {
    Builder.SetInsertPoint(Call.getParent(), std::next(Call.getIterator()));
  }
  Builder.SetCurrentDebugLocation(Call.getDebugLoc());
  return true;
}

/// Emits the test of whether the integer \p Number is in \p Range.
static Value *emitIsIn(const ConstantRange &Range, Value *Number,
                       IRBuilderBase &Builder) {
  CmpInst::Predicate Predicate{};
  APInt Limit, Offset;
  Range.getEquivalentICmp(Predicate, Limit, Offset);
  if (!Offset.isZero())
    Number = Builder.CreateAdd(Number, Builder.getInt(Offset));
  return Builder.CreateICmp(Predicate, Number, Builder.getInt(Limit));
}

/// Emits the test of whether the call has stored a pointer through \p Slot.
static Value *emitStored(const HeapCall &Heap, Value *Slot,
                         IRBuilderBase &Builder) {
  Value *HasSlot = Builder.CreateIsNotNull(Slot);
  FailureSign Sign = failureSign(Heap.onFailure());
  if (Sign.Where != FailureSign::In::Status)
    return HasSlot;
  Value *Status = &Heap.call();
  ConstantRange Failures =
      failureRange(Sign, Status->getType()->getIntegerBitWidth());
  return Builder.CreateAnd(HasSlot,
                           emitIsIn(Failures.inverse(), Status, Builder));
}

/// Turns a pointer that stands for failure, such as -1, into null. \p Address
/// is the integer type of the pointer's width.
static Value *nullIfFailed(OnFailure Failure, Value *Pointer, Type *Address,
                           IRBuilderBase &Builder) {
  FailureSign Sign = failureSign(Failure);
  if (!Sign.marksPointer())
    return Pointer;
  Value *Failed = emitIsIn(failureRange(Sign, Address->getIntegerBitWidth()),
                           Builder.CreatePtrToInt(Pointer, Address), Builder);
  return Builder.CreateSelect(
      Failed, Constant::getNullValue(Pointer->getType()), Pointer);
}

Value *emitNewPointer(const HeapCall &Heap, IRBuilderBase &Builder) {
  std::optional<Place> At = Heap.resultPlace();
  if (!At ||
      (At->Where == Place::In::Pointee &&
       Heap.onFailure() == OnFailure::Unknown) ||
      !moveBehind(Heap, Builder))
    return nullptr;

  CallBase &Call = Heap.call();
  Value *Result = &Call;
  if (At->Where == Place::In::Pointee) {
    Value *Slot = Call.getArgOperand(At->Index);
    Result = loadIf(emitStored(Heap, Slot, Builder), Slot, Builder);
  } else if (At->Where == Place::In::ReturnField) {
    Result = Builder.CreateExtractValue(&Call, At->Index);
  }
  Type *Address = Result->getType();
  if (Address->isPointerTy())
    Address = Call.getModule()->getDataLayout().getIntPtrType(Address);
  return nullIfFailed(Heap.onFailure(), asBytePointer(Result, Builder), Address,
                      Builder);
}

} // namespace allocfn
