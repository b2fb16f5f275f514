// How a Program uses threads that its caller supplies. The library starts none.

#ifndef ALLOCFN_SUMMARY_THREADS_H
#define ALLOCFN_SUMMARY_THREADS_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <atomic>
#include <functional>

namespace allocfn::summary {

/// Calls Work once on each of 1 to Most threads, and returns when all are done.
using RunOnThreads =
    std::function<void(size_t Most, llvm::function_ref<void()> Work)>;

inline void runOnThisThread(size_t, llvm::function_ref<void()> Work) { Work(); }

/// Calls \p Work with each number below \p Count, in no fixed order.
inline void forEachIndex(const RunOnThreads &Run, size_t Count,
                         llvm::function_ref<void(size_t)> Work) {
  std::atomic<size_t> Next = 0;
  Run(Count, [&] {
    for (size_t Index = Next++; Index < Count; Index = Next++)
      Work(Index);
  });
}

} // namespace allocfn::summary

#endif
