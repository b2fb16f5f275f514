// Spreads work over threads. Each function uses this thread and up to
// Threads - 1 more, as many as the system grants, and returns when all is done.

#ifndef ALLOCFN_INFER_IR_THREADS_H
#define ALLOCFN_INFER_IR_THREADS_H

#include "Infer/IR/Ids.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace allocfn::infer {

/// Calls \p Work with each number below \p Count, in no fixed order.
void forEachIndex(unsigned Threads, size_t Count,
                  function_ref<void(size_t)> Work);

struct Task {
  /// The tasks of one lane run one at a time. Lanes are numbered from 0.
  unsigned Lane = 0;
  /// The indices of the tasks that must wait for this one. There is no cycle.
  SmallVector<unsigned, 2> Dependents;
};

/// Calls \p Work with the index of each task.
void runTasks(unsigned Threads, ArrayRef<Task> Tasks,
              function_ref<void(unsigned)> Work);

} // namespace allocfn::infer

#endif
