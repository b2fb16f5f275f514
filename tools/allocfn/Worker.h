// Runs the work on each input in a process of its own, because LLVM's readers
// crash or abort on some damaged files.

#ifndef ALLOCFN_TOOL_WORKER_H
#define ALLOCFN_TOOL_WORKER_H

#include "Commands.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>

namespace allocfn::tool {

/// What a worker has to say. None of it counts unless the worker ends well.
class Report {
public:
  /// \p Tag is a letter that the subcommand gives a meaning.
  void add(char Tag, llvm::StringRef Data);

  /// These are printed by the parent. An error makes the status Unreadable.
  void error(const llvm::Twine &Message);
  void warning(const llvm::Twine &Message);

  llvm::StringRef bytes() const { return Bytes; }

private:
  std::string Bytes;
};

/// Calls \p Work for each path in a child process, and \p Receive in this one
/// for each record that it added.
///
/// A child returns from here too, with nothing, and must then return from main
/// without output: unwinding lets leak checkers see that it freed everything.
std::optional<Status>
forEachInput(llvm::ArrayRef<std::string> Paths,
             llvm::function_ref<void(llvm::StringRef Path, Report &)> Work,
             llvm::function_ref<void(char Tag, llvm::StringRef Data)> Receive);

} // namespace allocfn::tool

#endif
