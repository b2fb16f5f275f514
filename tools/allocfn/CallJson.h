// One call as a line of `allocfn scan --json`.

#ifndef ALLOCFN_TOOL_CALLJSON_H
#define ALLOCFN_TOOL_CALLJSON_H

#include "allocfn/Recognizer.h"

namespace allocfn::tool {

/// What is shown of one call.
struct CallFinding {
  const llvm::CallBase &Call;
  Verdict Outcome;
  /// The result of Recognizer::identify.
  std::optional<HeapCall> Heap;
  std::string Message;
  /// The calling function has an entry itself.
  bool InAllocator;
};

/// \p Index is the number of instructions before the call in its function.
void printCallJson(llvm::raw_ostream &Out, const CallFinding &Found,
                   size_t Index);

} // namespace allocfn::tool

#endif
