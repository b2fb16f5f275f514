// What a report advises about a call that is not matched.

#ifndef ALLOCFN_SUPPORT_ADVICE_H
#define ALLOCFN_SUPPORT_ADVICE_H

#include "allocfn/Explanation.h"

#include "llvm/IR/InstrTypes.h"

namespace allocfn::detail {

/// Returns true unless the call has nothing to do with any known allocator.
inline bool isOfInterest(const Explanation &Why) {
  return Why.verdict() != Verdict::UnknownName &&
         Why.verdict() != Verdict::IndirectCall;
}

/// Returns true for an inline function of C++. Its body may come from a
/// library's header, and so does not show that the function is the program's.
bool isInlineFunction(const llvm::GlobalValue &Callee);

/// Returns the message for \p Call, and then how to switch on the library that
/// it suggests: \p UseOption is "--use " or "use=". A library is not advised
/// for a callee that the call's module defines, unless that is inline.
std::string withRemedy(const Explanation &Why, const llvm::CallBase &Call,
                       llvm::StringRef UseOption);

/// Returns the message for a callee that the program defines, although \p Why
/// suggests a library: their names may agree only by chance.
std::string asOwnFunction(const Explanation &Why,
                          const llvm::GlobalValue &Callee);

} // namespace allocfn::detail

#endif
