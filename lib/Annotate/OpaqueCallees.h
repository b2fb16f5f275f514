// Hides an allocator's body from the calls that keep their attributes.
//
// Under link-time optimization, LLVM uses a body without regard to the
// attributes on its calls. It inlines a free beside an annotated allocation,
// passes poison for a pointer that the free ignores, and replaces a result that
// is always the same address. Then one call of a pair is deleted without the
// other, or the free becomes unreachable.
//
// A name that starts with \01 is the linker's symbol as it stands. So `@put`
// and `@"\01put"` are one function in the executable, but two in IR, and the
// second stays a declaration however modules are linked.

#ifndef ALLOCFN_ANNOTATE_OPAQUECALLEES_H
#define ALLOCFN_ANNOTATE_OPAQUECALLEES_H

#include "allocfn/HeapCall.h"

#include "llvm/ADT/SetVector.h"

namespace llvm {
class Function;
class GlobalValue;
class Module;
class TargetLibraryInfo;
} // namespace llvm

namespace allocfn::detail {

class OpaqueCallees {
public:
  explicit OpaqueCallees(llvm::Module &M) : M(M) {}

  /// Returns true if hideBody may be used on \p Heap.
  bool canHideBody(const HeapCall &Heap) const;

  /// Points \p Heap at the second declaration of its callee, unless LLVM knows
  /// that function by its name. Returns true if the call has changed.
  bool hideBody(const HeapCall &Heap, const llvm::TargetLibraryInfo &Library);

  /// Stops the linker from deleting the callee or changing its parameters,
  /// which `allocsize` names by number. hideBody implies it.
  void keepSignature(const HeapCall &Heap);

  /// Records those callees in `llvm.compiler.used`. Call it once, at the end.
  void finish();

private:
  llvm::Module &M;
  llvm::SmallSetVector<llvm::GlobalValue *, 8> Kept;
};

} // namespace allocfn::detail

#endif
