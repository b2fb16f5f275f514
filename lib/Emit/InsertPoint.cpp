#include "Emit/InsertPoint.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace allocfn::detail {

using BlockSet = SmallSetVector<const BasicBlock *, 16>;

/// Returns \p Start, and the blocks that reach it over edges which \p Follows
/// is true of.
static BlockSet blocksBefore(
    const BasicBlock &Start,
    function_ref<bool(const BasicBlock &From, const BasicBlock &To)> Follows) {
  BlockSet Found;
  Found.insert(&Start);
  for (size_t I = 0; I < Found.size(); ++I)
    for (const BasicBlock *From : predecessors(Found[I]))
      if (From && Follows(*From, *Found[I]))
        Found.insert(From);
  return Found;
}

static const Instruction *padOf(const BasicBlock &Block) {
  auto First =
      find_if(Block, [](const Instruction &I) { return !isa<PHINode>(I); });
  return First != Block.end() && First->isEHPad() ? &*First : nullptr;
}

/// Returns the pad of the funclet that \p Start is in, or null. Returns nothing
/// if it is in several.
static std::optional<Value *> findFunclet(const BasicBlock &Start) {
  if (!Start.getParent()->hasPersonalityFn())
    return nullptr;
  SmallSetVector<const Value *, 2> Pads;
  auto Add = [&](const Value *Pad) {
    Pads.insert(dyn_cast_or_null<FuncletPadInst>(Pad));
  };
  auto StaysInside = [&](const BasicBlock &From, const BasicBlock &To) {
    const auto *Exit = dyn_cast<CatchReturnInst>(&From.back());
    if (Exit)
      Add(Exit->getCatchSwitchParentPad());
    return !Exit && !padOf(To);
  };
  for (const BasicBlock *Block : blocksBefore(Start, StaysInside))
    if (padOf(*Block) || Block->isEntryBlock())
      Add(padOf(*Block));
  if (Pads.size() > 1)
    return std::nullopt;
  return Pads.empty() ? nullptr : const_cast<Value *>(Pads.front());
}

std::optional<InsertPoint> InsertPoint::of(const IRBuilderBase &Builder) {
  BasicBlock *Block = Builder.GetInsertBlock();
  if (!Block || !Block->getParent() || !Block->getModule())
    return std::nullopt;
  Instruction *Next = Builder.GetInsertPoint() == Block->end()
                          ? nullptr
                          : &*Builder.GetInsertPoint();
  if (Next ? isa<PHINode>(Next) || Next->isEHPad()
           : !Block->empty() && Block->back().isTerminator())
    return std::nullopt;
  std::optional<Value *> Pad = findFunclet(*Block);
  if (!Pad)
    return std::nullopt;
  return InsertPoint(Block, Next, *Pad);
}

bool InsertPoint::canUse(const Value &V) const {
  if (const auto *Parameter = dyn_cast<Argument>(&V))
    return Parameter->getParent() == &function();
  const auto *Definition = dyn_cast<Instruction>(&V);
  if (!Definition)
    return isa<Constant>(V);
  const BasicBlock *Home = Definition->getParent();
  if (!Home || Home->getParent() != &function())
    return false;
  if (Home == Block)
    return !Next || Definition->comesBefore(Next);
  // An invoke defines its result only on the edge to its normal destination.
  const auto *Invoke = dyn_cast<InvokeInst>(Definition);
  auto Bypasses = [&](const BasicBlock &From, const BasicBlock &To) {
    return &From != Home || (Invoke && &To != Invoke->getNormalDest());
  };
  return !blocksBefore(*Block, Bypasses).contains(&function().getEntryBlock());
}

Bundles InsertPoint::funclet() const {
  Bundles All;
  if (Pad)
    All.emplace_back("funclet", Pad);
  return All;
}

bool isInCycle(const BasicBlock &Block) {
  bool Found = false;
  blocksBefore(Block, [&](const BasicBlock &From, const BasicBlock &) {
    Found |= &From == &Block;
    return !Found;
  });
  return Found;
}

} // namespace allocfn::detail
