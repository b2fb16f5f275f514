#include "Infer/Addresses.h"

#include "Infer/Summary/SlotIndex.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace allocfn::infer {

using namespace summary;

/// Keeps each question cheap in a huge function.
constexpr size_t MostValues = 128;

std::string placeOf(const Instruction &Access) {
  const Value *Base = getLoadStorePointerOperand(&Access);
  if (isa<AllocaInst>(Base->stripInBoundsOffsets()))
    return "";
  SlotNames Names(detail::slotsAccessedBy(Access));
  if (!Names.mostSpecific().empty())
    return Names.InStruct.empty() ? Names.InVariable : Names.InStruct;

  // An integer, an array or an unnamed struct has no slot.
  const DataLayout &Layout = Access.getModule()->getDataLayout();
  int64_t Offset = 0;
  bool IsElement = false;
  while (isa<GEPOperator, BitCastOperator>(Base)) {
    if (const auto *GEP = dyn_cast<GEPOperator>(Base)) {
      auto *Struct = dyn_cast<StructType>(GEP->getSourceElementType());
      APInt Bytes(Layout.getIndexTypeSizeInBits(GEP->getType()), 0);
      if (GEP->accumulateConstantOffset(Layout, Bytes))
        Offset += Bytes.getSExtValue();
      else
        IsElement = true;
      if (auto Field = Struct && Struct->hasName() && Offset >= 0
                           ? detail::Slot::inType(Struct->getName(), Offset)
                           : std::nullopt)
        return Field->spell().str().str();
    }
    Base = cast<User>(Base)->getOperand(0);
  }
  if (const auto *Array = dyn_cast<LoadInst>(Base); Array && IsElement)
    return placeOf(*Array) + "[]";
  StringRef Owner = isa<GlobalValue>(Base)
                        ? Base->getName()
                        : StringRef(Access.getModule()->getSourceFileName());
  return (Owner + "+" + Twine(Offset)).str();
}

/// Replaces each value by the operands that \p Expand adds, while it adds any.
static ValueSet expandAll(ValueSet Pending,
                          function_ref<bool(const User &, ValueSet &)> Expand) {
  ValueSet Ends;
  for (size_t I = 0; I < Pending.size(); ++I) {
    const auto *U = dyn_cast<Operator>(Pending[I]);
    if (!U || Pending.size() > MostValues || !Expand(*U, Pending))
      Ends.insert(Pending[I]);
  }
  return Ends;
}

static bool addAlternatives(const User &U, ValueSet &Values) {
  const auto *GEP = dyn_cast<GEPOperator>(&U);
  if (isa<PHINode, SelectInst>(U))
    Values.insert(U.op_begin() + isa<SelectInst>(U), U.op_end());
  else if (isa<BitCastOperator, FreezeInst>(U) ||
           (GEP && GEP->hasAllZeroIndices()))
    Values.insert(U.getOperand(0));
  else
    return false;
  return true;
}

static ValueSet only(const Value &V) {
  ValueSet One;
  One.insert(&V);
  return One;
}

ValueSet alternativesOf(const Value &V) {
  return expandAll(only(V), addAlternatives);
}

ValueSet resultsOf(const Function &F) {
  ValueSet Returned;
  for (const BasicBlock &Block : F)
    if (const auto *Return = dyn_cast<ReturnInst>(Block.getTerminator());
        Return && Return->getReturnValue())
      Returned.insert(Return->getReturnValue());
  return expandAll(Returned, addAlternatives);
}

/// Returns true for a call such as `align_up(p, 16)`.
static bool onlyComputes(const CallBase &Call, const Program &Whole) {
  const Definition *Callee = Whole.calleeOf(Call);
  if (!Callee)
    return isa<IntrinsicInst>(Call) && Call.doesNotAccessMemory();
  constexpr size_t MostBlocks = 4;
  auto IsOperand = [](const Value *V) {
    return isa<Argument, ConstantData>(V);
  };
  auto AddOperands = [](const User &U, ValueSet &Values) {
    if (!isa<BinaryOperator, CastInst, GEPOperator>(U))
      return addAlternatives(U, Values);
    Values.insert(U.op_begin(), U.op_end());
    return true;
  };
  return Callee->F->size() <= MostBlocks &&
         all_of(expandAll(resultsOf(*Callee->F), AddOperands), IsOperand);
}

ValueSet leavesOf(const Value &V, const Program &Whole) {
  ValueSet Leaves = expandAll(only(V), [&](const User &U, ValueSet &Values) {
    const auto *Call = dyn_cast<CallBase>(&U);
    if (Call && onlyComputes(*Call, Whole))
      Values.insert(Call->arg_begin(), Call->arg_end());
    else if (isa<BinaryOperator, CastInst, GEPOperator, ConstantExpr,
                 ExtractValueInst>(U))
      Values.insert(U.op_begin(), U.op_end());
    else
      return addAlternatives(U, Values);
    return true;
  });
  Leaves.remove_if([](const Value *Leaf) { return isa<ConstantData>(Leaf); });
  return Leaves;
}

ValueSet accessPathOf(const Value &V, const Program &Whole) {
  ValueSet Path = leavesOf(V, Whole);
  for (size_t I = 0; I < Path.size() && Path.size() < MostValues; ++I)
    if (const auto *Load = dyn_cast<LoadInst>(Path[I]))
      Path.set_union(leavesOf(*Load->getPointerOperand(), Whole));
  return Path;
}

bool loadsFrom(const ValueSet &Values, const StringSet<> &Places) {
  return any_of(Values, [&](const Value *V) {
    return isa<LoadInst>(V) && Places.contains(placeOf(*cast<LoadInst>(V)));
  });
}

const ObjectState *blockFrom(const Value &Call, const Program &Whole) {
  const Summary *Callee =
      isa<CallBase>(Call) ? Whole.summaryOf(cast<CallBase>(Call)) : nullptr;
  if (!Callee)
    return nullptr;
  const ObjectState *Found = nullptr;
  // A case that moves or fills the block says the most.
  auto Rank = [](const ObjectState &Block) {
    return std::pair(Block.MadeFrom.has_value(),
                     Block.Block->Facts.Contents == Contents::Unknown);
  };
  for (const Case &C : Callee->General.Cases)
    if (C.returnsBlock() && (!Found || Rank(*C.block()) > Rank(*Found)))
      Found = C.block();
  return Found;
}

SmallVector<const Value *, 1> releasedBy(const CallBase &Call,
                                         const Program &Whole) {
  SmallVector<const Value *, 1> Released;
  if (const Summary *Callee = Whole.summaryOf(Call))
    for (unsigned I = 0; I < Callee->General.Inputs.size(); ++I)
      if (any_of(Callee->General.Cases,
                 [&](const Case &C) { return C.Objects[I].Released; }))
        Released.push_back(
            Call.getArgOperand(Callee->General.Inputs[I].Parameter));
  return Released;
}

} // namespace allocfn::infer
