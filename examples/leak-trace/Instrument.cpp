// Makes every identified heap call report to Runtime.cpp:
//
//   leak-trace-instrument [--use LIB] [--config FILE] IN.bc OUT.bc

#include "allocfn/Analysis.h"
#include "allocfn/Emit.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using allocfn::HeapCall;
using allocfn::Kind;
using allocfn::Lifetime;

namespace {

/// Emits the calls into the runtime for one heap call.
class Tracer {
public:
  explicit Tracer(const HeapCall &Heap) : Heap(Heap), B(&Heap.call()) {}

  /// The runtime needs to know which calls are made by an allocator itself.
  void run(bool InsideAllocator) {
    // A counted free only may release.
    if (Heap.family().empty() || Heap.lifetime() == Lifetime::Counted)
      return;
    if (Heap.kind() == Kind::FreeAll)
      return report("leaktrace_reset", {pool()});

    // These hide where the pointers are, and leave B behind an allocation.
    Value *Old = allocfn::emitReleasedPointer(Heap, B);
    Value *Size = allocfn::emitSize(Heap, B);
    Value *New = allocfn::emitNewPointer(Heap, B);
    // All ones stands for a size that the entry does not give.
    Size = Size ? B.CreateZExtOrTrunc(Size, B.getInt64Ty()) : B.getInt64(-1);
    if (Old) {
      // A realloc that fails keeps the old block, unless it was asked for 0
      // bytes. Where the outcome is not known, forget the block.
      Value *Gone =
          New && !Heap.releasesOnFailure()
              ? B.CreateOr(B.CreateIsNotNull(New), B.CreateIsNull(Size))
              : B.getTrue();
      report("leaktrace_release",
             {B.CreateSelect(Gone, address(Old), B.getInt64(0)),
              B.getInt64(InsideAllocator)});
    }
    if (New)
      report("leaktrace_allocate",
             {address(New), Size, pool(),
              B.getInt64(Heap.lifetime() == Lifetime::Manual),
              B.getInt64(InsideAllocator)});
  }

private:
  Value *address(Value *V) {
    return V->getType()->isPointerTy() ? B.CreatePtrToInt(V, B.getInt64Ty())
                                       : B.CreateZExtOrTrunc(V, B.getInt64Ty());
  }

  Value *pool() {
    Value *Pool = Heap.pool();
    return Pool && Pool->getType()->isIntOrPtrTy() ? address(Pool)
                                                   : B.getInt64(0);
  }

  Value *text(StringRef Text) {
    GlobalVariable *Array = B.CreateGlobalString(Text);
    return B.CreateConstInBoundsGEP2_32(Array->getValueType(), Array, 0, 0);
  }

  /// Calls Name(file, line, symbol, families, Values...).
  void report(StringRef Name, ArrayRef<Value *> Values) {
    const DILocation *At = Heap.call().getDebugLoc().get();
    SmallVector<Value *, 8> Arguments = {
        text(At ? At->getFilename() : Heap.call().getFunction()->getName()),
        B.getInt64(At ? At->getLine() : 0), text(Heap.symbol()),
        text(join(Heap.families(), "\n"))};
    append_range(Arguments, Values);
    SmallVector<Type *, 8> Types;
    for (Value *Argument : Arguments)
      Types.push_back(Argument->getType());
    B.CreateCall(Heap.call().getModule()->getOrInsertFunction(
                     Name, FunctionType::get(B.getVoidTy(), Types, false)),
                 Arguments);
  }

  const HeapCall &Heap;
  IRBuilder<> B;
};

struct LeakTracePass : PassInfoMixin<LeakTracePass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &AM) {
    const allocfn::Recognizer &R = AM.getResult<allocfn::RecognizerAnalysis>(M);
    // identify, not match: a tracer wants nobuiltin calls too.
    std::vector<HeapCall> Calls;
    for (Function &F : M)
      for (Instruction &I : instructions(F))
        if (std::optional<HeapCall> Heap = R.identify(I))
          Calls.push_back(*Heap);
    for (const HeapCall &Heap : Calls)
      Tracer(Heap).run(
          R.identifyFunction(*Heap.call().getFunction()).has_value());
    return PreservedAnalyses::none();
  }
};

cl::list<std::string> Libraries("use", cl::CommaSeparated);
cl::list<std::string> Profiles("config");
cl::opt<std::string> Input(cl::Positional, cl::Required);
cl::opt<std::string> Output(cl::Positional, cl::Required);

} // namespace

int main(int Argc, char **Argv) {
  cl::ParseCommandLineOptions(Argc, Argv);
  ExitOnError Check("leak-trace: ");
  allocfn::Config C;
  for (const std::string &Name : Libraries)
    Check(C.use(Name));
  for (const std::string &Path : Profiles)
    Check(C.addFile(Path));

  LLVMContext Context;
  SMDiagnostic Fault;
  std::unique_ptr<Module> M = parseIRFile(Input, Fault, Context);
  if (!M) {
    Fault.print("leak-trace", errs());
    return 1;
  }
  ModuleAnalysisManager AM;
  AM.registerPass([] { return PassInstrumentationAnalysis(); });
  AM.registerPass([&] { return allocfn::RecognizerAnalysis(C); });
  LeakTracePass().run(*M, AM);

  std::error_code Unwritable;
  raw_fd_ostream Out(Output, Unwritable);
  Check(errorCodeToError(Unwritable));
  WriteBitcodeToFile(*M, Out);
}
