// What may be emitted where a client has put its builder.
//
// The function may be half built, with blocks that have no terminator yet. So
// these walk back from the builder, and need no dominator tree.

#ifndef ALLOCFN_EMIT_INSERTPOINT_H
#define ALLOCFN_EMIT_INSERTPOINT_H

#include "llvm/IR/IRBuilder.h"

#include <optional>

namespace allocfn::detail {

using Bundles = llvm::SmallVector<llvm::OperandBundleDef, 1>;

class InsertPoint {
public:
  /// Returns nothing unless a call may stand at \p Builder, in a module.
  static std::optional<InsertPoint> of(const llvm::IRBuilderBase &Builder);

  llvm::Function &function() const { return *Block->getParent(); }
  llvm::Module &module() const { return *Block->getModule(); }

  /// Returns true if \p V is defined on every path to here.
  bool canUse(const llvm::Value &V) const;

  /// In a Windows exception handler, LLVM drops a call that lacks this bundle.
  Bundles funclet() const;

private:
  InsertPoint(llvm::BasicBlock *Block, llvm::Instruction *Next,
              llvm::Value *Pad)
      : Block(Block), Next(Next), Pad(Pad) {}

  llvm::BasicBlock *Block;
  /// Null at the end of the block.
  llvm::Instruction *Next;
  /// Null outside a funclet.
  llvm::Value *Pad;
};

/// Returns true if \p Block can run again once it has run.
bool isInCycle(const llvm::BasicBlock &Block);

} // namespace allocfn::detail

#endif
