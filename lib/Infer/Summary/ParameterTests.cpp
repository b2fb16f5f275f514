// The tests that a function makes of its parameters. Its cases record how they
// came out, so that a caller with constant arguments keeps only some cases.

#include "Infer/Summary/TrackedObjects.h"

#include "Support/Compat.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace allocfn::infer {

bool isTestedForZero(const Value &V) {
  return !walkUses(V, [](const Use &U) {
    const User *By = U.getUser();
    if (isa<ICmpInst>(By) ? match(By->getOperand(1), m_Zero())
                          : (compat::isBranch(*By) || isa<SelectInst>(By)) &&
                                U.getOperandNo() == 0)
      return Next::Stop;
    // Unoptimized code widens a bool, and narrows it again.
    return isa<ZExtInst, SExtInst>(By) || match(By, m_Trunc(m_ZExt(m_Value())))
               ? Next::Follow
               : Next::Skip;
  });
}

std::optional<Input> testIn(const Value &V) {
  auto BitsOf = [](const Value *Of) {
    return Of->getType()->getScalarSizeInBits();
  };
  auto MaskOf = [&](const Value *Of) {
    return maskTrailingOnes<uint64_t>(std::min(BitsOf(Of), 64U));
  };
  const Value *Operand = nullptr;
  ParameterTest Test{1, CmpInst::ICMP_NE, 0, 1};
  if (const auto *Compare = dyn_cast<ICmpInst>(&V);
      Compare && match(Compare->getOperand(1), m_ConstantInt(Test.Constant))) {
    Operand = Compare->getOperand(0);
    Test = {MaskOf(Operand), Compare->getPredicate(), Test.Constant,
            BitsOf(Operand)};
  } else if (BitsOf(&V) != 1 || !match(&V, m_Trunc(m_Value(Operand))) ||
             isa<ZExtInst>(Operand)) {
    return std::nullopt;
  }
  bool IsPart = isa<TruncInst>(V);
  for (uint64_t Mask = UINT64_MAX;
       isa<ZExtInst, TruncInst>(Operand) ||
       match(Operand, m_And(m_Value(), m_ConstantInt(Mask)));) {
    IsPart |= !isa<ZExtInst>(Operand);
    Operand = cast<User>(Operand)->getOperand(0);
    Test.Mask &= Mask & MaskOf(Operand);
  }
  // A range of an int may be a flag too, while that of a size_t is a limit.
  bool IsFlag =
      IsPart || (CmpInst::isEquality(Test.Predicate) ? Test.Constant != 0
                                                     : Test.Bits <= 32);
  if (!IsFlag || !isa<Argument>(Operand) || Test.Bits > 64 ||
      !V.getType()->isIntegerTy())
    return std::nullopt;
  return Input{cast<Argument>(Operand)->getArgNo(), std::nullopt, 0, Test,
               true};
}

SmallVector<Input, 2> findTests(const Argument &Parameter,
                                const Program &Whole) {
  Input Itself{Parameter.getArgNo(), std::nullopt};
  Itself.OnlyTested = true;
  SmallVector<Input, 2> All;
  if (isTestedForZero(Parameter))
    All.push_back(Itself);
  if (Parameter.getType()->isIntegerTy())
    walkUses(Parameter, [&](const Use &U) {
      if (std::optional<Input> Test = testIn(*U.getUser()))
        All.push_back(*Test);
      return isa<ZExtInst, TruncInst>(U.getUser()) ||
                     match(U.getUser(), m_And(m_Value(), m_ConstantInt()))
                 ? Next::Follow
                 : Next::Skip;
    });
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

bool evaluateTest(const ParameterTest &Test, uint64_t Given) {
  return ICmpInst::compare(APInt(Test.Bits, Given & Test.Mask),
                           APInt(Test.Bits, Test.Constant), Test.Predicate);
}

} // namespace allocfn::infer
