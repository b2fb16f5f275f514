// Reads a compile_commands.json.

#ifndef ALLOCFN_TOOL_DATABASE_H
#define ALLOCFN_TOOL_DATABASE_H

#include "Clang.h"
#include "Commands.h"

namespace allocfn::tool {

/// How the build compiles one file. Both paths are absolute.
struct BuildCommand {
  std::string Folder;
  std::string File;
  /// With the words of its response files.
  CommandLine Words;
};

/// Adds the valid entries of the database that is \p Path or is in it, and
/// prints what is wrong with the others.
Status readDatabase(llvm::StringRef Path, std::vector<BuildCommand> &Commands);

} // namespace allocfn::tool

#endif
