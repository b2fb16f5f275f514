// Turns a Refusal into sentences, and follows it down the calls to its root:
//
//   log.c:20: 'new_line' may return the result of 'detach'.
//   buf.c:9: 'detach' may return a pointer that it loads from 'struct.buf+8',
//     which is not known to be a new block.

#ifndef ALLOCFN_INFER_REPORT_CAUSES_H
#define ALLOCFN_INFER_REPORT_CAUSES_H

#include "Infer/Assume/Addresses.h"
#include "Infer/Header/Families.h"
#include "Infer/Report/SourceTypes.h"

namespace allocfn::infer {

/// Returns why inference has no Definition of \p F, as what follows its name.
std::string whyNotAnalysed(const Function &F, const Program &Whole);

using FindingsByBody = DenseMap<const Definition *, const Finding *>;

class CauseTracer {
public:
  /// \p All must be the latest findings of \p Whole.
  CauseTracer(const Program &Whole, ArrayRef<Finding> All);

  /// Says why \p Refused has no facts. Threads may share a tracer.
  std::vector<std::string> of(const Finding &Refused) const;
  /// Says why nothing is known of an indirect call.
  std::vector<std::string> ofHook(const CallBase &Call) const;

private:
  void say(const Instruction &At, const Twine &Predicate);
  void say(const Function &F, const Twine &Predicate);
  void sayWhyNotAssumed(const Definition &D);
  std::string mentionTarget(const Instruction &At) const;
  const Finding *findingOf(const CallBase &Call) const;
  bool hasFacts(const CallBase &Call) const;
  std::string mentionLocation(StringRef Preposition,
                              const Instruction &Access) const;

  void traceFunction(const Finding &Refused);
  void traceRefusal(const Definition &D, Refusal Why);
  void traceCallee(const CallBase &Call);
  void traceHook(const CallBase &Call);
  void traceTargets(const Hook &H);
  bool traceResult(const Function &F, Refusal Why);
  void traceSource(const PointerSource &Source);
  void traceUnrelated(const Definition &D);
  void traceEscape(const Definition &D, const Instruction &At);
  void traceKept(const Use &Pointer, const std::string &What);
  void tracePartialRelease(const Definition &D, const Instruction &Exit);

  const Program &Whole;
  /// Each question works on a copy of the tracer, and the copies share this.
  std::shared_ptr<const FindingsByBody> ByBody;
  /// The functions on the way down, which ends at a cycle.
  SmallPtrSet<const Function *, 8> Visited;
  std::vector<std::string> Lines;
};

} // namespace allocfn::infer

#endif
