// What the body of a supposed allocator shows: where its results come from,
// which memory it keeps its books in, and anything that contradicts the
// supposition.

#ifndef ALLOCFN_INFER_ASSUME_ANATOMY_H
#define ALLOCFN_INFER_ASSUME_ANATOMY_H

#include "Infer/Assume/Chunks.h"

#include <set>

namespace allocfn::infer {

struct Anatomy {
  /// What it returns where \p Size is 0 does not count.
  Anatomy(const Definition &D, ChunkFinder &Chunks,
          const Argument *Size = nullptr);

  /// The function, and the helpers whose results it may return.
  SmallSetVector<const Function *, 4> Parts;
  /// The locations from which it loads the pointers that its results are in.
  PathSet Bases;
  /// It may return an address in a variable, or in its pool's own struct.
  bool ReturnsOwnMemory = false;
  /// The calls whose result it may return: of allocators, and of unseen code.
  SmallVector<const CallBase *, 2> Fresh, Unseen;
  /// The locations that it and its helpers both read and write.
  PathSet State;
  /// The parameter through which it reaches those, or null.
  const Argument *Pool = nullptr;
  /// Why it is no allocator, as what follows its name; or nothing.
  StringRef Contradiction;
  const Instruction *ContradictedAt = nullptr;

  Obstacle refusal(const Program &Whole) const {
    return {Contradiction,
            ContradictedAt ? MaybeInstruction(Whole.Code.idOf(*ContradictedAt))
                           : std::nullopt};
  }

  /// Returns true if it hands out memory that it has held before.
  bool recycles() const { return !Bases.empty() || ReturnsOwnMemory; }
};

/// Returns true for a C++ constructor or destructor.
bool isConstructor(const Function &F);

/// Returns the structs as which its function uses \p Pointer.
std::set<Location> structsOf(const Argument &Pointer, const Program &Whole);

} // namespace allocfn::infer

#endif
