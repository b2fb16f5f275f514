// Runs the work on the inputs in other processes, because LLVM's readers
// crash or abort on some damaged files.

#ifndef ALLOCFN_TOOL_WORKER_H
#define ALLOCFN_TOOL_WORKER_H

#include "Commands.h"
#include "Report.h"

#include "llvm/ADT/ArrayRef.h"

#include <sys/types.h>

namespace allocfn::tool {

using InputWork = llvm::function_ref<void(size_t Index, Report &)>;

/// Calls \p Work with the index of each path, in a child process, \p Jobs of
/// them at a time. Calls \p Receive in this one for each record that they add,
/// in the order of the paths. The paths from \p FirstFile on are files that are
/// only read, so small ones may share a child. This process must have no other
/// thread.
Status forEachInput(llvm::ArrayRef<std::string> Paths, size_t FirstFile,
                    unsigned Jobs, InputWork Work, RecordReceiver Receive);

/// Makes a new child end when \p Parent does. Without Linux's help, an orphan
/// ends when it writes to its pipe.
void endWithParent(pid_t Parent);

} // namespace allocfn::tool

#endif
