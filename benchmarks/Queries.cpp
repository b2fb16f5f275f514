// allocfn against LLVM's MemoryBuiltins and opt, on real modules.

#include "../unittests/Support/MemoryBuiltins.h"
#include "Suite.h"
#include "Support/Compat.h"
#include "allocfn/Recognizer.h"

#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Transforms/Utils/BuildLibCalls.h"

using namespace llvm;

namespace allocfn::bench {
namespace {

/// Both sides are asked about one module, after inferattrs.
struct Input {
  explicit Input(const std::string &Path)
      : Bytes(ExitOnError(Path + ": ")(
            errorOrToExpected(MemoryBuffer::getFile(Path)))),
        M(ExitOnError(Path + ": ")(parseBitcodeFile(*Bytes, Context))),
        Baseline(Triple(M->getTargetTriple())), Info(Baseline) {
    for (Function &F : *M) {
      if (F.isDeclaration() && !F.hasFnAttribute(Attribute::NoBuiltin))
        compat::inferLibraryAttributes(F, Info);
      for (BasicBlock &Block : F)
        for (Instruction &I : Block)
          if (auto *Call = dyn_cast<CallBase>(&I))
            Calls.push_back(Call);
    }
  }

  bool peer(const CallBase &Call) const {
    return isAllocationFn(&Call, &Info) || test::llvmFrees(Call, Info);
  }

  std::unique_ptr<MemoryBuffer> Bytes;
  LLVMContext Context;
  std::unique_ptr<Module> M;
  TargetLibraryInfoImpl Baseline;
  TargetLibraryInfo Info;
  std::vector<const CallBase *> Calls;
};

template <typename Test>
void measureCalls(const std::string &Name, const std::shared_ptr<Input> &In,
                  const Test &IsHeapCall) {
  measure(Name,
          [=] { benchmark::DoNotOptimize(count_if(In->Calls, IsHeapCall)); });
}

void addModule(const std::string &Path, const std::string &Name,
               const Config &Every, const Config &Large) {
  auto In = std::make_shared<Input>(Path);
  benchmark::AddCustomContext("calls in " + Name,
                              std::to_string(In->Calls.size()));
  auto Matcher = [&](const Config &C) {
    return [R = Recognizer(*In->M, C)](const CallBase *Call) {
      return R.match(*Call).has_value();
    };
  };
  measureCalls("peer/" + Name, In,
               [In](const CallBase *C) { return In->peer(*C); });
  // What no matcher without a cache can avoid asking of libLLVM.
  measureCalls("floor/" + Name, In, [](const CallBase *Call) {
    const auto *F = dyn_cast<Function>(Call->getCalledOperand());
    return F && !F->isIntrinsic() &&
           (compat::startsWith(F->getName(), "\1") ||
            (compat::HasAllocKind &&
             (Call->getAttributes().hasFnAttr(compat::AllocKind) ||
              F->getAttributes().hasFnAttr(compat::AllocKind))));
  });
  measureCalls("match/" + Name, In, Matcher(Config()));
  measureCalls("match, every library/" + Name, In, Matcher(Every));
  measureCalls("match, 10000 entries/" + Name, In, Matcher(Large));

  auto Walk = [In] {
    std::vector<const CallBase *> Found;
    for (const Function &F : *In->M)
      for (const BasicBlock &Block : F)
        for (const Instruction &I : Block)
          if (const auto *Call = dyn_cast<CallBase>(&I);
              Call && In->peer(*Call))
            Found.push_back(Call);
    benchmark::DoNotOptimize(Found);
  };
  measureInTurns("peer walk/" + Name, Walk, "directCalls/" + Name,
                 [In, R = Recognizer(*In->M)] {
                   benchmark::DoNotOptimize(R.directCalls(*In->M));
                 });
  measure("construct/" + Name,
          [In] { benchmark::DoNotOptimize(Recognizer(*In->M)); });
  measure("parse/" + Name, [In] {
    LLVMContext Context;
    ExitOnError()(parseBitcodeFile(*In->Bytes, Context));
  });
  measureProgram("scan/" + Name, {ALLOCFN_TOOL, "scan", Path});
  measureProgram("opt/" + Name,
                 {ALLOCFN_OPT, "-passes=verify", "-disable-output", Path});
}

} // namespace

void addQueries(ArrayRef<std::string> Paths, std::vector<Ratio> &Ratios) {
  Config Every, Large;
  for (const Library &L : shippedLibraries())
    cantFail(Every.use(L.Name));
  cantFail(Large.addText(makeProfile(10'000), "large"));

  std::vector<std::string> Names;
  for (const std::string &Path : Paths)
    addModule(Path, Names.emplace_back(sys::path::stem(Path)), Every, Large);
  Ratios.insert(
      Ratios.end(),
      {{"times as fast: match, against the peer", "peer", "match", Names},
       {"times as fast: reading only the name and allockind, against the peer",
        "peer", "floor", Names},
       {"times as fast: directCalls, taking turns with the peer's walk",
        "peer walk", "directCalls", Names},
       {"of the time to parse the module: making a Recognizer", "construct",
        "parse", Names},
       {"of the default's time: match with every library",
        "match, every library", "match", Names},
       {"of the default's time: match with 10,000 user entries",
        "match, 10000 entries", "match", Names},
       {"of opt's time: allocfn scan", "scan", "opt", Names},
       {"of opt's memory: allocfn scan", "scan memory", "opt memory", Names}});
}

} // namespace allocfn::bench
