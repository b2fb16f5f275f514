#include "Infer/IR/Threads.h"

#include "llvm/Config/llvm-config.h"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <vector>

#ifdef LLVM_ON_UNIX
#include <pthread.h>
#include <sys/resource.h>
#endif

namespace allocfn::infer {

#ifdef LLVM_ON_UNIX
static void *runThread(void *Work) {
  (*static_cast<function_ref<void()> *>(Work))();
  return nullptr;
}

/// A thread reserves far more memory than it uses, and a limit counts all that.
/// Returns how many threads, at \p BytesEach, leave most of it for the work.
static size_t threadsWithin(int Resource, size_t BytesEach) {
  constexpr size_t PartForThreads = 8;
  rlimit Limit = {};
  if (getrlimit(Resource, &Limit) != 0 || Limit.rlim_cur == RLIM_INFINITY)
    return SIZE_MAX;
  return 1 + (Limit.rlim_cur / PartForThreads / BytesEach);
}

// std::thread and LLVM's threads end the process if one cannot be started.
static void runOnThreads(size_t Count, function_ref<void()> Work) {
  // As much as the main thread has. Some systems' default is far less.
  constexpr size_t LeastStack = size_t{8} << 20;
  // The addresses that glibc sets aside for each thread's heap.
  constexpr size_t ArenaBytes = size_t{64} << 20;
  pthread_attr_t Attributes;
  pthread_attr_init(&Attributes);
  size_t StackBytes = 0;
  pthread_attr_getstacksize(&Attributes, &StackBytes);
  StackBytes = std::max(StackBytes, LeastStack);
  pthread_attr_setstacksize(&Attributes, StackBytes);
  Count = std::min({Count, threadsWithin(RLIMIT_DATA, StackBytes),
                    threadsWithin(RLIMIT_AS, StackBytes + ArenaBytes)});
  std::vector<pthread_t> Started;
  pthread_t Next;
  while (Started.size() + 1 < Count &&
         pthread_create(&Next, &Attributes, runThread, &Work) == 0)
    Started.push_back(Next);
  pthread_attr_destroy(&Attributes);
  Work();
  for (pthread_t Thread : Started)
    pthread_join(Thread, nullptr);
}
#else
static void runOnThreads(size_t, function_ref<void()> Work) { Work(); }
#endif

void runTasks(unsigned Threads, ArrayRef<Dependents> Tasks,
              function_ref<void(unsigned)> Work) {
  // For each task, how many others it still waits for.
  std::vector<unsigned> Awaited(Tasks.size()), Ready;
  for (const Dependents &Later : Tasks)
    for (unsigned Index : Later)
      ++Awaited[Index];
  for (unsigned Index = Tasks.size(); Index-- > 0;)
    if (Awaited[Index] == 0)
      Ready.push_back(Index);
  size_t Unfinished = Tasks.size();
  std::mutex Mutex;
  std::condition_variable Changed;
  runOnThreads(std::min<size_t>(Threads, Tasks.size()), [&] {
    std::unique_lock<std::mutex> Lock(Mutex);
    while (true) {
      Changed.wait(Lock, [&] { return !Ready.empty() || Unfinished == 0; });
      if (Ready.empty())
        return;
      unsigned Index = Ready.back();
      Ready.pop_back();
      if (!Ready.empty())
        Changed.notify_one();
      Lock.unlock();
      Work(Index);
      Lock.lock();
      for (unsigned Later : Tasks[Index])
        if (--Awaited[Later] == 0)
          Ready.push_back(Later);
      if (--Unfinished == 0)
        Changed.notify_all();
    }
  });
}

void forEachIndex(unsigned Threads, size_t Count,
                  function_ref<void(size_t)> Work) {
  std::atomic<size_t> Next = 0;
  runOnThreads(std::min<size_t>(Threads, Count), [&] {
    for (size_t Index = Next++; Index < Count; Index = Next++)
      Work(Index);
  });
}

} // namespace allocfn::infer
