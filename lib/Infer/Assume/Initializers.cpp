#include "Infer/Assume/Initializers.h"

namespace allocfn::infer {

static bool isNumber(const Value &V) {
  return isa<ConstantInt>(V) && !cast<ConstantInt>(V).isZero();
}

void Initializers::add(const Constant &Part, const GlobalVariable &Variable,
                       uint64_t Offset) {
  const Module &In = *Variable.getParent();
  if (isNumber(Part))
    for (const Location &Where : Whole.Code.locatorFor(In).pathAt(
             Variable, static_cast<int64_t>(Offset)))
      ByLocation[Where].insert(&Part);
  if (!isa<ConstantAggregate>(Part))
    return;
  const DataLayout &Layout = In.getDataLayout();
  auto *Struct = dyn_cast<StructType>(Part.getType());
  for (const Use &Inner : Part.operands()) {
    unsigned N = Inner.getOperandNo();
    uint64_t Start =
        Struct ? uint64_t(Layout.getStructLayout(Struct)->getElementOffset(N))
               : N * uint64_t(Layout.getTypeAllocSize(Inner->getType()));
    if (Struct && Struct->isLiteral() && isNumber(*Inner))
      ByLayout[{uint64_t(Layout.getTypeAllocSize(Struct)), Start}].insert(
          Inner);
    add(*cast<Constant>(Inner), Variable, Offset + Start);
  }
}

ValueSet Initializers::readBy(const LoadInst &Load) {
  std::call_once(IsRead, [&] {
    for (const Module &M : Whole.Code.all())
      for (const GlobalVariable &Variable : M.globals())
        if (Variable.hasInitializer())
          add(*Variable.getInitializer(), Variable, 0);
  });
  LocationPath Path = pathOf(Load, Whole);
  ValueSet All;
  auto AddFrom = [&](const auto &Table, const auto &Key) {
    if (auto Found = Table.find(Key); Found != Table.end())
      All.set_union(Found->second);
  };
  if (!Path.empty())
    AddFrom(ByLocation, Path.front());
  const auto *Field = dyn_cast<GetElementPtrInst>(Load.getPointerOperand());
  if (Field && !Path.empty() && Path.front().Where == Location::Kind::Field &&
      Field->getSourceElementType()->isStructTy())
    AddFrom(
        ByLayout,
        std::pair(uint64_t(Load.getModule()->getDataLayout().getTypeAllocSize(
                      Field->getSourceElementType())),
                  uint64_t(Path.back().Offset)));
  return All;
}

} // namespace allocfn::infer
