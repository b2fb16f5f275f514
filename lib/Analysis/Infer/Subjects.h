// The few values of a function that are worth following along its paths.

#ifndef ALLOCFN_INFER_SUBJECTS_H
#define ALLOCFN_INFER_SUBJECTS_H

#include "Analysis/Infer/Flow.h"

#include "llvm/ADT/SetVector.h"

namespace allocfn::infer {

/// Returns the operand that \p Call surely releases if it succeeds, or null.
const llvm::Value *releasedBy(const llvm::CallBase &Call, const Effect &Does);

class Subjects {
public:
  explicit Subjects(const Flow &Body);

  /// An allocating call whose block may be returned, or a parameter that may be
  /// returned or released.
  struct Object {
    const llvm::Value *Source;
    /// Null for a parameter.
    const Effect *Does;
    Formula Size;
    /// The size is 0 if one of these is.
    llvm::SmallVector<const llvm::Value *, 4> Factors;
  };
  llvm::SmallVector<Object, 4> Objects;

  /// Returns false if the function is plainly no wrapper.
  bool isCandidate() const { return Candidate; }

  std::optional<unsigned> indexOf(const llvm::Value *Source) const;

  /// Returns true if \p Base may reach a `ret` or a release.
  bool matters(const llvm::Value *Base) const { return Slice.contains(Base); }

  /// Returns the variable that \p Address is, if that only ever receives the
  /// result of an allocator such as posix_memalign, and plain stores.
  const llvm::Value *slotAt(const llvm::Value *Address) const;

  /// Returns true if every block has a size of 0 where \p V is 0.
  bool isFactorOfSize(const llvm::Value *V) const;

private:
  void findSlots();
  void trace(const llvm::Value *Root, bool Returned);
  void visit(const llvm::Value *Base, bool Returned);
  void addBlock(const llvm::CallBase &Call, const Effect &Does);

  const Flow &Body;
  /// To the stores and calls that set each.
  llvm::DenseMap<const llvm::Value *,
                 llvm::SmallVector<const llvm::Instruction *, 2>>
      Slots;
  llvm::SmallSetVector<const llvm::Value *, 16> Slice;
  bool Candidate = false;
};

} // namespace allocfn::infer

#endif
