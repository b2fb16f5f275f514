#include "Infer/Summary/PointerOrigins.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

namespace allocfn::infer {

PointerOrigins::PointerOrigins(const Definition &Body, const Program &Whole)
    : Body(Body), F(*Body.F), Whole(Whole) {
  for (const BasicBlock *Block : ReversePostOrderTraversal(Body.F)) {
    Rank[Block] = Blocks.size();
    Blocks.push_back(Block);
  }
  for (const BasicBlock *Block : Blocks)
    for (const Instruction &I : *Block)
      if (std::optional<Origin> From = derive(I))
        Origins.try_emplace(&I, *From);
  findEarlyCalls();
}

/// Returns true for `(x + align - 1) & -align`, and for a sum that is used for
/// nothing else. Rounding down could leave the block.
static bool isRounding(const Instruction &I, const PointerOrigins &Origins,
                       unsigned MostSums = 3) {
  if (I.getOpcode() == Instruction::Add ||
      (isa<BinaryOperator>(I) && beforeAdding(-1, I)))
    return MostSums && I.hasOneUse() &&
           isRounding(*I.user_back(), Origins, MostSums - 1);
  std::optional<Rounding> Found = matchRounding(I);
  return Found && Found->Keeps == Rounding::Part::Multiple &&
         Found->roundsUp() && Origins.hasSmallAlignment(I, *Found);
}

std::optional<Origin> PointerOrigins::derive(const Instruction &I) const {
  const DataLayout &Layout = I.getModule()->getDataLayout();
  if (!I.getType()->isIntOrPtrTy())
    return std::nullopt;
  if (isRounding(I, *this)) {
    const Value *Left = originOf(I.getOperand(0)).Base;
    const Value *Right = originOf(I.getOperand(1)).Base;
    if (Left->getType()->isPointerTy() != Right->getType()->isPointerTy())
      return Origin{Left->getType()->isPointerTy() ? Left : Right,
                    std::nullopt};
  }
  if (const auto *Cast = dyn_cast<CastInst>(&I)) {
    // Null need not survive a cast between address spaces.
    if (Cast->isNoopCast(Layout) && Cast->getSrcTy()->isIntOrPtrTy())
      return originOf(Cast->getOperand(0));
  } else if (isa<FreezeInst>(I)) {
    return originOf(I.getOperand(0));
  } else if (I.getOpcode() == Instruction::Add ||
             I.getOpcode() == Instruction::Sub) {
    // Arithmetic on an address that has been cast to an integer.
    const auto *Bytes = dyn_cast<ConstantInt>(I.getOperand(1));
    if (Bytes && Bytes->getValue().isSignedIntN(32)) {
      Origin From = originOf(I.getOperand(0));
      int64_t Sign = I.getOpcode() == Instruction::Add ? 1 : -1;
      return Origin{From.Base,
                    addOffsets(From.Offset, Sign * Bytes->getSExtValue())};
    }
  } else if (const auto *GEP = dyn_cast<GetElementPtrInst>(&I)) {
    Origin From = originOf(GEP->getPointerOperand());
    APInt Bytes(Layout.getIndexTypeSizeInBits(GEP->getType()), 0);
    std::optional<int64_t> Step;
    if (GEP->accumulateConstantOffset(Layout, Bytes) && Bytes.isSignedIntN(64))
      Step = Bytes.getSExtValue();
    return Origin{From.Base, addOffsets(From.Offset, Step)};
  } else if (const auto *Call = dyn_cast<CallBase>(&I)) {
    const Summary *Callee = Whole.bodySummaryOf(*Call);
    if (Callee && Callee->Returns)
      return originOf(Call->getArgOperand(*Callee->Returns));
    if (const Value *Returned = Call->getReturnedArgOperand())
      return originOf(Returned);
  }
  return std::nullopt;
}

void PointerOrigins::findEarlyCalls() {
  for (const BasicBlock *Block : Blocks) {
    if (any_of(predecessors(Block), [&](const BasicBlock *From) {
          return Rank.lookup(From) >= Rank.lookup(Block);
        }))
      return;
    for (const Instruction &I : *Block) {
      if (const auto *Call = dyn_cast<CallBase>(&I))
        EarlyCalls.insert(Call);
      if (I.mayWriteToMemory() && !I.isLifetimeStartOrEnd())
        return;
    }
  }
}

Origin PointerOrigins::originOf(const Value *V) const {
  auto Found = Origins.find(V);
  return Found == Origins.end() ? Origin{V, 0} : Found->second;
}

bool PointerOrigins::isNull(const Value *V) const {
  auto IsNullItself = [&](const Value *Operand) {
    auto [Base, Offset] = originOf(Operand);
    if (const auto *Call = dyn_cast<CallBase>(Base)) {
      const Summary *Callee = Whole.bodySummaryOf(*Call);
      return Offset == 0 && Callee && Callee->ReturnsNull;
    }
    return Offset == 0 && isa<Constant>(Base) &&
           cast<Constant>(Base)->isNullValue();
  };
  // `report_error() ? NULL : NULL` is a common way to do both at once.
  if (const auto *Select = dyn_cast<SelectInst>(V))
    return IsNullItself(Select->getTrueValue()) &&
           IsNullItself(Select->getFalseValue());
  return IsNullItself(V);
}

} // namespace allocfn::infer
