#include "Infer/Summary/Schedule.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <vector>

using namespace llvm;

namespace allocfn::summary {
namespace {

class Scheduler {
public:
  explicit Scheduler(ArrayRef<Task> Tasks)
      : Tasks(Tasks), Awaited(Tasks.size()), Unfinished(Tasks.size()) {
    for (const Task &T : Tasks) {
      Lanes.resize(std::max<size_t>(Lanes.size(), T.Lane + 1));
      for (unsigned Dependent : T.Dependents)
        ++Awaited[Dependent];
    }
    for (unsigned Index = 0; Index < Tasks.size(); ++Index)
      if (Awaited[Index] == 0)
        makeReady(Index);
  }

  size_t lanes() const { return Lanes.size(); }

  /// Takes one lane after another, and runs all that is ready in it.
  void serve(function_ref<void(unsigned)> Work) {
    std::unique_lock<std::mutex> Lock(Mutex);
    while (true) {
      Changed.wait(Lock, [&] { return !Open.empty() || Unfinished == 0; });
      if (Open.empty())
        return;
      Lane &Taken = *Open.front();
      Open.pop_front();
      while (!Taken.Ready.empty()) {
        unsigned Index = Taken.Ready.pop_back_val();
        Lock.unlock();
        Work(Index);
        Lock.lock();
        finish(Index);
      }
      Taken.IsIdle = true;
    }
  }

private:
  struct Lane {
    SmallVector<unsigned, 0> Ready;
    /// It is not in Open, and no thread has taken it.
    bool IsIdle = true;
  };

  void makeReady(unsigned Index) {
    Lane &Own = Lanes[Tasks[Index].Lane];
    Own.Ready.push_back(Index);
    if (std::exchange(Own.IsIdle, false)) {
      Open.push_back(&Own);
      Changed.notify_one();
    }
  }

  void finish(unsigned Index) {
    for (unsigned Dependent : Tasks[Index].Dependents)
      if (--Awaited[Dependent] == 0)
        makeReady(Dependent);
    if (--Unfinished == 0)
      Changed.notify_all();
  }

  ArrayRef<Task> Tasks;
  std::mutex Mutex;
  std::condition_variable Changed;
  /// For each task, how many others it still waits for.
  std::vector<unsigned> Awaited;
  size_t Unfinished;
  std::vector<Lane> Lanes;
  /// The lanes that have ready tasks and no thread.
  std::deque<Lane *> Open;
};

} // namespace

void runTasks(ArrayRef<Task> Tasks, const RunOnThreads &Run,
              function_ref<void(unsigned)> Work) {
  Scheduler Shared(Tasks);
  Run(Shared.lanes(), [&] { Shared.serve(Work); });
}

} // namespace allocfn::summary
