// Questions about addresses and what they are computed from, which the searches
// for pools and free lists share. The answers are good guesses, and no proofs.

#ifndef ALLOCFN_INFER_ASSUME_ADDRESSES_H
#define ALLOCFN_INFER_ASSUME_ADDRESSES_H

#include "Infer/IR/Walk.h"
#include "Infer/Summary/Program.h"

namespace allocfn::infer {

/// Returns the parameters, loads, calls and variables that \p V is computed
/// from, looking through arithmetic, even if a helper does it.
ValueSet leavesOf(const Value &V, const Program &Whole);

/// Like leavesOf, and adds the leaves of the address of each load.
ValueSet leavesThroughLoads(const Value &V, const Program &Whole);

/// Returns what a load or a store accesses, or nothing for a local variable.
inline LocationPath pathOf(const Instruction &Access, const Program &Whole) {
  bool IsLocal = isa<AllocaInst>(
      getLoadStorePointerOperand(&Access)->stripInBoundsOffsets());
  return IsLocal ? LocationPath() : Whole.Code.pathOf(Access);
}

/// Returns the locations that the loads among \p Values read.
PathSet loadedBy(const ValueSet &Values, const Program &Whole);

/// Returns true if one of \p Values may be a load from \p From.
bool loadsFrom(const ValueSet &Values, const PathSet &From,
               const Program &Whole);

struct PointerSource {
  /// A parameter, a global, a load, a call or the like, and never null.
  const Value *Origin;
  /// The instruction whose line shows it best.
  const Instruction *At;
};
using PointerSources = SmallVector<PointerSource, 4>;

/// These look through phis, selects, offsets and calls that return an argument.
PointerSources sourcesOf(const Use &Pointer, const Program &Whole);
PointerSources sourcesOfResult(const Function &F, const Program &Whole);

/// Returns a new block that \p Call may return, or null.
const ObjectState *blockFrom(const Value &Call, const Program &Whole);

/// Returns the arguments that \p Call may release.
ValueSet releasedBy(const CallBase &Call, const Program &Whole);

/// Returns the calls in \p F, but for those of intrinsics.
inline auto callsIn(const Function &F, const Program &Whole) {
  return map_range(Whole.Index.callsIn(Whole.Code.idOf(F)),
                   [&Whole](const ModuleIndex::Call &Call) -> const CallBase & {
                     return cast<CallBase>(Whole.Code[Call.At]);
                   });
}

} // namespace allocfn::infer

#endif
