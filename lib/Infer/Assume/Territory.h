// The code and the memory that are an allocator's own. Its blocks are movable
// (Movable.cpp) if no other code trespasses there, which it can do from two
// sides: from the pool's pointers to a block, or from a block to the pool.

#ifndef ALLOCFN_INFER_ASSUME_TERRITORY_H
#define ALLOCFN_INFER_ASSUME_TERRITORY_H

#include "Infer/Assume/Anatomy.h"
#include "Infer/Assume/Initializers.h"
#include "Infer/Assume/Landmarks.h"

namespace allocfn::infer {

using FunctionSet = SmallSetVector<const Function *, 8>;

/// Why blocks are not movable, as what follows the name of At's function.
struct Trespass {
  StringRef What;
  const Instruction *At;
};
using MaybeTrespass = std::optional<Trespass>;

/// Returns the loads, stores and steps back, in \p Entry and its direct
/// callees, by which it may work on some allocator's own memory.
std::vector<const Instruction *> signsOfKinship(const Function &Entry,
                                                const Landmarks &Known,
                                                const Program &Whole);

using DissectedRoots = std::vector<std::pair<const Finding *, Anatomy>>;

struct Territory {
  /// \p Roots allocate, and \p Kin are those of the family's assumed entries
  /// that may have to do with them.
  Territory(const DissectedRoots &Roots, ArrayRef<const Finding *> Kin,
            const Landmarks &Known, const Program &Whole);

  const Program &Whole;
  const Landmarks &Known;
  /// The entries that must see a block's real address.
  SmallMapVector<const Function *, const HeapFacts *, 8> Entries;
  /// Those, and the functions without an entry that they call.
  FunctionSet Reached;
  /// Those, and the functions that only they reach.
  FunctionSet Inside;
  /// Other allocators that take from the same memory, with their helpers. Their
  /// blocks stay where they are.
  FunctionSet Siblings;
  /// See Anatomy. Parts are those of all the roots.
  FunctionSet Parts;
  PathSet Bases, State;
  /// The structs that are the pool itself.
  std::set<Location> PoolStructs;
  /// All that the reached functions load and store.
  PathSet Accessed, Written;
  /// The Bytes of their steps back, and the sizes of the headers that they add.
  std::set<uint64_t> Headers;

  bool isInside(const Instruction &I) const {
    const Function *F = linkedCopy(I.getFunction(), Whole);
    return Inside.count(F) || Siblings.count(F);
  }
  /// Returns true if the allocator too makes a load or store like \p Access.
  bool accessesLike(const Instruction &Access) const;
  /// Returns true if its function uses \p Pointer as the pool's own struct.
  bool isPool(const Value &Pointer) const;

private:
  void survey();
  void findSiblings();
  bool needsRealAddress(const Function &Entry) const;

  std::set<std::pair<Location, uint64_t>> Unnamed;
};

/// Gives \p Facts a `min-size`, if the pool with this \p Body shows one.
void assumeSize(HeapFacts &Facts, const Anatomy &Body, Initializers &Initial,
                const Program &Whole);

/// What findUseOfPool learns of the memory that the blocks are in.
struct PoolMemory {
  Flow Addresses;
  /// The stores and fills at those addresses.
  std::vector<const Instruction *> Writes = {};
  /// The parameters through which the pool gets memory.
  DenseSet<const Value *> Suppliers = {};
  /// It is a variable, or an array in the pool's struct; and it is the latter.
  bool IsFixed = false, IsInPool = false;
};

/// Looks for code that reaches a block by the pool's own pointers, or compares
/// an address with them.
MaybeTrespass findUseOfPool(const Territory &Own, PoolMemory &Memory);

/// Looks for code without an entry that may release or extend a block.
MaybeTrespass findWriterOfPool(const Territory &Own, const PoolMemory &Memory);

/// Looks for code that computes with a block's address, or leaves its bounds.
MaybeTrespass findUseOfBlock(const Territory &Own, const PoolMemory &Memory);

} // namespace allocfn::infer

#endif
