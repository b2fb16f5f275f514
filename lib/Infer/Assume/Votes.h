// What the callers of a function say about it. Allocators differ in their
// bodies, and are all used alike:
//
//   struct point *p = get(pool, sizeof *p);
//   p->x = 0;
//
// One operand is the size at which the result is used, and the result is
// written before it is read.

#ifndef ALLOCFN_INFER_ASSUME_VOTES_H
#define ALLOCFN_INFER_ASSUME_VOTES_H

#include "Infer/Assume/Addresses.h"

namespace allocfn::infer {

struct Votes {
  /// Its calls, and those of the wrappers that only pass on its result.
  unsigned Calls = 0;
  /// The callers that first write the result, and those that first read it.
  unsigned Written = 0, Read = 0;
  /// For each parameter, the callers that use the result at that size.
  std::map<unsigned, unsigned> Sized;
  /// It only passes on the result of another function that has no entry.
  bool IsThinWrapper = false;

  /// Returns the parameter that most callers use as the size, and their number.
  std::pair<unsigned, unsigned> size() const {
    auto Best =
        std::max_element(Sized.begin(), Sized.end(),
                         [](auto A, auto B) { return A.second < B.second; });
    return Best == Sized.end() ? std::pair(0U, 0U)
                               : std::pair(Best->first, Best->second);
  }
};

/// Adds to \p Total what one call says of its callee.
void addVote(const CallBase &Call, const Program &Whole, Votes &Total);

/// Counts the votes for each body that returns a pointer, unless \p HasEntry.
std::map<FunctionId, Votes>
countVotes(const Program &Whole,
           function_ref<bool(const Definition &)> HasEntry);

/// Returns the first instruction after \p From that reads or writes through
/// \p Pointer or passes it to a call, as its use of that pointer; or null.
const Use *firstUseAfter(const Instruction &From, const Value &Pointer);

} // namespace allocfn::infer

#endif
