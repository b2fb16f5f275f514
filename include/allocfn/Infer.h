// Finds a program's own allocators, as `allocfn infer` does.

#ifndef ALLOCFN_INFER_H
#define ALLOCFN_INFER_H

#include "allocfn/Config.h"
#include "allocfn/HeapCall.h"

#include "llvm/ADT/ArrayRef.h"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace allocfn {

struct InferOptions {
  /// Adds the entries that rest on an assumption, as `--assume` does.
  bool Assume = false;
  /// The most threads to use, this one included; or 0 for one on each core. The
  /// result does not depend on it.
  unsigned Threads = 1;
  /// Fills in InferredProfile::Advice.
  bool Advise = false;
  /// A name for InferredProfile::Explanation, as for `--why`. It is an error if
  /// the program has nothing of that name.
  std::string Why;
  /// Is told of each phase as it starts and as it goes on, on the calling
  /// thread.
  std::function<void(llvm::StringRef Phase)> OnPhase;
};

/// A function or a hook that has to do with the heap.
struct InferredFunction {
  /// Its symbol, or the hook's slot.
  std::string Symbol;
  bool IsHook = false;
  /// Where it is defined, or where the hook is called. Without debug
  /// information, Line is 0.
  std::string File;
  unsigned Line = 0;
  /// The symbols and slots through which it allocates and releases.
  std::vector<std::string> Wraps;
};

/// For the other facts, load the profile and ask a Recognizer.
struct InferredEntry : InferredFunction {
  allocfn::Kind Kind = allocfn::Kind::Alloc;
  std::vector<std::string> Families;
  /// The sentences that it rests on. Empty if it is proved.
  std::string Assumption;
};

struct RefusedFunction : InferredFunction {
  /// Why it has no entry, followed down its callees. The wording may change.
  std::vector<std::string> Reasons;
};

struct InferredProfile {
  /// YAML for Config::addText, or for a person to review.
  std::string Text;
  /// One line for each wrapper that was found and left out.
  std::vector<std::string> Warnings;
  /// In the order of Text.
  std::vector<InferredEntry> Entries;
  /// What may return a new block or release a parameter, and has no entry.
  std::vector<RefusedFunction> Refusals;
  /// For people: how much the profile covers, and how to cover more.
  std::string Advice;
  std::string Explanation;
  /// One line for each module that could not be read, and was left out.
  std::vector<std::string> Unreadable;
};

/// Finds the functions that wrap the allocators of \p C, in \p Modules taken
/// together as one program. They must be valid and materialized, and may be in
/// different contexts. It works on copies, and changes none of them.
llvm::Expected<InferredProfile>
inferWrappers(llvm::ArrayRef<const llvm::Module *> Modules,
              const Config &C = Config(), const InferOptions &Options = {});

/// The same for a program whose modules do not all fit into memory:
///
///   Inference Run(C, Options);
///   for (std::string Path : Paths)
///     Run.add(Run.reduce(*read(Path)), Path);
///   Expected<InferredProfile> Found = std::move(Run).finish();
class Inference {
public:
  explicit Inference(Config C = Config(), InferOptions Options = {});
  ~Inference();

  /// Returns what inference needs of \p M that the modules so far have not
  /// brought. \p M must be valid and materialized, and is of no use afterwards.
  /// Several threads or forked processes may call this, while none calls add.
  std::string reduce(llvm::Module &M) const;

  /// \p Reduced must come from this object's reduce. The result depends on the
  /// order of these calls alone.
  void add(llvm::StringRef Reduced, llvm::StringRef Name);

  llvm::Expected<InferredProfile> finish() &&;

private:
  struct State;
  std::unique_ptr<State> Own;
};

} // namespace allocfn

#endif
