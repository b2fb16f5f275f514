// The `like` key, and Config::addLike.

#include "Recognizer/EntryView.h"
#include "Recognizer/Rules.h"
#include "Support/Shell.h"
#include "Support/TestModule.h"
#include "Table/FactSpeller.h"

using namespace llvm;

namespace allocfn::test {
namespace {

/// Returns, on one line, the entries for `my` without their defaults.
std::string entriesForMy(const Config &C, const char *Target = Linux64) {
  Recognizer R(Triple(Target), DataLayout(""), C);
  std::string Text;
  for (const HeapFunction &F : R.allEntries()) {
    if (F.symbol() != "my")
      continue;
    detail::EntryView E(F);
    Text += Text.empty() ? "" : " | ";
    Text += toString(E->Kind).str() + " " + F.family().str();
    for (const detail::SpelledFact &Fact : detail::spellFacts(*E)) {
      if (Fact.IsDefault || Fact.Key == "kind" || Fact.Key == "family" ||
          Fact.Key == "result")
        continue;
      Text += ", " + Fact.Key.str();
      if (const auto *Value = std::get_if<std::string>(&Fact.Value))
        Text += ": " + *Value;
    }
  }
  return Text;
}

std::string likeFile(const std::string &Entries, const std::string &Keys = "") {
  return Keys + "\nfunctions: [" + Entries + "]";
}

std::string written(const std::string &Entries, const std::string &Keys = "") {
  return entriesForMy(profile(likeFile(Entries, Keys)));
}

const std::string LikeMalloc = "alloc malloc, size: arg0, contents: "
                               "uninitialized, on-failure: returns-null";

TEST(Like, TakesPrototypeAndFactsButNothingThatLicensesAnOptimization) {
  EXPECT_EQ(written("{symbols: [my], like: malloc}"), LikeMalloc);
  Config C;
  check(C.addLike("my", "malloc"));
  EXPECT_EQ(entriesForMy(C), LikeMalloc);
  TestModule T(calling("declare i8* @my(i64)", "call i8* @my(i64 24)"), C);
  EXPECT_EQ(T.verdict(), Verdict::Recognized);
  EXPECT_EQ(T.heap().constantSize(), 24U);
  EXPECT_FALSE(T.heap().isHosted());
  EXPECT_FALSE(T.heap().isRemovable());
  EXPECT_EQ(T.heap().otherEffects(), OtherEffects::Unknown);
  TestModule Wrong(calling("declare i8* @my(i32)", "call i8* @my(i32 24)"), C);
  EXPECT_EQ(Wrong.verdict(), Verdict::PrototypeMismatch);
}

TEST(Like, TakesAnAssumptionAndNotAUsersPromises) {
  EXPECT_EQ(written("{declare: void *a(), kind: alloc, family: f, hosted: true,"
                    " removable: true, other-effects: none, assumed: it is}, "
                    "{symbols: b, like: a}, {symbols: my, like: b}"),
            "alloc f, assumed: it is");
  EXPECT_EQ(written("{declare: void *a(), kind: alloc, removable: false}, "
                    "{symbols: my, like: a}",
                    "family: f\nremovable: true"),
            "alloc f");
}

TEST(Like, NeverTakesMovable) {
  EXPECT_EQ(
      written("{declare: void *my(), kind: alloc}", "family: f\nmovable: true"),
      "alloc f, movable");
  EXPECT_EQ(written("{declare: void *a(), kind: alloc, movable: true}, "
                    "{symbols: my, like: a}",
                    "family: f"),
            "alloc f");
}

TEST(Like, NeverTakesTouches) {
  EXPECT_EQ(written("{declare: void *a(), kind: alloc, touches: []}, "
                    "{declare: void *my(void *kept), like: a}",
                    "family: f"),
            "alloc f");
}

TEST(Like, OtherKeysOverrideAndDropWhatTheyContradict) {
  EXPECT_EQ(written("{symbols: my, like: calloc, family: f, min-size: count, "
                    "zeroed-if: size, on-failure: unknown}"),
            "alloc f, min-size: arg0, zeroed-if: arg1 != 0");
  EXPECT_EQ(written("{symbols: my, like: strdup, contents: zeroed}"),
            "alloc malloc, size: strlen(arg0) + 1, contents: zeroed, "
            "on-failure: returns-null");
  EXPECT_EQ(written("{symbols: my, like: realloc, kind: alloc, copies: block, "
                    "when: {os: linux}}"),
            "alloc malloc, size: arg1, copies: arg0, on-failure: returns-null");
}

TEST(Like, AFilesDefaultOverridesOnlyAnEntryOfAnotherFile) {
  EXPECT_EQ(written("{symbols: my, like: free}", "family: f"),
            "free f, releases: arg0");
  EXPECT_EQ(written("{declare: void a(void *), kind: free, family: g}, "
                    "{symbols: my, like: a}",
                    "family: f"),
            "free g, releases: arg0");
}

TEST(Like, FactsFollowTheNamesOfANewDeclaration) {
  EXPECT_TRUE(contains(written("{declare: 'void *my(size_t size, size_t a)', "
                               "like: aligned_alloc}"),
                       "size: arg0, align: arg1"));
  EXPECT_TRUE(contains(
      written("{declare: 'void *my(void *heap, size_t)', like: malloc}"),
      "size: arg1"));
  EXPECT_TRUE(contains(
      errorsOf(likeFile("{declare: 'void *my(size_t n, size_t a)', like: "
                        "aligned_alloc}")),
      "'size' of 'aligned_alloc' reads its parameter 'size'"));
  EXPECT_TRUE(contains(
      errorsOf(likeFile("{declare: 'int my(void **out, size_t size)', like: "
                        "malloc}")),
      "may be a status"));
}

TEST(Like, TakesEveryCaseAndPrototypeWithItsWhen) {
  Config C = profile(likeFile("{symbols: my, like: realloc}"));
  EXPECT_FALSE(contains(entriesForMy(C), "on-zero-size"));
  EXPECT_TRUE(contains(entriesForMy(C, "x86_64-pc-windows-msvc"),
                       "on-zero-size: frees"));
  C = profile(likeFile("{symbols: my, like: mmap}"));
  EXPECT_FALSE(contains(entriesForMy(C), " | "));
  EXPECT_TRUE(contains(entriesForMy(C, Linux32), " | "));

  std::string Cases = "{declare: 'void *a(void *p, size_t n)', kind: realloc}, "
                      "{declare: 'void *a(void *p, size_t n)', kind: free, "
                      "only-if: n == 0}, ";
  EXPECT_EQ(
      written(Cases + "{symbols: my, like: a, contents: zeroed}", "family: f"),
      "realloc f, releases: arg0, contents: zeroed | "
      "free f, only-if: arg1 == 0, releases: arg0");
  EXPECT_EQ(written(Cases + "{symbols: my, like: a, kind: free}", "family: f"),
            "free f, only-if: arg1 == 0, releases: arg0");
}

TEST(Like, KeepsTheTargetsOfAnEarlierFile) {
  Config C;
  for (std::string OS : {"linux", "windows"})
    check(C.addText("format: 1\nwhen: {os: " + OS + "}\nfamily: " + OS +
                        likeFile("{declare: void *a(), kind: alloc}"),
                    OS));
  check(C.addLike("my", "a"));
  EXPECT_EQ(entriesForMy(C), "alloc linux");
  EXPECT_EQ(entriesForMy(C, "x86_64-pc-windows-msvc"), "alloc windows");
  EXPECT_EQ(entriesForMy(C, "arm64-apple-macosx"), "");
}

TEST(Like, AHookGivesAHookUnlessItIsDeclaredAnew) {
  Recognizer R(
      Triple(Linux64), DataLayout(""),
      profile(likeFile("{declare: void *(*a)(size_t n), like: malloc},"
                       "{symbols: slot+8, like: a}, "
                       "{declare: void *my(size_t n), like: slot+8}")));
  std::string Hooks;
  for (const HeapFunction &F : R.allEntries())
    if (F.source() == "test.yaml")
      Hooks += F.symbol().str() + (F.isHook() ? " is a hook; " : " is not; ");
  EXPECT_EQ(Hooks, "my is not; a is a hook; slot+8 is a hook; ");
}

TEST(Like, KeepsForbiddenPairsApart) {
  Config C;
  check(C.addLike("get", "valloc"));
  check(C.addLike("plain", "malloc"));
  check(C.addLike("put", "free_sized"));
  TestModule T(calling("declare i8* @get(i64)\ndeclare i8* @plain(i64)\n"
                       "declare void @put(i8*, i64)",
                       "call i8* @get(i64 8)\ncall i8* @plain(i64 8)\n"
                       "call void @put(i8* %p, i64 8)"),
               C);
  EXPECT_FALSE(T.heap(2).mayRelease(T.heap(0)));
  EXPECT_TRUE(T.heap(2).mayRelease(T.heap(1)));
}

TEST(Like, PrefersALibraryThatWasAskedForAndSwitchesNoneOn) {
  EXPECT_TRUE(
      contains(written("{symbols: my, like: malloc}", "use: freebsd-kernel"),
               "zeroed-if"));
  Config C;
  check(C.addLike("my", "g_malloc"));
  EXPECT_TRUE(contains(entriesForMy(C), "does-not-return"));
  TestModule T(
      calling("declare i8* @g_malloc(i64)", "call i8* @g_malloc(i64 8)"), C);
  EXPECT_EQ(T.verdict(), Verdict::NotEnabled);
}

TEST(Like, FaultsAreErrorsThatChangeNothing) {
  const std::pair<const char *, const char *> Faults[] = {
      {"{like: malloc}", "needs 'symbols'"},
      {"{symbols: my, like: mallco}", "did you mean 'malloc'"},
      {"{symbols: my, like: my}", "no shipped or earlier entry"},
      {"{symbols: my, like: [malloc]}", "cannot be a list"},
      {"{symbols: my, like: malloc, colour: x}", "unknown key 'colour'"},
      {"{symbols: my, like: free, contents: zeroed}", "contradicts"},
      {"{symbols: my, like: malloc, size: n}", "'n' is not a parameter"},
      {"{symbols: [my, my], like: malloc}", "duplicate entry"},
      {"{declare: void *a(int n), kind: alloc, family: f}, "
       "{declare: void *a(char n), kind: alloc, family: g}, "
       "{declare: void *my(void), like: a}",
       "several entries with different facts"}};
  for (const auto &[Entries, Message] : Faults)
    EXPECT_TRUE(contains(errorsOf(likeFile(Entries)), Message));

  Config C;
  EXPECT_TRUE(contains(llvm::toString(C.addLike("my", "zzz")), "'zzz'"));
  EXPECT_TRUE(contains(llvm::toString(C.addLike("", "malloc")), "empty"));
  EXPECT_TRUE(contains(llvm::toString(C.addLike("a\nb", "malloc")), "control"));
  EXPECT_EQ(entriesForMy(C), "");
}

TEST(Like, OnTheCommandLine) {
  Shell Folder;
  Folder.write("a.ll",
               "target triple = \"x86_64-linux-gnu\"\n" +
                   calling("declare i8* @my(i64)", "call i8* @my(i64 8)"));
  Outcome Run = Folder.run("allocfn scan --json --like my=malloc a.ll");
  EXPECT_TRUE(contains(Run.Out, "\"size\":8,"));
  EXPECT_TRUE(contains(Run.Out, "\"like\":\"malloc\""));
  for (std::string Wrong : {"my", "my=", "my=zzz"}) {
    Run = Folder.run("allocfn scan a.ll --like " + Wrong);
    EXPECT_EQ(Run.Status, 2);
    EXPECT_TRUE(contains(Run.Err, "--like '" + Wrong + "': "));
  }
}

} // namespace
} // namespace allocfn::test
