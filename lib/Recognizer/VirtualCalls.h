// Finds which virtual method a function pointer is. Only the type metadata of
// -fwhole-program-vtables names the class:
//
//   %vtable = load ptr, ptr %object
//   %fits = call i1 @llvm.public.type.test(ptr %vtable, metadata !"_ZTS4Pool")
//   call void @llvm.assume(i1 %fits)
//   %at = getelementptr ptr, ptr %vtable, i64 2
//   %method = load ptr, ptr %at
//
// `llvm.type.checked.load` does all of that at once.

#ifndef ALLOCFN_RECOGNIZER_VIRTUALCALLS_H
#define ALLOCFN_RECOGNIZER_VIRTUALCALLS_H

#include "Table/Slot.h"

#include "llvm/IR/Metadata.h"

namespace allocfn::detail {

struct VirtualMethod {
  /// The type identifier, as vtables have it in `!type`. It is a string, or a
  /// node for a class that other modules cannot name.
  const llvm::Metadata *Class;
  /// In bytes, from where an object's vtable pointer points.
  uint64_t Offset;

  /// Returns nothing if a profile has no name for the class.
  std::optional<Slot> slot() const;
};

/// Returns the methods that \p Loaded is sure to be. There are several where
/// the optimizer shares one vtable between a base and a derived class.
llvm::SmallVector<VirtualMethod, 1> methodsLoadedBy(const llvm::Value &Loaded);

} // namespace allocfn::detail

#endif
