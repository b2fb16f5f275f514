// An entry as a tool sees it that reads source code and goes by names.

#ifndef ALLOCFN_EXPORT_SOURCEFUNCTION_H
#define ALLOCFN_EXPORT_SOURCEFUNCTION_H

#include "allocfn/HeapCall.h"

#include "llvm/Support/Error.h"

#include <string>

namespace allocfn::detail {

struct SourceFunction {
  HeapFunction Facts;
  /// The namespaces and classes around it, as in `a::B`.
  std::string Scope;
  std::string Name;
  /// The entry's parameter 0 is `this`, which the source does not count.
  bool HasThis = false;

  /// The error says why \p F has no name, or no positions, in the source.
  static llvm::Expected<SourceFunction> of(const HeapFunction &F);

  std::string qualifiedName() const {
    return Scope.empty() ? Name : Scope + "::" + Name;
  }

  /// Returns the position, from 0, of the entry's parameter \p Index.
  unsigned position(unsigned Index) const { return Index - HasThis; }
};

} // namespace allocfn::detail

#endif
