// Wrapper inference, on compiled sources and on IR.

#include "allocfn/Infer.h"
#include "Support/Compat.h"
#include "Support/Shell.h"
#include "Support/TestModule.h"

#include "llvm/ADT/StringExtras.h"

#include <deque>
#include <map>
#include <regex>

using namespace llvm;

namespace allocfn::test {
namespace {

/// Returns each active entry as "kind key=value ...", by the line of its
/// source.
std::map<unsigned, std::string> entriesByLine(StringRef Profile) {
  std::map<unsigned, std::string> Entries;
  unsigned Source = 0;
  for (StringRef Line : split(Profile, '\n')) {
    auto [Key, Value] = Line.trim().split(": ");
    if (compat::startsWith(Value, "wraps "))
      Source = std::stoul(Key.rsplit(':').second.str());
    else if (Key == "kind")
      Entries[Source] += (Entries[Source].empty() ? "" : ", ") + Value.str();
    else if (compat::startsWith(Line, "    ") && Key != "symbols")
      Entries[Source] += (" " + Key + "=" + join(split(Value, ' '), "")).str();
  }
  return Entries;
}

/// Returns what each "// infer: " says, by the number of the line below it.
std::map<unsigned, std::string> marksIn(const std::string &Name) {
  std::string Source = readFile(sourcePath("unittests/Inputs/" + Name));
  std::map<unsigned, std::string> Marks;
  unsigned Number = 0;
  for (StringRef Line : split(Source, '\n')) {
    ++Number;
    if (Line.consume_front("// infer: ") && !Line.consume_front("none"))
      Marks[Number + 1] = Line.str();
  }
  return Marks;
}

std::map<unsigned, std::string> inferFrom(const std::string &Name,
                                          const std::string &Level) {
  return entriesByLine(Shell().output(
      "clang -w -g -c -emit-llvm -fno-discard-value-names " + Level +
      " \"$INPUTS/" + Name +
      "\" -o a.bc\n"
      "allocfn infer a.bc >a.yaml; allocfn lint a.yaml; cat a.yaml"));
}

TEST(Infer, FindsExactlyWhatTheSourcesMark) {
  REQUIRE_LLVM_TOOL("clang");
  for (const char *Name : {"hard-wrappers.c", "class-wrappers.cpp"}) {
    for (const char *Level : {"-O0", "-O2"}) {
      auto Found = inferFrom(Name, Level);
      for (const auto &[Line, Mark] : marksIn(Name)) {
        EXPECT_EQ(Found[Line], Mark) << Name << ":" << Line << " " << Level;
        Found.erase(Line);
      }
      EXPECT_EQ(Found, decltype(Found)()) << Name << " " << Level;
    }
  }
}

// The marks of this file give some keys, and then remarks after a comma.
TEST(Infer, FindsTheNinePlainWrappersAndNoLookAlike) {
  REQUIRE_LLVM_TOOL("clang");
  for (const char *Level : {"-O0", "-O2"}) {
    auto Found = inferFrom("wrappers.c", Level);
    ASSERT_EQ(Found.size(), 9U);
    for (const auto &[Line, Mark] : marksIn("wrappers.c")) {
      std::string Entry = Found[Line];
      if (!StringRef(Entry).contains("contents="))
        Entry += " contents=unknown";
      auto [Keys, Remark] = StringRef(Mark).split(',');
      for (StringRef Word : split(Keys, ' '))
        EXPECT_TRUE(is_contained(split(Entry, ' '), Word)) << Entry << Level;
      if (Remark.contains("family")) {
        EXPECT_TRUE(contains(Entry, "family=malloc+16 "));
        EXPECT_FALSE(contains(Entry, "size="));
      }
    }
  }
}

TEST(Infer, FindsTheWrappersOfStbImage) {
  REQUIRE_LLVM_TOOL("clang");
  REQUIRE("test -d /usr/include/stb", "libstb-dev");
  std::string Found = Shell().output(
      "clang -w -c -emit-llvm -DSTB_IMAGE_IMPLEMENTATION -x c "
      "/usr/include/stb/stb_image.h -o a.bc\n"
      "allocfn infer a.bc >a.yaml; allocfn scan --config a.yaml a.bc");
  for (const char *Suffix : {"", "_mad2", "_mad3", "_mad4"})
    EXPECT_TRUE(
        contains(Found, ": stbi__malloc" + std::string(Suffix) + ": alloc"));
}

const std::string Malloc = "declare i8* @malloc(i64)\n";

std::string wrapper(const std::string &Name,
                    const std::string &Callee = "malloc",
                    const std::string &Linkage = "", const char *Size = "%n") {
  return "define " + Linkage + " i8* @\"" + Name +
         "\"(i64 %n) {\n"
         "  %r = call i8* @\"" +
         Callee + "\"(i64 " + Size + ")\n  ret i8* %r\n}\n";
}

/// Also checks that the modules are unchanged, and that the profile loads.
InferredProfile infer(ArrayRef<std::string> Sources, const Config &C = Config(),
                      const InferOptions &Options = {}) {
  std::deque<TestModule> Owned;
  std::vector<const Module *> Modules;
  std::vector<std::string> Before;
  for (const std::string &IR : Sources) {
    Modules.push_back(Owned.emplace_back(IR).M.get());
    Before.push_back(print(*Modules.back()));
  }
  Expected<InferredProfile> Found = inferWrappers(Modules, C, Options);
  check(Found.takeError());
  for (auto [M, Text] : zip(Modules, Before))
    EXPECT_EQ(print(*M), Text);
  check(Config().addText(Found->Text, "inferred.yaml"));
  return *Found;
}

size_t countEntries(const InferredProfile &Found) {
  return StringRef(Found.Text).count("\n  - declare:");
}

TEST(Infer, WorksAcrossFilesInAnyOrder) {
  std::string Outer = "declare i8* @inner(i64)\n" + wrapper("outer", "inner");
  std::string Inner = Malloc + wrapper("inner");
  EXPECT_EQ(countEntries(infer({Outer})), 0U);
  EXPECT_EQ(countEntries(infer({Outer, Inner})), 2U);
  EXPECT_EQ(infer({Outer, Inner}).Text, infer({Inner, Outer}).Text);
  EXPECT_FALSE(contains(
      infer({Outer, Malloc + wrapper("inner", "malloc", "internal")}).Text,
      "outer"));
}

TEST(Infer, ReachesAFixedPointInACycle) {
  std::string A = "define i8* @a(i64 %n) {\n  call i8* @b(i64 1)\n"
                  "  %r = call i8* @malloc(i64 %n)\n  ret i8* %r\n}\n";
  EXPECT_EQ(countEntries(infer({Malloc + A + wrapper("b", "a")})), 2U);
  EXPECT_EQ(countEntries(infer({wrapper("a", "b") + wrapper("b", "a")})), 0U);
}

TEST(Infer, StartsFromTheAllocatorsInUseAndSkipsSymbolsThatHaveAnEntry) {
  std::string OnGLib =
      "declare i8* @g_malloc(i64)\n" + wrapper("get", "g_malloc");
  EXPECT_EQ(countEntries(infer({OnGLib})), 0U);
  EXPECT_TRUE(
      contains(infer({OnGLib}, libraries({"glib"})).Text, "wraps g_malloc"));

  std::string Own = Malloc + wrapper("xmalloc");
  EXPECT_EQ(countEntries(infer({Own})), 1U);
  EXPECT_EQ(countEntries(infer({Own}, libraries({"libiberty"}))), 0U);
  EXPECT_EQ(countEntries(infer({Own}, profile("disable: xmalloc"))), 0U);
}

TEST(Infer, StaticsOfOneNameMustAgree) {
  std::string Static = Malloc + wrapper("get", "malloc", "internal");
  InferredProfile Same = infer({Static, Static});
  EXPECT_EQ(countEntries(Same), 1U);
  EXPECT_TRUE(contains(Same.Text, "local: true"));
  EXPECT_TRUE(Same.Warnings.empty());

  for (const std::string &Other :
       {Malloc + wrapper("get", "malloc", "internal", "8"),
        "declare i8* @other(i64)\n" + wrapper("get", "other", "internal"),
        "declare i8* @get(i64)\n" + wrapper("user", "get"),
        "declare i8* @jump(i64) returns_twice\n" +
            wrapper("get", "jump", "internal")}) {
    InferredProfile Found = infer({Static, Other});
    EXPECT_EQ(countEntries(Found), 0U) << Other;
    ASSERT_EQ(Found.Warnings.size(), 1U);
    EXPECT_TRUE(contains(Found.Warnings[0], "'get' is left out"));
  }
}

TEST(Infer, TrustsNoBodyThatTheLinkerMayReplace) {
  for (const char *Linkage : {"weak", "linkonce", "available_externally"})
    EXPECT_EQ(countEntries(infer({Malloc + wrapper("get", "malloc", Linkage) +
                                  wrapper("user", "get")})),
              0U)
        << Linkage;
  EXPECT_EQ(
      countEntries(infer({Malloc + wrapper("get", "malloc", "linkonce_odr")})),
      1U);
}

TEST(Infer, AStaticThatTheOptimizerHasRewrittenIsCommentedOut) {
  InferredProfile Found =
      infer({Malloc + wrapper("get", "malloc", "internal fastcc")});
  EXPECT_EQ(countEntries(Found), 0U);
  EXPECT_TRUE(contains(Found.Text, "  # - declare: void *get(size_t n)\n"));
}

TEST(Infer, AFastStaticIsKeptIfItsParametersAreThoseOfTheSource) {
  REQUIRE_LLVM_TOOL("clang");
  Shell Here;
  Here.write("a.c", R"(#include <stdlib.h>
#define STATIC static __attribute__((noinline))
struct box { void *inside; };
STATIC void *same(size_t n) { return malloc(n); }
STATIC void *dropped(int unused, size_t n) { return malloc(n); }
STATIC void promoted(struct box *b) { free(b->inside); }
void use(struct box *b, size_t n, void **out) {
  promoted(b); out[0] = same(n); out[1] = dropped(n, n);
})");
  std::string Out =
      Here.output("clang -O3 -g -c -emit-llvm a.c && allocfn infer a.bc");
  EXPECT_TRUE(contains(Out, "\n  - declare: void *same(size_t n)"));
  EXPECT_TRUE(contains(Out, "# - declare: void *dropped("));
  EXPECT_TRUE(contains(Out, "# - declare: void promoted("));
}

TEST(Infer, AnyNameGivesAProfileThatLoadsAndMatches) {
  for (const char *Name :
       {"null", "const", "a b: #c", "\\22\\5C", "*a", "caf\\C3\\A9", "\\01_raw",
        "a, b", " a ", "-", "??2@X", "size_t", "1"}) {
    std::string IR = Malloc + wrapper(Name);
    Config C;
    check(C.addText(infer({IR}).Text, "inferred.yaml"));
    EXPECT_EQ(TestModule(IR + wrapper("user", Name), C).verdict(1),
              Verdict::Recognized)
        << Name;
  }
  for (const char *Name : {"a\\0Aformat: 2", "\\FF"}) {
    InferredProfile Found =
        infer({Malloc + wrapper(Name) + wrapper("user", Name)});
    EXPECT_EQ(countEntries(Found), 1U);
    EXPECT_EQ(Found.Warnings.size(), 1U);
  }
}

TEST(Infer, ABlockThatAResetMayHaveTakenIsNotFresh) {
  Config C = profile("family: f\nfunctions:\n"
                     "- {declare: void *get(size_t), kind: alloc}\n"
                     "- {declare: void reset(void), kind: free-all}\n"
                     "- {declare: void rewind_some(void), kind: free-some}");
  auto CountWith = [&](const std::string &Between) {
    return countEntries(
        infer({"declare i8* @get(i64)\ndeclare void @reset()\n"
               "declare void @rewind_some()\n"
               "define void @helper() {\n call void @reset()\n ret void\n}\n"
               "define i8* @f() {\n %r = call i8* @get(i64 8)\n" +
               Between + "\n ret i8* %r\n}"},
              C));
  };
  EXPECT_EQ(CountWith(""), 1U);
  EXPECT_EQ(CountWith("call void @helper()"), 0U);
  EXPECT_EQ(CountWith("call void @rewind_some()"), 0U);
}

TEST(Infer, WhatIsInferredFromAnAssumedEntryIsAssumed) {
  Config C = profile("family: f\non-failure: does-not-return\nfunctions:\n"
                     "- {declare: void *get(size_t n), kind: alloc, size: n, "
                     "assumed: It looks so.}");
  // The block of `either` is malloc's, but only because `get` is never null.
  std::string Either =
      "define i8* @either(i8* %given) {\n"
      " %a = call i8* @get(i64 1)\n"
      " %b = call i8* @malloc(i64 1)\n"
      " %no = icmp eq i8* %a, null\n"
      " %r = select i1 %no, i8* %given, i8* %b\n ret i8* %r\n}\n";
  InferredProfile Found =
      infer({Malloc + "declare i8* @get(i64)\n" + wrapper("inner", "get") +
             wrapper("outer", "inner") + wrapper("proved") + Either},
            C);
  EXPECT_EQ(StringRef(Found.Text).count("assumed: It looks so."),
            countEntries(Found) - 1);
  EXPECT_GE(countEntries(Found), 3U);
}

TEST(Infer, AProgramsOwnOperatorNewKeepsItsFamily) {
  std::string Found =
      infer({Malloc +
             "define i8* @_Znwm(i64 %n) nobuiltin {\n"
             " %r = call i8* @malloc(i64 %n)\n ret i8* %r\n}\n" +
             wrapper("_Z3getm", "_Znwm")})
          .Text;
  EXPECT_TRUE(contains(Found, "family: _Znwm\n"));
  EXPECT_TRUE(contains(Found, "on-failure: returns-null\n"));
  EXPECT_TRUE(contains(Found, "# get(unsigned long)\n"));
}

TEST(Infer, AHostedNameWithAWeakBodySaysNothing) {
  EXPECT_EQ(countEntries(infer({"declare i8* @other(i64)\n" +
                                    wrapper("malloc", "other", "weak"),
                                Malloc + wrapper("get")})),
            0U);
}

TEST(Infer, AStaticHookIsProvedOnlyIfEveryOneOfItsNameIs) {
  std::string Fixed = Malloc + "@hook = internal global i8* (i64)* @malloc\n";
  std::string Call = "define i8* @get(i64 %n) {\n"
                     " %f = load i8* (i64)*, i8* (i64)** @hook\n"
                     " %r = call i8* %f(i64 %n)\n ret i8* %r\n}\n";
  std::string Setter =
      "define void @set(i8* (i64)* %f) {\n"
      " store i8* (i64)* %f, i8* (i64)** @hook\n ret void\n}\n";
  EXPECT_TRUE(contains(infer({Fixed + Call}).Text, "declare: void *(*hook)("));
  EXPECT_EQ(countEntries(infer({Fixed + Call + Setter})), 0U);
  // The other file's variable is another one, but an entry would name both.
  InferredProfile Both =
      infer({Fixed + Call,
             Fixed + Setter +
                 std::regex_replace(Call, std::regex("@get"), "@other")});
  ASSERT_EQ(Both.Entries.size(), 1U);
  EXPECT_EQ(Both.Entries[0].Symbol, "get");
}

TEST(Infer, GivesItsEntriesAndRefusalsAsData) {
  std::string Source =
      Malloc + wrapper("plain") +
      "@hook = global i8* (i64)* @malloc\n@kept = global i8* null\n"
      "define i8* @hooked(i64 %n) {\n"
      " %f = load i8* (i64)*, i8* (i64)** @hook\n"
      " %r = call i8* %f(i64 %n)\n ret i8* %r\n}\n"
      "define i8* @keeps(i64 %n) {\n"
      " %r = call i8* @malloc(i64 %n)\n"
      " store i8* %r, i8** @kept\n ret i8* %r\n}\n";
  InferredProfile Proved = infer({Source});
  ASSERT_EQ(Proved.Entries.size(), 1U);
  EXPECT_EQ(Proved.Entries[0].Symbol, "plain");
  EXPECT_EQ(Proved.Entries[0].Wraps, std::vector<std::string>{"malloc"});
  EXPECT_EQ(Proved.Entries[0].Families, std::vector<std::string>{"malloc"});
  EXPECT_EQ(Proved.Entries[0].Assumption, "");
  EXPECT_EQ(Proved.Advice, "");

  InferOptions Options;
  Options.Assume = Options.Advise = true;
  Options.Why = "keeps";
  InferredProfile Assumed = infer({Source}, Config(), Options);
  ASSERT_EQ(Assumed.Entries.size(), 3U);
  EXPECT_TRUE(Assumed.Entries[0].IsHook);
  EXPECT_EQ(Assumed.Entries[1].Wraps, std::vector<std::string>{"hook"});
  EXPECT_TRUE(
      contains(Assumed.Entries[1].Assumption, "hook behaves as malloc"));
  ASSERT_EQ(Assumed.Refusals.size(), 1U);
  EXPECT_EQ(Assumed.Refusals[0].Symbol, "keeps");
  EXPECT_EQ(Assumed.Refusals[0].Wraps, std::vector<std::string>{"malloc"});
  EXPECT_TRUE(contains(Assumed.Refusals[0].Reasons.at(0), "in 'kept'"));
  EXPECT_TRUE(contains(Assumed.Explanation, "'keeps' is not an entry"));
  EXPECT_TRUE(
      contains(Assumed.Advice, "This profile covers 1 allocation site"));
}

TEST(Infer, BitcodeThatCannotBeReadIsNamedAndLeftOut) {
  Inference Run;
  Run.add("no bitcode", "notes.txt");
  Expected<InferredProfile> Found = std::move(Run).finish();
  check(Found.takeError());
  EXPECT_TRUE(contains(Found->Unreadable.at(0), "notes.txt: "));
  EXPECT_TRUE(Found->Entries.empty());
}

// Each statement may move the pointer, which must not multiply the states.
TEST(Infer, FollowsAPointerThroughALongLoop) {
  REQUIRE_LLVM_TOOL("clang");
  std::string Source = "void *malloc(unsigned long); int has(int);\n"
                       "char *f(int n) { char *p = malloc(1 << 20), *q = p;\n"
                       "while (p && n--) {\n";
  for (int I = 0; I < 3000; ++I)
    Source += "if (has(" + itostr(I) + ")) *q++ = 1;\n";
  Shell Here;
  Here.write("loop.c", Source + "} return p; }");
  EXPECT_TRUE(
      contains(Here.output("clang -c -emit-llvm loop.c; allocfn infer loop.bc"),
               "size: 1048576"));
}

TEST(Infer, ALongChainNeedsNoDeepStack) {
  std::string IR = Malloc;
  for (int I = 0; I < 3000; ++I)
    IR += wrapper("w" + itostr(I), I == 2999 ? "malloc" : "w" + itostr(I + 1));
  Shell Here;
  Here.write("chain.ll", IR);
  EXPECT_EQ(
      Here.output("ulimit -s 256; allocfn infer chain.ll | grep -c 'size: n'"),
      "3000\n");
}

} // namespace
} // namespace allocfn::test
