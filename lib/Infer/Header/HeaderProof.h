// Proves that a free undoes the varying offset which an allocator adds.
//
//   char *make(size_t n) {               void drop(char *p) {
//     size_t k = n < 256 ? 3 : 9;          free(p - p[-1]);
//     char *p = must_get(k + n) + k;     }
//     p[-1] = k;
//     return p;
//   }
//
// Each path of `make` is run, and then `drop` on the pointer and the header
// that the path has left. It must release the address that the path allocated.

#ifndef ALLOCFN_INFER_HEADER_HEADERPROOF_H
#define ALLOCFN_INFER_HEADER_HEADERPROOF_H

#include "Infer/Header/SymbolicExecutor.h"

namespace allocfn::infer {

/// From the worst to the best.
enum class Pairing : uint8_t { Mismatched, Unknown, Proved };

/// The ways in which one allocator hands out a block.
class Headers {
public:
  Headers(const Definition &Allocator, const Program &Whole);

  /// \p Free is the function that subtracts the offset.
  Pairing pairWith(const Definition &Free) const;

private:
  struct Outcome {
    Trace Path;
    Sum Result;
    Trace::Allocation From;
  };

  void addOutcome(const Sum &Result, Trace &Path, unsigned SizeBits);
  Pairing runFree(const Outcome &Made, const Definition &Free,
                  unsigned Parameter, SymbolicExecutor &Runner) const;

  const Program &Whole;
  std::vector<Outcome> Outcomes;
  /// There are no other outcomes.
  bool IsComplete = true;
};

} // namespace allocfn::infer

#endif
