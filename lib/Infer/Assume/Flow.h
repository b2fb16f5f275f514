// Follows an address forward through the whole program: into the functions that
// it is passed to, and back to their callers. The user of this walk looks at
// each use, and says which of those steps to take.

#ifndef ALLOCFN_INFER_ASSUME_FLOW_H
#define ALLOCFN_INFER_ASSUME_FLOW_H

#include "Infer/Assume/Addresses.h"

namespace allocfn::infer {

/// Each module has a copy of an inline function. Returns the one that stands
/// for them all.
const Function *linkedCopy(const Function *F, const Program &Whole);
inline bool isSpareCopy(const Function &F, const Program &Whole) {
  return linkedCopy(&F, Whole) != &F;
}

/// Returns the bodies that \p Call is seen to reach.
SmallVector<const Function *, 1> bodiesOf(const CallBase &Call,
                                          const Program &Whole);

/// Returns the calls of \p F, also those through a hook.
std::vector<const CallBase *> callsThroughHooks(const Function &F,
                                                const Program &Whole);
/// Returns those of all its copies.
std::vector<const CallBase *> callsOf(const Function &F, const Program &Whole);

class Flow {
public:
  explicit Flow(const Program &Whole) : Whole(Whole) {}

  void start(const Value &V) { add(V, nullptr); }

  /// Calls \p Visit with each use of the values that are reached.
  void run(function_ref<void(const Use &)> Visit);
  bool hasReached(const Value *V) const { return Reached.contains(V); }

  // The steps, which only Visit may take.
  void follow(const Value &V) { add(V, Through); }
  /// Goes to the parameter of \p Callee that gets \p Operand.
  void enter(const Use &Operand, const Function &Callee);
  /// Goes to the calls that \p F returns to. Returns false if there are none.
  bool leave(const Function &F);

private:
  void add(const Value &V, const CallBase *Entered);

  const Program &Whole;
  /// Each value, with the call by which its function was entered, or null.
  SetVector<std::pair<const Value *, const CallBase *>> Work;
  size_t Visited = 0;
  const CallBase *Through = nullptr;
  DenseSet<const Value *> Reached;
  /// For a call that was entered: how its own function had been.
  DenseMap<const CallBase *, SmallSetVector<const CallBase *, 1>> Outer;
};

} // namespace allocfn::infer

#endif
