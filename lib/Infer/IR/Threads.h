// Spreads work over threads. Each function uses this thread and up to
// Threads - 1 more, as many as the system grants, and returns when all is done.

#ifndef ALLOCFN_INFER_IR_THREADS_H
#define ALLOCFN_INFER_IR_THREADS_H

#include "Infer/IR/Ids.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <vector>

namespace allocfn::infer {

/// Calls \p Work with each number below \p Count, in no fixed order.
void forEachIndex(unsigned Threads, size_t Count,
                  function_ref<void(size_t)> Work);

/// Cuts \p All into parts, and calls \p Work with each and a vector for its
/// results. Returns those in order. The parts do not depend on \p Threads.
template <typename Result, typename Range, typename Callback>
std::vector<Result> collectInParts(unsigned Threads, Range &All,
                                   Callback Work) {
  constexpr size_t MostParts = 64;
  size_t Size = std::size(All), Count = std::min(Size, MostParts);
  std::vector<std::vector<Result>> Parts(Count);
  forEachIndex(Threads, Count, [&](size_t I) {
    Work(make_range(std::begin(All) + (Size * I / Count),
                    std::begin(All) + (Size * (I + 1) / Count)),
         Parts[I]);
  });
  std::vector<Result> Joined;
  for (std::vector<Result> &Part : Parts)
    std::move(Part.begin(), Part.end(), std::back_inserter(Joined));
  return Joined;
}

/// The same, with a call for each element.
template <typename Result, typename Range, typename Callback>
std::vector<Result> collect(unsigned Threads, Range &All, Callback Work) {
  return collectInParts<Result>(Threads, All,
                                [&](const auto &Part, auto &Found) {
                                  for (auto &Element : Part)
                                    Work(Element, Found);
                                });
}

/// The indices of the tasks that must wait for one task. There is no cycle.
using Dependents = SmallVector<unsigned, 2>;

/// Calls \p Work with the index of each task.
void runTasks(unsigned Threads, ArrayRef<Dependents> Tasks,
              function_ref<void(unsigned)> Work);

} // namespace allocfn::infer

#endif
