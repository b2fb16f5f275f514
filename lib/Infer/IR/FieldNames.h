// Finds in debug information the name of the field that a slot stands for.

#ifndef ALLOCFN_INFER_IR_FIELDNAMES_H
#define ALLOCFN_INFER_IR_FIELDNAMES_H

#include "Infer/IR/DebugTypes.h"

#include "llvm/IR/Module.h"

#include <map>
#include <set>

namespace allocfn::infer {

class FieldNames {
public:
  explicit FieldNames(const Module &M);

  /// Returns the name of the field that \p I calls through, loads or stores; or
  /// nothing.
  StringRef nameOf(const Instruction &I);

private:
  /// By their offsets in bits.
  using Members = std::map<uint64_t, SmallVector<const DIDerivedType *, 1>>;
  const Members &membersOf(const DICompositeType &Struct);
  void addFieldsAt(const DIType *Outer, uint64_t Bits, unsigned Depth,
                   std::set<StringRef> &Found);

  std::map<const DICompositeType *, Members> ByStruct;
  /// The structs, and the typedefs of those without a name. They get into
  /// ByName at the first need, as most calls in C++ go through no field.
  std::vector<const DIType *> Unsorted;
  std::multimap<std::string, const DIType *> ByName;
};

} // namespace allocfn::infer

#endif
