// A correct program does the same with the plugin, in clang or by name, as
// without it: the folders under same-output/, and seeded random programs.

#include "Plugin/Builds.h"
#include "Plugin/PoolProgram.h"
#include "Support/TestModule.h"

using namespace llvm;

namespace allocfn::test {
namespace {

class SameOutput : public testing::TestWithParam<std::string> {};

TEST_P(SameOutput, WithAndWithoutThePlugin) {
  REQUIRE_LLVM_TOOL("clang");
  REQUIRE_LLVM_TOOL("ld.lld");
  REQUIRE_LLVM_TOOL("opt");
  Shell Here;
  Here.output("cp '" + GetParam() + "'/* .");
  REQUIRE(
      "echo 'int main(void) {}' | clang -x c - $(sed -n 's|^// link: ||p' '" +
          GetParam() + "/main.c')",
      "the libraries that main.c links");
  for (const std::string &Flags : FlagSets)
    EXPECT_TRUE(behavesTheSame(Here, "-O2 " + Flags));
  EXPECT_TRUE(behavesTheSame(Here, "-O1 -D_FORTIFY_SOURCE=2"));
  EXPECT_TRUE(behavesTheSame(
      Here, "-O3 -fsanitize=object-size,local-bounds -fsanitize-trap=all"));
  // For a fat object, a newer clang runs two pipelines on one module.
  if (Here.run("ld.lld --help | grep -q fat-lto-objects").Status == 0) {
    EXPECT_TRUE(behavesTheSame(Here, "-O2 -flto -ffat-lto-objects"));
  }
}

INSTANTIATE_TEST_SUITE_P(
    Plugin, SameOutput,
    testing::ValuesIn(sourceFiles("unittests/Plugin/same-output")), nameOfFile);

/// ALLOCFN_PLUGIN_SEEDS asks for a longer run.
unsigned seeds() {
  const char *Count = std::getenv("ALLOCFN_PLUGIN_SEEDS");
  return Count ? std::stoul(Count) : 6;
}

class RandomPool : public testing::TestWithParam<unsigned> {};

TEST_P(RandomPool, DoesTheSameWithAndWithoutThePlugin) {
  REQUIRE_LLVM_TOOL("clang");
  REQUIRE_LLVM_TOOL("ld.lld");
  REQUIRE_LLVM_TOOL("opt");
  Shell Here;
  for (const auto &[Name, Text] : poolProgram(GetParam()))
    Here.write(Name, Text);
  const std::string Levels[] = {"-O2", "-O1", "-O2", "-Os", "-O2", "-O3"};
  for (const std::string &Flags : FlagSets) {
    EXPECT_TRUE(behavesTheSame(Here, Levels[GetParam() % std::size(Levels)] +
                                         " -Rpass=allocfn " + Flags));
    // A plugin that did nothing would pass too.
    EXPECT_TRUE(contains(readFile(Here.path("messages")), "annotated 'pool_"));
  }
}

INSTANTIATE_TEST_SUITE_P(Plugin, RandomPool, testing::Range(0U, seeds()));

} // namespace
} // namespace allocfn::test
