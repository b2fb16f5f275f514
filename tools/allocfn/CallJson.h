// One call as a line of `allocfn scan --json`.

#ifndef ALLOCFN_TOOL_CALLJSON_H
#define ALLOCFN_TOOL_CALLJSON_H

#include "allocfn/Recognizer.h"

namespace allocfn::tool {

inline constexpr llvm::StringRef UseOption = "--use ";

/// \p Heap is what identify has made of \p Call.
void printCallJson(llvm::raw_ostream &Out, const llvm::CallBase &Call,
                   const Explanation &Why, const std::optional<HeapCall> &Heap);

} // namespace allocfn::tool

#endif
