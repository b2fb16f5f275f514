// The pass manager's analysis, and the query for the type of a block.

#include "allocfn/Analysis.h"
#include "Support/Compat.h"
#include "Support/TestModule.h"
#include "allocfn/Infer.h"

#include "llvm/IR/PassInstrumentation.h"

#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;

namespace allocfn::test {
namespace {

template <typename Unit> void checkAnalysisOf(TestModule &T, Unit &IR) {
  AnalysisManager<Unit> AM;
  AM.registerPass([] { return PassInstrumentationAnalysis(); });
  AM.registerPass([] { return RecognizerAnalysis(libraries({"glib"})); });
  const Recognizer &R = AM.template getResult<RecognizerAnalysis>(IR);
  EXPECT_TRUE(R.match(T.call()));

  AM.invalidate(IR, PreservedAnalyses::none());
  EXPECT_EQ(AM.template getCachedResult<RecognizerAnalysis>(IR), &R);

  compat::setTriple(*T.M, Linux32);
  AM.invalidate(IR, PreservedAnalyses::none());
  EXPECT_FALSE(AM.template getResult<RecognizerAnalysis>(IR).match(T.call()));
}

TEST(Analysis, ServesModulesAndFunctionsUntilTheTargetChanges) {
  std::string IR =
      calling("declare i8* @g_malloc(i64)", "call i8* @g_malloc(i64 8)");
  TestModule ForModule(IR), ForFunction(IR);
  checkAnalysisOf(ForModule, *ForModule.M);
  checkAnalysisOf(ForFunction, *ForFunction.call().getFunction());
}

/// Returns the name of the struct that \p Uses make of the block %r.
std::string typeOf(const std::string &Result, const std::string &Uses) {
  TestModule T(calling("%a = type {i32, i32}\n%b = type {i64, i64}\ndeclare " +
                           Result + " @malloc(i64)",
                       "%r = call " + Result + " @malloc(i64 8)\n" + Uses),
               libraries({"gnat", "pure"}));
  Type *Found = usedAsType(T.heap());
  return Found ? Found->getStructName().str() : "none";
}

/// Addresses \p Pointer as a struct. Opaque pointers make the cast idle.
std::string as(const std::string &Struct, const std::string &Pointer = "i8* %r",
               const std::string &Cast = "bitcast") {
  return "%as." + Struct + " = " + Cast + " " + Pointer + " to %" + Struct +
         "*\ngetelementptr %" + Struct + ", %" + Struct + "* %as." + Struct +
         ", i64 0, i32 1\n";
}

TEST(UsedAsType, IsTheOneStructThatTheUsesAgreeOn) {
  EXPECT_EQ(typeOf("i8*", as("a")), "a");
  EXPECT_EQ(typeOf("i8*", as("a") + as("b")), "none");
  EXPECT_EQ(typeOf("i8*", "getelementptr i8, i8* %r, i64 4"), "none");
}

TEST(UsedAsType, AssumesNothingOfTheAllocatorsResult) {
  EXPECT_EQ(typeOf("{}*", ""), "none");
  EXPECT_EQ(typeOf("{}*", as("a", "{}* %r")), "a");
  EXPECT_EQ(typeOf("i64", as("a", "i64 %r", "inttoptr")), "a");
}

TEST(UsedAsType, LooksThroughAVariableThatNothingElseSets) {
  std::string Variable =
      "%v = alloca i8*\nstore i8* %r, i8** %v\n%l = load i8*, i8** %v\n" +
      as("a", "i8* %l");
  EXPECT_EQ(typeOf("i8*", Variable), "a");
  EXPECT_EQ(typeOf("i8*", Variable + "store i8* %p, i8** %v"), "none");
}

std::string elementOf(const std::string &Uses) {
  TestModule T(calling("%a = type {i32, i32}\n%b = type {i8, i8}\n"
                       "declare i8* @malloc(i64)",
                       "%r = call i8* @malloc(i64 %n)\n" + Uses));
  Type *Found = usedAsElementType(T.heap());
  std::string Text;
  if (Found)
    raw_string_ostream(Text) << *Found;
  return Found ? StringRef(Text).split(" =").first.str() : "none";
}

TEST(UsedAsElementType, SeesArraysOfScalarsWhoseUsesAgree) {
  std::string Doubles = "%d = bitcast i8* %r to double*\n"
                        "%e = getelementptr double, double* %d, i64 %n\n"
                        "store double 1.0, double* %e\n";
  std::string AtOffset = "%o = getelementptr i8, i8* %r, i64 16\n";
  EXPECT_EQ(elementOf(Doubles), "double");
  EXPECT_EQ(elementOf(Doubles + AtOffset +
                      "%v = bitcast i8* %o to <2 x double>*\n"
                      "load <2 x double>, <2 x double>* %v"),
            "double");
  EXPECT_EQ(elementOf(Doubles + AtOffset +
                      "%w = bitcast i8* %o to i32*\nstore i32 0, i32* %w"),
            "none");
  EXPECT_EQ(elementOf(AtOffset + "store i8 0, i8* %o"), "i8");
  EXPECT_EQ(elementOf(AtOffset + "store i8* %r, i8** %out"), "none");
  EXPECT_EQ(elementOf("%m = bitcast i8* %r to [3 x i32]*\n"
                      "getelementptr [3 x i32], [3 x i32]* %m, i64 %n, i64 1"),
            "[3 x i32]");
  EXPECT_EQ(elementOf(as("a")), "%a");
  EXPECT_EQ(elementOf(as("a") + as("b")), "none");
}

TEST(AllocatedDebugType, IsWhatHeapAllocSiteNames) {
  TestModule T(calling("declare i8* @malloc(i64)",
                       "call i8* @malloc(i64 8), !heapallocsite !0\n"
                       "call i8* @malloc(i64 8), !heapallocsite !1\n"
                       "call i8* @malloc(i64 8)") +
               R"(
!llvm.module.flags = !{!2}
!0 = !DIBasicType(name: "double", size: 64, encoding: DW_ATE_float)
!1 = !{}
!2 = !{i32 2, !"Debug Info Version", i32 3})");
  const DIType *Named = allocatedDebugType(T.heap(0));
  ASSERT_NE(Named, nullptr);
  EXPECT_EQ(Named->getName(), "double");
  EXPECT_EQ(allocatedDebugType(T.heap(1)), nullptr);
  EXPECT_EQ(allocatedDebugType(T.heap(2)), nullptr);
}

} // namespace
} // namespace allocfn::test
