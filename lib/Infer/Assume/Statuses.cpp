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

/// Returns why the status of \p Call is not taken to be -1, unless a proof can
/// follow it without that.
static StringRef whyNotMinusOne(const CallBase &Call) {
  if (isComparedWithMinusOne(Call))
    return "gets the status from {}, which may go to any function";
  StringRef Reason = "does not compare the status of {} with -1 itself";
  for (const User *By : Call.users()) {
    const auto *Compare = dyn_cast<ICmpInst>(By);
    if (isa<ReturnInst>(By) || (Compare && Compare->isSigned()))
      return "";
    if (Compare)
      Reason = "compares the status of {} with another number than -1";
  }
  return Reason;
}

Assumptions findMinusOnes(const Program &Whole) {
  MapVector<StringRef, Assumption> ByCallee;
  for (const ModuleIndex &Part : Whole.Index.ByModule)
    for (const ModuleIndex::Call &At : Part.Calls) {
      const auto &Call = cast<CallBase>(Whole.Code[At.At]);
      const Summary *Callee =
          Call.getType()->isIntegerTy() ? Whole.summaryOf(Call) : nullptr;
      if (!Callee || !failsWithAnyNegative(*Callee))
        continue;
      if (Call.getCalledFunction() && isComparedWithMinusOne(Call))
        ByCallee[Call.getCalledFunction()->getName()].MinusOnes.push_back(
            At.At);
      else if (const Definition *Caller = Whole.definitionOf(At.At.Function))
        if (Obstacle Why{whyNotMinusOne(Call), At.At})
          Caller->NotAssumed.try_emplace(Attempt::MinusOne, Why);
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
