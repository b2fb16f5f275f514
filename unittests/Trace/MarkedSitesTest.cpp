// Programs whose comments mark all that the tracer must report.

#include "Support/Compat.h"
#include "Support/Shell.h"
#include "Support/TestModule.h"
#include "Trace/Traced.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace llvm;

namespace allocfn::test {
namespace {

/// The tracer must report exactly the lines with a comment such as
/// "// leak: 2 blocks, 64 bytes" or "// mismatch: released by free".
void expectMarkedSites(const std::string &Name, const std::string &Profile) {
  std::string Source = readFile(sourcePath("unittests/Inputs/" + Name));
  std::set<std::string> Marked, Reported;
  unsigned Number = 0;
  for (StringRef Line : split(Source, '\n')) {
    ++Number;
    if (Line.contains("; // leak: ") || Line.contains("; // mismatch: "))
      Marked.insert(
          (Name + ":" + Twine(Number) + ": " + Line.split("// ").second).str());
  }
  Outcome Result = Shell().run(
      "cp \"$INPUTS/" + Name + "\" . && cp \"$INPUTS/" + Profile +
      "\" own.yaml && " + CompileTraced + Name + " -o a.o && clang++ a.o" +
      TraceRuntime + "-pthread && ALLOCFN_TRACE='live;callers=0' ./a.out");
  // Any line but those of the summary is a finding.
  for (StringRef Line : split(StringRef(Result.Err).rtrim(), '\n'))
    if (!compat::startsWith(Line, "allocfn-trace: "))
      Reported.insert(Line.split(", from ").first.split(" (line ").first.str());
  EXPECT_EQ(Result.Status, 0);
  EXPECT_EQ(Result.Out, "done\n");
  EXPECT_EQ(Reported, Marked);
}

// clang cannot load a sanitized plugin.
TEST(Unsanitized, TracingReportsExactlyTheMarkedSites) {
  REQUIRE_LLVM_TOOL("clang");
  expectMarkedSites("leaks.cpp", "arena.yaml");
}

TEST(Unsanitized, TracingFollowsEveryShapeOfCall) {
  REQUIRE_LLVM_TOOL("clang");
  expectMarkedSites("shapes.c", "shapes.yaml");
}

} // namespace
} // namespace allocfn::test
