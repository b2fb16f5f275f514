// Keeps a list of states or cases short, without losing anything: two that
// differ only in whether one input is 0 are one that does not ask.

#ifndef ALLOCFN_INFER_SUMMARY_MERGING_H
#define ALLOCFN_INFER_SUMMARY_MERGING_H

#include "Infer/Summary/Summary.h"

#include "llvm/ADT/Sequence.h"

namespace allocfn::infer {

/// Returns true if the two are equal, but for their conditions.
template <typename T> bool haveSameOutcome(const T &A, const T &B) {
  return A.rest() == B.rest() &&
         std::equal(A.Objects.begin(), A.Objects.end(), B.Objects.begin(),
                    B.Objects.end(),
                    [](const ObjectState &L, const ObjectState &R) {
                      return L.effects() == R.effects();
                    });
}

/// Returns true if the condition of \p Wide holds wherever that of \p Narrow
/// does.
inline bool coversCondition(const HeapState &Wide, const HeapState &Narrow) {
  return all_of(zip(Wide.Objects, Narrow.Objects), [](auto Pair) {
    Presence Asked = std::get<0>(Pair).Presence;
    return Asked == Presence::Undecided || Asked == std::get<1>(Pair).Presence;
  });
}

/// Widens the condition of \p New to be exactly that of both, if one can be.
inline bool joinConditions(const HeapState &Old, HeapState &New) {
  if (coversCondition(New, Old))
    return true;
  auto Differs = [&](size_t I) {
    return Old.Objects[I].Presence != New.Objects[I].Presence;
  };
  auto All = seq<size_t>(0, New.Objects.size());
  if (!coversCondition(Old, New) && count_if(All, Differs) != 1)
    return false;
  for (size_t I : All)
    if (Differs(I))
      New.Objects[I].Presence = Presence::Undecided;
  return true;
}

/// Adds \p New to \p All. Calls \p Absorb(Old, New) for each element that it
/// takes the place of.
template <typename List, typename T, typename Callback>
void addMerging(List &All, T New, Callback Absorb) {
  for (auto Old = All.begin(); Old != All.end();) {
    if (haveSameOutcome(*Old, New) && joinConditions(*Old, New)) {
      Absorb(*Old, New);
      All.erase(Old);
      Old = All.begin();
    } else {
      ++Old;
    }
  }
  All.push_back(std::move(New));
}

template <typename List, typename T> void addMerging(List &All, T New) {
  addMerging(All, std::move(New), [](const T &, T &) {});
}

} // namespace allocfn::infer

#endif
