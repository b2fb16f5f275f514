#include "Infer/Summary/HookStores.h"

#include "Infer/IR/Constants.h"
#include "Infer/IR/Instances.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Operator.h"

namespace allocfn::infer {

const Value *pointerIn(const Value &Stored) {
  if (const auto *Cast = dyn_cast<PtrToIntOperator>(&Stored))
    return Cast->getPointerOperand();
  if (Stored.getType()->isPointerTy())
    return &Stored;
  // Unoptimized code converts it through a local variable.
  const auto *Load = dyn_cast<LoadInst>(&Stored);
  const Value *Local =
      Load ? Load->getPointerOperand()->stripPointerCasts() : nullptr;
  if (isa_and_nonnull<AllocaInst>(Local))
    for (const User *By : Local->users())
      if (isa<StoreInst>(By) && By->getOperand(1) == Local &&
          By->getOperand(0)->getType()->isPointerTy())
        return By->getOperand(0);
  return nullptr;
}

/// Returns the offsets of the pointers among its members, and then its size.
static std::vector<uint64_t> outlineOf(StructType &Struct,
                                       const DataLayout &Layout) {
  std::vector<uint64_t> Outline;
  for (unsigned I = 0; I < Struct.getNumElements(); ++I)
    if (Struct.getElementType(I)->isPointerTy())
      Outline.push_back(Layout.getStructLayout(&Struct)->getElementOffset(I));
  Outline.push_back(Layout.getTypeAllocSize(&Struct).getKnownMinValue());
  return Outline;
}

HiddenStores::HiddenStores(const Program &Whole) : Whole(Whole) {
  for (const Module &M : Whole.Code.all())
    for (const GlobalVariable &Variable : M.globals())
      if (Variable.hasInitializer() && !Variable.hasAppendingLinkage())
        addInitializer(Variable);
  for (const Instruction *I :
       Whole.Code.instructionsWhere([](const Instruction &Next) {
         return isa<AtomicRMWInst, AtomicCmpXchgInst>(Next) ||
                (isa<StoreInst>(Next) && isa<Argument>(Next.getOperand(1)));
       }))
    addInstruction(*I);
}

void HiddenStores::add(const Value &Stored, const Value &Address,
                       uint64_t Offset, const Module &In) {
  if (const Value *Pointer = pointerIn(Stored))
    for (const Location &Where : Whole.Code.locatorFor(In).pathAt(
             Address, static_cast<int64_t>(Offset)))
      ByLocation[Where].push_back(Pointer);
}

void HiddenStores::addInstruction(const Instruction &I) {
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    return add(*I.getOperand(I.getNumOperands() - 1), *I.getOperand(0), 0,
               *I.getModule());
  const auto *Parameter = cast<Argument>(I.getOperand(1));
  for (InstructionId Id :
       Whole.Index.callsOf(Whole.Code.idOf(*I.getFunction()))) {
    const Instruction &Call = Whole.Code[Id];
    // A setter that gets the function too serves many locations.
    const auto *Given = dyn_cast<Argument>(I.getOperand(0));
    add(Given ? *Call.getOperand(Given->getArgNo()) : *I.getOperand(0),
        *Call.getOperand(Parameter->getArgNo()), 0, *Call.getModule());
  }
}

void HiddenStores::addInitializer(const GlobalVariable &Variable) {
  const Module &In = *Variable.getParent();
  const DataLayout &Layout = In.getDataLayout();
  forEachPart(*Variable.getInitializer(), Layout,
              [&](const ConstantPart &Part) {
                const Constant *Target = Part.Value->stripPointerCasts();
                if (isa<GlobalAlias>(Target))
                  add(*Part.Value, Variable, Part.Offset, In);
                else if (isa<Function>(Target) && Part.Unnamed)
                  ByLayout[{outlineOf(*Part.Unnamed, Layout), Part.FieldOffset}]
                      .push_back(cast<Function>(Target));
              });
}

ArrayRef<const Value *> HiddenStores::to(const Location &Where) const {
  auto Found = ByLocation.find(Where);
  if (Found == ByLocation.end())
    return {};
  return Found->second;
}

SmallVector<const Function *, 2>
HiddenStores::inTablesLike(const Location &Field, const Module &In) const {
  if (ByLayout.empty())
    return {};
  // The context may also hold the types of other modules.
  auto [Structs, IsNew] = StructsIn.try_emplace(&In);
  if (IsNew)
    for (StructType *Struct : In.getIdentifiedStructTypes())
      if (Struct->isSized())
        Structs->second.try_emplace(sourceNameOf(*Struct), Struct);
  StructType *Struct = Structs->second.lookup(Field.Name);
  auto Found = Struct ? ByLayout.find({outlineOf(*Struct, In.getDataLayout()),
                                       Field.Offset})
                      : ByLayout.end();
  if (Found != ByLayout.end())
    return Found->second;
  return {};
}

} // namespace allocfn::infer
