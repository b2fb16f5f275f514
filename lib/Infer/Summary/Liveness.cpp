#include "Infer/Summary/Liveness.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace allocfn::summary {

/// Returns true if a branch on \p I says something of its operands.
static bool isPartOfTest(const Instruction &I) {
  return !isa<PHINode>(I) && (I.getType()->isIntegerTy(1) ||
                              isa<ZExtInst, SExtInst, IntrinsicInst>(I));
}

Liveness::BlockSet Liveness::findLiveBlocks(const Instruction &Base) const {
  SmallVector<const BasicBlock *, 8> Pending;
  SmallSetVector<const Instruction *, 8> Derived;
  Derived.insert(&Base);
  for (size_t I = 0; I < Derived.size(); ++I) {
    for (const Use &U : Derived[I]->uses()) {
      const auto *User = cast<Instruction>(U.getUser());
      const auto *Phi = dyn_cast<PHINode>(User);
      Pending.push_back(Phi ? Phi->getIncomingBlock(U) : User->getParent());
      if (Origins.originOf(User).Base == &Base || isPartOfTest(*User))
        Derived.insert(User);
    }
  }
  BlockSet Live;
  if (isa<PHINode>(Base))
    Live.insert(Base.getParent());
  while (!Pending.empty()) {
    const BasicBlock *Block = Pending.pop_back_val();
    if (Block != Base.getParent() && Live.insert(Block).second)
      Pending.append(pred_begin(Block), pred_end(Block));
  }
  return Live;
}

bool Liveness::isLive(const Instruction &Base, const BasicBlock &Block) {
  auto [Found, New] = Known.try_emplace(&Base);
  if (New)
    Found->second = findLiveBlocks(Base);
  return Found->second.contains(&Block);
}

} // namespace allocfn::summary
