// Questions about addresses and what they are computed from, which the searches
// for pools and free lists share. The answers are good guesses, and no proofs.

#ifndef ALLOCFN_INFER_ADDRESSES_H
#define ALLOCFN_INFER_ADDRESSES_H

#include "Infer/Summary/Program.h"

#include "llvm/ADT/SetVector.h"

namespace allocfn::infer {

using ValueSet = llvm::SmallSetVector<const llvm::Value *, 8>;

/// Names the variable or struct field that a load or store accesses. All
/// elements of an array have one name. Returns nothing for a local variable.
std::string placeOf(const llvm::Instruction &Access);

/// Returns the values that \p V may be, looking through phis, selects and
/// casts.
ValueSet alternativesOf(const llvm::Value &V);

/// Returns the alternatives of all that \p F returns.
ValueSet resultsOf(const llvm::Function &F);

/// Returns the parameters, loads, calls and variables that \p V is computed
/// from, looking through arithmetic as well, even if a helper does it.
ValueSet leavesOf(const llvm::Value &V, const summary::Program &Whole);

/// Like leavesOf, and adds the leaves of the address of each load.
ValueSet accessPathOf(const llvm::Value &V, const summary::Program &Whole);

/// Returns true if one of \p Values is a load from one of \p Places.
bool loadsFrom(const ValueSet &Values, const llvm::StringSet<> &Places);

/// Returns a new block that \p Call may return, or null.
const summary::ObjectState *blockFrom(const llvm::Value &Call,
                                      const summary::Program &Whole);

/// Returns the arguments that \p Call may release.
llvm::SmallVector<const llvm::Value *, 1>
releasedBy(const llvm::CallBase &Call, const summary::Program &Whole);

} // namespace allocfn::infer

#endif
