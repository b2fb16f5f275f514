// Gives each hook a body, so that it is summarized like any other function. For
// a slot that is seen to hold malloc and debug_malloc, that stub is
//
//   void *stub(size_t n) { return unknown ? malloc(n) : debug_malloc(n); }
//
// Where the slot can hold nothing else, its calls are linked to the stub at
// once. Otherwise that is an assumption, for lib/Infer to make.

#ifndef ALLOCFN_SUMMARY_HOOKS_H
#define ALLOCFN_SUMMARY_HOOKS_H

#include "Infer/Summary/Program.h"

namespace allocfn::summary {

/// The direct calls of \p Whole must be resolved.
void addHooks(Program &Whole);

} // namespace allocfn::summary

#endif
