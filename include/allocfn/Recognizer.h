// Tells which calls allocate, reallocate or free heap memory.

#ifndef ALLOCFN_RECOGNIZER_H
#define ALLOCFN_RECOGNIZER_H

#include "allocfn/Config.h"
#include "allocfn/Explanation.h"
#include "allocfn/HeapCall.h"

#include "llvm/IR/Function.h"
#include "llvm/IR/InstrTypes.h"

#include <memory>
#include <optional>
#include <vector>

namespace llvm {
class DataLayout;
class Module;
class Triple;
} // namespace llvm

namespace allocfn {

/// Answers for any module of one target, in any LLVMContext.
///
/// `identify` asks which allocator a call is: the question of a leak checker or
/// of instrumentation. `match` also asks whether its library semantics may be
/// assumed: the question of an optimizer. Either vouches for the entry's facts
/// and no more; the call may have other effects too.
///
/// A recognizer keeps no pointer into the IR, so no change to a module makes it
/// stale. Queries change nothing, and are safe from several threads while
/// nobody changes the LLVMContext. Copies are cheap and share their tables.
class Recognizer {
public:
  /// Takes the target from \p M. Neither argument need outlive the recognizer.
  explicit Recognizer(const llvm::Module &M, const Config &C = Config());

  /// For a JIT. With an empty \p Layout the widths follow \p Target.
  Recognizer(const llvm::Triple &Target, const llvm::DataLayout &Layout,
             const Config &C = Config());

  /// Returns the facts of \p V if it is a call with the verdict Recognized.
  std::optional<HeapCall> match(const llvm::Value &V) const {
    const llvm::CallBase *Call = asOrdinaryCall(V);
    return Call ? matchCall(*Call) : std::nullopt;
  }

  /// Like match, but also accepts the verdicts Freestanding, NoBuiltin,
  /// DefinedHere and Assumed.
  std::optional<HeapCall> identify(const llvm::Value &V) const {
    const llvm::CallBase *Call = asOrdinaryCall(V);
    return Call ? identifyCall(*Call) : std::nullopt;
  }

  /// Gives the verdict and its cause. Unlike the others, this query allocates.
  Explanation explain(const llvm::CallBase &Call) const;

  /// These answer as if \p Call called \p Callee, which the user's own pointer
  /// analysis has found.
  std::optional<HeapCall> match(const llvm::CallBase &Call,
                                const llvm::Function &Callee) const;
  std::optional<HeapCall> identify(const llvm::CallBase &Call,
                                   const llvm::Function &Callee) const;
  Explanation explain(const llvm::CallBase &Call,
                      const llvm::Function &Callee) const;

  /// These answer for a function whose address is taken: as for a call with no
  /// attributes, no constant operands and a caller that opts out of nothing.
  std::optional<HeapFunction> matchFunction(const llvm::Function &F) const;
  std::optional<HeapFunction> identifyFunction(const llvm::Function &F) const;
  Explanation explainFunction(const llvm::Function &F) const;

  /// Returns true if \p F is identified, or would be under its entry's
  /// `only-if`. The heap calls in its body are then part of an allocator.
  bool isHeapFunction(const llvm::Function &F) const;

  /// Returns, in no promised order, the calls in \p M that match accepts and
  /// whose callee has an entry or its own `allockind`. It follows use lists and
  /// walks no body, so \p M must be materialized, and it finds no hook's calls.
  std::vector<HeapCall> directCalls(const llvm::Module &M) const;

  /// Returns every call in \p M that identify accepts, in the module's order.
  /// It walks each body that is materialized, so it finds hooks' calls too.
  std::vector<HeapCall> identifiedCalls(const llvm::Module &M) const;

  /// Returns the entries that identify could give for some call of \p F,
  /// whatever their conditions, in the order of their file. Attributes count if
  /// they are on \p F itself.
  std::vector<HeapFunction> candidates(const llvm::Function &F) const;

  /// Returns the entries in force: one element for each symbol and prototype.
  /// Where that has several cases, it is the one with no condition, or else the
  /// last. Hooks are left out.
  std::vector<HeapFunction> entries() const;

  /// Like entries, but with every case, and with the hooks.
  std::vector<HeapFunction> allEntries() const;

  /// Returns the width of the target's size_t.
  unsigned sizeBits() const;

  /// Returns true if the Config or a profile says that there is no hosted
  /// library.
  bool isFreestanding() const;

private:
  friend class detail::Rules;

  /// Returns null for an intrinsic, as half the calls of optimized code are.
  static const llvm::CallBase *asOrdinaryCall(const llvm::Value &V) {
    const auto *Call = llvm::dyn_cast<llvm::CallBase>(&V);
    const auto *F =
        Call ? llvm::dyn_cast<llvm::Function>(Call->getCalledOperand())
             : nullptr;
    return F && F->isIntrinsic() ? nullptr : Call;
  }

  std::optional<HeapCall> matchCall(const llvm::CallBase &Call) const;
  std::optional<HeapCall> identifyCall(const llvm::CallBase &Call) const;

  std::shared_ptr<const detail::Rules> Impl;
};

} // namespace allocfn

#endif
