// Turns a Refusal into sentences, and follows it down the calls to its root:
//
//   log.c:20: 'new_line' may return the result of 'detach'.
//   buf.c:9: 'detach' may return a pointer that it loads from 'struct.buf+8',
//     which is not known to be a new block.

#ifndef ALLOCFN_INFER_CAUSES_H
#define ALLOCFN_INFER_CAUSES_H

#include "Infer/Inference.h"
#include "Infer/Sources.h"
#include "Infer/Summary/HookTargets.h"

namespace allocfn::infer {

/// Returns why inference has no Definition of \p F, as what follows its name.
std::string whyNotAnalysed(const llvm::Function &F,
                           const summary::Program &Whole);

class CauseTracer {
public:
  using Lines = std::vector<std::string>;

  /// \p All must be the latest findings of \p Whole.
  CauseTracer(const summary::Program &Whole, llvm::ArrayRef<Finding> All);

  /// Says why \p Refused, a function, has no facts.
  Lines ofFunction(const Finding &Refused);
  /// Says why nothing is known of an indirect call.
  Lines ofHook(const llvm::CallBase &Call);

private:
  void say(const llvm::Instruction &At, const llvm::Twine &Predicate);
  void say(const llvm::Function &F, const llvm::Twine &Predicate);
  const Finding *findingOf(const llvm::CallBase &Call) const;
  bool hasFacts(const llvm::CallBase &Call) const;

  void traceFunction(const Finding &Refused);
  void traceRefusal(const Finding &Refused, summary::Refusal Why);
  void traceCallee(const llvm::CallBase &Call);
  void traceHook(const llvm::CallBase &Call);
  bool traceResult(const llvm::Function &F, summary::Refusal Why);
  void traceSource(const PointerSource &Source);
  void traceUnrelated(const summary::Definition &D);
  void traceEscape(const summary::Definition &D, const llvm::Instruction &At);
  void traceKept(const llvm::Use &Pointer, const std::string &What);
  void tracePartialRelease(const summary::Definition &D,
                           const llvm::Instruction &Exit);

  const summary::Program &Whole;
  summary::HookTargetFinder Hooks;
  llvm::DenseMap<const summary::Definition *, const Finding *> ByBody;
  /// The functions on the way down, which ends at a cycle.
  llvm::SmallPtrSet<const llvm::Function *, 8> Visited;
  Lines Said;
};

} // namespace allocfn::infer

#endif
