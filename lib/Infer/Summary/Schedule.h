// Runs tasks on several threads, each after those that it depends on.

#ifndef ALLOCFN_SUMMARY_SCHEDULE_H
#define ALLOCFN_SUMMARY_SCHEDULE_H

#include "Infer/Summary/Threads.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace allocfn::summary {

struct Task {
  /// The tasks of one lane run one at a time. Lanes are numbered from 0.
  unsigned Lane = 0;
  /// The indices of the tasks that must wait for this one. There is no cycle.
  llvm::SmallVector<unsigned, 2> Dependents;
};

/// Calls \p Work with the index of each task.
void runTasks(llvm::ArrayRef<Task> Tasks, const RunOnThreads &Run,
              llvm::function_ref<void(unsigned)> Work);

} // namespace allocfn::summary

#endif
