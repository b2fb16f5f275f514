// Prints a profile of the functions in a module that wrap a known allocator:
//
//   infer-wrappers FILE.ll

#include "allocfn/Infer.h"

#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"

int main(int Argc, char **Argv) {
  llvm::LLVMContext Context;
  llvm::SMDiagnostic Fault;
  auto M = llvm::parseIRFile(Argc > 1 ? Argv[1] : "-", Fault, Context);
  if (!M) {
    Fault.print(Argv[0], llvm::errs());
    return 1;
  }
  if (llvm::verifyModule(*M, &llvm::errs()))
    return 1;

  llvm::outs() << llvm::ExitOnError()(allocfn::inferWrappers({M.get()})).Text;
}
