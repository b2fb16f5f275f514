// The modules of all that the command line names: files, folders and
// compilation databases.

#ifndef ALLOCFN_TOOL_MODULES_H
#define ALLOCFN_TOOL_MODULES_H

#include "Commands.h"
#include "Report.h"

namespace llvm {
class Module;
} // namespace llvm

namespace allocfn::tool {

using ModuleWork = llvm::function_ref<void(llvm::Module &, Report &)>;

/// Calls \p Work for each module in a worker, and \p Receive in this process
/// for each record that it adds. The records of a second copy of a translation
/// unit are dropped.
Status forEachModule(const Options &Opts, ModuleWork Work,
                     RecordReceiver Receive);

} // namespace allocfn::tool

#endif
