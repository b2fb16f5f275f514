// Programs print the same after allocfn-inline, in the real opt.

#include "Plugin/Builds.h"
#include "Support/TestModule.h"

using namespace llvm;

namespace allocfn::test {
namespace {

/// Compiles a file of programs/ at -O0 and inlines it. Returns the remarks.
std::string inlineProgram(const Shell &Here, const std::string &Compiler,
                          const std::string &File) {
  std::string Remarks = Here.output(
      "cp \"$SOURCE\"/unittests/Inline/programs/* .\n" + Compiler +
      " -g -c -emit-llvm " + File + " -o before.bc\n" + OptWithPlugin +
      "-passes='allocfn-inline<config=profile.yaml>' -pass-remarks-missed="
      "allocfn before.bc -o after.bc 2>&1");
  auto Run = [&](const std::string &Arguments) {
    return Here.output(Compiler + " " + Arguments + " -o program\n./program");
  };
  std::string Expected = Run("before.bc");
  EXPECT_TRUE(contains(Expected, "done\n"));
  EXPECT_EQ(Run("after.bc"), Expected);
  // Without optnone, so that the optimizer works on the copies.
  Here.output(
      Compiler + " -O2 -Xclang -disable-llvm-passes -c -emit-llvm " + File +
      " -o early.bc\n" + OptWithPlugin +
      "-passes='allocfn-inline<config=profile.yaml>' early.bc -o o2.bc");
  EXPECT_EQ(Run("-O2 o2.bc"), Expected);
  return Remarks;
}

/// Returns how often `main` calls \p Callee before the pass and after it.
std::pair<int, int> callsFromMain(const Shell &Here, StringRef Callee) {
  auto Count = [&](const std::string &File) {
    LLVMContext Context;
    std::unique_ptr<Module> M = loadIR(Here.path(File), Context);
    return static_cast<int>(count_if(callsIn(*M), [&](const CallBase *Call) {
      return Call->getFunction()->getName() == "main" &&
             Call->getCalledOperand()->getName() == Callee;
    }));
  };
  return {Count("before.bc"), Count("after.bc")};
}

TEST(InlinedProgram, InCPrintsTheSameAndHasASiteForEachCall) {
  REQUIRE_LLVM_TOOL("clang");
  REQUIRE_LLVM_TOOL("opt");
  Shell Here;
  std::string Remarks = inlineProgram(Here, "clang", "wrappers.c");
  EXPECT_EQ(callsFromMain(Here, "malloc"), std::pair(0, 7));
  EXPECT_EQ(callsFromMain(Here, "pool_get"), std::pair(0, 2));
  for (const char *Part :
       {"wrappers.c:", "'tree_new': the call is recursive",
        "'format': it reads variable arguments", "such as setjmp",
        "'pool_get': it hands out memory that it holds"})
    EXPECT_TRUE(contains(Remarks, Part));
}

TEST(InlinedProgram, InCxxUnwindsTheSame) {
  REQUIRE_LLVM_TOOL("clang++");
  REQUIRE_LLVM_TOOL("opt");
  Shell Here;
  EXPECT_EQ(inlineProgram(Here, "clang++", "factory.cpp"), "");
  EXPECT_EQ(callsFromMain(Here, "_Znwm"), std::pair(0, 2));
}

} // namespace
} // namespace allocfn::test
