// Which attributes allocfn-annotate puts on which calls.

#include "allocfn/Annotate.h"
#include "Support/Compat.h"
#include "Support/TestModule.h"
#include "allocfn/Analysis.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace llvm;

namespace allocfn::test {
namespace {

const std::string Pool = R"(
family: pool
on-failure: returns-null
removable: true
functions:
  - {declare: void *get(size_t n), kind: alloc, size: n, contents: uninitialized}
  - {declare: void put(void *p), kind: free}
)";

bool annotate(Module &M, const Config &C) {
  ModuleAnalysisManager AM;
  AM.registerPass([] { return PassInstrumentationAnalysis(); });
  AM.registerPass([&] { return RecognizerAnalysis(C); });
  return !AnnotatePass().run(M, AM).areAllPreserved();
}

/// Returns the attributes of the call number \p Index, once annotated.
std::string annotated(const std::string &Entries, const std::string &Declared,
                      const std::string &Called, unsigned Index = 0) {
  Config C = profile(Pool + Entries);
  TestModule T(calling(Declared, "%r = call " + Called), C);
  annotate(*T.M, C);
  verify(*T.M);
  std::string Once = print(*T.M);
  EXPECT_FALSE(annotate(*T.M, C));
  EXPECT_EQ(print(*T.M), Once);
  // A linker would apply a declaration's attributes to other modules' calls.
  for (AttributeSet Set : T.call(Index).getCalledFunction()->getAttributes())
    for (Attribute A : Set)
      EXPECT_TRUE(A.hasAttribute("allocfn-opaque"));

  SmallVector<std::string, 8> Words;
  for (AttributeSet Set : T.call(Index).getAttributes())
    for (Attribute A : Set)
      Words.push_back(A.getAsString());
  sort(Words);
  return join(Words, " ");
}

/// Returns \p Words without those that this LLVM lacks.
std::string known(StringRef Words) {
  SmallVector<StringRef, 8> Kept;
  for (StringRef Word : split(Words, ' '))
    if (compat::HasAllocKind || !Word.contains("alloc") ||
        Word.contains("size"))
      Kept.push_back(Word);
  return join(Kept, " ");
}

const std::string GetAndPut = "declare i8* @get(i64)\ndeclare void @put(i8*)\n";

/// Returns the attributes of get(8), whose block %r has these \p Uses.
std::string ofGet(const std::string &Uses, const std::string &Entries = "",
                  const std::string &Declared = "") {
  return annotated(Entries, GetAndPut + Declared, "i8* @get(i64 8)\n" + Uses);
}

/// For an entry with \p Keys, whose parameters are p, a, b and the signed c.
std::string forShape(const std::string &Keys,
                     const std::string &Arguments = "i64 %n, i64 8, i32 %i") {
  return annotated(
      "  - {declare: \"void *f(void *p, size_t a, size_t b, int c)\", " + Keys +
          "}",
      "declare i8* @f(i8*, i64, i64, i32)",
      "i8* @f(i8* %p, " + Arguments + ")");
}

TEST(Annotate, LeavesTheCallsOfAHookAlone) {
  Config C = profile(
      Pool + "  - {declare: void *(*hook)(size_t n), kind: alloc, size: n}");
  TestModule T(calling("@hook = external global i8* (i64)*", R"(
    %f = load i8* (i64)*, i8* (i64)** @hook
    call i8* %f(i64 8))"),
               C);
  ASSERT_TRUE(T.R.match(T.call()));
  EXPECT_FALSE(annotate(*T.M, C));
}

TEST(Annotate, ARemovablePairGetsAllThatDeletesIt) {
  std::string Pair = "i8* @get(i64 %n)\ncall void @put(i8* %r)";
  EXPECT_EQ(
      annotated("", GetAndPut, Pair),
      known("\"alloc-family\"=\"pool\" allockind(\"alloc,uninitialized\") "
            "allocsize(0) noalias"));
  EXPECT_EQ(annotated("", GetAndPut, Pair, 1),
            known("\"alloc-family\"=\"pool\" allockind(\"free\") allocptr"));
}

TEST(Annotate, AFreeOfAnotherFunctionsBlockGetsNothing) {
  EXPECT_EQ(
      annotated("", GetAndPut, "i8* @get(i64 8)\ncall void @put(i8* %p)", 1),
      "");
}

TEST(Annotate, ACallThatIsNotMatchedGetsNothing) {
  EXPECT_EQ(annotated("", "declare i8* @get(i64)", "i8* @get(i64 8) nobuiltin"),
            "nobuiltin");
  EXPECT_EQ(annotated("", "declare i8* @get(i32)", "i8* @get(i32 8)"), "");
}

TEST(Annotate, ADeclarationWithAnUnmatchedCallGetsNothing) {
  Config C = profile(Pool);
  TestModule T(calling("declare i8* @get(i64)",
                       "call i8* @get(i64 8) nobuiltin\ncall i8* @get(i64 8)"),
               C);
  EXPECT_TRUE(annotate(*T.M, C));
  EXPECT_FALSE(T.call(0).hasFnAttr(Attribute::AllocSize));
  EXPECT_TRUE(T.call(1).hasFnAttr(Attribute::AllocSize));
}

TEST(Annotate, OnlyRemovableEntriesMayBeDeleted) {
  EXPECT_EQ(forShape("kind: alloc, size: a * b, align: b, removable: false"),
            known("allocalign allocsize(1,2)"));
  EXPECT_EQ(ofGet("call void @f(i8* %r)",
                  "  - {declare: void f(void *), kind: free, removable: false}",
                  "declare void @f(i8*)"),
            "allocsize(0)");
}

TEST(Annotate, SizeAndAlignmentAreGivenOnlyWhereTheyAreTrue) {
  for (const char *Keys :
       {"size: a + b", "size: a * a", "size: a * 2", "size: 8", "size: c",
        "size: strlen(p)", "align: a + 1"})
    EXPECT_EQ(forShape(std::string("kind: alloc, removable: false, ") + Keys),
              "")
        << Keys;
  std::string Keys = "kind: alloc, removable: false, size: c, align: b";
  EXPECT_EQ(forShape(Keys, "i64 0, i64 12, i32 -1"), "");
  EXPECT_EQ(forShape(Keys, "i64 0, i64 12, i32 1"), "allocsize(3)");
}

TEST(Annotate, ASizeIsNeitherAMinimumNorOfMemoryThatCannotBeRead) {
  for (const char *Keys : {"min-size: a", "size: a, accessible: false"})
    EXPECT_EQ(forShape(std::string("kind: alloc, removable: false, ") + Keys),
              "")
        << Keys;
}

TEST(Annotate, AnAlignmentThatMayBeInvalidIsNotGiven) {
  EXPECT_EQ(forShape("kind: alloc, removable: false, align: a"), "");
}

TEST(Annotate, ABlockThatALaterPassMaySeeMoreOfGetsNothing) {
  for (const char *Use :
       {"%h = getelementptr i8, i8* %r, i64 -8\nload i8, i8* %h",
        "%t = getelementptr i8, i8* %r, i64 %n\nload i8, i8* %t",
        "call void @use(i8* %r)", "store i8* %r, i8** %out",
        "ptrtoint i8* %r to i64"})
    EXPECT_EQ(ofGet(Use, "", "declare void @use(i8*)"), "") << Use;
}

TEST(Annotate, ABlockInALocalVariableDoesNotEscape) {
  EXPECT_TRUE(contains(ofGet("%v = alloca i8*\nstore i8* %r, i8** %v\n"
                             "%l = load i8*, i8** %v\nstore i8 1, i8* %l"),
                       "noalias"));
}

TEST(Annotate, AnAlignmentIsGivenToABlockThatEscapes) {
  EXPECT_EQ(annotated("  - {declare: void *f(size_t a), kind: alloc, align: a}",
                      "declare i8* @f(i64)",
                      "i8* @f(i64 64)\nstore i8* %r, i8** %out"),
            known("allocalign"));
}

TEST(Annotate, AnAnnotatedPairCallsTheSameSymbolsByOtherNames) {
  const std::pair<std::string, std::string> Targets[] = {{"e", "\1"},
                                                         {"o", "\1_"}};
  for (const auto &[Mangling, Prefix] : Targets) {
    Config C = profile(Pool);
    TestModule T(calling(GetAndPut, "%r = call i8* @get(i64 8)\n"
                                    "call void @put(i8* %r)\n"
                                    "call void @put(i8* %p)"),
                 C);
    T.M->setDataLayout("e-m:" + Mangling);
    annotate(*T.M, C);
    EXPECT_EQ(T.call(0).getCalledFunction()->getName(), Prefix + "get");
    EXPECT_EQ(T.call(1).getCalledFunction()->getName(), Prefix + "put");
    EXPECT_EQ(T.call(2).getCalledFunction()->getName(), "put");
    EXPECT_TRUE(T.M->getFunction("get")->hasAddressTaken());
  }
}

TEST(Annotate, ACalleeWhoseBodyCannotBeHiddenGetsNothing) {
  EXPECT_EQ(
      annotated("", "declare i8* @\"\\01get\"(i64)", "i8* @\"\\01get\"(i64 8)"),
      "");
  EXPECT_EQ(
      annotated("",
                "declare i8* @get(i64)\n"
                "define available_externally void @put(i8* %p) { ret void }",
                "i8* @get(i64 8)\ncall void @put(i8* %r)"),
      "");
}

TEST(Annotate, ABodyThatIsOnlyForInliningIsNoDefinition) {
  EXPECT_TRUE(
      contains(annotated("",
                         "declare i8* @malloc(i64)\n"
                         "define available_externally i64 @getline(i8** %l, "
                         "i64* %n, i8* %f) { ret i64 0 }",
                         "i8* @malloc(i64 8)"),
               "allocsize(0)"));
}

TEST(Annotate, AReallocSaysNothingOfItsContents) {
  for (std::string Contents : {"zeroed", "uninitialized"})
    EXPECT_EQ(annotated("  - {declare: \"void *f(void *, size_t n)\", "
                        "kind: realloc, size: n, contents: " +
                            Contents + "}",
                        GetAndPut + "declare i8* @f(i8*, i64)",
                        "i8* @get(i64 8)\ncall i8* @f(i8* %r, i64 9)", 1),
              known("\"alloc-family\"=\"pool\" allockind(\"realloc\") allocptr "
                    "allocsize(1) noalias"));
}

TEST(Annotate, AFreeThatIsToldAnythingIsNotPairedWithARealloc) {
  for (std::string Keys : {"", ", size: n"}) {
    auto IsRemovable = [&](const std::string &Uses) {
      return StringRef(
                 ofGet(
                     Uses,
                     "  - {declare: void *grow(void *), kind: realloc}\n"
                     "  - {declare: \"void f(void *, size_t n)\", kind: free" +
                         Keys + "}",
                     "declare i8* @grow(i8*)\ndeclare void @f(i8*, i64)"))
          .contains("noalias");
    };
    EXPECT_TRUE(IsRemovable("call void @f(i8* %r, i64 8)"));
    EXPECT_FALSE(IsRemovable("%g = call i8* @grow(i8* %r)\n"
                             "call void @f(i8* %g, i64 8)"));
  }
}

TEST(Annotate, ContentsAreNotStatedIfAReallocMayAddOthers) {
  auto StatesContents = [](const std::string &Keys) {
    return StringRef(ofGet("call i8* @grow(i8* %r, i8* %p)",
                           "  - {declare: \"void *grow(void *p, void *q)\", "
                           "kind: realloc, releases: p, " +
                               Keys + "}",
                           "declare i8* @grow(i8*, i8*)"))
        .contains("uninitialized");
  };
  EXPECT_EQ(StatesContents("contents: uninitialized"), compat::HasAllocKind);
  for (const char *Keys : {"contents: zeroed", "contents: unknown",
                           "contents: uninitialized, copies: q"})
    EXPECT_FALSE(StatesContents(Keys)) << Keys;
}

TEST(Annotate, OtherShapesAreLeftAlone) {
  for (const char *Keys :
       {"on-failure: unknown", "on-failure: returns-minus-one", "result: p",
        "local: true", "assumed: It is a pool."})
    EXPECT_EQ(forShape(std::string("kind: alloc, size: a, ") + Keys), "")
        << Keys;
  EXPECT_EQ(
      annotated("  - {declare: uintptr_t f(size_t n), kind: alloc, size: n}",
                "declare i64 @f(i64)", "i64 @f(i64 8)"),
      "");
  EXPECT_EQ(ofGet("call i32 @f(i8* %r)",
                  "  - {declare: int f(void *), kind: free}",
                  "declare i32 @f(i8*)"),
            "allocsize(0)");
  EXPECT_EQ(
      ofGet("%v = alloca i8*\nstore i8* %r, i8** %v\ncall void @f(i8** %v)",
            "  - {declare: void f(void **p), kind: free, "
            "releases: deref(p), removable: false}",
            "declare void @f(i8**)"),
      "");
}

TEST(Annotate, AFamilyWithAFunctionDefinedHereIsSkipped) {
  for (const char *Definition :
       {"define void @put(i8* %p) { ret void }",
        "define internal void @put(i8* %p) { ret void }",
        "define void @any(i8* %p) { ret void }",
        "define void @impl(i8* %p) { ret void }\n"
        "@put = alias void (i8*), void (i8*)* @impl"})
    EXPECT_EQ(annotated("  - {declare: void any(void *), kind: free, "
                        "family: [other, pool]}",
                        std::string("declare i8* @get(i64)\n") + Definition,
                        "i8* @get(i64 8)"),
              "")
        << Definition;
}

} // namespace
} // namespace allocfn::test
