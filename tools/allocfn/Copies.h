// Tells when two modules are one source compiled twice.

#ifndef ALLOCFN_TOOL_COPIES_H
#define ALLOCFN_TOOL_COPIES_H

#include <string>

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

} // namespace allocfn::tool

#endif
