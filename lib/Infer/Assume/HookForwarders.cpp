// Finds the targets that pass each call on to their own hook, as a decorator
// does, or a placeholder that first installs the real function:
//
//   void *Locked::get(size_t n) { Guard hold(lock); return inner->get(n); }

#include "Infer/Assume/HookTrial.h"

#include "Infer/Assume/Addresses.h"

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
  SmallVector<const BasicBlock *, 2> WithoutResult{&F.getEntryBlock()};
  if (const auto *Invoke = dyn_cast<InvokeInst>(&Call))
    WithoutResult.push_back(Invoke->getUnwindDest());
  df_iterator_default_set<const BasicBlock *> Passed;
  Passed.insert(Call.getParent());
  for (const BasicBlock *Start : WithoutResult)
    for (const BasicBlock *Block : depth_first_ext(Start, Passed))
      if (isa<ReturnInst>(Block->getTerminator()))
        return false;
  return F.getReturnType()->isVoidTy() ||
         (Call.hasOneUse() && isa<ReturnInst>(Call.user_back()) &&
          resultsOf(F).size() == 1);
}

static bool isPassedOn(const Argument &Parameter, const CallBase &Inner) {
  return Inner.getArgOperand(Parameter.getArgNo()) == &Parameter &&
         (!Parameter.getType()->isPointerTy() || Parameter.hasOneUse());
}

/// Returns the calls that may follow a return from \p Inner.
static SmallVector<const CallBase *, 4> callsAfter(const CallBase &Inner,
                                                   const Program &Whole) {
  const auto *Invoke = dyn_cast<InvokeInst>(&Inner);
  SmallSetVector<const BasicBlock *, 8> Later;
  if (Invoke)
    Later.insert(Invoke->getNormalDest());
  else
    Later.insert(succ_begin(Inner.getParent()), succ_end(Inner.getParent()));
  for (size_t I = 0; I < Later.size(); ++I)
    Later.insert(succ_begin(Later[I]), succ_end(Later[I]));
  SmallVector<const CallBase *, 4> Found;
  for (const CallBase &Call : callsIn(*Inner.getFunction(), Whole))
    if (Later.count(Call.getParent()) ||
        (Call.getParent() == Inner.getParent() && Inner.comesBefore(&Call)))
      Found.push_back(&Call);
  return Found;
}

/// Returns what \p Target does besides passing its call on at \p Inner.
static Obstacle findExtra(const Definition &Target, const CallBase &Inner,
                          const Program &Whole) {
  InstructionId At = Whole.Code.idOf(Inner);
  if (!givesEveryResult(Inner))
    return {"may return without {}, or do more with its result", At};
  // A deleting destructor that deletes a member does more than pass on.
  bool Differs = any_of(Target.F->args(), [&](const Argument &Parameter) {
    return !Parameter.getType()->isPointerTy() && !isPassedOn(Parameter, Inner);
  });
  Target.Summary->General.forEachRelease([&](unsigned N, const Release &) {
    Differs |= !isPassedOn(*Target.F->getArg(N), Inner);
  });
  return Differs ? Obstacle{"does not just pass its arguments on to {}", At}
                 : Obstacle();
}

void passOverForwarders(HookTrial &Trial) {
  const Program &Whole = Trial.Whole;
  // If its caller got no result, it would take the old block to be still there.
  bool MustReturn = Trial.cases().releases() && Trial.cases().makesBlocks();
  bool RunsUnseenCode = false;
  HookView View = Trial.view();
  for (unsigned I = 0; I < Trial.H.Targets.size(); ++I) {
    const HookTarget &Target = Trial.H.Targets[I];
    const CallBase *Inner =
        Target.bodySummary() && !Target.entry() && !Target.IsFallback
            ? soleCallOf(Trial.H, *Target.Body, Whole)
            : nullptr;
    if (!Inner)
      continue;
    Obstacle Why = findExtra(*Target.Body, *Inner, Whole);
    if (!Why && MustReturn) {
      for (const CallBase *Call : callsAfter(*Inner, Whole)) {
        RunsUnseenCode |= Whole.jumpOf(*Call) == Jump::IfUnseenCodeDoes;
        if (Whole.jumpOf(*Call) == Jump::May ||
            (!Call->doesNotThrow() && !Target.Body->F->doesNotThrow()))
          Why = {"calls {}, which may jump or throw, once the block has moved",
                 Whole.Code.idOf(*Call)};
      }
    }
    Trial.Decorators.emplace_back(Target.Body, Why);
    if (Why)
      continue;
    View.Forwarders.insert(I);
    for (const Argument &Parameter : Target.Body->F->args())
      if (!isPassedOn(Parameter, *Inner))
        View.Replaced.insert(Parameter.getArgNo());
  }
  if (View.Forwarders.empty())
    return;
  if (RunsUnseenCode)
    Trial.take(std::move(View), "No code outside the inputs that these "
                                "functions run leaves by longjmp.");
  else
    Trial.take(std::move(View), Twine());
}

} // namespace allocfn::infer
