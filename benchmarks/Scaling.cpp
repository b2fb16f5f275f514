// What ten times the input costs. Times are also taken within this process,
// where the start-up of a program cannot flatter them.

#include "Suite.h"
#include "allocfn/Infer.h"
#include "allocfn/Recognizer.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"

#include <fstream>

using namespace llvm;

namespace allocfn::bench {

std::string makeProfile(unsigned Count) {
  const char *Verbs[] = {"alloc", "new", "create", "get", "make"};
  std::string Text = "format: 1\nfamily: pool\nfunctions:\n";
  for (unsigned I = 0; I < Count; ++I)
    Text += ("  - declare: void *p" + Twine(I) + "_" + Verbs[I % 5] +
             "(size_t count, size_t size)\n    kind: alloc\n"
             "    size: count * size\n    on-failure: returns-null\n")
                .str();
  return Text;
}

/// Each function wraps the next, and the last malloc. Each also frees a block.
static std::string makeChain(unsigned Count) {
  std::string Text = "declare i8* @malloc(i64)\ndeclare void @free(i8*)\n";
  for (unsigned I = 0; I < Count; ++I)
    Text += ("define i8* @w" + Twine(I) +
             "(i64 %n) {\n"
             "  %t = call i8* @malloc(i64 8)\n  call void @free(i8* %t)\n"
             "  %r = call i8* @" +
             (I + 1 < Count ? "w" + std::to_string(I + 1) : "malloc") +
             "(i64 %n)\n  ret i8* %r\n}\n")
                .str();
  return Text;
}

static void addSize(unsigned Count, const std::string &Scratch) {
  struct Chain {
    LLVMContext Context;
    std::unique_ptr<Module> M;
  };
  auto In = std::make_shared<Chain>();
  SMDiagnostic Fault;
  In->M = parseAssemblyString(makeChain(Count), Fault, In->Context);
  std::string Size = " " + std::to_string(Count) + "/generated";

  measure("queries" + Size, [In] {
    Recognizer R(*In->M);
    benchmark::DoNotOptimize(R.directCalls(*In->M));
    for (const Function &F : *In->M)
      for (const Instruction &I : instructions(F))
        if (const auto *Call = dyn_cast<CallBase>(&I))
          benchmark::DoNotOptimize(R.explain(*Call));
  });
  measure("infer" + Size, [In] {
    benchmark::DoNotOptimize(ExitOnError()(inferWrappers(In->M.get())));
  });
  measure("load" + Size, [In, Text = makeProfile(Count)] {
    Config C;
    cantFail(C.addText(Text, "generated"));
    benchmark::DoNotOptimize(Recognizer(*In->M, C));
  });

  std::string Path = Scratch + "/" + std::to_string(Count);
  std::ofstream(Path + ".ll") << makeChain(Count);
  std::ofstream(Path + ".yaml") << makeProfile(Count);
  measureProgram("allocfn scan" + Size, {ALLOCFN_TOOL, "scan", Path + ".ll"});
  measureProgram("allocfn infer" + Size, {ALLOCFN_TOOL, "infer", Path + ".ll"});
  measureProgram("allocfn lint" + Size, {ALLOCFN_TOOL, "lint", Path + ".yaml"});
}

void addScaling(const std::string &Scratch, std::vector<Ratio> &Ratios) {
  for (unsigned Count : {1'000, 10'000})
    addSize(Count, Scratch);
  auto Add = [&](const char *Title, const std::string &Name,
                 const char *What = "") {
    Ratios.push_back(
        {Title, Name + " 10000" + What, Name + " 1000" + What, {"generated"}});
  };
  Add("times the time: queries on ten times the module", "queries");
  Add("times the time: allocfn scan on ten times the module", "allocfn scan");
  Add("times the memory: allocfn scan on ten times the module", "allocfn scan",
      " memory");
  Add("times the time: loading ten times the profile", "load");
  Add("times the memory: allocfn lint on ten times the profile", "allocfn lint",
      " memory");
  Add("times the time: inference on a chain of 10,000 wrappers, against 1,000",
      "infer");
  Add("times the memory: allocfn infer on those chains", "allocfn infer",
      " memory");
}

} // namespace allocfn::bench
