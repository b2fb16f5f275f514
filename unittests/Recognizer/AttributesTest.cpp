// Calls that only LLVM's allocator attributes describe. LLVM 14 has none.

#include "Support/TestModule.h"
#include "allocfn/Emit.h"

#include "llvm/IR/IRBuilder.h"

namespace allocfn::test {
namespace {

TEST(Attributes, DescribeSizeAlignmentAndContents) {
  TestModule T(calling("declare i8* @get(i32, i64, i64 allocalign) "
                       "allockind(\"alloc,zeroed\") allocsize(0, 1)",
                       "call i8* @get(i32 3, i64 8, i64 64)"));
  HeapCall Heap = valueOf(T.R.match(T.call()));
  EXPECT_EQ(Heap.constantSize(), 24U);
  EXPECT_EQ(Heap.constantAlignment(), 64U);
  EXPECT_EQ(Heap.contents(), Contents::Zeroed);
  EXPECT_EQ(Heap.source(), "attributes");
  EXPECT_FALSE(Heap.isRemovable());
}

// directCalls finds the other callees by their names.
TEST(Attributes, AreFoundOnADefinitionWithoutAName) {
  TestModule T(calling(
      "define internal i8* @0(i64 %n) allockind(\"alloc\") { ret i8* null }",
      "call i8* @0(i64 8)"));
  EXPECT_TRUE(T.R.match(T.call()));
  EXPECT_EQ(T.R.directCalls(*T.M).size(), 1U);
}

TEST(Attributes, NameTheFreeToEmitIfTheFamilyHasOnlyOne) {
  for (std::string Family : {"g", "f"}) {
    TestModule T(calling(R"(
      declare i8* @get() allockind("alloc") "alloc-family"="f"
      declare void @put(i8* allocptr) allockind("free") "alloc-family"="f"
      declare void @drop(i8* allocptr) allockind("free") "alloc-family"=")" +
                             Family + '"',
                         "call i8* @get()"));
    llvm::IRBuilder<> B(T.call().getNextNode());
    llvm::CallInst *Free = emitFree(T.R, T.heap(), &T.call(), B);
    EXPECT_EQ(Free ? Free->getCalledFunction() : nullptr,
              Family == "g" ? T.M->getFunction("put") : nullptr);
  }
}

TEST(Attributes, TwoUnknownFamiliesAreNotTheSame) {
  TestModule T(calling("declare i8* @get() allockind(\"alloc\")\n"
                       "declare void @put(i8* allocptr) allockind(\"free\")",
                       "call i8* @get()\ncall void @put(i8* %p)"));
  EXPECT_FALSE(T.heap(1).mayRelease(T.heap(0)));
}

TEST(Attributes, ThatDescribeNoPointerAreValidAndDeclined) {
  const std::pair<const char *, const char *> Cases[] = {
      {"i32 @f(i8**) allockind(\"alloc\")", "i32 @f(i8** %out)"},
      {"void @f() allockind(\"alloc\")", "void @f()"},
      {"void @f(i8*) allockind(\"free\")", "void @f(i8* %p)"},
      {"i8* @f(i8*) allockind(\"realloc\")", "i8* @f(i8* %p)"},
      {"void @f(i8* allocptr, i8* allocptr) allockind(\"free\")",
       "void @f(i8* %p, i8* %p)"}};
  for (auto [Declared, Called] : Cases) {
    TestModule T(calling(std::string("declare ") + Declared,
                         std::string("call ") + Called));
    EXPECT_EQ(T.verdict(), Verdict::PrototypeMismatch) << Declared;
    EXPECT_TRUE(contains(T.message(), "allockind"));
  }
}

TEST(Attributes, DoNotRescueAListedSymbolWithTheWrongPrototype) {
  TestModule T(calling("declare i8* @malloc(i32) allockind(\"alloc\")",
                       "call i8* @malloc(i32 8)"));
  EXPECT_EQ(T.verdict(), Verdict::PrototypeMismatch);
}

TEST(Attributes, HoldForAStaticAndNotBehindAWeakAlias) {
  TestModule T(calling(
      "define internal i8* @get() allockind(\"alloc\") { ret i8* null }\n"
      "@weak = weak alias i8* (), i8* ()* @get",
      "call i8* @get()\ncall i8* @weak()"));
  EXPECT_EQ(T.verdict(0), Verdict::Recognized);
  EXPECT_EQ(T.verdict(1), Verdict::UnknownName);
}

TEST(Attributes, DescribeACallThatAHookDeclines) {
  TestModule T(calling("@get = external global i8* (i32)*", R"(
    %f = load i8* (i32)*, i8* (i32)** @get
    call i8* %f(i32 8) allockind("alloc"))"),
               profile("functions: [{declare: void *(*get)(size_t), family: f, "
                       "kind: alloc}]"));
  EXPECT_EQ(T.heap().source(), "attributes");
  EXPECT_EQ(T.heap().symbol(), "");
}

TEST(Attributes, DescribeACalleeThatAnEntryDeclinesUnlessThatIsHosted) {
  TestModule T(calling(R"(
    declare i8* @get(i32) allockind("alloc,zeroed")
    declare i32 @flawed(i32) allockind("alloc")
    declare i8* @malloc(i32) allockind("alloc"))",
                       R"(
    call i8* @get(i32 8)
    call i32 @flawed(i32 8)
    call i8* @malloc(i32 8))"),
               profile("functions: [{declare: void *get(size_t), family: f, "
                       "kind: alloc, symbols: [get, flawed]}]"));
  EXPECT_EQ(T.heap(0).source(), "attributes");
  EXPECT_TRUE(T.heap(0).copies().Where == CopySource::From::None);
  EXPECT_EQ(T.R.directCalls(*T.M).size(), 1U);
  EXPECT_EQ(T.verdict(1), Verdict::PrototypeMismatch);
  EXPECT_EQ(T.verdict(2), Verdict::PrototypeMismatch);
}

// It is in this file, which LLVM 14 leaves out, for its opaque pointers.
TEST(UsedAsElementType, AStrideInBytesMustBeTheElementsSize) {
  auto WithStride = [](const std::string &Bytes) {
    TestModule T("declare ptr @malloc(i64)\ndefine void @f(i64 %n) {\n"
                 "%r = call ptr @malloc(i64 %n)\n%e = getelementptr [" +
                 Bytes +
                 " x i8], ptr %r, i64 %n\n"
                 "store double 1.0, ptr %e\nret void\n}");
    return usedAsElementType(T.heap()) != nullptr;
  };
  EXPECT_TRUE(WithStride("8"));
  EXPECT_FALSE(WithStride("16"));
}

} // namespace
} // namespace allocfn::test
