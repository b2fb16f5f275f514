// Finds the functions and hooks that a user may mean by a name.

#ifndef ALLOCFN_INFER_LOOKUP_H
#define ALLOCFN_INFER_LOOKUP_H

#include "Infer/Summary/Program.h"

namespace allocfn::infer {

/// All that has one symbol, or else all calls through one slot.
struct Named {
  std::string Symbol;
  /// Functions, and aliases of them, from every module.
  std::vector<const llvm::GlobalValue *> Functions;
  std::vector<const llvm::CallBase *> HookCalls;
};

/// Returns them in the order of their symbols. Where there is none, the error
/// suggests names that are near.
llvm::Expected<std::vector<Named>> lookUp(llvm::StringRef Name,
                                          const summary::Program &Whole);

} // namespace allocfn::infer

#endif
