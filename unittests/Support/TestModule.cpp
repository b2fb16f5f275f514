#include "Support/TestModule.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace allocfn::test {

void check(Error Fault) {
  if (Fault)
    throw std::runtime_error(llvm::toString(std::move(Fault)));
}

Config profile(const std::string &Yaml) {
  Config C;
  check(C.addText("format: 1\n" + Yaml, "test.yaml"));
  return C;
}

Config libraries(ArrayRef<StringRef> Names) {
  Config C;
  for (StringRef Name : Names)
    check(C.use(Name));
  return C;
}

std::string errorsOf(const std::string &Yaml) {
  return llvm::toString(Config().addText("format: 1\n" + Yaml, "test.yaml"));
}

void verify(const Module &M) {
  std::string Faults;
  raw_string_ostream Stream(Faults);
  if (verifyModule(M, &Stream))
    throw std::runtime_error(Faults + print(M));
}

static std::unique_ptr<Module> checked(std::unique_ptr<Module> M,
                                       const SMDiagnostic &Fault) {
  if (!M)
    throw std::runtime_error((Fault.getFilename() + ": " + Fault.getMessage() +
                              "\n" + Fault.getLineContents())
                                 .str());
  verify(*M);
  return M;
}

std::unique_ptr<Module> parseIR(const std::string &Text, LLVMContext &Context) {
  SMDiagnostic Fault;
  return checked(parseAssemblyString(Text, Fault, Context), Fault);
}

std::unique_ptr<Module> loadIR(const std::string &Path, LLVMContext &Context) {
  SMDiagnostic Fault;
  return checked(parseIRFile(Path, Fault, Context), Fault);
}

std::string print(const Module &M) {
  std::string Text;
  raw_string_ostream(Text) << M;
  return Text;
}

std::vector<CallBase *> callsIn(Module &M) {
  std::vector<CallBase *> Calls;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (isa<CallBase>(I) && !isa<IntrinsicInst>(I))
        Calls.push_back(cast<CallBase>(&I));
  return Calls;
}

TestModule::TestModule(const std::string &IR, const Config &C,
                       const std::string &Triple)
    : M(parseIR("target triple = \"" + Triple + "\"\n" + IR, Context)),
      R(*M, C) {}

std::string calling(const std::string &Declarations, const std::string &Calls) {
  return Declarations +
         "\ndefine void @test(i8* %p, i8** %out, i64 %n, i32 %i) {\n" + Calls +
         "\n  ret void\n}\n";
}

} // namespace allocfn::test
