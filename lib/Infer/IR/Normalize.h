// Brings the private copy of a function into the form that the walks expect.

#ifndef ALLOCFN_INFER_IR_NORMALIZE_H
#define ALLOCFN_INFER_IR_NORMALIZE_H

#include "Infer/IR/Ids.h"
#include "allocfn/Recognizer.h"

namespace allocfn::infer {

/// Makes -O0 look enough like -O2. \p F must have a body.
void normalize(Function &F);

/// Normalizes \p Bodies, and inlines into them the small C++ members that only
/// move values and have no entry. What becomes of one body does not depend on
/// which others are given.
void normalizeAll(ArrayRef<Function *> Bodies, const Recognizer &R);

/// The compiler requires their standard meaning even of freestanding code.
inline constexpr StringRef MemoryFunctions[] = {"memset", "memcpy", "memmove"};

/// Turns the calls of \p Declared, which is one of those, into intrinsics.
void useMemoryIntrinsic(Function &Declared);

} // namespace allocfn::infer

#endif
