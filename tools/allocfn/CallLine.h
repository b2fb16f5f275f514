// One call as a line of `allocfn scan`.

#ifndef ALLOCFN_TOOL_CALLLINE_H
#define ALLOCFN_TOOL_CALLLINE_H

#include "allocfn/Recognizer.h"

namespace allocfn::tool {

struct CallLine {
  const llvm::CallBase &Call;
  const Explanation &Why;
  /// Present if the call is identified.
  const std::optional<HeapCall> &Heap;

  void printText(llvm::raw_ostream &Out) const;
  void printJson(llvm::raw_ostream &Out) const;
};

} // namespace allocfn::tool

#endif
