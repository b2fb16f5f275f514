// The pass manager's analysis, and the query for the type of a block.

#include "allocfn/Analysis.h"
#include "Support/Compat.h"
#include "Support/TestModule.h"
#include "allocfn/Infer.h"

#include "llvm/IR/PassInstrumentation.h"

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

} // namespace
} // namespace allocfn::test
