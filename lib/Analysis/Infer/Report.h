// Decides which wrappers a profile can name without also naming something else.

#ifndef ALLOCFN_INFER_REPORT_H
#define ALLOCFN_INFER_REPORT_H

#include "Analysis/Infer/Program.h"
#include "allocfn/Infer.h"

namespace allocfn::infer {

InferredProfile report(const Program &Whole);

} // namespace allocfn::infer

#endif
