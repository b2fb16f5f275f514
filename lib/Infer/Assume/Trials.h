// Looks for the frees or resets of many allocators, on all threads. A function
// can be only one of these, so each is tried by one thread, with each allocator
// that it may belong to in turn.

#ifndef ALLOCFN_INFER_ASSUME_TRIALS_H
#define ALLOCFN_INFER_ASSUME_TRIALS_H

#include "Infer/Assume/Assumptions.h"

namespace allocfn::infer {

/// Allocators that have the same suspects, as the many of one pool do.
template <typename Allocator> using Alike = ArrayRef<const Allocator *>;

/// \p SuspectsOf gives the definitions to try for an allocator, and is asked
/// once for each \p KeyOf. \p Try gets each definition with the groups that
/// have named it, and returns an optional Assumption.
template <typename Allocator, typename Keying, typename Search, typename Trial>
Assumptions trySuspects(const std::vector<Allocator> &Allocators,
                        const Program &Whole, Keying KeyOf, Search SuspectsOf,
                        Trial Try) {
  using Key = std::invoke_result_t<Keying, const Allocator &>;
  MapVector<Key, std::vector<const Allocator *>, std::map<Key, unsigned>>
      Groups;
  for (const Allocator &Next : Allocators)
    Groups[KeyOf(Next)].push_back(&Next);
  MapVector<const Definition *, std::vector<Alike<Allocator>>> BySuspect;
  for (auto [Suspect, Group] :
       collect<std::pair<const Definition *, Alike<Allocator>>>(
           Whole.Code.Threads, Groups, [&](const auto &Next, auto &Found) {
             for (const Definition *D : SuspectsOf(*Next.second.front()))
               Found.emplace_back(D, Next.second);
           }))
    BySuspect[Suspect].push_back(Group);
  Whole.Code.Progress.expect(BySuspect.size());
  return collect<Assumption>(
      Whole.Code.Threads, BySuspect, [&](const auto &Next, auto &Found) {
        if (std::optional<Assumption> New = Try(*Next.first, Next.second))
          Found.push_back(std::move(*New));
        Whole.Code.Progress.advance();
      });
}

} // namespace allocfn::infer

#endif
