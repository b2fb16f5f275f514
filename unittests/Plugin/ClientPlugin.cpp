// A client's plugin, written as docs/api.md advises. Its pass `count-LIBRARY`
// prints how many calls it matches with that library on.

#include "Support/Compat.h"
#include "allocfn/Analysis.h"

#include "llvm/Passes/PassBuilder.h"
#include ALLOCFN_PASS_PLUGIN_HEADER

using namespace llvm;

namespace {

using Heap = allocfn::RecognizerAnalysisFor<struct CountPass>;

struct CountPass : allocfn::detail::PassBase<CountPass> {
  static PreservedAnalyses run(Module &M, ModuleAnalysisManager &AM) {
    errs() << LIBRARY ": " << AM.getResult<Heap>(M).directCalls(M).size()
           << "\n";
    return PreservedAnalyses::all();
  }
};

void registerPasses(PassBuilder &Builder) {
  Builder.registerAnalysisRegistrationCallback([](ModuleAnalysisManager &AM) {
    allocfn::Config C;
    cantFail(C.use(LIBRARY));
    AM.registerPass([&] { return Heap(C); });
  });
  Builder.registerPipelineParsingCallback(
      [](StringRef Name, ModulePassManager &Passes,
         ArrayRef<PassBuilder::PipelineElement>) {
        if (Name != "count-" LIBRARY)
          return false;
        Passes.addPass(CountPass());
        return true;
      });
}

} // namespace

extern "C" LLVM_ATTRIBUTE_WEAK PassPluginLibraryInfo llvmGetPassPluginInfo() {
  PassPluginLibraryInfo Info{};
  Info.APIVersion = LLVM_PLUGIN_API_VERSION;
  Info.PluginName = LIBRARY;
  Info.PluginVersion = "1";
  Info.RegisterPassBuilderCallbacks = registerPasses;
  return Info;
}
