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

/// Returns the attributes of the first call, once annotated.
std::string annotated(const std::string &Entries, const std::string &Declared,
                      const std::string &Called) {
  Config C = profile(Pool + Entries);
  TestModule T(calling(Declared, "call " + Called), C);
  annotate(*T.M, C);
  verify(*T.M);
  std::string Once = print(*T.M);
  EXPECT_FALSE(annotate(*T.M, C));
  EXPECT_EQ(print(*T.M), Once);
  for (AttributeSet Set : T.call().getCalledFunction()->getAttributes())
    for (Attribute A : Set)
      EXPECT_TRUE(!compat::ReadsAllocSizeFromCalls &&
                  A.hasAttribute(Attribute::AllocSize));

  SmallVector<std::string, 8> Words;
  for (AttributeSet Set : T.call().getAttributes())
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
  EXPECT_EQ(
      annotated("", "declare i8* @get(i64)", "i8* @get(i64 %n)"),
      known("\"alloc-family\"=\"pool\" allockind(\"alloc,uninitialized\") "
            "allocsize(0) noalias noinline"));
  EXPECT_EQ(
      annotated("", "declare void @put(i8*)", "void @put(i8* %p)"),
      known("\"alloc-family\"=\"pool\" allockind(\"free\") allocptr noinline"));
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
            known("allocalign allocsize(1,2) noinline"));
  EXPECT_EQ(
      annotated("  - {declare: void f(void *), kind: free, removable: false}",
                "declare void @f(i8*)", "void @f(i8* %p)"),
      "noinline");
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
  EXPECT_EQ(forShape(Keys, "i64 0, i64 12, i32 1"), "allocsize(3) noinline");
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

TEST(Annotate, ABlockWhoseHeaderIsInSightGetsNothingThatHidesIt) {
  Config C = profile(Pool);
  TestModule T(calling("declare i8* @get(i64)\ndeclare void @put(i8*)",
                       "%r = call i8* @get(i64 8)\n"
                       "getelementptr i8, i8* %r, i64 -8\n"
                       "call void @put(i8* %r)"),
               C);
  annotate(*T.M, C);
  EXPECT_FALSE(contains(print(*T.M), "alloc"));
  EXPECT_FALSE(contains(print(*T.M), "noalias"));
}

TEST(Annotate, AFreeIsKeptOutOfLineOnlyForLinkTimeOptimization) {
  for (bool ForLinker : {false, true}) {
    Config C = profile(Pool);
    TestModule T("define void @put(i8* %p) { ret void }", C);
    if (ForLinker)
      T.M->addModuleFlag(Module::Error, "ThinLTO", 0U);
    EXPECT_EQ(annotate(*T.M, C), ForLinker);
    EXPECT_EQ(T.M->getFunction("put")->hasFnAttribute(Attribute::NoInline),
              ForLinker);
  }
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
  for (const char *Holds : {"zeroed", "uninitialized"})
    EXPECT_EQ(
        forShape(std::string("kind: realloc, size: a, contents: ") + Holds),
        known("\"alloc-family\"=\"pool\" allockind(\"realloc\") allocptr "
              "allocsize(1) noalias noinline"));
}

TEST(Annotate, ASizedFreeIsNotPairedWithARemovableRealloc) {
  std::string Free =
      "  - {declare: \"void f(void *, size_t n)\", kind: free, size: n}\n";
  auto With = [&](const std::string &More) {
    return annotated(Free + More, "declare void @f(i8*, i64)",
                     "void @f(i8* %p, i64 8)");
  };
  EXPECT_EQ(StringRef(With("")).contains("allockind"), compat::HasAllocKind);
  EXPECT_EQ(With("  - {declare: void *grow(void *), kind: realloc}"),
            "noinline");
}

TEST(Annotate, AFreeThatIsToldAnythingIsNotPairedWithARemovableRealloc) {
  EXPECT_EQ(annotated("  - {declare: \"void f(int, void *)\", kind: free}\n"
                      "  - {declare: void *grow(void *), kind: realloc}",
                      "declare void @f(i32, i8*)", "void @f(i32 1, i8* %p)"),
            "noinline");
}

TEST(Annotate, ContentsAreNotStatedIfAReallocMayAddOthers) {
  auto StatesContents = [](const std::string &Keys) {
    return StringRef(
               annotated("  - {declare: \"void *grow(void *p, void *q)\", "
                         "kind: realloc, releases: p, " +
                             Keys + "}",
                         "declare i8* @get(i64)", "i8* @get(i64 8)"))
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
  EXPECT_EQ(annotated("  - {declare: int f(void *), kind: free}",
                      "declare i32 @f(i8*)", "i32 @f(i8* %p)"),
            "");
  EXPECT_EQ(annotated("  - {declare: void f(void **p), kind: free, "
                      "releases: deref(p), removable: false}",
                      "declare void @f(i8**)", "void @f(i8** %out)"),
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
