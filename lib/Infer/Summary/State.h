// What is known at one point of one path through a function, and what a branch
// adds to that.

#ifndef ALLOCFN_INFER_SUMMARY_STATE_H
#define ALLOCFN_INFER_SUMMARY_STATE_H

#include "Infer/Summary/TrackedObjects.h"

#include "llvm/IR/Instructions.h"

namespace allocfn::infer {

struct State : HeapState {
  /// Of phis, selects, calls and loads. Sorted by instruction.
  SmallVector<std::pair<const Instruction *, AbstractValue>, 4> Values;

  const AbstractValue *find(const Value *V) const;
  void set(const Instruction &I, const AbstractValue &Value);

  /// In a loop, a site's object stands for its latest block. So this forgets
  /// the pointers to an earlier one, here and in \p Others.
  void setNewBlock(unsigned Site, const ObjectState &New,
                   MutableArrayRef<AbstractValue> Others = {});

  auto rest() const {
    return std::tuple_cat(HeapState::rest(), std::tie(Values));
  }
};

using States = SmallVector<State, 1>;

/// Returns \p Pointer with \p Bytes added.
AbstractValue shifted(AbstractValue Pointer, std::optional<int64_t> Bytes);

class Evaluator {
public:
  Evaluator(const PointerOrigins &Origins, const TrackedObjects &Tracked)
      : Origins(Origins), Tracked(Tracked) {}

  const PointerOrigins &Origins;
  const TrackedObjects &Tracked;

  /// Returns what \p V is. An input is an address even if it is null.
  AbstractValue locate(const Value *V, const State &S) const;

  /// Like locate, but a pointer that is not known remembers its source.
  AbstractValue locateOrName(const Use &U, const State &S) const;

  /// Returns \p Value, or a number if it is into an input that is null.
  static AbstractValue resolve(const AbstractValue &Value, const HeapState &S);

  /// Returns the states, if any, that \p S becomes once \p V is known to be
  /// nonzero, or zero.
  States assume(const Value *V, bool Nonzero, State S,
                unsigned Depth = 0) const;

  /// Like assume, for an abstract value. Returns false if that cannot be.
  bool assumeValue(const AbstractValue &Value, bool Nonzero, State &S) const;

  /// These mark the object that \p Pointer is into, if there is one.
  void escape(const AbstractValue &Pointer, const Instruction &At,
              State &S) const {
    lose(&ObjectState::Escaped, Pointer, At, S);
  }
  void mayFree(const AbstractValue &Pointer, const Instruction &At,
               State &S) const {
    lose(&ObjectState::MayBeFreed, Pointer, At, S);
  }
  void release(const Release &How, const AbstractValue &Pointer,
               const Instruction &By, State &S) const;

  /// Returns the states, if any, in which \p Call ends by \p C, a case of
  /// \p Callee.
  States applyCase(const CallBase &Call, const CaseTable &Callee, const Case &C,
                   const State &Before) const;
  /// Each block of a callee, in this function's terms at one call.
  mutable DenseMap<std::pair<const NewBlock *, const CallBase *>,
                   const NewBlock *>
      Restated;

private:
  void lose(bool ObjectState::*How, const AbstractValue &Pointer,
            const Instruction &At, State &S) const;
  States assumeComparison(const ICmpInst &Compare, bool Holds, State S,
                          unsigned Depth) const;
  bool assumeSigns(const Value *V, Signs Allowed, State &S) const;
  void noteZeroSize(const Value *V, State &S) const;
};

/// Applies what \p I does to the tracked objects and fields among its operands,
/// as far as that is the same on all of a callee's paths. Returns false if \p I
/// has undefined behaviour in \p S. \p ByCases is the callee's cases if they
/// will be applied next, and else null.
bool applyOperands(const Instruction &I, const CaseTable *ByCases,
                   const Evaluator &Values, State &S);

/// Returns nothing if there are too many states to explore.
std::optional<std::vector<Case>> explorePaths(const PointerOrigins &Origins,
                                              const TrackedObjects &Tracked);

} // namespace allocfn::infer

#endif
