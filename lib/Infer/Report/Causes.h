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
  const Program &Whole;
  FindingsByBody ByBody;
};

} // namespace allocfn::infer

#endif
