// `allocfn infer`: prints a profile of the program's own allocators.

#include "allocfn/Infer.h"
#include "Copies.h"
#include "Crash.h"
#include "Modules.h"
#include "Output.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"

#include <map>

using namespace llvm;

namespace allocfn::tool {

namespace {

using Bitcodes = std::vector<std::unique_ptr<MemoryBuffer>>;

std::string bitcodeOf(const Module &M) {
  std::string Bytes;
  raw_string_ostream Stream(Bytes);
  WriteBitcodeToFile(M, Stream);
  return Bytes;
}

/// A test that includes a library's source has a copy of each of its functions.
/// Inference follows no call of a symbol with two bodies, unless it is told
/// that they are the same, as those of an inline function are.
class SharedFunctions {
public:
  void add(StringRef Key, StringRef Symbol, size_t Module, bool IsAtHome) {
    Definition New{Symbol.str(), Module};
    auto [Original, IsNew] = Originals.try_emplace(Key, New);
    if (IsNew)
      return;
    if (IsAtHome)
      std::swap(New, Original->second);
    Copies[New.Module].push_back(New.Symbol);
  }

  void markCopies(Bitcodes &Modules) const {
    for (const auto &[Index, Symbols] : Copies) {
      LLVMContext Context;
      // Inference reports a module that cannot be read.
      auto M = expectedToOptional(parseBitcodeFile(*Modules[Index], Context));
      if (!M)
        continue;
      for (const std::string &Symbol : Symbols)
        if (Function *Copy = (*M)->getFunction(Symbol))
          Copy->setLinkage(GlobalValue::WeakODRLinkage);
      Modules[Index] = MemoryBuffer::getMemBufferCopy(
          bitcodeOf(**M), (*M)->getModuleIdentifier());
    }
  }

private:
  struct Definition {
    std::string Symbol;
    size_t Module;
  };

  StringMap<Definition> Originals;
  std::map<size_t, std::vector<std::string>> Copies;
};

/// All modules must meet in this process. Workers pass on bitcode that LLVM has
/// just written from verified IR, which is safe to read.
Status collectModules(const Options &Opts, Bitcodes &Modules) {
  // A name precedes each of the other records.
  constexpr char NameRecord = 'N', BitcodeRecord = 'B';
  constexpr char OwnFunction = 'F', IncludedFunction = 'f';
  std::string Name;
  SharedFunctions Shared;
  Status Result = forEachModule(
      Opts,
      [&](Module &M, Report &Findings) {
        // Damage that the verifier has missed may still stop the writer.
        BlameScope Writing(Blame::Input);
        for (const FunctionIdentity &F : identifyFunctions(M)) {
          Findings.add(NameRecord, F.Symbol);
          Findings.add(F.IsAtHome ? OwnFunction : IncludedFunction, F.Key);
        }
        Findings.add(NameRecord, M.getModuleIdentifier());
        Findings.add(BitcodeRecord, bitcodeOf(M));
      },
      [&](char Record, StringRef Data) {
        if (Record == NameRecord)
          Name = Data.str();
        else if (Record == BitcodeRecord)
          Modules.push_back(MemoryBuffer::getMemBufferCopy(Data, Name));
        else
          Shared.add(Data, Name, Modules.size(), Record == OwnFunction);
      });
  Shared.markCopies(Modules);
  return Result;
}

} // namespace

Status inferProfile(const Options &Opts) {
  Bitcodes Modules;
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
