// Facts that are not in a table, and are proved from the IR instead.

#ifndef ALLOCFN_INFER_H
#define ALLOCFN_INFER_H

#include "allocfn/Config.h"
#include "allocfn/HeapCall.h"

#include "llvm/ADT/ArrayRef.h"

#include <string>
#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace allocfn {

struct InferredProfile {
  /// YAML for Config::addText, or for a person to review.
  std::string Text;
  /// One line for each wrapper that was found and left out.
  std::vector<std::string> Warnings;
};

/// Finds the functions that wrap the allocators of \p C, in \p Modules taken
/// together as one program. They must be valid and materialized, and may be in
/// different contexts. It works on copies, and changes none of them.
llvm::Expected<InferredProfile>
inferWrappers(llvm::ArrayRef<const llvm::Module *> Modules,
              const Config &C = Config());

} // namespace allocfn

#endif
