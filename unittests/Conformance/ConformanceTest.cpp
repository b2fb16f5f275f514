// Holds `allocfn scan --json` against the expectations in the IR files here.
// Above a function stand lines about its first call:
//
//   ; expect: VERDICT[|VERDICT] field=value ...
//   ; expect [OPTIONS]: VERDICT field=value ...
//
// `; llvm: 14-15` limits a file to those versions; the default is `15-`.

#include "Support/Compat.h"
#include "Support/Shell.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

using namespace llvm;

namespace allocfn::test {
namespace {

bool appliesToThisLLVM(StringRef Text) {
  StringRef Range = Text.split("\n; llvm: ").second.split('\n').first;
  auto [From, To] = (Range.empty() ? StringRef("15-") : Range).split('-');
  return std::stoul(From.str()) <= compat::LLVMMajor &&
         (To.empty() || compat::LLVMMajor <= std::stoul(To.str()));
}

std::vector<std::string> casesIn(const std::string &Folder) {
  std::vector<std::string> Paths;
  for (const std::string &Path :
       sourceFiles("unittests/Conformance/" + Folder, ".ll"))
    if (appliesToThisLLVM(readFile(Path)))
      Paths.push_back(Path);
  return Paths;
}

struct Expectation {
  StringRef Function;
  StringRef Words;
};

std::map<StringRef, std::vector<Expectation>> byOptions(StringRef Text) {
  std::map<StringRef, std::vector<Expectation>> All;
  std::vector<StringRef> Pending;
  for (StringRef Line : split(Text, '\n')) {
    if (Line.consume_front("; expect")) {
      Pending.push_back(Line);
    } else if (Line.consume_front("define ")) {
      for (StringRef Expect : std::exchange(Pending, {})) {
        auto [Options, Words] = Expect.split(": ");
        All[Options.trim(" []")].push_back(
            {Line.split('@').second.split('(').first, Words});
      }
    }
  }
  return All;
}

void checkCall(const json::Object &Call, StringRef Words) {
  auto [Verdicts, Fields] = Words.split(' ');
  std::string Verdict = field(Call, "verdict");
  EXPECT_TRUE(is_contained(split(Verdicts, '|'), Verdict))
      << Verdict << ": " << field(Call, "message");
  bool Identified = is_contained(
      split("recognized freestanding nobuiltin defined-here", ' '), Verdict);
  EXPECT_EQ(field(Call, "kind") != "null", Identified);
  while (!Fields.empty()) {
    auto [Key, Value] = Fields.split(' ').first.split('=');
    EXPECT_EQ(field(Call, Key), Value.str()) << Key.str();
    Fields = Fields.split(' ').second;
  }
}

class Conformance : public testing::TestWithParam<std::string> {};

TEST_P(Conformance, MeetsItsExpectations) {
  std::string Text = readFile(GetParam());
  auto All = byOptions(Text);
  ASSERT_FALSE(All.empty());
  for (const auto &[Options, Expectations] : All) {
    std::vector<json::Object> Calls = jsonLines(Shell().output(
        "file='" + GetParam() + "'; cd \"${file%/*}\"\n" +
        "allocfn scan --json --all " + Options.str() + " \"$file\""));
    for (const Expectation &Expected : Expectations) {
      SCOPED_TRACE((Expected.Function + " [" + Options + "]").str());
      auto Call = find_if(Calls, [&](const json::Object &Line) {
        return field(Line, "function") == Expected.Function;
      });
      ASSERT_NE(Call, Calls.end());
      checkCall(*Call, Expected.Words);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Rules, Conformance,
                         testing::ValuesIn(casesIn("rules")), nameOfFile);
INSTANTIATE_TEST_SUITE_P(Catalog, Conformance,
                         testing::ValuesIn(casesIn("catalog")), nameOfFile);

} // namespace
} // namespace allocfn::test
