// Takes from any compiler's command the flags that give a source its meaning.

#ifndef ALLOCFN_TOOL_FLAGS_H
#define ALLOCFN_TOOL_FLAGS_H

#include "Database.h"

namespace allocfn::tool {

/// One source, as clang is to see it.
struct Source {
  std::string Folder;
  std::string File;
  /// As after `-x`.
  std::string Language;
  /// None of these writes a file, optimizes or instruments. Clang may not know
  /// them all.
  CommandLine Flags;
};

/// Returns the sources in the C family, sorted, and each once for each way of
/// building it. Warns of those in other languages.
std::vector<Source> findSources(llvm::ArrayRef<BuildCommand> Commands);

} // namespace allocfn::tool

#endif
