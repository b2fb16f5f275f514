// The keys that describe a whole library: variants, alignments, size queries
// and the choice of a free.

#include "Recognizer/SizeQueries.h"
#include "Support/TestModule.h"

using namespace llvm;

namespace allocfn::test {
namespace {

Config inFamily(const std::string &Yaml) {
  return profile("family: f\n" + Yaml);
}

TEST(LibraryKeys, AFreeMayTakeOnlySomeVariantsOfItsFamily) {
  TestModule T(calling(R"(
    declare i8* @get()
    declare i8* @box()
    declare void @put(i8*)
    declare void @unbox(i8*))",
                       R"(
    call i8* @get()
    call i8* @box()
    call void @put(i8* %p)
    call void @unbox(i8* %p))"),
               inFamily(R"(functions:
    - {declare: void *get(), kind: alloc}
    - {declare: void *box(), kind: alloc, variant: box}
    - {declare: void put(void *), kind: free}
    - {declare: void unbox(void *), kind: free, releases-variants: box})"));
  EXPECT_TRUE(T.heap(2).mayRelease(T.heap(0)));
  EXPECT_TRUE(T.heap(2).mayRelease(T.heap(1)));
  EXPECT_FALSE(T.heap(3).mayRelease(T.heap(0)));
  EXPECT_TRUE(T.heap(3).mayRelease(T.heap(1)));
}

TEST(LibraryKeys, AnAllocatorThatAlignsIsOfNoKnownVariant) {
  Config C = inFamily(R"(functions:
    - {declare: void put(void *), kind: free}
    - {declare: void put_plain(void *), kind: free, releases-variants: plain})");
  check(C.addText(R"({format: 1, family: f, functions: [
    {declare: void *get(), kind: alloc},
    {declare: void *get_aligned(), kind: alloc, align: 64}]})",
                  "user"));
  TestModule T(calling(R"(
    declare i8* @get()
    declare i8* @get_aligned()
    declare void @put(i8*)
    declare void @put_plain(i8*))",
                       R"(
    call i8* @get()
    call i8* @get_aligned()
    call void @put(i8* %p)
    call void @put_plain(i8* %p))"),
               C);
  EXPECT_TRUE(T.heap(2).mayRelease(T.heap(1)));
  EXPECT_TRUE(T.heap(3).mayRelease(T.heap(0)));
  EXPECT_FALSE(T.heap(3).mayRelease(T.heap(1)));
}

TEST(LibraryKeys, AFileThatLimitsAFreeNamesTheVariantsOfThatFamilyOnly) {
  TestModule T(calling(R"(
    declare i8* @get()
    declare i8* @wrap()
    declare i8* @named()
    declare void @put(i8*)
    declare void @free_sized(i8*, i64))",
                       R"(
    call i8* @get()
    call i8* @wrap()
    call i8* @named()
    call void @put(i8* %p)
    call void @free_sized(i8* %p, i64 %n))"),
               inFamily(R"(functions:
    - {declare: void *get(), kind: alloc, align: 64}
    - {declare: void *wrap(), kind: alloc, align: 64, family: malloc}
    - {declare: void *named(), kind: alloc, align: 8, family: malloc, variant: plain}
    - {declare: void put(void *), kind: free, releases-variants: plain})"));
  EXPECT_TRUE(T.heap(3).mayRelease(T.heap(0)));
  EXPECT_FALSE(T.heap(4).mayRelease(T.heap(1)));
  EXPECT_TRUE(T.heap(4).mayRelease(T.heap(2)));
}

TEST(LibraryKeys, AProfileMayGiveTheDefaultAlignmentOfItsTarget) {
  TestModule T(calling("declare i8* @get(i64)", "call i8* @get(i64 100)"),
               inFamily(R"(default-alignments:
    - {when: {arch: amd64}, bytes: 32}
    - {when: {arch: avr}, bytes: 64}
functions:
    - {declare: void *get(size_t n), kind: alloc, size: n, implied-align: up-to-size})"));
  EXPECT_EQ(T.heap().minAlignment(), 32U);
}

TEST(LibraryKeys, TheKeysOfEmitFreeMustFitTheirEntry) {
  const std::pair<std::string, const char *> Cases[] = {
      {"kind: alloc, emit: always", "contradicts"},
      {"kind: free, emit: always, local: true", "static"},
      {"kind: alloc, freed-by: [a, b]", "one for each"},
      {"kind: alloc, symbols: [a, b], freed-by: [none, g]", "alone"},
      {"kind: alloc, freed-by: g*", "'*'"},
      {"kind: alloc, symbol-patterns: f*, freed-by: g**", "'*'"},
      {"kind: alloc, free-operands: a=m", "no parameter of this allocator"},
      {"kind: free, releases: p, free-operands: n", "PARAMETER=VALUE"},
      {"kind: free, releases: p, free-operands: n=-1", "PARAMETER=VALUE"},
      {"kind: free, releases: p, free-operands: m=0",
       "no parameter of this free"},
      {"kind: free, releases: p, free-operands: p=0", "the block"},
      {"kind: free, releases: p, free-operands: s=1", "other than 0"},
      {"kind: free, releases: p, free-operands: 'n=\"\"'", "no pointer"},
      {"kind: free, releases: p, free-operands: [n=0, n=1]", "second time"}};
  for (const auto &[Keys, Expected] : Cases)
    EXPECT_TRUE(contains(errorsOf("family: f\nfunctions: [{declare: 'void "
                                  "*f(void *p, int n, char *s)', " +
                                  Keys + "}]"),
                         Expected))
        << Keys;
}

TEST(LibraryKeys, ASizeQueryNeedsItsExactPrototypeAndExternalLinkage) {
  TestModule T(calling(R"(
    declare i64 @size_of(i8*, i8*)
    declare i32 @narrow(i8*, i8*)
    define internal i64 @own(i8*, i8*) { ret i64 0 })",
                       R"(
    call i64 @size_of(i8* %p, i8* %p)
    call i32 @narrow(i8* %p, i8* %p)
    call i64 @own(i8* %p, i8* %p))"),
               inFamily(R"(size-queries:
    - declare: size_t size_of(void *pool, void *object)
      symbols: [size_of, narrow, own]
      block: object)"));
  detail::SizeQueryCall Query = valueOf(detail::findSizeQuery(T.R, T.call(0)));
  EXPECT_EQ(Query.Block, 1U);
  EXPECT_EQ(Query.Families.front(), "f");
  EXPECT_EQ(T.verdict(0), Verdict::UnknownName);
  EXPECT_FALSE(detail::findSizeQuery(T.R, T.call(1)));
  EXPECT_FALSE(detail::findSizeQuery(T.R, T.call(2)));
}

} // namespace
} // namespace allocfn::test
