// Takes an initializer apart, into the numbers and pointers that it stores.

#ifndef ALLOCFN_INFER_IR_CONSTANTS_H
#define ALLOCFN_INFER_IR_CONSTANTS_H

#include "Infer/IR/Ids.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/IR/Constants.h"

namespace allocfn::infer {

/// A part of a constant that is no struct, array or vector of further parts.
struct ConstantPart {
  const Constant *Value;
  /// From the start of the whole constant.
  uint64_t Offset = 0;
  /// The struct that it is a field of, if that has no name, and its offset
  /// there. Clang gives a constant with padding such a type.
  StructType *Unnamed = nullptr;
  uint64_t FieldOffset = 0;
};

/// Calls \p Visit with each part of \p Whole, in order.
void forEachPart(const Constant &Whole, const DataLayout &Layout,
                 function_ref<void(const ConstantPart &)> Visit);

} // namespace allocfn::infer

#endif
