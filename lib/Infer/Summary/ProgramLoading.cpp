// Makes the Program's own copies of the modules.

#include "Infer/Summary/Program.h"
#include "Infer/Summary/Simplify.h"
#include "Support/Text.h"

#include "llvm/Bitcode/BitcodeReader.h"

using namespace llvm;

namespace allocfn::summary {

/// Returns the index at which each run of modules that share a context starts,
/// and then the end. An empty context takes many times the memory of a small
/// module, but only one thread at a time can work in it. The runs do not depend
/// on the number of threads, so neither does the result.
static std::vector<size_t> splitIntoRuns(ArrayRef<ModuleBitcode> Modules) {
  constexpr size_t BytesPerContext = size_t{128} * 1024;
  std::vector<size_t> Starts;
  size_t Bytes = 0;
  for (size_t I = 0; I < Modules.size(); ++I) {
    Bytes += Modules[I].Bytes.size();
    if (Starts.empty() || Bytes > BytesPerContext) {
      Starts.push_back(I);
      Bytes = Modules[I].Bytes.size();
    }
  }
  Starts.push_back(Modules.size());
  return Starts;
}

static Expected<std::unique_ptr<Module>> parse(const ModuleBitcode &Bitcode,
                                               LLVMContext &Context) {
  auto M = parseBitcodeFile({Bitcode.Bytes, Bitcode.Name}, Context);
  if (M)
    for (Function &F : **M)
      if (!F.isDeclaration())
        simplify(F);
  return M;
}

Error Program::load(std::vector<ModuleBitcode> Modules) {
  std::vector<size_t> Starts = splitIntoRuns(Modules);
  std::vector<Unit> Loaded(Modules.size());
  std::vector<std::string> Faults(Modules.size());
  forEachIndex(Threads, Starts.size() - 1, [&](size_t Run) {
    auto Shared = std::make_shared<LLVMContext>();
    for (size_t I = Starts[Run]; I < Starts[Run + 1]; ++I) {
      ModuleBitcode Bitcode = std::move(Modules[I]);
      Unit &U = Loaded[I];
      U.Context = Shared;
      if (!errorToBool(parse(Bitcode, *U.Context).moveInto(U.M)))
        continue;
      // In LLVM 15 and 16, a context has typed or opaque pointers, not both.
      U.Context = std::make_shared<LLVMContext>();
      if (Error Fault = parse(Bitcode, *U.Context).moveInto(U.M))
        Faults[I] = Bitcode.Name + ": " + llvm::toString(std::move(Fault));
    }
  });

  Error All = Error::success();
  for (auto [U, Fault] : zip(Loaded, Faults)) {
    if (!U.M) {
      All = joinErrors(std::move(All),
                       detail::makeError(detail::printable(Fault)));
      continue;
    }
    U.On =
        &Platforms.try_emplace(platformKey(*U.M), *U.M, Settings).first->second;
    PlatformOf[U.M.get()] = U.On;
    Units.push_back(std::move(U));
  }
  return All;
}

} // namespace allocfn::summary
