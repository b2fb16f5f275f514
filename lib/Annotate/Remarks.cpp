#include "Annotate/Remarks.h"

#include "Recognizer/Verdicts.h"
#include "Support/Advice.h"
#include "Support/Demangle.h"
#include "Support/Source.h"
#include "Support/Text.h"

#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace allocfn::detail {

constexpr const char *RemarkPass = "allocfn";

bool wantsRemarks(const Function &F) {
  return OptimizationRemarkEmitter::allowExtraAnalysis(F, RemarkPass);
}

void remarkAnnotated(const CallBase &Call, const Twine &Message) {
  Call.getContext().diagnose(OptimizationRemark(RemarkPass, "Annotated", &Call)
                             << Message.str());
}

void remarkHeldBack(const CallBase &Call, StringRef Callee,
                    StringRef Attributes, const Twine &Cause) {
  Call.getContext().diagnose(
      OptimizationRemarkMissed(RemarkPass, "HeldBack", &Call)
      << ("held back " + Attributes + " from " + inQuotes(Callee) + ": " +
          Cause)
             .str());
}

void remarkUnmatchedCalls(const Function &F, const Recognizer &R) {
  if (!wantsRemarks(F))
    return;
  for (const Instruction &I : instructions(F)) {
    const auto *Call = dyn_cast<CallBase>(&I);
    if (!Call)
      continue;
    Explanation Why = R.explain(*Call);
    if (!isOfInterest(Why) || isMatched(Why.verdict()))
      continue;
    // For a hook, the message names the slot.
    const GlobalValue *Callee = calleeOf(*Call);
    remarkHeldBack(*Call, Callee ? Callee->getName() : "indirect call",
                   EveryAttribute,
                   "it is not matched [" + toString(Why.verdict()) +
                       "]: " + withRemedy(Why, *Call, "use="));
  }
}

} // namespace allocfn::detail
