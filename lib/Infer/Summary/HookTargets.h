// Which functions an indirect call is seen to reach. A function is followed
// through variables, struct fields and the parameters of setters.

#ifndef ALLOCFN_SUMMARY_HOOKTARGETS_H
#define ALLOCFN_SUMMARY_HOOKTARGETS_H

#include "Infer/Summary/Program.h"
#include "Infer/Summary/SlotIndex.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"

namespace allocfn::summary {

struct HookTarget {
  const llvm::GlobalValue *Function;
  /// For a fallback: which of the hook's arguments it gets. Else empty.
  llvm::SmallVector<unsigned, 2> Arguments;
  bool IsFallback = false;

  /// The declarations of one function in several modules are equal.
  bool operator==(const HookTarget &O) const;
};

struct HookTargets {
  llvm::SmallVector<HookTarget, 2> Seen;
  /// The call can reach no other function.
  bool IsComplete = true;
};

class HookTargetFinder {
public:
  explicit HookTargetFinder(const Program &Whole);

  /// The calls that go through a pointer which no table entry describes.
  llvm::ArrayRef<const llvm::CallBase *> indirectCalls() const {
    return Indirect;
  }

  HookTargets find(const llvm::CallBase &Call) const;

private:
  using Worklist = llvm::SmallSetVector<const llvm::Value *, 8>;

  void noteFallback(const llvm::CallBase &Call);
  void followLoad(const llvm::LoadInst &Load, Worklist &Values,
                  llvm::StringSet<> &Visited, HookTargets &Found) const;

  const Program &Whole;
  SlotIndex Slots;
  std::vector<const llvm::CallBase *> Indirect;
  llvm::DenseMap<const llvm::Function *, std::vector<const llvm::CallBase *>>
      Callers;
  /// By the most specific name of the slot that is tested for null.
  llvm::StringMap<llvm::SmallVector<HookTarget, 1>> Fallbacks;
};

} // namespace allocfn::summary

#endif
