// The queries that let a client drop its own table of allocators.

#include "Support/Compat.h"
#include "Support/Shell.h"
#include "Support/TestModule.h"
#include "allocfn/Infer.h"

using namespace llvm;

namespace allocfn::test {
namespace {

Config wholeProgram(Config C = Config()) {
  C.setWholeProgram(true);
  return C;
}

TEST(WholeProgram, IdentifiesLocalDefinitionsAndMatchesNone) {
  std::string IR = calling(R"(
    define internal i8* @_Znwm(i64) nobuiltin { ret i8* null }
    define internal i8* @xmalloc(i64) { ret i8* null }
    define internal fastcc void @free(i8*) { ret void }
    define internal i8* @realpath(i8*, i8*) { ret i8* null }
    @get = internal global i8* (i64)* null
    define internal i8* @malloc(i32) { ret i8* null })",
                           R"(call i8* @_Znwm(i64 8) builtin
    call i8* @xmalloc(i64 8)
    call fastcc void @free(i8* %p)
    call i8* @realpath(i8* %p, i8* null)
    %get = load i8* (i64)*, i8* (i64)** @get
    call i8* %get(i64 8)
    call i8* @malloc(i32 8)
    call i8* @realpath(i8* %p, i8* %p))");
  Config C =
      profile("use: libiberty\n"
              "functions: [{declare: void *(*get)(size_t), like: malloc}]");
  TestModule Plain(IR, C);
  EXPECT_TRUE(Plain.R.identifiedCalls(*Plain.M).empty());

  TestModule T(IR, wholeProgram(C));
  for (size_t I = 0; I < 5; ++I) {
    EXPECT_EQ(T.verdict(I), Verdict::DefinedHere) << I;
    EXPECT_FALSE(T.R.match(T.call(I))) << I;
    EXPECT_FALSE(T.heap(I).mayBeElided()) << I;
  }
  EXPECT_EQ(T.verdict(5), Verdict::PrototypeMismatch);
  EXPECT_EQ(T.verdict(6), Verdict::Conditional);
  EXPECT_TRUE(T.R.directCalls(*T.M).empty());
}

TEST(WholeProgram, OnTheCommandLine) {
  Shell Folder;
  Folder.write("a.ll", calling("define internal void @free(i8*) { ret void }",
                               "call void @free(i8* %p)"));
  EXPECT_TRUE(contains(Folder.output("allocfn scan a.ll"), "[local-linkage]"));
  EXPECT_TRUE(contains(Folder.output("allocfn scan --whole-program a.ll"),
                       "[defined-here]"));
}

uint64_t alignmentOf(const std::string &Callee, const std::string &Size,
                     const std::string &Attributes = "",
                     const char *Target = Linux64, const Config &C = Config()) {
  TestModule T(calling("declare i8* @" + Callee + "(" + Size.substr(0, 3) + ")",
                       "call i8* @" + Callee + "(" + Size + ") " + Attributes),
               C, Target);
  return T.heap().minAlignment();
}

TEST(MinAlignment, IsTheTargetsAndLessForASmallBlock) {
  const std::pair<const char *, uint64_t> Sizes[] = {
      {"64", 16}, {"24", 16}, {"12", 8}, {"3", 2}, {"0", 1}, {"%n", 1}};
  for (auto [Size, Bytes] : Sizes)
    EXPECT_EQ(alignmentOf("malloc", std::string("i64 ") + Size), Bytes) << Size;
  EXPECT_EQ(alignmentOf("_Znwm", "i64 64", "builtin"), 16U);
  EXPECT_EQ(alignmentOf("_Znwm", "i64 24", "builtin"), 8U);
  EXPECT_EQ(alignmentOf("_Znam", "i64 32", "nobuiltin"), 16U);
  EXPECT_EQ(alignmentOf("malloc", "i32 64", "", Linux32), 8U);
  EXPECT_EQ(alignmentOf("malloc", "i64 64", "", "x86_64-pc-windows-msvc"), 16U);
}

TEST(MinAlignment, IsNotImpliedForAnotherAllocator) {
  EXPECT_EQ(alignmentOf("malloc", "i64 64", "nobuiltin"), 1U);
  EXPECT_EQ(alignmentOf("malloc", "i64 64", "", "x86_64-unknown-none"), 1U);
  Config C;
  check(C.addLike("my", "malloc"));
  EXPECT_EQ(alignmentOf("my", "i64 64", "", Linux64, C), 1U);
  C.setFreestanding(true);
  EXPECT_EQ(alignmentOf("malloc", "i64 64", "", Linux64, C), 1U);
  EXPECT_EQ(alignmentOf("_Znwm", "i64 64", "nobuiltin", Linux64, C), 1U);
}

TEST(MinAlignment, IsWhatTheCallAsksForAndNothingForAFree) {
  TestModule T(
      calling("declare i8* @aligned_alloc(i64, i64)\n"
              "declare void @free_aligned_sized(i8*, i64, i64)",
              "call i8* @aligned_alloc(i64 64, i64 %n)\n"
              "call void @free_aligned_sized(i8* %p, i64 64, i64 64)"));
  EXPECT_EQ(T.heap(0).minAlignment(), 64U);
  EXPECT_EQ(T.heap(1).minAlignment(), 1U);
}

TEST(MinAlignment, IsNeverMoreThanClangAssumesOfNew) {
  REQUIRE("command -v clang", "clang");
  std::string Commands = "true";
  for (const char *Target :
       {"x86_64-linux-gnu", "x86_64-linux-musl", "x86_64-linux-gnux32",
        "i686-linux-gnu", "i686-linux-android", "armv7-linux-gnueabihf",
        "aarch64-linux-gnu", "riscv64-linux-gnu", "powerpc64le-linux-gnu",
        "mips-linux-gnu", "s390x-linux-gnu", "x86_64-unknown-freebsd",
        "aarch64-unknown-netbsd", "arm64-apple-macosx", "i686-windows-gnu",
        "aarch64-windows-msvc", "wasm32-wasi"}) {
    unsigned Bits = Recognizer(Triple(Target), DataLayout("")).sizeBits();
    uint64_t Bytes =
        alignmentOf("malloc", "i" + std::to_string(Bits) + " 64", "", Target);
    EXPECT_GE(Bytes, 8U) << Target;
    Commands += " && echo 'static_assert(__STDCPP_DEFAULT_NEW_ALIGNMENT__ >= " +
                std::to_string(Bytes) + ", \"" + Target +
                "\");' | clang -std=c++17 -fsyntax-only -xc++ - -target " +
                Target;
  }
  Outcome Run = Shell().run(Commands);
  EXPECT_EQ(Run.Status, 0) << Run.Err;
}

TEST(MayBeElided, NeedsAMatchAndARemovableEntryOrANewExpression) {
  TestModule T(calling("declare i8* @malloc(i64)\ndeclare i8* @strdup(i8*)\n"
                       "declare i8* @_Znam(i64) nobuiltin\n"
                       "declare void @_ZdaPv(i8*)",
                       R"(call i8* @malloc(i64 8)
    call i8* @_Znam(i64 8) builtin
    call void @_ZdaPv(i8* %p) builtin
    call i8* @malloc(i64 8) nobuiltin
    call i8* @_Znam(i64 8)
    call void @_ZdaPv(i8* %p)
    call i8* @strdup(i8* %p) builtin)"));
  for (size_t I = 0; I < 7; ++I)
    EXPECT_EQ(T.heap(I).mayBeElided(), I < 3) << I;
  std::vector<HeapCall> Direct = T.R.directCalls(*T.M);
  EXPECT_EQ(count_if(Direct, [](const HeapCall &H) { return H.mayBeElided(); }),
            3);
}

TEST(OtherEffects, AreUnknownWhereAHandlerMayRun) {
  std::string IR =
      calling("declare i8* @malloc(i64)\ndeclare i8* @strdup(i8*)\n"
              "declare i8* @_Znwm(i64)",
              "call i8* @malloc(i64 8)\ncall i8* @strdup(i8* %p)\n"
              "call i8* @_Znwm(i64 8) builtin");
  TestModule T(IR);
  TestModule Windows(IR, Config(), "x86_64-w64-windows-gnu");
  for (size_t I = 0; I < 2; ++I) {
    EXPECT_EQ(T.heap(I).otherEffects(), OtherEffects::None);
    EXPECT_EQ(Windows.heap(I).otherEffects(), OtherEffects::Unknown);
  }
  EXPECT_EQ(T.heap(2).otherEffects(), OtherEffects::Unknown);
  EXPECT_TRUE(Windows.heap(0).isRemovable());
}

TEST(OtherEffects, AreNoneOnlyInTheCLibrariesThatHaveNoHooks) {
  auto CountOn = [](const char *Target) {
    Recognizer R(Triple(Target), DataLayout(""));
    return count_if(R.entries(), [](const HeapFunction &F) {
      return F.otherEffects() == OtherEffects::None;
    });
  };
  for (const char *Target : {Linux64, "aarch64-linux-musl", "wasm32-wasi"})
    EXPECT_GE(CountOn(Target), 11) << Target;
  for (const char *Target :
       {"aarch64-linux-android", "arm64-apple-macosx", "x86_64-pc-windows-msvc",
        "x86_64-unknown-freebsd", "avr", "thumbv7m-unknown-none-eabi",
        "wasm32-unknown-emscripten", "powerpc64-ibm-aix", "nvptx64"})
    EXPECT_EQ(CountOn(Target), 0) << Target;
}

TEST(IdentifiedCalls, AreInOrderWithHooksAndUnmatchedCalls) {
  TestModule T(
      calling("declare i8* @malloc(i64)\ndeclare void @other()\n"
              "@get = external global i8* (i64)*",
              R"(call i8* @malloc(i64 1) nobuiltin
    call void @other()
    %get = load i8* (i64)*, i8* (i64)** @get
    call i8* %get(i64 2)
    call i8* @malloc(i64 3))"),
      profile("functions: [{declare: void *(*get)(size_t), like: malloc}]"));
  std::vector<uint64_t> Sizes;
  for (const HeapCall &Heap : T.R.identifiedCalls(*T.M))
    Sizes.push_back(valueOf(Heap.constantSize()));
  EXPECT_EQ(Sizes, (std::vector<uint64_t>{1, 2, 3}));
}

TEST(Candidates, AreTheCasesInForceWithTheirConditions) {
  TestModule T(R"(declare i8* @realpath(i8*, i8*)
    declare i8* @realloc(i8*, i64)
    declare i8* @resize(i8*, i64, i32)
    declare i8* @malloc(i32)
    declare i8* @strdup(i8*)
    declare i8* @g_malloc(i64)
    define internal i8* @getcwd(i8*, i64) { ret i8* null })",
               profile(R"(family: f
disable: strdup
functions:
  - {declare: 'void *resize(void *p, size_t n, int flags)', kind: realloc,
     contents: uninitialized, zeroed-if: flags & 4}
  - {declare: 'void *resize(void *p, size_t n, int flags)', kind: free,
     only-if: n == 0})"),
               "x86_64-apple-macosx");
  auto Of = [&](StringRef Name) {
    return T.R.candidates(*T.M->getFunction(Name));
  };
  for (StringRef Name : {"malloc", "strdup", "g_malloc", "getcwd"})
    EXPECT_TRUE(Of(Name).empty()) << Name.str();
  ASSERT_EQ(Of("realloc").size(), 1U);
  EXPECT_EQ(Of("realloc")[0].onZeroSize(), OnZeroSize::Allocates);

  ASSERT_EQ(Of("realpath").size(), 1U);
  Condition IsNull = valueOf(Of("realpath")[0].onlyIf());
  EXPECT_TRUE(IsNull.Parameter == 1 && !IsNull.Mask && IsNull.IfZero);

  std::vector<HeapFunction> Cases = Of("resize");
  ASSERT_EQ(Cases.size(), 2U);
  EXPECT_FALSE(Cases[0].onlyIf());
  Condition Flag = valueOf(Cases[0].zeroedIf());
  EXPECT_TRUE(Flag.Parameter == 2 && Flag.Mask == 4U && !Flag.IfZero);
  EXPECT_EQ(Cases[0].contentsUnlessZeroed(), Contents::Uninitialized);
  EXPECT_EQ(Cases[1].kind(), Kind::Free);
}

TEST(OtherTargets, ASymbolOfAnotherWidthIsANearMissThatSaysSo) {
  TestModule T(calling("declare i8* @_Znwj(i32)\ndeclare void @_Znaj()",
                       "call i8* @_Znwj(i32 8)\ncall void @_Znaj()"));
  EXPECT_EQ(T.verdict(0), Verdict::NotEnabled);
  EXPECT_TRUE(contains(T.message(0), "16 or 32 bits, and here it has 64"));
  EXPECT_EQ(T.R.explain(T.call(0)).suggestedLibrary(), "");
  EXPECT_EQ(T.verdict(1), Verdict::UnknownName);
}

TEST(OtherTargets, ASymbolThatTheTargetLacksDoesNotCallItsLibraryOff) {
  std::string IR = calling("declare i8* @aligned_alloc(i64, i64)",
                           "call i8* @aligned_alloc(i64 8, i64 8)");
  const char *Windows = "x86_64-pc-windows-msvc";
  TestModule T(IR, Config(), Windows);
  EXPECT_EQ(T.verdict(), Verdict::NotEnabled);
  EXPECT_TRUE(
      contains(T.message(), "'libc', but this target is taken to lack"));

  Config Advised;
  check(Advised.use(T.R.explain(T.call()).suggestedLibrary()));
  EXPECT_EQ(TestModule(IR, Advised, Windows).verdict(), Verdict::Recognized);
}

std::string adviceFor(const std::string &IR, const char *Target) {
  TestModule T(IR, Config(), Target);
  return T.R.explain(T.call()).suggestedLibrary().str();
}

TEST(Advice, NamesNoLibraryOfAnotherSystem) {
  std::string IR = calling("declare i8* @_aligned_malloc(i64, i64)",
                           "call i8* @_aligned_malloc(i64 8, i64 8)");
  EXPECT_EQ(adviceFor(IR, Linux64), "");
  EXPECT_TRUE(
      contains(TestModule(IR).message(), "'ucrt', which is for other targets"));
  EXPECT_EQ(adviceFor(IR, "x86_64-unknown-unknown"), "ucrt");
}

TEST(Advice, NamesTheLibraryThatMostTargetsUse) {
  EXPECT_EQ(adviceFor(calling("declare i8* @memalign(i64, i64)",
                              "call i8* @memalign(i64 8, i64 8)"),
                      "wasm64-unknown-wasi"),
            "bsd");
}

TEST(Advice, NamesNoOtherLanguageForTheCLibrary) {
  std::string Clang = "\n!llvm.ident = !{!0}\n!0 = !{!\"clang version 22\"}";
  auto Calling = [](const std::string &Callee) {
    return calling("declare " + Callee + "(i64)", "call " + Callee + "(i64 8)");
  };
  EXPECT_EQ(adviceFor(Calling("i64 @malloc"), Linux64), "gnat");
  EXPECT_EQ(adviceFor(Calling("i64 @malloc") + Clang, Linux64), "");
  EXPECT_EQ(adviceFor(Calling("i64 @__gnat_malloc") + Clang, Linux64), "gnat");
  EXPECT_EQ(adviceFor(Calling("i8 addrspace(4)* @malloc"), Linux64), "");
  EXPECT_EQ(adviceFor(Calling("i8 addrspace(4)* @malloc"), "spirv64"), "libc");
}

TEST(OtherTargets, ASymbolOfAnotherWidthMayStillBeInferred) {
  TestModule T(R"(declare i8* @malloc(i64)
    define i8* @_Znwj(i64 %n) {
      %r = call i8* @malloc(i64 %n)
      ret i8* %r
    })");
  Expected<InferredProfile> Found = inferWrappers({T.M.get()});
  check(Found.takeError());
  EXPECT_TRUE(contains(Found->Text, "_Znwj"));
}

TEST(OtherTargets, M68kRtdIsACConvention) {
  TestModule T(calling("declare cc 106 i8* @malloc(i32)",
                       "call cc 106 i8* @malloc(i32 8)"),
               Config(), "m68k-unknown-linux-gnu");
  EXPECT_EQ(T.verdict(), Verdict::Recognized);
}

TEST(ClientJson, TellsCallsApartAndHoldsATable) {
  Shell Folder;
  Folder.write("a.ll", calling("declare i8* @calloc(i64, i64)",
                               "call i8* @calloc(i64 4, i64 8)\n"
                               "call i8* @calloc(i64 4, i64 %n) nobuiltin"));
  std::string Target = std::string(" --json --target ") + Linux64;
  auto Fields = [](const json::Object &Row, ArrayRef<StringRef> Keys) {
    std::string Text;
    for (StringRef Key : Keys)
      Text += field(Row, Key) + ";";
    return Text;
  };
  std::vector<std::string> Calls;
  for (const json::Object &Row :
       jsonLines(Folder.output("allocfn scan a.ll" + Target)))
    Calls.push_back(
        Fields(Row, {"index", "symbol", "min-size", "size-formula", "min-align",
                     "may-be-elided", "other-effects"}));
  EXPECT_EQ(Calls, (std::vector<std::string>{
                       "0;calloc;32;arg0 * arg1;16;true;none;",
                       "1;calloc;null;arg0 * arg1;1;false;none;"}));
  std::vector<std::string> Table;
  for (const json::Object &Row :
       jsonLines(Folder.output("allocfn list" + Target)))
    Table.push_back(Fields(Row, {"symbol", "prototype", "only-if"}));
  EXPECT_TRUE(is_contained(Table, "realpath;ptr (ptr, ptr);arg1 == 0;"));
  EXPECT_TRUE(is_contained(Table, "calloc;ptr (i64, i64);null;"));
}

} // namespace
} // namespace allocfn::test
