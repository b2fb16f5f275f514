#include "Annotate/OpaqueCallees.h"

#include "Support/Compat.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Mangler.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace allocfn::detail {

/// Tells our declarations from a program's own, whose `asm` label may give it
/// such a name in the file that defines it too.
constexpr StringRef OpaqueMark = "allocfn-opaque";

static SmallString<32> opaqueNameOf(const Function &Callee) {
  SmallString<32> Name("\1");
  Mangler().getNameWithPrefix(Name, &Callee, /*CannotUsePrivateLabel=*/false);
  return Name;
}

bool OpaqueCallees::canHideBody(const HeapCall &Heap) const {
  const Function *Callee = Heap.call().getCalledFunction();
  if (!Callee || !Callee->isDeclaration())
    return false;
  const GlobalValue *Named = M.getNamedValue(opaqueNameOf(*Callee));
  const auto *Opaque = dyn_cast_or_null<Function>(Named);
  return !Named || (Opaque && Opaque->hasFnAttribute(OpaqueMark) &&
                    Opaque->getType() == Callee->getType());
}

bool OpaqueCallees::hideBody(const HeapCall &Heap,
                             const TargetLibraryInfo &Library) {
  Function &Callee = *Heap.call().getCalledFunction();
  if (compat::findLibFunc<LibFunc>(Library, Callee) ||
      Callee.hasFnAttribute(OpaqueMark))
    return false;
  keepSignature(Heap);
  SmallString<32> Name = opaqueNameOf(Callee);
  Function *Opaque = M.getFunction(Name);
  if (!Opaque) {
    Opaque = Function::Create(Callee.getFunctionType(), Callee.getLinkage(),
                              Callee.getAddressSpace(), Name, &M);
    Opaque->copyAttributesFrom(&Callee);
    Opaque->addFnAttr(OpaqueMark);
  }
  Heap.call().setCalledOperand(Opaque);
  return true;
}

void OpaqueCallees::keepSignature(const HeapCall &Heap) {
  Kept.insert(Heap.call().getCalledFunction());
}

void OpaqueCallees::finish() {
  if (!Kept.empty())
    appendToCompilerUsed(M, Kept.getArrayRef());
}

} // namespace allocfn::detail
