// Looks for the frees or resets of many allocators, on all threads. A function
// can be only one of these, so each is tried by one thread, with each allocator
// that it may belong to in turn.

#ifndef ALLOCFN_INFER_ASSUME_TRIALS_H
#define ALLOCFN_INFER_ASSUME_TRIALS_H

#include "Infer/Assume/Assumptions.h"

namespace allocfn::infer {

/// \p SuspectsOf gives a range of definitions for an element of \p Allocators.
/// \p Try gets each of them with a vector of pointers to the allocators that
/// have named it, and returns an optional Assumption.
template <typename Allocator, typename Search, typename Trial>
Assumptions trySuspects(const std::vector<Allocator> &Allocators,
                        const Program &Whole, Search SuspectsOf, Trial Try) {
  using Pairing = std::pair<const Definition *, const Allocator *>;
  MapVector<const Definition *, std::vector<const Allocator *>> BySuspect;
  for (auto [Suspect, Of] :
       collect<Pairing>(Whole.Code.Threads, Allocators,
                        [&](const Allocator &Next, auto &Found) {
                          for (const Definition *D : SuspectsOf(Next))
                            Found.emplace_back(D, &Next);
                        }))
    BySuspect[Suspect].push_back(Of);
  return collect<Assumption>(
      Whole.Code.Threads, BySuspect, [&](const auto &Next, auto &Found) {
        if (std::optional<Assumption> New = Try(*Next.first, Next.second))
          Found.push_back(std::move(*New));
      });
}

} // namespace allocfn::infer

#endif
