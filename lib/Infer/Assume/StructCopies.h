// Finds where a struct gets another address:
//
//   *to = *from;   f(by_value);   return local;   all = realloc(all, n);

#ifndef ALLOCFN_INFER_ASSUME_STRUCTCOPIES_H
#define ALLOCFN_INFER_ASSUME_STRUCTCOPIES_H

#include "Infer/Assume/Addresses.h"

namespace allocfn::infer {

/// Returns the structs that \p I copies, alone or as members. A constant, or a
/// local variable that is only built up, does not count as a source, unless
/// it gives each copy the same buffer.
std::set<Location> structsCopiedBy(const Instruction &I, const Program &Whole);

} // namespace allocfn::infer

#endif
