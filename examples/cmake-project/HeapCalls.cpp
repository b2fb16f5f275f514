// Prints the calls in a module that an optimizer may treat as heap calls:
//
//   heap-calls FILE.ll [PROFILE.yaml]

#include "allocfn/Recognizer.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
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

  allocfn::Config C;
  if (Argc > 2)
    llvm::ExitOnError()(C.addFile(Argv[2]));
  allocfn::Recognizer R(*M, C);

  for (const llvm::Function &F : *M) {
    for (const llvm::Instruction &I : llvm::instructions(F)) {
      std::optional<allocfn::HeapCall> Call = R.match(I);
      if (!Call)
        continue;
      llvm::outs() << F.getName() << ": " << toString(Call->kind());
      if (std::optional<uint64_t> Size = Call->constantSize())
        llvm::outs() << " of " << *Size << " bytes";
      llvm::outs() << "\n";
    }
  }
}
