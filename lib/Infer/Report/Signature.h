// The C declaration under which a profile names a function or a hook.

#ifndef ALLOCFN_INFER_REPORT_SIGNATURE_H
#define ALLOCFN_INFER_REPORT_SIGNATURE_H

#include "Infer/Report/SourceTypes.h"
#include "Infer/Summary/Program.h"

namespace allocfn::infer {

/// A function, or else the hook that a call goes through.
struct Declared {
  const Function *F = nullptr;
  const CallBase *Call = nullptr;

  static Declared of(const Definition &D) {
    return {D.F, D.F ? nullptr : D.StandsFor->Calls.front()};
  }
};

/// Returns what the IR alone says of the prototype, as text to compare. It is
/// empty if a profile has no name for the result type. \p Facts decide which
/// integers are signed.
std::string prototypeOf(Declared Subject, const HeapFacts &Facts,
                        const Program &Whole);

/// Returns one declaration for \p All, which have the same prototypeOf, and
/// that is not empty. It has the source's names, and the source's types where
/// those mean the same and all agree on them.
std::string declare(ArrayRef<Declared> All, const HeapFacts &Facts,
                    const Program &Whole);

} // namespace allocfn::infer

#endif
