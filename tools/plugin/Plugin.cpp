// allocfn's passes for opt and clang:
//
//   opt -load-pass-plugin AllocFnPlugin.so -passes='print<allocfn>' in.ll
//   ALLOCFN_OPTIONS=config=pool.yaml clang -O2 -fpass-plugin=AllocFnPlugin.so

#include "Annotate/TransientAnnotation.h"
#include "Inline/Inline.h"
#include "Parameters.h"
#include "Support/Compat.h"
#include "Trace/Trace.h"
#include "allocfn/Analysis.h"
#include "allocfn/Annotate.h"

#include "llvm-c/Core.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/DeadStoreElimination.h"
#include "llvm/Transforms/Scalar/GVN.h"
#include ALLOCFN_PASS_PLUGIN_HEADER

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>

using namespace llvm;

namespace allocfn {
namespace {

/// The configuration that a list of parameters gives.
class Settings {
public:
  explicit Settings(StringRef Parameters) {
    Faults = llvm::toString(plugin::applyParameters(Parameters, Parsed));
  }

  /// Returns null if a parameter was bad. That is reported only now, through
  /// the LLVMContext, so that it is an ordinary compiler error.
  const Config *configFor(const Module &M) const {
    if (Faults.empty())
      return &Parsed;
    M.getContext().emitError("allocfn: " + Faults);
    return nullptr;
  }

private:
  Config Parsed;
  std::string Faults;
};

/// Runs a pass with the configuration that its own parameters give.
template <typename Pass>
class Configured : public allocfn::detail::PassBase<Pass> {
public:
  Configured(Pass Inner, StringRef Parameters)
      : Inner(std::move(Inner)), Options(Parameters) {}

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    const Config *C = Options.configFor(M);
    if (!C)
      return PreservedAnalyses::all();
    ModuleAnalysisManager Own;
    Own.registerPass([] { return PassInstrumentationAnalysis(); });
    Own.registerPass([&] { return RecognizerAnalysis(*C); });
    return Inner.run(M, Own);
  }

private:
  Pass Inner;
  Settings Options;
};

/// Set at the start of a pipeline, for the function pass later in it. A
/// linker's pipeline has no such start, so the plugin does nothing there.
struct PipelineState {
  const Module *Current = nullptr;
  std::optional<detail::TransientAnnotator> Annotator;
};

struct StartPass : allocfn::detail::PassBase<StartPass> {
  StartPass(std::shared_ptr<PipelineState> State, StringRef Parameters)
      : State(std::move(State)), Options(Parameters) {}

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) const {
    State->Current = &M;
    State->Annotator.reset();
    if (const Config *C = Options.configFor(M))
      State->Annotator.emplace(M, *C);
    return PreservedAnalyses::all();
  }

  std::shared_ptr<PipelineState> State;
  Settings Options;
};

struct SimplifyPass
    : allocfn::detail::PassBase<SimplifyPass, /*Required=*/false> {
  explicit SimplifyPass(std::shared_ptr<PipelineState> State)
      : State(std::move(State)) {
    // These are the passes that read allocator attributes.
    Simplify.addPass(InstCombinePass());
    Simplify.addPass(GVNPass());
    Simplify.addPass(DSEPass());
    Simplify.addPass(InstCombinePass());
  }

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &AM) {
    if (!State->Annotator || State->Current != F.getParent())
      return PreservedAnalyses::all();
    return State->Annotator->run(F, AM, Simplify);
  }

  std::shared_ptr<PipelineState> State;
  FunctionPassManager Simplify;
};

/// Returns the parameters if \p Text is `Name` or `Name<...>`.
std::optional<StringRef> parametersOf(StringRef Text, StringRef Name) {
  if (Text.consume_front(Name) &&
      (Text.empty() || (Text.consume_front("<") && Text.consume_back(">"))))
    return Text;
  return std::nullopt;
}

bool parsePass(StringRef Text, ModulePassManager &Passes,
               ArrayRef<PassBuilder::PipelineElement>) {
  if (auto Parameters = parametersOf(Text, "allocfn-annotate")) {
    Passes.addPass(Configured(AnnotatePass(), *Parameters));
    return true;
  }
  if (auto Parameters = parametersOf(Text, "allocfn-inline")) {
    Passes.addPass(Configured(detail::InlinePass(), *Parameters));
    return true;
  }
  if (auto Parameters = parametersOf(Text, "allocfn-trace")) {
    Passes.addPass(Configured(detail::TracePass(), *Parameters));
    return true;
  }
  std::optional<StringRef> Parameters = parametersOf(Text, "print<allocfn>");
  if (Text.consume_front("print<allocfn;") && Text.consume_back(">"))
    Parameters = Text;
  if (Parameters)
    Passes.addPass(Configured(PrinterPass(errs()), *Parameters));
  return Parameters.has_value();
}

void registerPasses(PassBuilder &Builder) {
  Builder.registerPipelineParsingCallback(parsePass);
  auto State = std::make_shared<PipelineState>();
  Builder.registerPipelineStartEPCallback(
      [State](ModulePassManager &Passes, auto...) {
        plugin::Environment Options = plugin::readEnvironment();
        // Tracing comes first, while no wrapper has been inlined.
        if (Options.Trace)
          Passes.addPass(Configured(detail::TracePass(), Options.Parameters));
        else
          Passes.addPass(StartPass(State, Options.Parameters));
      });
  // Here a function's callees have been inlined, and llvm.objectsize has not
  // yet been given up on.
  Builder.registerScalarOptimizerLateEPCallback(
      [State](FunctionPassManager &Passes, OptimizationLevel Level) {
        if (Level != OptimizationLevel::O0)
          Passes.addPass(SimplifyPass(State));
      });
}

/// Our calls are bound to the libLLVM that we were built with. If the host has
/// another, the first object that crossed between the two would crash it.
bool hostHasOurLLVM() {
  void *Hosts = dlsym(RTLD_DEFAULT, "LLVMContextCreate");
  return !Hosts || Hosts == reinterpret_cast<void *>(&LLVMContextCreate);
}

} // namespace
} // namespace allocfn

extern "C" LLVM_ATTRIBUTE_WEAK PassPluginLibraryInfo llvmGetPassPluginInfo() {
  if (!allocfn::hostHasOurLLVM()) {
    std::fprintf(stderr,
                 "error: AllocFnPlugin.so was built for LLVM %u, and this "
                 "program uses another LLVM; rebuild allocfn with -DLLVM_DIR\n",
                 allocfn::compat::LLVMMajor);
    std::_Exit(1);
  }
  PassPluginLibraryInfo Info{};
  Info.APIVersion = LLVM_PLUGIN_API_VERSION;
  Info.PluginName = "allocfn";
  Info.PluginVersion = ALLOCFN_VERSION;
  Info.RegisterPassBuilderCallbacks = allocfn::registerPasses;
  return Info;
}
