// Each program under programs/ must report exactly what its comments mark, as
// in `malloc(8); // leak: 1 block`. NAME.yaml is its profile. What stands under
// `#ifdef UNTRACED` is compiled without the plugin. One that "Needs hooks" is
// linked with a sanitizer.

#include "Support/TestModule.h"
#include "Trace/Traced.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace allocfn::test {
namespace {

/// Returns the start of the report's line for each mark in \p Source.
std::vector<std::string> markedFindings(StringRef Name, StringRef Source) {
  Regex Mark(" // ((leak|mismatch|double free|false claim)(: .*)?)$");
  std::vector<std::string> Marked;
  unsigned Number = 0;
  for (StringRef Line : split(Source, '\n')) {
    ++Number;
    SmallVector<StringRef, 4> Parts;
    if (Mark.match(Line, &Parts))
      Marked.push_back((Name + ":" + Twine(Number) + ": " + Parts[1]).str());
  }
  return Marked;
}

std::vector<std::string> tracedPrograms() {
  std::vector<std::string> All = sourceFiles("unittests/Trace/programs", ".c");
  append_range(All, sourceFiles("unittests/Trace/programs", ".cpp"));
  return All;
}

class TracedProgram : public testing::TestWithParam<std::string> {};

TEST_P(TracedProgram, ReportsExactlyWhatIsMarked) {
  REQUIRE_SANITIZERS();
  REQUIRE_LLVM_TOOL("llvm-symbolizer");
  std::string Name = sys::path::filename(GetParam()).str();
  std::string Source = readFile(GetParam());
  std::string Profile = StringRef(GetParam()).rsplit('.').first.str() + ".yaml";
  Shell Here;
  Here.write(Name, Source);
  Here.output("test ! -f '" + Profile + "' || cp '" + Profile + "' own.yaml");
  if (StringRef(Source).contains("UNTRACED"))
    Here.output("clang -c -w -DUNTRACED -o untraced.o " + Name);

  const char *Sanitizer =
      StringRef(Source).contains("// Needs hooks") ? "-fsanitize=leak" : "";
  for (const char *Level : {"-O0", "-O2"}) {
    Here.output(CompileTraced + Level + " -o traced.o " + Name +
                "\nclang++ -fuse-ld=lld ./*.o -pthread -o program" +
                TraceRuntime + Sanitizer);
    Outcome Run = Here.run("ALLOCFN_TRACE=live "
                           "LSAN_OPTIONS=detect_leaks=0:allocator_may_return_"
                           "null=1 timeout 60 ./program");
    EXPECT_EQ(Run.Status, 0) << Level << "\n" << Run.Err;
    EXPECT_TRUE(contains(Run.Err, " exercised: "));
    std::vector<std::string> Missing = markedFindings(Name, Source);
    for (StringRef Line : split(StringRef(Run.Err).rtrim(), '\n')) {
      if (Line.take_front() == " " || Line.contains("WARNING: LeakSanitizer") ||
          Line.consume_front("allocfn-trace: "))
        continue;
      auto Found = find_if(Missing, [&](const std::string &Mark) {
        return Line.take_front(Mark.size()) == Mark;
      });
      if (Found == Missing.end())
        ADD_FAILURE() << Level << " reports what is not marked: " << Line.str();
      else
        Missing.erase(Found);
    }
    EXPECT_EQ(Missing, std::vector<std::string>()) << Level << "\n" << Run.Err;
  }
}

INSTANTIATE_TEST_SUITE_P(Trace, TracedProgram,
                         testing::ValuesIn(tracedPrograms()), nameOfFile);

} // namespace
} // namespace allocfn::test
