// Holds `allocfn scan --json` against the expectations in the IR, C and C++
// files here. Above a function stand comments about its first call:
//
//   ; expect: VERDICT[|VERDICT] field=value field!=value ...
//   // expect [OPTIONS]: VERDICT field=value ...
//
// A C or C++ file tests inference. It is compiled at -O0 and at -O2, and
// `allocfn infer OPTIONS` runs on each. The expectations must hold for the -O0
// module with either profile. Other comments say how a case is run:
//
//   ; llvm: 14-15       only with those versions; the default is `15-`
//   ; infer             this IR file tests inference too
//   // flags: -std=c11  for clang
//   // with: other.c    further files of the program, which are no cases
//
// A case goes in the folder of its subject:
//
//   rules        the recognizer's verdicts, and what a profile can say
//   catalog      the shipped tables
//   front-ends   IR as front ends other than clang write it
//   proofs       what `infer` proves or refuses
//   assumptions  what `infer --assume` adds
//   shapes       allocators as real programs write them, inferred from -O0 only

#include "Support/Compat.h"
#include "Support/Shell.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <map>
#include <set>

using namespace llvm;

namespace allocfn::test {
namespace {

/// Returns the words of each comment `KEY: WORDS...`.
std::vector<std::string> directive(StringRef Text, StringRef Key) {
  SmallVector<StringRef, 4> Words;
  for (StringRef Line : split(Text, '\n'))
    if ((Line.consume_front("; ") || Line.consume_front("// ")) &&
        Line.consume_front(Key) && Line.consume_front(": "))
      SplitString(Line, Words);
  return {Words.begin(), Words.end()};
}

bool appliesToThisLLVM(StringRef Text) {
  std::vector<std::string> Range = directive(Text, "llvm");
  auto [From, To] = (Range.empty() ? StringRef("15-") : Range[0]).split('-');
  return std::stoul(From.str()) <= compat::LLVMMajor &&
         (To.empty() || compat::LLVMMajor <= std::stoul(To.str()));
}

std::vector<std::string> casesIn(const std::string &Folder) {
  std::vector<std::string> Paths;
  std::set<std::string> Companions;
  for (const std::string &Path :
       sourceFiles("unittests/Conformance/" + Folder)) {
    StringRef Extension = sys::path::extension(Path);
    if (Extension == ".yaml" || Extension == ".h")
      continue;
    std::string Text = readFile(Path);
    for (const std::string &Name : directive(Text, "with"))
      Companions.insert(Name);
    if (appliesToThisLLVM(Text))
      Paths.push_back(Path);
  }
  erase_if(Paths, [&](const std::string &Path) {
    return Companions.count(sys::path::filename(Path).str());
  });
  return Paths;
}

struct Expectation {
  StringRef Function;
  StringRef Words;
};

/// Returns the name of the function that starts on \p Line, or nothing.
StringRef functionDefinedBy(StringRef Line) {
  StringRef Head = Line.split('(').first;
  if (Line.consume_front("define "))
    return Line.split('@').second.split('(').first;
  SmallVector<StringRef, 2> Groups;
  bool IsFunction =
      Head != Line &&
      Regex("^[A-Za-z_].*[ *]([A-Za-z0-9_]+)$").match(Head, &Groups);
  return IsFunction ? Groups[1] : "";
}

std::map<StringRef, std::vector<Expectation>> byOptions(StringRef Text) {
  std::map<StringRef, std::vector<Expectation>> All;
  std::vector<StringRef> Pending;
  for (StringRef Line : split(Text, '\n')) {
    if (Line.consume_front("; expect") || Line.consume_front("// expect")) {
      Pending.push_back(Line);
    } else if (StringRef Name = functionDefinedBy(Line); !Name.empty()) {
      for (StringRef Expect : std::exchange(Pending, {})) {
        auto [Options, Words] = Expect.split(": ");
        All[Options.trim(" []")].push_back({Name, Words});
      }
    }
  }
  EXPECT_TRUE(Pending.empty()) << "no function follows the last expectation";
  return All;
}

void checkCall(const json::Object &Call, StringRef Words) {
  auto [Verdicts, Fields] = Words.split(' ');
  std::string Verdict = field(Call, "verdict");
  EXPECT_TRUE(is_contained(split(Verdicts, '|'), Verdict))
      << Verdict << ": " << field(Call, "message");
  bool Identified = is_contained(
      split("recognized freestanding nobuiltin defined-here assumed", ' '),
      Verdict);
  EXPECT_EQ(field(Call, "kind") != "null", Identified);
  // With a choice of verdicts, the fields speak of those that identify.
  for (; Identified && !Fields.empty(); Fields = Fields.split(' ').second) {
    StringRef Word = Fields.split(' ').first;
    auto [Key, Value] = Word.split('=');
    bool Equal = !Key.consume_back("!");
    EXPECT_TRUE(Call.get(Key)) << "there is no field " << Key.str();
    EXPECT_EQ(field(Call, Key) == Value, Equal)
        << "expected " << Word.str() << ", found " << field(Call, Key);
  }
}

void checkScan(const std::string &Json, ArrayRef<Expectation> Expectations) {
  std::vector<json::Object> Calls = jsonLines(Json);
  for (const Expectation &Expected : Expectations) {
    SCOPED_TRACE(Expected.Function.str());
    auto Call = find_if(Calls, [&](const json::Object &Line) {
      return field(Line, "function") == Expected.Function;
    });
    ASSERT_NE(Call, Calls.end());
    checkCall(*Call, Expected.Words);
  }
}

/// The modules of a program. The first is the case's own.
using ModuleFiles = std::vector<std::string>;

class Conformance : public testing::TestWithParam<std::string> {
protected:
  /// Runs \p Command beside the case. $out is a scratch folder.
  std::string run(const std::string &Command) const {
    return Scratch.output("out=$PWD; cd '" +
                          sys::path::parent_path(GetParam()).str() + "'\n" +
                          Command);
  }

  ModuleFiles compile(ArrayRef<std::string> Sources, const std::string &Level,
                      const std::string &Flags) const {
    ModuleFiles Modules;
    for (const std::string &Source : Sources) {
      Modules.push_back("\"$out\"/" + Source + Level + ".bc");
      run("clang " + Level + " -w -fno-inline -c -emit-llvm " + Flags + " " +
          Source + " -o " + Modules.back());
    }
    return Modules;
  }

  /// Scans \p Scanned with the profile that is inferred from \p Modules.
  std::string inferAndScan(StringRef Options, const ModuleFiles &Modules,
                           const std::string &Scanned) const {
    run("allocfn infer " + Options.str() + " " + join(Modules, " ") +
        " >\"$out/inferred.yaml\"");
    std::string Scan = "allocfn scan --json --all";
    for (StringRef Option : split(Options, ' '))
      if (Option != "--assume")
        Scan += " " + Option.str();
    return run(Scan + " --config \"$out/inferred.yaml\" " + Scanned);
  }

private:
  Shell Scratch;
};

TEST_P(Conformance, MeetsItsExpectations) {
  std::string Text = readFile(GetParam());
  auto All = byOptions(Text);
  ASSERT_FALSE(All.empty());
  std::vector<std::string> Sources = directive(Text, "with");
  Sources.insert(Sources.begin(), sys::path::filename(GetParam()).str());

  // What inference runs on. There is none if the case only scans.
  std::vector<ModuleFiles> Builds;
  if (sys::path::extension(GetParam()) != ".ll") {
    REQUIRE_LLVM_TOOL("clang");
    std::string Flags = join(directive(Text, "flags"), " ");
    Builds = {compile(Sources, "-O0", Flags)};
    if (sys::path::filename(sys::path::parent_path(GetParam())) != "shapes")
      Builds.push_back(compile(Sources, "-O2", Flags));
  } else if (is_contained(split(Text, '\n'), "; infer")) {
    Builds = {Sources};
  }

  for (const auto &[Options, Expectations] : All) {
    SCOPED_TRACE("[" + Options.str() + "]");
    if (Builds.empty())
      checkScan(
          run("allocfn scan --json --all " + Options.str() + " " + Sources[0]),
          Expectations);
    for (const ModuleFiles &Modules : Builds) {
      SCOPED_TRACE(Modules[0]);
      checkScan(inferAndScan(Options, Modules, Builds[0][0]), Expectations);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Rules, Conformance,
                         testing::ValuesIn(casesIn("rules")), nameOfFile);
INSTANTIATE_TEST_SUITE_P(Catalog, Conformance,
                         testing::ValuesIn(casesIn("catalog")), nameOfFile);
INSTANTIATE_TEST_SUITE_P(FrontEnds, Conformance,
                         testing::ValuesIn(casesIn("front-ends")), nameOfFile);
INSTANTIATE_TEST_SUITE_P(Proofs, Conformance,
                         testing::ValuesIn(casesIn("proofs")), nameOfFile);
INSTANTIATE_TEST_SUITE_P(Assumptions, Conformance,
                         testing::ValuesIn(casesIn("assumptions")), nameOfFile);
INSTANTIATE_TEST_SUITE_P(Shapes, Conformance,
                         testing::ValuesIn(casesIn("shapes")), nameOfFile);

} // namespace
} // namespace allocfn::test
