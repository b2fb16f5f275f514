// Finds and runs the clang of the LLVM that allocfn is built with. No other can
// load our plugins, and a newer one writes bitcode that we cannot read.

#ifndef ALLOCFN_TOOL_CLANG_H
#define ALLOCFN_TOOL_CLANG_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace allocfn::tool {

/// A program's path, and then its arguments.
using CommandLine = std::vector<std::string>;

/// Returns its path, or an error that names the package.
llvm::Expected<std::string> findClang();

struct Captured {
  /// As from waitpid.
  int WaitStatus = 0;
  std::string Out;
  std::string Err;
};

/// Runs \p Command with no input. On Linux it ends if this process does.
llvm::Expected<Captured> capture(const CommandLine &Command);

/// Replaces this process. Returns only if that has failed.
llvm::Error execute(const CommandLine &Command);

/// Returns the commands that clang's driver has listed under `-###`.
std::vector<CommandLine> parseJobs(llvm::StringRef Listing);

/// Replaces each `@FILE` that can be read with the words in it.
CommandLine expandResponseFiles(llvm::ArrayRef<std::string> Words);

} // namespace allocfn::tool

#endif
