// Names for functions and instructions that stay valid without their module.
// The index and the summaries use these, and Modules.h turns them back into IR.

#ifndef ALLOCFN_INFER_IR_IDS_H
#define ALLOCFN_INFER_IR_IDS_H

#include "llvm/ADT/STLExtras.h"

#include <cstdint>
#include <optional>
#include <tuple>

namespace allocfn::infer {

// Every header of inference includes this one, and none is installed.
using namespace llvm;

/// Numbers the functions of all modules in order, declarations included.
enum class FunctionId : uint32_t {};

struct InstructionId {
  FunctionId Function;
  uint32_t Index;

  bool operator==(InstructionId O) const {
    return Function == O.Function && Index == O.Index;
  }
  bool operator<(InstructionId O) const {
    return std::tie(Function, Index) < std::tie(O.Function, O.Index);
  }
};

using MaybeInstruction = std::optional<InstructionId>;

} // namespace allocfn::infer

#endif
