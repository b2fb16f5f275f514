// Decides from its paths whether a function is an allocator, a realloc or a
// free, and what can be proved of it.

#ifndef ALLOCFN_INFER_CLASSIFY_H
#define ALLOCFN_INFER_CLASSIFY_H

#include "Analysis/Infer/Flow.h"

namespace allocfn::infer {

std::optional<Wrapper> classify(const Flow &Body);

} // namespace allocfn::infer

#endif
