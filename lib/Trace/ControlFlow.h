// Tells the runtime where control goes that its begins and ends do not show.

#ifndef ALLOCFN_TRACE_CONTROLFLOW_H
#define ALLOCFN_TRACE_CONTROLFLOW_H

#include "allocfn/Recognizer.h"

namespace allocfn::detail {

/// Marks where \p Bodies, which are of one module, may enter untraced code,
/// install a signal handler, catch an exception, come back from a longjmp or
/// end the program.
void traceControlFlow(llvm::ArrayRef<llvm::Function *> Bodies,
                      const Recognizer &R);

} // namespace allocfn::detail

#endif
