// Under a sanitizer, the program has twins of a movable family's blocks. This
// says which of the family's entries must see the real blocks:
//
//   void put(void *p) { header(p)->next = spare; ... }        real
//   void node_free(struct node *n) { unlink(n); put(n); }     the twin
//
// The second only wraps the first. Other pointers to its block are to the twin,
// so it must get the twin too.

#ifndef ALLOCFN_TRACE_REALADDRESSES_H
#define ALLOCFN_TRACE_REALADDRESSES_H

#include "allocfn/Recognizer.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringSet.h"

namespace allocfn::detail {

class RealAddresses {
public:
  RealAddresses(llvm::ArrayRef<llvm::Function *> Bodies, const Recognizer &R);

  bool areSeenIn(const llvm::Function &Body) const {
    return Inside.contains(&Body);
  }

  /// For a hook, or a function whose body turns out not to be traced.
  bool areSeenByCallee(const HeapFunction &Heap) const;

private:
  bool hasTwins(const HeapFunction &Heap) const;
  bool isPromised(const HeapFunction &Heap) const;
  bool needsReal(const llvm::Function &F, const HeapFunction &Heap) const;

  const Recognizer &R;
  /// The families with a movable allocator, and those with a movable free.
  llvm::StringSet<> Made, Released;
  llvm::SmallPtrSet<const llvm::Function *, 8> Inside;
};

} // namespace allocfn::detail

#endif
