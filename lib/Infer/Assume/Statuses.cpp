// The assumption that a function which fails with a negative status fails with
// -1, where its caller tests for just that. asprintf is documented so, and an
// entry can say no more than `returns-negative`.

#include "Infer/Assume/Addresses.h"
#include "Infer/Assume/Assumptions.h"
#include "Support/Text.h"

namespace allocfn::infer {

static bool isComparedWithMinusOne(const CallBase &Call) {
  return any_of(Call.users(), [](const User *By) {
    const auto *Compare = dyn_cast<ICmpInst>(By);
    return Compare && Compare->isEquality() &&
           any_of(Compare->operands(), [](const Value *Operand) {
             return isa<ConstantInt>(Operand) &&
                    cast<ConstantInt>(Operand)->isMinusOne();
           });
  });
}

static bool failsWithAnyNegative(const Summary &Callee) {
  return any_of(
      concat<const Case>(Callee.General.Cases, Callee.WithFields.Cases),
      [](const Case &C) { return C.failsWithAnyNegative(); });
}

Assumptions findMinusOnes(const Program &Whole) {
  MapVector<StringRef, Assumption> ByCallee;
  for (const ModuleIndex &Part : Whole.Index.ByModule)
    for (const ModuleIndex::Call &At : Part.Calls) {
      const auto &Call = cast<CallBase>(Whole.Code[At.At]);
      const Summary *Callee =
          isComparedWithMinusOne(Call) ? Whole.summaryOf(Call) : nullptr;
      if (Callee && Call.getCalledFunction() && failsWithAnyNegative(*Callee))
        ByCallee[Call.getCalledFunction()->getName()].MinusOnes.push_back(
            At.At);
    }
  Assumptions All;
  for (auto &[Name, New] : ByCallee) {
    New.Sentence = Whole.Memory.text("Where " + detail::printable(Name) +
                                     " fails, it returns -1.");
    All.push_back(std::move(New));
  }
  return All;
}

} // namespace allocfn::infer
