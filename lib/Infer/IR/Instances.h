// Tells the instances of a class template apart. Clang calls two of them
// `struct.Stack` and `struct.Stack.0`, in an order that differs between
// modules. Only the symbol of a function that takes one as a parameter says
// which it is. That function may be dropped as a copy, so the answer is kept as
// metadata.

#ifndef ALLOCFN_INFER_IR_INSTANCES_H
#define ALLOCFN_INFER_IR_INSTANCES_H

#include "Infer/IR/Ids.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Module.h"

#include <map>

namespace allocfn::infer {

/// Returns nothing for a union, and for a struct without a name of its own.
std::string sourceNameOf(const Type &T);

/// A struct that its name in the source does not identify.
struct Instance {
  const Type *Of;
  std::string Name;
  /// Other modules cannot name it.
  bool IsLocal;
};

class InstanceFinder {
public:
  /// \p M is as it was read.
  explicit InstanceFinder(const Module &M);

  /// Returns nothing if the name of \p T in the source is enough.
  const std::optional<Instance> &instanceOf(Type &T);

  /// Records in \p M the instances that \p Bodies and its variables use.
  void record(Module &M, ArrayRef<Function *> Bodies);

private:
  /// For each struct that is indexed, the functions that index it in a
  /// parameter.
  MapVector<Type *, SmallVector<const Function *, 2>> Takers;
  StringMap<unsigned> TypesOfName;
  std::map<const Type *, std::optional<Instance>> Known;
};

std::vector<Instance> recordedInstances(const Module &M);

} // namespace allocfn::infer

#endif
