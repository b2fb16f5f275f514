#include "Infer/IR/Constants.h"

#include "llvm/IR/DataLayout.h"

namespace allocfn::infer {

static void visitParts(const ConstantPart &Outer, const DataLayout &Layout,
                       function_ref<void(const ConstantPart &)> Visit) {
  if (!isa<ConstantAggregate>(Outer.Value))
    return Visit(Outer);
  auto *Struct = dyn_cast<StructType>(Outer.Value->getType());
  for (const Use &Inner : Outer.Value->operands()) {
    unsigned N = Inner.getOperandNo();
    uint64_t Start =
        Struct ? uint64_t(Layout.getStructLayout(Struct)->getElementOffset(N))
               : N * uint64_t(Layout.getTypeAllocSize(Inner->getType()));
    visitParts({cast<Constant>(Inner), Outer.Offset + Start,
                Struct && Struct->isLiteral() ? Struct : nullptr, Start},
               Layout, Visit);
  }
}

void forEachPart(const Constant &Whole, const DataLayout &Layout,
                 function_ref<void(const ConstantPart &)> Visit) {
  visitParts({&Whole}, Layout, Visit);
}

} // namespace allocfn::infer
