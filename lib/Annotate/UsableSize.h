// Whether a bounds check may be checking a block's usable size.
//
// Many allocators hand out more bytes than were requested, and let the program
// find out how many, or grow the block in place. A check against the requested
// size then aborts a correct program:
//
//   p = get(5); memset(p, 0, n);                  // checked against 5
//   p = get(5); memset(p, 0, capacity(p));        // must not be checked
//   p = get(5); memset(p, 0, pool->last_size);    // nor this
//   p = get(5); extend(p, 16); memset(p, 0, 16);  // nor this
//
// There is no telling which function or variable holds that number. But it can
// enter a function's code in only three ways: from memory, from a call, or from
// a comparison or difference of addresses. So each of those counts as a source
// of the usable size, apart from a few that are known not to be one.

#ifndef ALLOCFN_ANNOTATE_USABLESIZE_H
#define ALLOCFN_ANNOTATE_USABLESIZE_H

#include "Annotate/Annotation.h"

#include "llvm/ADT/SmallPtrSet.h"

namespace llvm {
class Instruction;
class TargetLibraryInfo;
} // namespace llvm

namespace allocfn::detail {

class UsableSizeFlow {
public:
  UsableSizeFlow(const FunctionAnnotations &Plans,
                 const llvm::TargetLibraryInfo &Library)
      : Plans(Plans), Library(Library) {}

  /// Returns true if a source of the usable size may run between \p Allocation
  /// and \p Check, or if an operand of \p Check is computed from an earlier
  /// source that the requested size is not computed from. The search has a
  /// fixed limit, and returns true when it reaches that.
  bool mayReach(const llvm::Instruction &Check,
                const HeapCall &Allocation) const;

private:
  using Instructions = llvm::SmallPtrSet<const llvm::Instruction *, 8>;

  bool isHarmlessLibraryCall(const llvm::CallBase &Call) const;
  bool isSource(const llvm::Instruction &I) const;
  bool hasSourceBetween(const llvm::Instruction &Allocation,
                        const llvm::Instruction &Check) const;
  bool collectInputs(llvm::ArrayRef<llvm::Value *> Numbers,
                     const Instructions &StopAt, Instructions &Inputs) const;

  const FunctionAnnotations &Plans;
  const llvm::TargetLibraryInfo &Library;
};

} // namespace allocfn::detail

#endif
