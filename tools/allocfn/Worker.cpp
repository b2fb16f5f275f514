// A child's standard error is a pipe to the parent. It carries whatever LLVM
// prints, and then the report. The parent reads all the pipes as they fill, and
// holds a report back until those of the earlier inputs are delivered.
//
// Starting a process takes as long as reading a small file, so a child takes
// several. If it dies, each of them is read again in a child of its own.

#include "Worker.h"

#include "Crash.h"
#include "Output.h"
#include "Support/Text.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

#include <cstdlib>
#include <deque>
#include <poll.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

using namespace llvm;

namespace allocfn::tool {
namespace {

using detail::printable;

/// Two workers that read one pipe or terminal would each get a part of it.
bool isStream(StringRef Path) {
  bool IsOther = false;
  return Path == "-" || (!sys::fs::is_other(Path, IsOther) && IsOther);
}

class WorkerPool {
public:
  WorkerPool(ArrayRef<std::string> Paths, size_t FirstFile, unsigned Jobs,
             InputWork Work, RecordReceiver Receive)
      : Paths(Paths), FirstFile(FirstFile), Jobs(Jobs), Work(Work),
        Receive(Receive) {}

  Status run() {
    // If our own parent left this signal ignored, waitpid would fail.
    std::signal(SIGCHLD, SIG_DFL);
    void *Shared = mmap(nullptr, Paths.size(), PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (Shared == MAP_FAILED)
      return cannotStart();
    Blames = static_cast<Blame *>(Shared);
    while (Delivered < Paths.size()) {
      // Out of processes or descriptors, go on with the workers that there are.
      while (mayStartNext() && startNext())
        showProgress();
      if (Running.empty()) {
        Result = cannotStart();
        break;
      }
      showProgress();
      while (!readPipes())
        ;
      deliverFinished();
    }
    munmap(Shared, Paths.size());
    return Result;
  }

private:
  struct Worker {
    size_t Inputs = 1;
    pid_t Process = -1;
    /// -1 once the process has ended.
    int Pipe = -1;
    bool ReadsStream = false;
    int WaitStatus = -1;
    std::string Output;
  };

  /// It does not depend on the number of jobs, so neither does any result. The
  /// last workers get the least, so that all end at about the same time.
  size_t inputsForNext() const {
    constexpr size_t MostInputs = 16, MostBytes = 4 << 20, PartOfRest = 8;
    size_t Most = std::min(MostInputs, (Paths.size() - Started) / PartOfRest);
    size_t Count = 0;
    for (uint64_t Bytes = 0; Count < Most && Started >= FirstFile; ++Count) {
      sys::fs::file_status File;
      if (Paths[Started + Count] == "-" ||
          sys::fs::status(Paths[Started + Count], File) ||
          !is_regular_file(File) || Bytes + File.getSize() > MostBytes)
        break;
      Bytes += File.getSize();
    }
    return std::max<size_t>(Count, 1);
  }

  Status cannotStart() {
    std::string Cause = sys::StrError();
    Line.hide();
    printError("cannot start a process: " + Cause);
    return Unreadable;
  }

  void showProgress() {
    constexpr size_t NameWidth = 60;
    Line.show("[" + Twine(Started) + "/" + Twine(Paths.size()) + "] " +
              printable(StringRef(Paths[Started - 1]).take_back(NameWidth)));
  }

  bool mayStartNext() const {
    // Bounds the reports that pile up behind a slow input.
    constexpr size_t MostHeldBack = size_t{256} << 20;
    if (Started == Paths.size() || Running.size() >= Jobs ||
        HeldBack > MostHeldBack)
      return false;
    return none_of(Running, [](const Worker *W) { return W->ReadsStream; }) ||
           !isStream(Paths[Started]);
  }

  bool startNext() {
    // The child would write a copy of the buffer when it exits.
    outs().flush();
    int Pipe[2];
    if (pipe(Pipe) != 0)
      return false;
    size_t Index = Started, Count = inputsForNext();
    pid_t Parent = getpid();
    pid_t Child = fork();
    if (Child == 0) {
      endWithParent(Parent);
      dup2(Pipe[1], STDERR_FILENO);
      close(Pipe[0]);
      close(Pipe[1]);
      runChild(Index, Count);
    }
    close(Pipe[1]);
    if (Child < 0) {
      close(Pipe[0]);
      return false;
    }
    Started += Count;
    Undelivered.push_back(
        {Count, Child, Pipe[0], isStream(Paths[Index]), -1, ""});
    Running.push_back(&Undelivered.back());
    return true;
  }

  [[noreturn]] void runChild(size_t First, size_t Count) {
    for (const Worker *Sibling : Running)
      close(Sibling->Pipe);
    // The parent may have failed to write, and LLVM aborts over that at exit.
    outs().clear_error();
    errs().clear_error();
    sys::Process::PreventCoreFiles();
    leaveBlameIn(Blames[First]);
    Report Findings;
    for (size_t Index = First; Index < First + Count; ++Index)
      Work(Index, Findings);
    Findings.send(errs());
    // libLLVM's destructors take as long as reading a small file, but a
    // sanitizer checks for leaks only at a full exit.
    if (LLVM_ADDRESS_SANITIZER_BUILD)
      std::exit(0);
    std::_Exit(0);
  }

  /// Waits for output. Returns true if a worker has ended.
  bool readPipes() {
    SmallVector<pollfd, 16> Pipes;
    for (const Worker *W : Running)
      Pipes.push_back({W->Pipe, POLLIN, 0});
    poll(Pipes.data(), Pipes.size(), -1);
    for (auto [W, Pipe] : zip(Running, Pipes))
      if (Pipe.revents != 0)
        readFrom(*W);
    erase_if(Running, [](const Worker *W) { return W->Pipe < 0; });
    return Running.size() < Pipes.size();
  }

  void readFrom(Worker &W) {
    char Buffer[size_t{64} * 1024];
    ssize_t Count =
        sys::RetryAfterSignal(-1, read, W.Pipe, &Buffer[0], sizeof Buffer);
    if (Count > 0) {
      W.Output.append(Buffer, Count);
      return;
    }
    close(std::exchange(W.Pipe, -1));
    sys::RetryAfterSignal(-1, waitpid, W.Process, &W.WaitStatus, 0);
    HeldBack += W.Output.size();
  }

  void deliverFinished() {
    while (!Undelivered.empty() && Undelivered.front().Pipe < 0) {
      const Worker &W = Undelivered.front();
      Line.hide();
      std::optional<StringRef> Records =
          W.WaitStatus == 0 ? findRecords(W.Output) : std::nullopt;
      if (!Records && W.Inputs == 1)
        printError(printable(Paths[Delivered]) + ": " +
                   describeDeath(Blames[Delivered], W.WaitStatus, W.Output));
      if (Records ? !deliverRecords(*Records, Receive)
                  : W.Inputs == 1 || readAlone(W.Inputs) != Done)
        Result = Unreadable;
      HeldBack -= W.Output.size();
      Delivered += W.Inputs;
      Undelivered.pop_front();
    }
  }

  /// Does the work again on the next \p Count inputs that are to be delivered.
  Status readAlone(size_t Count) const {
    return forEachInput(
        Paths.slice(Delivered, Count), Count, 1,
        [&](size_t Index, Report &Findings) {
          Work(Delivered + Index, Findings);
        },
        Receive);
  }

  ArrayRef<std::string> Paths;
  size_t FirstFile;
  unsigned Jobs;
  InputWork Work;
  RecordReceiver Receive;
  Progress Line;
  /// One for each path, in memory that is shared with the workers.
  volatile Blame *Blames = nullptr;
  size_t Started = 0, Delivered = 0;
  /// The workers of the paths that follow those delivered.
  std::deque<Worker> Undelivered;
  std::vector<Worker *> Running;
  /// The bytes of output of those that have ended.
  size_t HeldBack = 0;
  Status Result = Done;
};

} // namespace

void endWithParent(pid_t Parent) {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  if (getppid() != Parent)
    std::_Exit(Unreadable);
}

Status forEachInput(ArrayRef<std::string> Paths, size_t FirstFile,
                    unsigned Jobs, InputWork Work, RecordReceiver Receive) {
  return WorkerPool(Paths, FirstFile, Jobs, Work, Receive).run();
}

} // namespace allocfn::tool
