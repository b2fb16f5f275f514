// What debug information says of a function's types.
// It makes the output readable, and shows that a static has kept its
// parameters. No fact of an entry comes from it.

#ifndef ALLOCFN_INFER_REPORT_SOURCETYPES_H
#define ALLOCFN_INFER_REPORT_SOURCETYPES_H

#include "Infer/IR/Modules.h"

namespace allocfn::infer {

/// Each member is empty where it is unknown.
struct SourceParameter {
  /// As a profile could write it, with the space before a name.
  std::string Type;
  StringRef Name;
};

/// Returns one element for each argument that \p F has in IR.
std::vector<SourceParameter> sourceParametersOf(const Function &F);

/// Returns true if debug information shows that no optimizer has dropped or
/// replaced a parameter of \p F.
bool hasSourceParameters(const Function &F);

/// Returns the result as SourceParameter::Type would have it.
std::string sourceResultOf(const Function &F);

} // namespace allocfn::infer

#endif
