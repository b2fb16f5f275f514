#include "Infer/Summary/LowerBound.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace allocfn::summary {
namespace {

/// One of two values, and the condition under which it is chosen.
struct Choice {
  const Value *Chosen;
  const Value *Condition = nullptr;
  bool Holds = true;
};

Choice choiceOf(const PHINode &Phi, unsigned Index) {
  const BasicBlock *To = Phi.getParent();
  const BasicBlock *From = Phi.getIncomingBlock(Index);
  if (From->getSingleSuccessor() && From->getSinglePredecessor())
    To = std::exchange(From, From->getSinglePredecessor());
  const auto *Branch = dyn_cast<BranchInst>(From->getTerminator());
  if (!Branch || !Branch->isConditional() ||
      Branch->getSuccessor(0) == Branch->getSuccessor(1))
    return {Phi.getIncomingValue(Index)};
  return {Phi.getIncomingValue(Index), Branch->getCondition(),
          Branch->getSuccessor(0) == To};
}

bool impliesAtMost(const Choice &C, const Value *Small, const Value *Large,
                   const DataLayout &Layout) {
  if (!C.Condition)
    return false;
  auto Implied = isImpliedCondition(C.Condition, CmpInst::ICMP_ULE, Small,
                                    Large, Layout, C.Holds);
  return Implied && *Implied;
}

std::optional<LowerBound> boundOf(const Choice &A, const Choice &B,
                                  const DataLayout &Layout) {
  for (auto [Usual, Raised] : {std::pair(A, B), std::pair(B, A)}) {
    const Value *Least = Usual.Chosen;
    if (isa<Constant>(Least))
      continue;
    if (impliesAtMost(Raised, Least, Constant::getNullValue(Least->getType()),
                      Layout))
      return LowerBound{Least, true};
    if (impliesAtMost(Raised, Least, Raised.Chosen, Layout))
      return LowerBound{Least, false};
  }
  return std::nullopt;
}

} // namespace

std::optional<LowerBound> findLowerBound(const Value &V,
                                         const DataLayout &Layout) {
  if (!V.getType()->isIntegerTy())
    return std::nullopt;
  if (const auto *Call = dyn_cast<IntrinsicInst>(&V);
      Call && Call->getIntrinsicID() == Intrinsic::umax) {
    const auto *Floor = dyn_cast<ConstantInt>(Call->getArgOperand(1));
    return LowerBound{Call->getArgOperand(0), Floor && Floor->isOne()};
  }
  if (const auto *Select = dyn_cast<SelectInst>(&V))
    return boundOf({Select->getTrueValue(), Select->getCondition(), true},
                   {Select->getFalseValue(), Select->getCondition(), false},
                   Layout);
  if (const auto *Phi = dyn_cast<PHINode>(&V);
      Phi && Phi->getNumIncomingValues() == 2)
    return boundOf(choiceOf(*Phi, 0), choiceOf(*Phi, 1), Layout);
  return std::nullopt;
}

} // namespace allocfn::summary
