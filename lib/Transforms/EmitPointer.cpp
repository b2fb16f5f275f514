// Emits the new and the released pointer of a heap call.

#include "allocfn/Emit.h"

#include "Support/Compat.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace allocfn {

static Value *asBytePointer(Value *Address, IRBuilderBase &Builder) {
  Type *From = Address->getType();
  return Builder.CreateBitOrPointerCast(
      Address, compat::pointerTo(
                   Builder.getInt8Ty(),
                   From->isPointerTy() ? From->getPointerAddressSpace() : 0));
}

/// Returns the pointer in \p Slot where \p Valid holds, and else null. A failed
/// call may have been given no slot, so the load must not touch it then.
static Value *loadIf(Value *Valid, Value *Slot, IRBuilderBase &Builder) {
  Module &M = *Builder.GetInsertBlock()->getModule();
  unsigned Space = Slot->getType()->getPointerAddressSpace();
  PointerType *Pointer = compat::pointerTo(Builder.getInt8Ty(), Space);
  PointerType *SlotType = compat::pointerTo(Pointer, Space);

  std::string Name = "allocfn.null." + std::to_string(Space);
  GlobalVariable *Null = M.getNamedGlobal(Name);
  if (!Null)
    Null = new GlobalVariable(M, Pointer, true, GlobalValue::PrivateLinkage,
                              ConstantPointerNull::get(Pointer), Name);
  Value *From = Builder.CreateSelect(
      Valid, Builder.CreateBitCast(Slot, SlotType),
      Builder.CreatePointerBitCastOrAddrSpaceCast(Null, SlotType));
  // The slot may be a field of a packed struct.
  return Builder.CreateAlignedLoad(Pointer, From, Align(1));
}

Value *emitReleasedPointer(const HeapCall &Heap, IRBuilderBase &Builder) {
  std::optional<Place> At = Heap.releasedPlace();
  if (!At)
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
  if (auto *Invoke = dyn_cast<InvokeInst>(&Call)) {
    BasicBlock *Next = Invoke->getNormalDest();
    if (!Next->getSinglePredecessor()) {
      BasicBlock *Edge = BasicBlock::Create(Call.getContext(), "returned",
                                            Call.getFunction(), Next);
      BranchInst::Create(Next, Edge)->setDebugLoc(Call.getDebugLoc());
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

/// Returns whether a call that stores through \p Slot has done so.
static Value *emitStored(const HeapCall &Heap, Value *Slot,
                         IRBuilderBase &Builder) {
  Value *Status = &Heap.call();
  Value *HasSlot = Builder.CreateIsNotNull(Slot);
  switch (Heap.onFailure()) {
  case OnFailure::ReturnsNonzero:
    return Builder.CreateAnd(HasSlot, Builder.CreateIsNull(Status));
  case OnFailure::ReturnsZero:
    return Builder.CreateAnd(HasSlot, Builder.CreateIsNotNull(Status));
  case OnFailure::ReturnsNegative:
    return Builder.CreateAnd(
        HasSlot, Builder.CreateICmpSGE(
                     Status, Constant::getNullValue(Status->getType())));
  default:
    return HasSlot;
  }
}

/// Turns a pointer that is marked as a failure into null.
static Value *clearMark(OnFailure Failure, Value *Pointer, Type *Address,
                        IRBuilderBase &Builder) {
  constexpr int64_t LastErrorNumber = 4095;
  if (Failure != OnFailure::ReturnsMinusOne &&
      Failure != OnFailure::ReturnsErrorPointer)
    return Pointer;
  int64_t FirstMark =
      Failure == OnFailure::ReturnsMinusOne ? -1 : -LastErrorNumber;
  Value *Marked =
      Builder.CreateICmpUGE(Builder.CreatePtrToInt(Pointer, Address),
                            ConstantInt::getSigned(Address, FirstMark));
  return Builder.CreateSelect(
      Marked, Constant::getNullValue(Pointer->getType()), Pointer);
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
  return clearMark(Heap.onFailure(), asBytePointer(Result, Builder), Address,
                   Builder);
}

} // namespace allocfn
