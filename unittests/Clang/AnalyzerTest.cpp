// AllocFnClang.so in the real clang. A file in cases/ has its profile beside
// it, and marks each line that must get a warning or a remark. No other may.

#include "Support/Shell.h"
#include "Support/TestModule.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

using namespace llvm;

#define REQUIRE_ANALYZER_PLUGIN()                                              \
  REQUIRE("test -f \"$BUILD/lib/AllocFnClang.so\" -a -x \"$LLVM_BIN/clang\"",  \
          "clang and its headers")

namespace allocfn::test {
namespace {

const std::string ClangWithProfile =
    "$PLUGIN_HOST clang -fplugin=\"$BUILD/lib/AllocFnClang.so\" ";

const std::string LeakingProject =
    "echo 'struct pool; void *pool_calloc(struct pool *, unsigned long, "
    "unsigned long); void f(struct pool *p) { pool_calloc(p, 1, 8); }' >a.c\n"
    "cp \"$SOURCE/examples/pool.yaml\" .\n";

/// Returns what follows \p Mark, by the number of the line that it speaks of.
std::map<std::string, std::string> marksIn(StringRef Source, StringRef Mark) {
  std::map<std::string, std::string> Marks;
  unsigned Number = 0;
  for (StringRef Line : split(Source, '\n'))
    if (++Number; Line.contains(Mark))
      Marks[utostr(Number)] = Line.split(Mark).second.str();
  return Marks;
}

void expectMessages(std::map<std::string, std::string> Wanted, StringRef Output,
                    StringRef Level) {
  for (StringRef Line : split(Output, '\n')) {
    if (!Line.contains(Level))
      continue;
    auto Mark = Wanted.find(Line.split(':').second.split(':').first.str());
    if (Mark != Wanted.end() && Line.contains(Mark->second))
      Wanted.erase(Mark);
    else
      ADD_FAILURE() << "unexpected: " << Line.str();
  }
  for (const auto &[Number, Text] : Wanted)
    ADD_FAILURE() << "line " << Number << " lacks: " << Text;
}

class AnalyzerCase : public testing::TestWithParam<std::string> {};

TEST_P(AnalyzerCase, GetsTheMarkedMessagesAndNoOthers) {
  REQUIRE_ANALYZER_PLUGIN();
  const std::string &File = GetParam();
  std::string Stem = File.substr(0, File.find('.'));
  std::string Output = Shell().output(
      "cd \"$SOURCE/unittests/Clang/cases\"\n"
      "export ALLOCFN_OPTIONS='config=" +
      Stem + ".yaml; explain'\n" + ClangWithProfile +
      "--analyze -o /dev/null -fno-caret-diagnostics " + File + " 2>&1");
  std::string Source = readFile(sourcePath("unittests/Clang/cases/" + File));
  expectMessages(marksIn(Source, "// BUG: "), Output, ": warning: ");
  expectMessages(marksIn(Source, "// LEFT OUT: "), Output, ": remark: ");
}

INSTANTIATE_TEST_SUITE_P(Clang, AnalyzerCase,
                         testing::Values("bodies.cpp", "functions.c", "hooks.c",
                                         "library.c", "limits.c",
                                         "methods.cpp"),
                         nameOfFile);

TEST(Analyzer, SaysWhatItLeftOutOnlyOnRequest) {
  REQUIRE_ANALYZER_PLUGIN();
  std::string Output =
      Shell().output("cp \"$SOURCE\"/unittests/Clang/cases/limits.* .\n"
                     "ALLOCFN_OPTIONS='trace;config=limits.yaml' " +
                     ClangWithProfile + "--analyze limits.c 2>&1");
  EXPECT_TRUE(contains(Output, "leak"));
  EXPECT_FALSE(contains(Output, "remark"));
}

TEST(Analyzer, FailsOnABadProfile) {
  REQUIRE_ANALYZER_PLUGIN();
  Outcome Result =
      Shell().run(LeakingProject + "ALLOCFN_OPTIONS=config=no.yaml " +
                  ClangWithProfile + "--analyze a.c");
  EXPECT_EQ(Result.Status, 1);
  EXPECT_TRUE(contains(Result.Err, "error: allocfn: no.yaml"));
}

TEST(Analyzer, PluginChangesNoGeneratedCode) {
  REQUIRE_ANALYZER_PLUGIN();
  Shell Here;
  const std::string Compile =
      "-S -emit-llvm -o - \"$SOURCE/unittests/Clang/cases/hooks.c\"";
  EXPECT_EQ(Here.output("ALLOCFN_OPTIONS=\"config=$SOURCE/unittests/Clang/"
                        "cases/hooks.yaml\" " +
                        ClangWithProfile + Compile),
            Here.output("clang " + Compile));
}

TEST(Analyzer, RunsUnderAllocfnCc) {
  REQUIRE_ANALYZER_PLUGIN();
  Shell Here;
  EXPECT_EQ(Here.output(LeakingProject + "clang --analyze a.c 2>&1"), "");
  Here.write("hosted", "#!/bin/sh\nexec $PLUGIN_HOST clang \"$@\"\n");
  EXPECT_TRUE(contains(Here.output("chmod +x hosted\n"
                                   "ALLOCFN_CLANG=./hosted allocfn cc --config "
                                   "pool.yaml --analyze a.c 2>&1"),
                       "leak"));
}

TEST(Analyzer, AllocfnCcPrintsThePathAndWritesAFileOnlyOnRequest) {
  REQUIRE_ANALYZER_PLUGIN();
  Shell Here;
  Here.write("hosted", "#!/bin/sh\nexec $PLUGIN_HOST clang \"$@\"\n");
  Here.output(LeakingProject + "chmod +x hosted");
  const std::string Analyze =
      "ALLOCFN_CLANG=./hosted allocfn cc --config pool.yaml --analyze a.c ";
  EXPECT_TRUE(contains(Here.output(Analyze + "2>&1; test ! -e a.plist"),
                       "note: Memory is allocated"));
  Here.output(Analyze + "-o b.plist; grep -q leak b.plist");
  Here.output(Analyze + "--analyzer-output plist; grep -q leak a.plist");
}

TEST(Analyzer, RunsUnderScanBuild) {
  REQUIRE_ANALYZER_PLUGIN();
  REQUIRE_LLVM_TOOL("scan-build");
  EXPECT_TRUE(contains(
      Shell().output(LeakingProject +
                     "ALLOCFN_OPTIONS=config=$PWD/pool.yaml $PLUGIN_HOST "
                     "scan-build -o reports --use-cc=clang -load-plugin "
                     "\"$BUILD/lib/AllocFnClang.so\" sh -c '$CC -c a.c'"),
      "1 bug found"));
}

} // namespace
} // namespace allocfn::test
