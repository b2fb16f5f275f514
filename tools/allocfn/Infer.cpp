// `allocfn infer`: prints a profile of the program's own allocators.

#include "allocfn/Infer.h"
#include "Crash.h"
#include "Input.h"
#include "Output.h"
#include "Worker.h"

#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace allocfn::tool {

/// All modules must meet in this process. Workers pass on bitcode that LLVM has
/// just written from verified IR, which is safe to read.
static Status
collectModules(const Options &Opts,
               std::vector<std::unique_ptr<MemoryBuffer>> &Modules) {
  constexpr char NameRecord = 'N', BitcodeRecord = 'B';
  std::string Name;
  return forEachInput(
      Opts.Inputs, Opts.Jobs,
      [&](StringRef Path, Report &Findings) {
        readModules(Path, Opts.Target, Findings, [&](Module &M) {
          // Damage that the verifier has missed may still stop the writer.
          BlameScope Writing(Blame::Input);
          std::string Bytes;
          raw_string_ostream Stream(Bytes);
          WriteBitcodeToFile(M, Stream);
          Findings.add(NameRecord, M.getModuleIdentifier());
          Findings.add(BitcodeRecord, Bytes);
        });
      },
      [&](char Record, StringRef Data) {
        if (Record == NameRecord)
          Name = Data.str();
        else
          Modules.push_back(MemoryBuffer::getMemBufferCopy(Data, Name));
      });
}

Status inferProfile(const Options &Opts) {
  std::vector<std::unique_ptr<MemoryBuffer>> Modules;
  Status Result = collectModules(Opts, Modules);
  size_t Count = Modules.size();
  if (Count == 0)
    return Result;

  Progress Line(Count);
  InferOptions Wanted;
  Wanted.Assume = Opts.Assume;
  Wanted.Threads = Opts.Jobs;
  Wanted.Advise = Opts.Why.empty();
  Wanted.Why = Opts.Why;
  Wanted.OnPhase = [&](StringRef Phase) { Line.show(Phase); };
  Expected<InferredProfile> Found =
      inferFromBitcode(std::move(Modules), Opts.Configuration, Wanted);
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
