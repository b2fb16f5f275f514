// Each program under unchanged/ is correct, and must behave the same when it is
// traced. NAME.lib.c is an untraced library of NAME.c. A line with the comment
// "leak" must be in LeakSanitizer's report.

#include "Support/TestModule.h"
#include "Trace/Traced.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace allocfn::test {
namespace {

std::vector<std::string> correctPrograms() {
  std::vector<std::string> All = sourceFiles("unittests/Trace/unchanged", ".c");
  append_range(All, sourceFiles("unittests/Trace/unchanged", ".cpp"));
  erase_if(All, [](StringRef Path) { return Path.contains(".lib."); });
  return All;
}

/// The output has the status, and the files that the program wrote.
Outcome runInFolder(const Shell &Here, const std::string &Program) {
  return Here.run("rm -rf run; mkdir run; cd run; timeout 60 ../" + Program +
                  " || echo \"exit $?\"; grep -r '' . || true");
}

class CorrectProgram : public testing::TestWithParam<std::string> {};

TEST_P(CorrectProgram, BehavesTheSameAndHasNoFinding) {
  REQUIRE_SANITIZERS();
  std::string Name = sys::path::filename(GetParam()).str();
  std::string Source = readFile(GetParam());
  std::string Library =
      StringRef(GetParam()).rsplit('.').first.str() + ".lib.c";
  Shell Here;
  Here.write(Name, Source);
  Here.output("cp \"$SOURCE/unittests/Trace/unchanged/pool.yaml\" own.yaml\n"
              "clang -shared -fPIC -o lib.so -x c $(ls '" +
              Library + "' || echo /dev/null)");
  for (std::string Flag : {"-O0", "-fsanitize=leak", "-fsanitize=undefined"}) {
    if (StringRef(Source).contains("// not with: " + Flag))
      continue;
    std::string Link = "\nclang++ -fuse-ld=lld " + Flag +
                       " a.o -Wl,--no-as-needed \"$PWD/lib.so\" -o ";
    std::string Input = Flag + " -o a.o " + Name;
    Here.output("clang -c -g -w " + Input + Link + "plain\n" + CompileTraced +
                Input + Link + "traced" + TraceRuntime);
    Outcome Traced = runInFolder(Here, "traced");
    EXPECT_EQ(Traced.Out, runInFolder(Here, "plain").Out) << Flag;
    for (const char *Kind : {"leak", "mismatch", "double free", "false claim"})
      EXPECT_FALSE(contains(Traced.Err, ": " + std::string(Kind) + ": "));
    unsigned Number = 0;
    for (StringRef Line : split(Source, '\n'))
      if (++Number; Line.contains("; // leak") && Flag == "-fsanitize=leak") {
        EXPECT_TRUE(contains(Traced.Err, Name + ":" + utostr(Number)));
      }
  }
}

INSTANTIATE_TEST_SUITE_P(Unsanitized, CorrectProgram,
                         testing::ValuesIn(correctPrograms()), nameOfFile);

} // namespace
} // namespace allocfn::test
