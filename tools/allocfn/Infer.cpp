// `allocfn infer`: prints a profile of the program's own allocators.

#include "allocfn/Infer.h"
#include "Crash.h"
#include "Modules.h"
#include "Output.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/BuryPointer.h"

using namespace llvm;

namespace allocfn::tool {

/// All modules must meet in this process. Workers pass on bitcode that LLVM has
/// just written from verified IR, which is safe to read.
static Status addModules(const Options &Opts, Inference &Run, size_t &Count) {
  constexpr char NameRecord = 'N', ModuleRecord = 'M';
  std::string Name;
  return forEachModule(
      Opts,
      [&](Module &M, Report &Findings) {
        // Damage that the verifier has missed may still stop the writer.
        BlameScope Writing(Blame::Input);
        Findings.add(NameRecord, M.getModuleIdentifier());
        std::string Reduced = Run.reduce(M);
        Findings.add(ModuleRecord, Reduced);
        // This is the worker's own copy, which serves its later modules.
        Run.add(Reduced, "");
      },
      [&](char Record, StringRef Data) {
        if (Record == NameRecord) {
          Name = Data.str();
        } else {
          Run.add(Data, Name);
          ++Count;
        }
      });
}

Status inferProfile(const Options &Opts) {
  Progress Line;
  InferOptions Wanted;
  Wanted.Assume = Opts.Assume;
  Wanted.Threads = Opts.Jobs;
  Wanted.Advise = Opts.Why.empty();
  Wanted.Why = Opts.Why;
  Wanted.OnPhase = [&](StringRef Phase) { Line.show(Phase); };
  // Destroying it would take a tenth of the time.
  Inference &Run = *new Inference(Opts.Configuration, Wanted);
  BuryPointer(&Run);
  size_t Count = 0;
  Status Result = addModules(Opts, Run, Count);
  if (Count == 0)
    return Result;

  Expected<InferredProfile> Found = std::move(Run).finish();
  Line.hide();
  if (!Found) {
    printError(llvm::toString(Found.takeError()));
    return Result == Done ? WrongUsage : Result;
  }
  for (const std::string &Fault : Found->Unreadable) {
    printError(Fault);
    Result = Unreadable;
  }
  if (Found->Unreadable.size() == Count)
    return Result;
  if (!Opts.Why.empty()) {
    outs() << Found->Explanation;
    return Result;
  }
  for (const std::string &Warning : Found->Warnings)
    printWarning(Warning);
  outs() << Found->Text;
  outs().flush();
  errs() << Found->Advice;
  return Result;
}

} // namespace allocfn::tool
