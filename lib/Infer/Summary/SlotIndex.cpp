#include "Infer/Summary/SlotIndex.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace allocfn::summary {

SlotNames::SlotNames(const detail::FoundSlots &Found)
    : Variable(Found.Variable) {
  if (Variable)
    InVariable = Found.Slots.front().spell().str();
  if (!Found.Slots.empty() &&
      Found.Slots.back().Where == detail::Slot::In::Struct)
    InStruct = Found.Slots.back().spell().str();
}

/// Returns true if \p Address is only read, or is given one whole pointer at a
/// constant offset.
static bool isOnlyAccessed(const Value &Address) {
  return all_of(Address.uses(), [](const Use &U) {
    const User *By = U.getUser();
    if (const auto *GEP = dyn_cast<GEPOperator>(By))
      return GEP->hasAllConstantIndices() && isOnlyAccessed(*GEP);
    if (isa<BitCastOperator>(By))
      return isOnlyAccessed(*By);
    if (const auto *Store = dyn_cast<StoreInst>(By))
      return U.getOperandNo() == StoreInst::getPointerOperandIndex() &&
             Store->getValueOperand()->getType()->isPointerTy() &&
             detail::slotsAccessedBy(*Store).Variable;
    return isa<LoadInst>(By) ||
           (isa<MemTransferInst>(By) && U.getOperandNo() == 1);
  });
}

void SlotIndex::add(const Module &M) {
  const DataLayout &Layout = M.getDataLayout();
  for (const GlobalVariable &Variable : M.globals()) {
    if (Variable.isDeclaration() && Variable.isConstant())
      continue;
    Closed.try_emplace(Variable.getName(), true).first->second &=
        Variable.hasDefinitiveInitializer() &&
        (Variable.isConstant() ||
         (Variable.hasLocalLinkage() && !Variable.hasSection() &&
          isOnlyAccessed(Variable)));
    if (!Variable.isDeclaration() && !Variable.hasLocalLinkage())
      External.insert(Variable.getName());
    if (Variable.hasInitializer())
      addValue(*Variable.getInitializer(), Variable, 0, Layout);
  }
  for (const Function &F : M) {
    for (const Instruction &I : instructions(F)) {
      const auto *Store = dyn_cast<StoreInst>(&I);
      const Value *Stored = Store ? Store->getValueOperand() : nullptr;
      if (Stored && Stored->getType()->isPointerTy())
        addPointer(*Stored, SlotNames(detail::slotsAccessedBy(I)));
      else if (Stored)
        addValue(*Stored, *Store->getPointerOperand(), 0, Layout);
    }
  }
}

void SlotIndex::addValue(const Value &Stored, const Value &Address,
                         uint64_t Offset, const DataLayout &Layout) {
  if (const auto *Parts = dyn_cast<ConstantAggregate>(&Stored)) {
    auto *Struct = dyn_cast<StructType>(Parts->getType());
    for (const Use &Part : Parts->operands()) {
      uint64_t Step = Layout.getTypeAllocSize(Part->getType());
      uint64_t Start = Part.getOperandNo() * Step;
      if (Struct)
        Start = Layout.getStructLayout(Struct)->getElementOffset(
            Part.getOperandNo());
      addValue(*Part, Address, Offset + Start, Layout);
    }
  } else if (Stored.getType()->isPointerTy() &&
             !isa<ConstantPointerNull>(Stored) &&
             !isa<GlobalVariable>(Stored.stripInBoundsConstantOffsets())) {
    // Tables of strings are large, and no call can go to a variable.
    addPointer(Stored, SlotNames(detail::slotsAt(Address, Layout, Offset)));
  }
}

void SlotIndex::addPointer(const Value &Stored, const SlotNames &Names) {
  for (StringRef Name :
       {StringRef(Names.InVariable), StringRef(Names.InStruct)})
    if (!Name.empty())
      Values[Name].insert(&Stored);
}

ArrayRef<const Value *> SlotIndex::valuesIn(StringRef Slot) const {
  auto Found = Values.find(Slot);
  if (Found == Values.end())
    return {};
  return Found->second.getArrayRef();
}

} // namespace allocfn::summary
