// Finds in debug information the name of the field that a slot stands for.

#ifndef ALLOCFN_INFER_IR_FIELDNAMES_H
#define ALLOCFN_INFER_IR_FIELDNAMES_H

#include "Infer/IR/DebugTypes.h"

#include "llvm/IR/Module.h"

#include <map>

namespace allocfn::infer {

class FieldNames {
public:
  explicit FieldNames(const Module &M);

  /// Returns the name of the field that \p I calls through, loads or stores; or
  /// nothing.
  StringRef nameOf(const Instruction &I);

private:
  /// The structs, and the typedefs of those without a name. They get into
  /// ByName at the first need, as most calls in C++ go through no field.
  std::vector<const DIType *> Unsorted;
  std::multimap<std::string, const DIType *> ByName;
};

} // namespace allocfn::infer

#endif
