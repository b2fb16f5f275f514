// Tells when two modules, or two functions, are one source compiled twice.

#ifndef ALLOCFN_TOOL_COPIES_H
#define ALLOCFN_TOOL_COPIES_H

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace allocfn::tool {

struct UnitIdentity {
  /// The same for modules that one source has given for one target, if they
  /// define the same symbols.
  std::string Key;
  /// The same if their code is the same too.
  std::string Digest;
};

UnitIdentity identifyUnit(const llvm::Module &M);

struct FunctionIdentity {
  llvm::StringRef Symbol;
  /// The same if the source line, the code, and the statics that it uses are.
  std::string Key;
  /// It is in the module's main file, and not in one that was included.
  bool IsAtHome;
};

/// For each ordinary external function that has debug information.
std::vector<FunctionIdentity> identifyFunctions(const llvm::Module &M);

} // namespace allocfn::tool

#endif
