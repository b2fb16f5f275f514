// The states in which paths arrive at each basic block: those that have been
// explored, and those that wait.

#ifndef ALLOCFN_SUMMARY_BLOCKSTATES_H
#define ALLOCFN_SUMMARY_BLOCKSTATES_H

#include "Infer/Summary/Liveness.h"
#include "Infer/Summary/State.h"

#include <map>

namespace allocfn::summary {

class BlockStates {
public:
  static constexpr size_t MostStates = 64;

  /// Starts with the state at the function's entry.
  explicit BlockStates(const Evaluator &Values);

  /// Takes the edge from \p From to \p Block, and through its phis.
  void enter(const llvm::BasicBlock &Block, const llvm::Instruction &From,
             const State &S);

  /// Returns the earliest block at which states wait, and moves those to
  /// \p Waiting. So paths meet before they go on. Returns null at the end.
  const llvm::BasicBlock *takeNext(States &Waiting);

  bool hasOverflowed() const { return Overflowed; }

private:
  State afterPhis(const llvm::BasicBlock &Block, const llvm::Instruction &From,
                  const State &Before) const;
  void forgetDead(const llvm::BasicBlock &Block, State &S);
  void arrive(const llvm::BasicBlock &Block, State S);

  const Evaluator &Values;
  Liveness Live;
  /// By the rank of the block.
  std::map<unsigned, States> Pending;
  llvm::DenseMap<const llvm::BasicBlock *, std::vector<State>> Seen;
  bool Overflowed = false;
};

} // namespace allocfn::summary

#endif
