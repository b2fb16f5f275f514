// Prints one call as a line of text, for `print<allocfn>` and `allocfn scan`.

#ifndef ALLOCFN_ANALYSIS_CALLLINE_H
#define ALLOCFN_ANALYSIS_CALLLINE_H

#include "Support/Demangle.h"
#include "Support/Source.h"
#include "allocfn/Recognizer.h"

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

/// Returns true if \p F has an entry itself, be it only under a condition.
bool isAllocator(const llvm::Function &F, const Recognizer &R);

/// What is shown of one call.
struct CallFinding {
  const llvm::CallBase &Call;
  Verdict Outcome;
  /// The result of Recognizer::identify.
  std::optional<HeapCall> Heap;
  std::string Message;
  /// The result of isAllocator for the calling function.
  bool InAllocator;
};

/// Shows the message unless the call is matched.
void printCallLine(llvm::raw_ostream &Out, const CallFinding &Found);

} // namespace allocfn::detail

#endif
