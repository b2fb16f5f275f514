// Finds a program's own allocators.
//
// Real programs allocate through functions such as
//
//   void *must_get(size_t n) {
//     void *p = malloc(n);
//     if (!p) abort();
//     return p;
//   }
//
// The tables say what malloc does. From that, Summary/ works out the ways in
// which a call of must_get can end: it returns a new block of n bytes, or it
// aborts after a failure. Classify.h then asks what is true of all those cases.
// Each one that returns gives a fresh block of one family, so this is an
// allocator, with `size: n` and `on-failure: does-not-return`. Had one case
// returned anything else, the function would have been refused, with that cause
// and its instruction.
//
// Hooks, pools and free lists cannot be proved. Assume/ says what they are
// taken to do, the program is solved again, and whatever is found only then is
// `assumed`.
//
// The result is a list of findings. Report.h decides which of them a profile
// can name, and prints that profile.

#include "allocfn/Infer.h"

#include "Infer/IR/Threads.h"
#include "Infer/Report/Report.h"
#include "Support/Text.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace allocfn {

struct Inference::State {
  Config C;
  InferOptions Options;
  infer::Reducer Inputs{C, Options.Why.empty()
                               ? infer::FieldsOf::Calls
                               : infer::FieldsOf::CallsAndAccesses};
  /// These outlive finish, as a program that is about to end need not spend
  /// the time to destroy them.
  std::optional<infer::Modules> Code = {};
  std::optional<infer::Program> Whole = {};
};

Inference::Inference(Config C, InferOptions Options)
    : Own(new State{std::move(C), std::move(Options)}) {}

Inference::~Inference() = default;

std::string Inference::reduce(Module &M) const { return Own->Inputs.reduce(M); }

void Inference::add(StringRef Reduced, StringRef Name) {
  Own->Inputs.add(Reduced, Name);
}

static unsigned threadsFor(const InferOptions &Options) {
  return hardware_concurrency(Options.Threads).compute_thread_count();
}

Expected<InferredProfile> Inference::finish() && {
  using namespace infer;
  const Config &C = Own->C;
  const InferOptions &Options = Own->Options;
  const Modules &Code = Own->Code.emplace(std::move(Own->Inputs.Kept), C,
                                          threadsFor(Options), Options.OnPhase);
  Code.Progress.begin("following calls and hooks");
  Program &Whole = Own->Whole.emplace(Code);
  LibraryInternals Hidden(Code);
  Expected<Explainer> Why = Explainer::create(Options.Why, Whole);
  if (!Why)
    return Why.takeError();

  Code.Progress.begin("looking for wrappers");
  Findings All = findProved(Whole);
  InferredProfile Result;
  if (!Options.Assume)
    Result = report(Whole, All, Hidden, /*WithRefusals=*/true);
  // The summaries change with the assumptions, and so do the causes.
  Why->note(All, Assuming::No);
  if (Options.Assume || Options.Advise || !Options.Why.empty()) {
    Code.Progress.begin("looking for hooks, pools and free lists");
    All = findAssumed(Whole, std::move(All));
    Why->note(All, Assuming::Yes);
    Code.Progress.begin("writing the profile");
    InferredProfile Other = report(Whole, All, Hidden, Options.Assume);
    if (Options.Assume)
      std::swap(Result, Other);
    if (Options.Advise)
      advise(Whole, All, Hidden, C, Options.Assume ? nullptr : &Other, Result);
    Result.Explanation =
        Why->text(Options.Assume ? Assuming::Yes : Assuming::No, Hidden);
  }
  Result.Unreadable = Code.Errors;
  return Result;
}

Expected<InferredProfile> inferWrappers(ArrayRef<const Module *> Modules,
                                        const Config &C,
                                        const InferOptions &Options) {
  Inference Run(C, Options);
  unsigned Threads = threadsFor(Options);
  constexpr size_t BatchPerThread = 4;
  while (!Modules.empty()) {
    ArrayRef<const Module *> Batch =
        Modules.take_front(BatchPerThread * Threads);
    Modules = Modules.drop_front(Batch.size());
    // Unlike a clone, these copies leave nothing behind in the user's context.
    std::vector<std::string> Copies(Batch.size());
    for (auto [M, Bytes] : zip(Batch, Copies)) {
      raw_string_ostream Stream(Bytes);
      WriteBitcodeToFile(*M, Stream);
    }
    std::vector<std::string> Faults(Batch.size());
    infer::forEachIndex(Threads, Batch.size(), [&](size_t I) {
      LLVMContext Context;
      if (auto M = parseBitcodeFile({Copies[I], ""}, Context))
        Copies[I] = Run.reduce(**M);
      else
        Faults[I] = toString(M.takeError());
    });
    for (auto [M, Bytes, Fault] : zip(Batch, Copies, Faults)) {
      if (!Fault.empty())
        return detail::makeError(
            detail::printable(M->getModuleIdentifier() + ": " + Fault));
      Run.add(Bytes, M->getModuleIdentifier());
    }
  }
  Expected<InferredProfile> Result = std::move(Run).finish();
  if (Result && !Result->Unreadable.empty())
    return detail::makeError(Result->Unreadable.front());
  return Result;
}

} // namespace allocfn
