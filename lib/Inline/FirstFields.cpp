#include "Inline/FirstFields.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace allocfn::detail {

// A weak symbol may be null, so whatever LLVM derives from it holds for zero.
FirstFieldKeeper::FirstFieldKeeper(Module &M)
    : Zero(new GlobalVariable(M, Type::getInt8Ty(M.getContext()), false,
                              GlobalValue::ExternalWeakLinkage, nullptr,
                              "allocfn.zero")) {}

FirstFieldKeeper::~FirstFieldKeeper() {
  Zero->replaceAllUsesWith(Constant::getNullValue(Zero->getType()));
  Zero->eraseFromParent();
}

void FirstFieldKeeper::keepIn(Function &F) {
  if (!Done.insert(&F).second)
    return;
  for (Instruction &I : instructions(F)) {
    auto *Field = dyn_cast<GetElementPtrInst>(&I);
    if (!Field || Field->getNumIndices() < 2 || !Field->hasAllZeroIndices())
      continue;
    Use &Index = *Field->idx_begin();
    if (Index->getType()->isIntegerTy())
      Index = ConstantExpr::getPtrToInt(Zero, Index->getType());
  }
}

} // namespace allocfn::detail
