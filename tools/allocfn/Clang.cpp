#include "Clang.h"

#include "Support/Compat.h"
#include "Support/Text.h"
#include "Worker.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

#include <csignal>
#include <cstdlib>
#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace allocfn::tool {

Expected<std::string> findClang() {
  std::string Name = "clang-" + utostr(compat::LLVMMajor);
  const char *Chosen = std::getenv("ALLOCFN_CLANG");
  std::vector<std::string> Candidates = {ALLOCFN_LLVM_BIN "/clang", Name};
  if (Chosen && *Chosen)
    Candidates = {Chosen};
  for (const std::string &Candidate : Candidates) {
    ErrorOr<std::string> Found = sys::findProgramByName(Candidate);
    SmallString<128> Path(Found ? *Found : "");
    if (sys::fs::can_execute(Path) && !sys::fs::make_absolute(Path))
      return Path.str().str();
  }
  return detail::makeError(
      "cannot find " + detail::printable(join(Candidates, " or ")) +
      "; install the package " + Name + ", or set ALLOCFN_CLANG to a clang " +
      Twine(compat::LLVMMajor));
}

Error execute(const CommandLine &Command) {
  std::vector<char *> Words;
  Words.reserve(Command.size() + 1);
  for (const std::string &Word : Command)
    Words.push_back(const_cast<char *>(Word.c_str()));
  Words.push_back(nullptr);
  execv(Words.front(), Words.data());
  std::string Cause = sys::StrError();
  return detail::makeError("cannot run " + detail::printable(Command.front()) +
                           ": " + Cause);
}

/// Reads both pipes to their ends, and closes them.
static void drain(int Out, int Err, Captured &Result) {
  pollfd Pipes[] = {{Out, POLLIN, 0}, {Err, POLLIN, 0}};
  while (Pipes[0].fd >= 0 || Pipes[1].fd >= 0) {
    sys::RetryAfterSignal(-1, poll, &Pipes[0], 2, -1);
    for (pollfd &Pipe : Pipes) {
      if (Pipe.revents == 0)
        continue;
      char Buffer[size_t{64} * 1024];
      ssize_t Count =
          sys::RetryAfterSignal(-1, read, Pipe.fd, &Buffer[0], sizeof Buffer);
      if (Count > 0)
        (Pipe.fd == Out ? Result.Out : Result.Err).append(Buffer, Count);
      else
        close(std::exchange(Pipe.fd, -1));
    }
  }
}

Expected<Captured> capture(const CommandLine &Command) {
  // If our own parent left this signal ignored, waitpid would fail.
  std::signal(SIGCHLD, SIG_DFL);
  int Out[2];
  int Err[2];
  pid_t Parent = getpid();
  pid_t Child = pipe(Out) == 0 && pipe(Err) == 0 ? fork() : -1;
  if (Child < 0)
    return detail::makeError("cannot start a process: " + sys::StrError());
  if (Child == 0) {
    endWithParent(Parent);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(Out[1], STDOUT_FILENO);
    dup2(Err[1], STDERR_FILENO);
    for (int End : {Out[0], Out[1], Err[0], Err[1]})
      close(End);
    errs() << "error: " + llvm::toString(execute(Command)) + "\n";
    std::_Exit(Unreadable);
  }
  close(Out[1]);
  close(Err[1]);
  Captured Result;
  drain(Out[0], Err[0], Result);
  sys::RetryAfterSignal(-1, waitpid, Child, &Result.WaitStatus, 0);
  return Result;
}

std::vector<CommandLine> parseJobs(StringRef Listing) {
  std::vector<CommandLine> Jobs;
  // A job starts a line. Each word follows a space, in quotes, and may be empty
  // or hold a line break.
  for (StringRef Rest = Listing; !Rest.empty();
       Rest = Rest.split('\n').second) {
    CommandLine Job;
    while (Rest.consume_front(" \"")) {
      std::string &Word = Job.emplace_back();
      for (; !Rest.empty() && !Rest.consume_front("\"");
           Rest = Rest.substr(1)) {
        Rest.consume_front("\\");
        Word += Rest.take_front();
      }
    }
    if (!Job.empty())
      Jobs.push_back(std::move(Job));
  }
  return Jobs;
}

CommandLine expandResponseFiles(ArrayRef<std::string> Words) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *, 64> Expanded;
  for (const std::string &Word : Words)
    Expanded.push_back(Word.c_str());
  cl::ExpandResponseFiles(Saver, cl::TokenizeGNUCommandLine, Expanded);
  return {Expanded.begin(), Expanded.end()};
}

} // namespace allocfn::tool
