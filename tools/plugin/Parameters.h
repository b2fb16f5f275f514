// The parameters of both plugins: `use=glib;config=pool.yaml`.

#ifndef ALLOCFN_PLUGIN_PARAMETERS_H
#define ALLOCFN_PLUGIN_PARAMETERS_H

#include "allocfn/Config.h"

#include <string>

namespace allocfn::plugin {

/// Applies a list of parameters to \p C. The error holds the fault of each.
llvm::Error applyParameters(llvm::StringRef Parameters, Config &C);

/// The variable ALLOCFN_OPTIONS. One value serves both plugins, so each ignores
/// the other's switch.
struct Environment {
  /// For applyParameters.
  std::string Parameters;
  bool Trace = false;
  bool Explain = false;
};

Environment readEnvironment();

} // namespace allocfn::plugin

#endif
