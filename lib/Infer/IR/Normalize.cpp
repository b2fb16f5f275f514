#include "Infer/IR/Normalize.h"

#include "Recognizer/ConstantValue.h"
#include "Support/Compat.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

namespace allocfn::infer {

static void promoteVariables(Function &F) {
  // Promoting a pointer to a variable frees that variable for the next round.
  constexpr unsigned MostRounds = 3;
  for (unsigned Round = 0; Round < MostRounds; ++Round) {
    SmallVector<AllocaInst *, 16> Variables;
    for (Instruction &I : F.getEntryBlock())
      if (auto *Variable = dyn_cast<AllocaInst>(&I);
          Variable && isAllocaPromotable(Variable))
        Variables.push_back(Variable);
    if (Variables.empty())
      return;
    DominatorTree Tree(F);
    PromoteMemToReg(Variables, Tree);
  }
}

/// Turns a front end's sizeof, and what is computed from it, into a number.
static void foldConstants(Function &F) {
  for (Instruction &I : instructions(F))
    for (Use &Operand : I.operands())
      if (isa<ConstantExpr, CastInst, BinaryOperator>(Operand.get()))
        if (std::optional<APInt> Number = detail::constantValue(*Operand, I))
          Operand.set(ConstantInt::get(F.getContext(), *Number));
}

/// Turns a switch into comparisons, which a summary can record as tests.
static void expandSwitch(SwitchInst &Switch) {
  BasicBlock *Home = Switch.getParent();
  auto Redirect = [&](BasicBlock *Target, BasicBlock *From) {
    for (PHINode &Phi : Target->phis())
      Phi.setIncomingBlock(Phi.getBasicBlockIndex(Home), From);
  };
  BasicBlock *Next =
      BasicBlock::Create(Home->getContext(), "", Home->getParent());
  IRBuilder<> Builder(&Switch);
  Builder.CreateBr(Next);
  for (auto Case : Switch.cases()) {
    Builder.SetInsertPoint(Next);
    Redirect(Case.getCaseSuccessor(), Next);
    Next = BasicBlock::Create(Home->getContext(), "", Home->getParent());
    Builder.CreateCondBr(
        Builder.CreateICmpEQ(Switch.getCondition(), Case.getCaseValue()),
        Case.getCaseSuccessor(), Next);
  }
  Builder.SetInsertPoint(Next);
  Redirect(Switch.getDefaultDest(), Next);
  Builder.CreateBr(Switch.getDefaultDest());
  Switch.eraseFromParent();
}

void useMemoryIntrinsic(Function &Declared) {
  TargetLibraryInfoImpl Baseline{
      Triple(Declared.getParent()->getTargetTriple())};
  LibFunc Which =
      compat::findLibFunc<LibFunc>(TargetLibraryInfo(Baseline), Declared)
          .value_or(NotLibFunc);
  if (Which == NotLibFunc)
    return;
  for (Use &U : make_early_inc_range(Declared.uses())) {
    auto *Call = dyn_cast<CallInst>(U.getUser());
    if (!Call || !Call->isCallee(&U) || Call->hasArgument(&Declared) ||
        Call->getFunctionType() != Declared.getFunctionType())
      continue;
    IRBuilder<> Builder(Call);
    Value *To = Call->getArgOperand(0);
    Value *From = Call->getArgOperand(1);
    Value *Bytes = Call->getArgOperand(2);
    if (Which == LibFunc_memset)
      Builder.CreateMemSet(To, Builder.CreateTrunc(From, Builder.getInt8Ty()),
                           Bytes, MaybeAlign());
    else if (Which == LibFunc_memcpy)
      Builder.CreateMemCpy(To, MaybeAlign(), From, MaybeAlign(), Bytes);
    else
      Builder.CreateMemMove(To, MaybeAlign(), From, MaybeAlign(), Bytes);
    Call->replaceAllUsesWith(Builder.CreatePointerCast(To, Call->getType()));
    Call->eraseFromParent();
  }
}

/// Lets a caller find the results of \p F without reading all of it.
static void putReturnsLast(Function &F) {
  for (BasicBlock *Block : to_vector<16>(make_pointer_range(F)))
    if (isa<ReturnInst>(Block->back()) && Block != &F.back())
      Block->moveAfter(&F.back());
}

void normalize(Function &F) {
  // There a value may depend on itself, which no walk expects.
  EliminateUnreachableBlocks(F);
  foldConstants(F);
  // After longjmp a variable in memory may hold what no path has stored there.
  if (F.callsFunctionThatReturnsTwice())
    return putReturnsLast(F);
  promoteVariables(F);
  constexpr unsigned MostModes = 4;
  for (Argument &Parameter : F.args())
    for (User *By : to_vector<4>(Parameter.users()))
      if (auto *Switch = dyn_cast<SwitchInst>(By);
          Switch && Switch->getNumCases() <= MostModes)
        expandSwitch(*Switch);
  putReturnsLast(F);
}

} // namespace allocfn::infer
