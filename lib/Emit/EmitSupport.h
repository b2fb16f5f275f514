// What the functions of allocfn/Emit.h share.

#ifndef ALLOCFN_EMIT_EMITSUPPORT_H
#define ALLOCFN_EMIT_EMITSUPPORT_H

#include "Table/Formula.h"
#include "allocfn/Emit.h"

#include "llvm/IR/Function.h"
#include "llvm/IR/InstrTypes.h"

namespace allocfn::detail {

/// Like emitSize, for any formula of the call's entry.
llvm::Value *emitFormula(const HeapCall &Heap, Formula Steps,
                         llvm::IRBuilderBase &Builder);
llvm::Value *emitFormula(const HeapCall &Heap, Formula Steps,
                         llvm::IRBuilderBase &Builder, EmitOperandMap Map);

/// Returns false for a call beside which nothing can be emitted, such as a
/// clone that is in no block yet.
inline bool isInModule(const llvm::CallBase &Call) {
  const llvm::BasicBlock *Block = Call.getParent();
  return Block && Block->getParent() && Block->getParent()->getParent();
}

/// Gives \p Fresh the name of \p Changed, a helper of ours that a pass has
/// altered, so that the next look-up finds the one that can be reused.
inline void supersede(llvm::GlobalValue *Changed, llvm::GlobalValue &Fresh) {
  if (!Changed || !Changed->hasLocalLinkage())
    return;
  Fresh.takeName(Changed);
  Changed->setName(Fresh.getName() + ".old");
}

} // namespace allocfn::detail

#endif
