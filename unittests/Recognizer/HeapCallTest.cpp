// The facts of one call.

#include "Support/TestModule.h"

#include "llvm/IR/Constants.h"

using namespace llvm;

namespace allocfn::test {
namespace {

std::optional<uint64_t> sizeOf(const std::string &Formula,
                               const std::string &Arguments,
                               const char *Target = Linux64) {
  TestModule T(
      calling("declare i8* @get(i64, i32, i16)",
              "call i8* @get(" + Arguments + ")"),
      profile(
          "family: f\nfunctions:\n- kind: alloc\n  size: " + Formula +
          "\n  declare: void *get(uint64_t wide, int count, uint16_t unit)"),
      Target);
  return T.heap().constantSize();
}

TEST(HeapCall, AFormulaHasThePrecedenceOfC) {
  const char *Arguments = "i64 2, i32 3, i16 4";
  EXPECT_EQ(sizeOf("wide + count * unit", Arguments), 14U);
  EXPECT_EQ(sizeOf("(wide + count) * unit", Arguments), 20U);
  EXPECT_EQ(sizeOf("1 << wide + count", Arguments), 32U);
  EXPECT_EQ(sizeOf("0x10u", Arguments), 16U);
}

TEST(HeapCall, ASizeThatOverflowsOrIsNegativeIsUnknown) {
  EXPECT_EQ(sizeOf("unit", "i64 0, i32 0, i16 -1"), 65535U);
  EXPECT_EQ(sizeOf("count", "i64 0, i32 -1, i16 0"), std::nullopt);
  EXPECT_EQ(sizeOf("wide", "i64 -1, i32 0, i16 0"), UINT64_MAX);
  EXPECT_EQ(sizeOf("wide + 1", "i64 -1, i32 0, i16 0"), std::nullopt);
  EXPECT_EQ(sizeOf("wide << count", "i64 2, i32 63, i16 0"), std::nullopt);
  EXPECT_EQ(sizeOf("wide << count", "i64 1, i32 64, i16 0"), std::nullopt);
  EXPECT_EQ(sizeOf("wide", "i64 4294967296, i32 0, i16 0", Linux32),
            std::nullopt);
  EXPECT_EQ(sizeOf("count * unit", "i64 0, i32 131072, i16 32768", Linux32),
            std::nullopt);
}

TEST(HeapCall, OnlyAConstantStringHasALength) {
  auto Size = [](const std::string &Global, const std::string &Bound,
                 int At = 0) {
    return TestModule(
               calling("@s = " + Global + "\ndeclare i8* @strndup(i8*, i64)",
                       "call i8* @strndup(i8* getelementptr ([4 x i8], [4 x "
                       "i8]* @s, i64 0, i64 " +
                           std::to_string(At) + "), i64 " + Bound + ")"))
        .heap()
        .constantSize();
  };
  EXPECT_EQ(Size("constant [4 x i8] c\"abc\\00\"", "9"), 4U);
  EXPECT_EQ(Size("constant [4 x i8] c\"abc\\00\"", "9", 2), 2U);
  EXPECT_EQ(Size("constant [4 x i8] c\"abc\\00\"", "9", 4), std::nullopt);
  EXPECT_EQ(Size("constant [4 x i8] c\"abc\\00\"", "%n"), std::nullopt);
  EXPECT_EQ(Size("constant [4 x i8] zeroinitializer", "9"), 1U);
  EXPECT_EQ(Size("constant [4 x i8] c\"abcd\"", "4"), 5U);
  EXPECT_EQ(Size("constant [4 x i8] c\"abcd\"", "5"), std::nullopt);
  EXPECT_EQ(Size("global [4 x i8] c\"abc\\00\"", "9"), std::nullopt);
  EXPECT_EQ(Size("weak constant [4 x i8] c\"abc\\00\"", "9"), std::nullopt);
}

TEST(HeapCall, TheUserMayMapOperandsToConstants) {
  TestModule T(calling("declare i8* @calloc(i64, i64)",
                       "call i8* @calloc(i64 %n, i64 8)"));
  HeapCall Heap = T.heap();
  Value *Count = T.call().getArgOperand(0);
  EXPECT_EQ(Heap.constantSize(), std::nullopt);
  EXPECT_EQ(Heap.constantSize([&](const Value *V) -> const Value * {
    return V == Count ? ConstantInt::get(V->getType(), 5) : V;
  }),
            40U);
  EXPECT_EQ(Heap.constantSize([](const Value *) { return nullptr; }),
            std::nullopt);
  EXPECT_EQ(Heap.sizeOperands(),
            (SmallVector<Value *, 2>{Count, T.call().getArgOperand(1)}));
}

TEST(HeapCall, AFreeMayReleaseOnlyTheFamiliesThatItLists) {
  TestModule T(
      calling("declare i8* @malloc(i64)\ndeclare i8* @_Znwm(i64)\n"
              "declare void @free(i8*)\ndeclare void @put(i8*, i8*)",
              "call i8* @malloc(i64 8)\ncall i8* @_Znwm(i64 8)\n"
              "call void @free(i8* %p)\n"
              "call void @put(i8* null, i8* %p)"),
      profile("functions:\n- declare: void put(void *heap, void *block)\n"
              "  kind: free\n  family: [own, _Znwm]\n"
              "  releases: block\n  pool: heap"));
  HeapCall Malloc = T.heap(0), New = T.heap(1), Free = T.heap(2),
           Put = T.heap(3);
  EXPECT_TRUE(Free.mayRelease(Malloc));
  EXPECT_FALSE(Free.mayRelease(New));
  EXPECT_FALSE(Malloc.mayRelease(Malloc));
  EXPECT_FALSE(Free.mayRelease(Free));
  EXPECT_TRUE(Put.mayRelease(New));
  EXPECT_EQ(Put.family(), "own");
  EXPECT_EQ(Put.pool(), Put.call().getArgOperand(0));
  EXPECT_EQ(Put.releasedPointer(), Put.call().getArgOperand(1));
}

TEST(HeapCall, TheAddressOfThePointerIsNotTheReleasedPointer) {
  TestModule T(calling("declare i64 @getline(i8**, i64*, i8*)",
                       "call i64 @getline(i8** %out, i64* null, i8* %p)"));
  EXPECT_EQ(T.heap().releasedPointer(), nullptr);
  EXPECT_EQ(valueOf(T.heap().releasedPlace()).Where, Place::In::Pointee);
}

TEST(HeapCall, AConditionOnAPointerNeedsAConstant) {
  TestModule T(
      calling("@g = global i8 0\n@w = extern_weak global i8\n"
              "declare i8* @get(i8*)",
              "call i8* @get(i8* @g)\ncall i8* @get(i8* null)\n"
              "call i8* @get(i8* @w)\ncall i8* @get(i8* %p)"),
      profile("functions:\n- {declare: void *get(void *p), kind: alloc,"
              " family: f, contents: uninitialized, zeroed-if: p}"));
  EXPECT_EQ(T.heap(0).contents(), Contents::Zeroed);
  EXPECT_EQ(T.heap(1).contents(), Contents::Uninitialized);
  EXPECT_EQ(T.heap(2).contents(), Contents::Unknown);
  EXPECT_EQ(T.heap(3).contents(), Contents::Unknown);
}

TEST(HeapCall, AFreeSomeReleasesAPointerOnlyIfItsEntryNamesOne) {
  TestModule T(calling("declare void @undo(i8*)\ndeclare void @cut(i8*)",
                       "call void @undo(i8* %p)\ncall void @cut(i8* %p)"),
               profile("family: f\nfunctions:\n"
                       "- {declare: void undo(void *mark), kind: free-some}\n"
                       "- {declare: void cut(void *p), kind: free-some, "
                       "releases: p, touches: []}"));
  EXPECT_EQ(T.heap(0).kind(), Kind::FreeSome);
  EXPECT_EQ(T.heap(0).releasedPointer(), nullptr);
  EXPECT_FALSE(T.heap(0).touches());
  EXPECT_EQ(T.heap(1).releasedPointer(), T.call(1).getArgOperand(0));
  EXPECT_EQ(T.heap(1).touches(), (SmallVector<unsigned, 2>()));
}

TEST(HeapCall, AMinSizeIsNoBoundAndASizeIsAMinSizeToo) {
  TestModule T(calling("declare i8* @get(i64)\ndeclare i8* @malloc(i64)",
                       "call i8* @get(i64 8)\ncall i8* @malloc(i64 9)"),
               profile("functions: [{declare: void *get(size_t n), family: f, "
                       "kind: alloc, min-size: n, accessible: false}]"));
  EXPECT_EQ(T.heap(0).constantSize(), std::nullopt);
  EXPECT_TRUE(T.heap(0).sizeFormula().empty());
  EXPECT_EQ(T.heap(0).constantMinSize(), 8U);
  EXPECT_FALSE(T.heap(0).isAccessible());
  EXPECT_EQ(T.heap(1).constantMinSize(), 9U);
  EXPECT_TRUE(T.heap(1).isAccessible());
}

TEST(HeapCall, WhatIsCopiedFollowsFromTheOtherKeysUnlessItIsGiven) {
  using From = CopySource::From;
  const std::tuple<std::string, From, unsigned> Cases[] = {
      {"kind: alloc", From::Unknown, 0},
      {"kind: alloc, contents: zeroed", From::None, 0},
      {"kind: alloc, copies: p", From::Argument, 1},
      {"kind: realloc", From::Argument, 1},
      {"kind: realloc, releases: deref(p)", From::Pointee, 1},
      {"kind: realloc, copies: none", From::None, 0}};
  for (const auto &[Keys, Where, Index] : Cases) {
    TestModule T(
        calling("declare i8* @get(i64, i8**)",
                "call i8* @get(i64 8, i8** %out)"),
        profile("functions: [{declare: 'void *get(size_t n, void **p)', "
                "family: f, " +
                Keys + "}]"));
    EXPECT_TRUE(T.heap().copies().Where == Where) << Keys;
    EXPECT_EQ(T.heap().copies().Index, Index) << Keys;
  }
}

TEST(HeapCall, AReallocMayConsumeOneFamilyAndMakeAnother) {
  TestModule T(
      calling("declare i8* @malloc(i64)\ndeclare i8* @adopt(i8*, i8*)",
              "call i8* @malloc(i64 8)\ncall i8* @adopt(i8* %p, i8* %p)"),
      profile("functions: [{declare: 'void *adopt(void *p, void *to)', "
              "family: f, kind: realloc, releases: p, pool: to, "
              "releases-family: malloc, on-zero-size: allocates}]"));
  HeapCall Adopt = T.heap(1);
  EXPECT_EQ(Adopt.releasesFamily(), "malloc");
  EXPECT_TRUE(Adopt.mayRelease(T.heap(0)));
  EXPECT_FALSE(Adopt.mayRelease(Adopt));
  EXPECT_EQ(Adopt.onZeroSize(), OnZeroSize::Allocates);
  EXPECT_EQ(Adopt.poolIndex(), 1U);
}

} // namespace
} // namespace allocfn::test
