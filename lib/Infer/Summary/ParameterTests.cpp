#include "Infer/Summary/ParameterTests.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace allocfn::summary {

bool isTestedForZero(const Value &V) {
  return any_of(V.users(), [&](const User *U) {
    if (isa<ICmpInst>(U))
      return match(U->getOperand(1), m_Zero());
    if (isa<BranchInst, SelectInst>(U))
      return U->getOperand(0) == &V;
    // Unoptimized code widens a bool, and narrows it again.
    return (isa<ZExtInst, SExtInst>(U) ||
            match(U, m_Trunc(m_ZExt(m_Value())))) &&
           isTestedForZero(*U);
  });
}

/// Adds the tests of \p V, which is a parameter or else some bits of one.
static void findBitTests(const Value &V, bool IsPart, Input Of,
                         SmallVectorImpl<Input> &All) {
  for (const User *U : V.users()) {
    const auto *Compare = dyn_cast<ICmpInst>(U);
    bool WithConstant =
        U->getNumOperands() == 2 && isa<ConstantInt>(U->getOperand(1));
    // A range of an int may be a flag too, while that of a size_t is a limit.
    auto IsFlagTest = [&] {
      return IsPart ||
             (Compare->isEquality() ? !match(U->getOperand(1), m_Zero())
                                    : V.getType()->getIntegerBitWidth() <= 32);
    };
    bool IsTest = Compare ? WithConstant && IsFlagTest()
                          : isa<TruncInst>(U) && U->getType()->isIntegerTy(1) &&
                                !isa<ZExtInst>(V);
    if (IsTest) {
      Of.Test = cast<Instruction>(U);
      All.push_back(Of);
    } else if (isa<ZExtInst>(U)) {
      findBitTests(*U, IsPart, Of, All);
    } else if (!IsPart && (isa<TruncInst>(U) ||
                           match(U, m_And(m_Value(), m_ConstantInt())))) {
      findBitTests(*U, true, Of, All);
    }
  }
}

SmallVector<Input, 2> findTests(const Argument &Parameter,
                                const Program &Whole) {
  Input Itself{Parameter.getArgNo(), std::nullopt};
  Itself.OnlyTested = true;
  SmallVector<Input, 2> All;
  if (isTestedForZero(Parameter))
    All.push_back(Itself);
  if (Parameter.getType()->isIntegerTy())
    findBitTests(Parameter, false, Itself, All);
  for (const Use &U : Parameter.uses()) {
    const auto *Call = dyn_cast<CallBase>(U.getUser());
    const Summary *Callee = Call ? Whole.summaryOf(*Call) : nullptr;
    if (!Callee)
      continue;
    for (const Input &In : Callee->General.Inputs) {
      if (In.OnlyTested && In.Parameter == U.getOperandNo()) {
        All.push_back(Itself);
        All.back().Test = In.Test;
      }
    }
  }
  return All;
}

/// \p V is a parameter, or one of the steps that findBitTests takes from it.
static APInt valueOf(const Value &V, const APInt &Given) {
  const auto *I = dyn_cast<Instruction>(&V);
  if (!I)
    return Given;
  APInt Operand = valueOf(*I->getOperand(0), Given);
  if (isa<CastInst>(I))
    return Operand.zextOrTrunc(I->getType()->getIntegerBitWidth());
  const APInt &Number = cast<ConstantInt>(I->getOperand(1))->getValue();
  if (const auto *Compare = dyn_cast<ICmpInst>(I))
    return {1, ICmpInst::compare(Operand, Number, Compare->getPredicate())};
  return Operand & Number;
}

const Argument &parameterOfTest(const Instruction &Test) {
  const Value *V = &Test;
  while (const auto *Step = dyn_cast<Instruction>(V))
    V = Step->getOperand(0);
  return *cast<Argument>(V);
}

bool evaluateTest(const Instruction &Test, const APInt &Given) {
  return !valueOf(Test, Given).isZero();
}

} // namespace allocfn::summary
