// Takes a path through one case of a callee: checks the condition, carries out
// the effects, and restates the outcome in the caller's terms.

#ifndef ALLOCFN_SUMMARY_APPLYCASE_H
#define ALLOCFN_SUMMARY_APPLYCASE_H

#include "Infer/Summary/State.h"

namespace allocfn::summary {

class CaseApplier {
public:
  explicit CaseApplier(const Evaluator &Values)
      : Values(Values), Origins(Values.Origins), Tracked(Values.Tracked) {}

  /// Returns the states, if any, in which \p Call ends by \p C, a case of
  /// \p Callee.
  States apply(const llvm::CallBase &Call, const CaseTable &Callee,
               const Case &C, const State &Before);

private:
  struct Application;

  States assumeCondition(const Application &App, const State &Before) const;
  bool assumeNoBytes(const Application &App, State &S) const;
  States assumeInput(const Application &App, const Input &In, bool Nonzero,
                     State S) const;
  void finish(const Application &App, State &S);
  void applyEffects(const Application &App, unsigned Index, const Term &Pointer,
                    State &S) const;
  void release(const Release &How, const Term &Pointer,
               const llvm::CallBase &Call, State &S) const;
  ObjectState makeObject(const Application &App, llvm::ArrayRef<Term> Given,
                         const State &S);
  const NewBlock *restateBlock(const NewBlock &OfCallee,
                               const llvm::CallBase &Call);

  const Evaluator &Values;
  const PointerOrigins &Origins;
  const TrackedObjects &Tracked;
  llvm::DenseMap<std::pair<const NewBlock *, const llvm::CallBase *>,
                 const NewBlock *>
      Restated;
};

} // namespace allocfn::summary

#endif
