#include "Infer/Assume/Initializers.h"

#include "Infer/IR/Constants.h"

namespace allocfn::infer {

void Initializers::add(const GlobalVariable &Variable) {
  const Module &In = *Variable.getParent();
  const DataLayout &Layout = In.getDataLayout();
  forEachPart(*Variable.getInitializer(), Layout,
              [&](const ConstantPart &Part) {
                if (!isa<ConstantInt>(Part.Value) || Part.Value->isNullValue())
                  return;
                for (const Location &Where : Whole.Code.locatorFor(In).pathAt(
                         Variable, static_cast<int64_t>(Part.Offset)))
                  ByLocation[Where].insert(Part.Value);
                if (Part.Unnamed)
                  ByLayout[{uint64_t(Layout.getTypeAllocSize(Part.Unnamed)),
                            Part.FieldOffset}]
                      .insert(Part.Value);
              });
}

ValueSet Initializers::readBy(const LoadInst &Load) {
  std::call_once(IsRead, [&] {
    for (const Module &M : Whole.Code.all())
      for (const GlobalVariable &Variable : M.globals())
        if (Variable.hasInitializer())
          add(Variable);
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
