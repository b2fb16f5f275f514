// The states in which paths arrive at each basic block: those that have been
// explored, and those that wait.

#ifndef ALLOCFN_INFER_SUMMARY_BASICBLOCKSTATES_H
#define ALLOCFN_INFER_SUMMARY_BASICBLOCKSTATES_H

#include "Infer/Summary/State.h"

#include <map>

namespace allocfn::infer {

class BasicBlockStates {
public:
  static constexpr size_t MostStates = 64;

  /// Starts with the state at the function's entry.
  explicit BasicBlockStates(const Evaluator &Values);

  /// Takes the edge from \p From to \p Block, and through its phis.
  void enter(const BasicBlock &Block, const Instruction &From, const State &S);

  /// Returns the first basic block at which states wait, and moves those to
  /// \p Waiting. So paths meet before they go on. Returns null at the end.
  const BasicBlock *takeNext(States &Waiting);

  bool hasOverflowed() const { return Overflowed; }

private:
  using BlockSet = SmallDenseSet<const BasicBlock *, 4>;

  bool isLive(const Instruction &Base, const BasicBlock &Block);
  const Use &incoming(const PHINode &Phi, const Instruction &From);
  State afterPhis(const BasicBlock &Block, const Instruction &From,
                  const State &Before);
  void forgetDead(const BasicBlock &Block, State &S);
  void arrive(const BasicBlock &Block, State S);

  const Evaluator &Values;
  /// For each value, the basic blocks at whose start it is still needed.
  DenseMap<const Instruction *, BlockSet> Live;
  DenseMap<std::pair<const PHINode *, const BasicBlock *>, const Use *>
      Incoming;
  /// By the rank of the basic block.
  std::map<unsigned, States> Pending;
  DenseMap<const BasicBlock *, std::vector<State>> Seen;
  bool Overflowed = false;
};

} // namespace allocfn::infer

#endif
