// Finds the targets that pass each call on to their own hook, as a decorator
// does, or a placeholder that first installs the real function:
//
//   void *Locked::get(size_t n) { Guard hold(lock); return inner->get(n); }

#include "Infer/Assume/HookTrial.h"

#include "Infer/IR/Walk.h"

#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/IR/CFG.h"

namespace allocfn::infer {

/// Returns the only call of \p H in \p D, or null.
static const CallBase *soleCallOf(const Hook &H, const Definition &D,
                                  const Program &Whole) {
  const CallBase *Found = nullptr;
  for (const ModuleIndex::Call &At : Whole.Index.callsIn(D.Id))
    if (const auto &Call = cast<CallBase>(Whole.Code[At.At]);
        Whole.hookOf(Call) == &H && std::exchange(Found, &Call))
      return nullptr;
  return Found;
}

/// Returns true if its function always returns what \p Call does, untouched.
static bool givesEveryResult(const CallBase &Call) {
  const Function &F = *Call.getFunction();
  df_iterator_default_set<const BasicBlock *> Passed;
  Passed.insert(Call.getParent());
  for (const BasicBlock *Block : depth_first_ext(&F, Passed))
    if (isa<ReturnInst>(Block->getTerminator()))
      return false;
  return F.getReturnType()->isVoidTy() ||
         (Call.hasOneUse() && isa<ReturnInst>(Call.user_back()) &&
          resultsOf(F).size() == 1);
}

void passOverForwarders(HookTrial &Trial) {
  HookView View = Trial.view();
  for (unsigned I = 0; I < Trial.H.Targets.size(); ++I) {
    const HookTarget &Target = Trial.H.Targets[I];
    const Summary *Own = Target.bodySummary();
    if (!Own || Target.entry() || Target.IsFallback)
      continue;
    const CallBase *Inner = soleCallOf(Trial.H, *Target.Body, Trial.Whole);
    if (!Inner || !givesEveryResult(*Inner))
      continue;
    auto IsPassedOn = [&](const Argument &Parameter) {
      return Inner->getArgOperand(Parameter.getArgNo()) == &Parameter &&
             (!Parameter.getType()->isPointerTy() || Parameter.hasOneUse());
    };
    auto Parameters = Target.Body->F->args();
    // A deleting destructor that deletes a member does more than pass on.
    bool DoesMore = any_of(Parameters, [&](const Argument &Parameter) {
      return !Parameter.getType()->isPointerTy() && !IsPassedOn(Parameter);
    });
    Own->General.forEachRelease([&](unsigned N, const Release &) {
      DoesMore |= !IsPassedOn(*Target.Body->F->getArg(N));
    });
    if (DoesMore)
      continue;
    View.Forwarders.insert(I);
    for (const Argument &Parameter : Parameters)
      if (!IsPassedOn(Parameter))
        View.Replaced.insert(Parameter.getArgNo());
  }
  if (!View.Forwarders.empty())
    Trial.take(std::move(View), Twine());
}

} // namespace allocfn::infer
