// The allocators for which a free is looked for, and where their blocks go.

#ifndef ALLOCFN_INFER_ASSUME_SOURCES_H
#define ALLOCFN_INFER_ASSUME_SOURCES_H

#include "Infer/Assume/Chunks.h"

#include <set>

namespace allocfn::infer {

/// An allocator, as its free sees it.
struct Source {
  /// The family of its blocks, and that of the blocks which bypass its slab.
  SmallVector<StringRef, 2> Families;
  allocfn::Lifetime Lifetime = Lifetime::Unknown;
  StringRef Sentences, Name;
  PathSet State;
  /// The structs whose hooks it calls for its results.
  std::set<Location> HookOwners;
  /// The locations in which its callers keep its results.
  PathIndex Homes;
  std::vector<Assumption::FreeList> Lists;
  /// It keeps no books, and hands out an address within another's block.
  bool IsWrapper = false;
  /// For one that is proved, the function that adds a header of varying size.
  std::optional<FunctionId> VariesIn;
};

/// Returns one for each sentence of an assumed allocator, and one for each
/// family with a header of varying size.
std::vector<Source> findSources(ChunkFinder &Chunks);

/// Returns true if \p U may be a block of \p From: the result of one of its
/// allocators, or loaded from where such a result is kept.
bool isBlockOf(const Use &U, const Source &From, const Program &Whole,
               unsigned Depth = 0);

} // namespace allocfn::infer

#endif
