// What the plugin does, says and leaves behind in clang's pipelines.

#include "Plugin/Builds.h"
#include "Support/Compat.h"
#include "Support/TestModule.h"

using namespace llvm;

namespace allocfn::test {
namespace {

const std::string PoolProfile = R"yaml(format: 1
family: pool
on-failure: returns-null
removable: true
functions:
  - {declare: void *get(size_t n), kind: alloc, size: n, contents: uninitialized}
  - {declare: "void *aligned(size_t n, size_t a)", kind: alloc, size: n, align: a}
  - {declare: void *roomy(size_t n), kind: alloc, min-size: n}
  - {declare: "void *grow(void *p, size_t n)", kind: realloc, size: n}
  - {declare: void *guess(size_t n), kind: alloc, size: n, assumed: It is get.}
  - {declare: void put(void *p), kind: free}
  - {declare: "void *get_in(int z, size_t n)", kind: alloc, size: n, pool: z}
  - {declare: "void *grow_in(int z, void *p, size_t n)", kind: realloc, size: n, pool: z}
  - {declare: "void put_in(int z, void *p)", kind: free, pool: z}
  - {declare: void *(*hook)(size_t n), kind: alloc, size: n}
)yaml";

const std::string PoolHeader = R"(
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
void *get(size_t), *aligned(size_t, size_t), *roomy(size_t), *grow(void *, size_t);
void *guess(size_t), put(void *), use(void *);
void *get_in(int, size_t), *grow_in(int, void *, size_t), put_in(int, void *);
size_t capacity(void *);
extern char *last;
extern size_t room;
extern void *(*hook)(size_t);
)";

/// Out is the IR of \p Source, and Err the remarks.
Outcome compile(const std::string &Source, const std::string &Flags = "-O2") {
  Shell Here;
  Here.write("pool.yaml", PoolProfile);
  Here.write("a.c", PoolHeader + Source);
  Outcome Result =
      Here.run("export ALLOCFN_OPTIONS=config=pool.yaml\n" + ClangWithPlugin +
               "-Rpass=allocfn -Rpass-missed=allocfn -fno-caret-diagnostics "
               "-S -emit-llvm a.c -o - " +
               Flags);
  EXPECT_EQ(Result.Status, 0) << Result.Err;
  return Result;
}

Outcome compileBody(const std::string &Body) {
  return compile("size_t f(size_t n, long i) {" + Body + "}");
}

TEST(Pipeline, ABlockThatStaysInSightIsDeleted) {
  REQUIRE_LLVM_TOOL("clang");
  for (const char *Body :
       {"char *p = get(n); if (!p) return 0; put(p); return 1;",
        "char *p = get(n); memset(p, 1, n); put(p); return 1;",
        ("char *p = get(999); for (int j = 0; j < 999; j++) p[j] = j; put(p); "
         "return 1;"),
        "char *p = get(8); p[i & 7] = 1; put(p); return 1;",
        "char *p = roomy(8); p[7] = 1; put(p); return 1;",
        "char *p = aligned(8, 64); *p = 1; put(p); return 1;",
        "char *p = grow(get(8), 16); p[15] = 1; put(p); return 1;"}) {
    Outcome Result = compileBody(Body);
    EXPECT_TRUE(contains(Result.Err, "annotated 'put' with") ||
                !compat::HasAllocKind)
        << Body << Result.Err;
    EXPECT_EQ(StringRef(Result.Out).contains("call void @put"),
              !compat::HasAllocKind)
        << Body;
  }
}

TEST(Pipeline, AReallocatedBlockIsDeletedOnlyIfItStaysInItsPool) {
  REQUIRE_LLVM_TOOL("clang");
  auto Stays = [](const std::string &Pool) {
    return StringRef(compileBody("put_in(i, grow_in(i, get_in(" + Pool +
                                 ", 8), 16)); return 0;")
                         .Out)
        .contains("call void @put_in");
  };
  EXPECT_EQ(Stays("i"), !compat::HasAllocKind);
  EXPECT_TRUE(Stays("n"));
}

TEST(Pipeline, SaysWhyItKeepsABlock) {
  REQUIRE_LLVM_TOOL("clang");
  const std::pair<std::string, const char *> Cases[] = {
      {"n = p[-1];", "an access may be outside the block"},
      {"n = p[8];", "an access may be outside the block"},
      {"n = *(int *)(p + 6);", "an access may be outside the block"},
      {"p[i] = 1;", "an access may be outside the block"},
      {"memset(p, 0, n);", "an access may be outside the block"},
      {"*(volatile char *)p = 1;", "an access to the block is volatile"},
      {"last = p;", "the block escapes"},
      {"n = (uintptr_t)p;", "the block escapes"},
      {"use(p);", "the block is passed to a call"},
      {"put(p + 1);", "the block is passed to a call"},
      {"n = p == last;", "the block is compared"},
      {"*(i ? p : last) = 1;", "the block is merged"},
      {"p = grow(p, 16); n = p[-1];", "an access may be outside the block"}};
  for (const auto &[Use, Cause] : Cases) {
    Outcome Result =
        compileBody("char *p = get(8);" + Use + "put(p); return n;");
    EXPECT_TRUE(contains(
        Result.Err, std::string("held back allockind from 'get': ") + Cause))
        << Use;
    EXPECT_TRUE(contains(Result.Out, "call void @put")) << Use;
  }
}

TEST(Pipeline, ARequestThatMayBeInvalidIsKept) {
  REQUIRE_LLVM_TOOL("clang");
  for (std::string Call :
       {"aligned(8, n)", "aligned(8, 3)", "get(SIZE_MAX)", "get(0)"})
    EXPECT_TRUE(
        contains(compileBody("void *p = " + Call + "; put(p); return !p;").Out,
                 "call void @put"))
        << Call;
}

TEST(Pipeline, ASizeIsGivenOnlyWhereItIsTheBound) {
  REQUIRE_LLVM_TOOL("clang");
  auto SizeOf = [](const std::string &Start, const std::string &Pointer) {
    return compileBody("char *p = " + Start +
                       "; return __builtin_dynamic_object_size(" + Pointer +
                       ", 0);")
        .Out;
  };
  EXPECT_TRUE(contains(SizeOf("get(40)", "p"), "ret i64 40"));
  EXPECT_TRUE(contains(SizeOf("get(40)", "p + 8"), "ret i64 32"));
  EXPECT_FALSE(contains(SizeOf("get(40)", "p + (i & 7)"), "ret i64 -1"));
  EXPECT_TRUE(contains(SizeOf("get(n)", "p"), "ret i64 %0"));
  for (const char *Pointer : {"p - 8", "p + 40", "p + i", "p + (unsigned)i"})
    EXPECT_TRUE(contains(SizeOf("get(40)", Pointer), "ret i64 -1")) << Pointer;
  for (const char *Start :
       {"roomy(40)", "get(40); capacity(p)", "get(40); use(p)",
        "get(40); p[-1] = 0", "get(40); if (grow(p, 80) != p) abort()"})
    EXPECT_TRUE(contains(SizeOf(Start, "p"), "ret i64 -1")) << Start;
}

TEST(Pipeline, TheTrailerOfAnEmptyBlockHasNoSize) {
  REQUIRE_LLVM_TOOL("clang");
  EXPECT_FALSE(
      contains(compile("void *f(size_t n, size_t k) { char *p = get(n);"
                       "if (n == 0) memset(p + n, 1, k); return p; }",
                       "-O2 -D_FORTIFY_SOURCE=3")
                   .Out,
               "@__memset_chk("));
}

TEST(Pipeline, AHookIsNotAnnotated) {
  REQUIRE_LLVM_TOOL("clang");
  Outcome Result =
      compileBody("char *p = hook(8); size_t s = __builtin_object_size(p, 0); "
                  "put(p); return s;");
  EXPECT_TRUE(contains(Result.Err, "from 'hook': it is a hook"));
  EXPECT_TRUE(contains(compileBody("((void (*)(void))hook)(); return 0;").Err,
                       "is not matched [prototype-mismatch]"));
  EXPECT_TRUE(contains(Result.Out, "call void @put"));
  EXPECT_TRUE(contains(Result.Out, "ret i64 -1"));
}

/// Returns how many calls _FORTIFY_SOURCE checks in a function with \p Body.
size_t checksIn(const std::string &Body) {
  std::string IR =
      compile("void f(size_t n, char **s, FILE *in) { char *p, *q;" + Body +
                  "use(p); }",
              "-O2 -D_FORTIFY_SOURCE=2")
          .Out;
  return StringRef(IR).split("@f(").second.split("\n}").first.count("_chk(");
}

TEST(Pipeline, FortifyChecksWhatCannotBeTheUsableSize) {
  REQUIRE_LLVM_TOOL("clang");
  for (const char *Body :
       {"p = get(8); memset(p, 0, n);",
        "p = get(8); if (!p) return; memset(p + 2, 0, n + 1);",
        "use(s); p = get(8); last = p; memset(p, 0, n);",
        "p = get(8); q = get(8); memset(p, 0, n); use(q);",
        "p = get(8); strcpy(p, s[1]);",
        "p = get(8); memcpy(p, s[1], strlen(s[1]));",
        "volatile size_t m = 20; p = get(8); memset(p, 0, m);",
        "p = get(8); memset(p, 0, n); room = capacity(p);",
        "p = get(8); memset(p, 0, n); use(p); memset(p, 1, capacity(p));"})
    EXPECT_EQ(checksIn(Body), 1U) << Body;
}

TEST(Pipeline, FortifyDoesNotCheckWhatMayBeTheUsableSize) {
  REQUIRE_LLVM_TOOL("clang");
  for (const char *Body : {"p = get(8); memset(p, 0, capacity(p));",
                           "p = get(8); memset(p, 0, room);",
                           "p = get(8); memset(p, 0, last - p);",
                           "p = get(8); use(0); memset(p, 0, n);",
                           "p = get(8); if (room < n) return; memset(p, 0, n);",
                           "n = room; p = get(8); memset(p, 0, n);"})
    EXPECT_EQ(checksIn(Body), 0U) << Body;
  EXPECT_TRUE(
      contains(compile("void *f(void) { return memset(get(8), 0, room); }",
                       "-O2 -D_FORTIFY_SOURCE=2")
                   .Err,
               "the program may know the block's usable size"));
}

TEST(Pipeline, ALengthThatTheRequestWasComputedFromIsChecked) {
  REQUIRE_LLVM_TOOL("clang");
  EXPECT_TRUE(
      contains(compile("void *f(void) { size_t n = room; char *p = get(n);\n"
                       "  return __builtin___memset_chk(p, 0, n + 1, "
                       "__builtin_dynamic_object_size(p, 0)); }")
                   .Out,
               "@__memset_chk("));
}

TEST(Pipeline, ABranchToAnOverflowReportIsACheck) {
  REQUIRE_LLVM_TOOL("clang");
  auto Aborts = [](const std::string &Before) {
    return StringRef(compileBody("char *p = get(8);" + Before +
                                 "if (n > __builtin_object_size(p, 0)) abort();"
                                 "use(p); return 0;")
                         .Out)
        .contains("@abort(");
  };
  EXPECT_TRUE(Aborts(""));
  EXPECT_FALSE(Aborts("use(p);"));
  EXPECT_TRUE(
      contains(compile("void f(void) { long *p = get(4); *p = 1; use(p); }",
                       "-O2 -fsanitize=object-size -fsanitize-trap=all")
                   .Out,
               "call void @llvm.ubsantrap("));
}

TEST(Pipeline, AFortifiedBlockThatStaysInBoundsIsDeleted) {
  REQUIRE_LLVM_TOOL("clang");
  EXPECT_EQ(
      StringRef(compile("char f(void) { char *p = get(8); use(0);"
                        "memset(p, 1, 8); char c = *p; put(p); return c; }",
                        "-O2 -D_FORTIFY_SOURCE=2")
                    .Out)
          .contains("call void @put"),
      !compat::HasAllocKind);
}

TEST(Pipeline, NoAttributeOutlivesTheCompilation) {
  REQUIRE_LLVM_TOOL("clang");
  // Each block is annotated and yet stays, and wrap's is inlined and copied.
  std::string Source = R"(
static void *wrap(void) { return aligned(128, 64); }
void *twice(int c) { use(wrap()); return wrap(); }
void *sized(void) { return get(24); }
char kept(size_t i, size_t j) {
  char *p = get(8); memset(p, 1, 8); p[i & 7] = 2; char c = p[j & 7]; put(p); return c;
})";
  for (std::string Level : {"-O1 ", "-O2 ", "-Os "}) {
    for (const char *Link : {"", "-flto", "-flto=thin"}) {
      Outcome Result = compile(Source, Level + Link);
      EXPECT_TRUE(contains(Result.Err, "noalias"));
      SmallVector<StringRef, 0> Lines;
      StringRef(Result.Out).split(Lines, '\n');
      for (StringRef Line : Lines)
        for (const char *Word : {"allocsize", "allocalign", "allockind",
                                 "allocptr", "alloc-family", "noalias",
                                 "noinline", "dereferenceable", "align 64"})
          EXPECT_TRUE(!Line.contains(Word) || Line.contains("@llvm."))
              << Line.str();
    }
  }
}

TEST(Pipeline, SaysWhyItDoesNothing) {
  REQUIRE_LLVM_TOOL("clang");
  std::string Pair = "void f(void) { put(get(8)); }\n";
  EXPECT_TRUE(contains(compile(Pair, "-O0").Err,
                       "from 'get': this function is not optimized"));
  EXPECT_TRUE(contains(
      compile(Pair + "void put(void *p) {}").Err,
      "from 'get': a function of the family 'pool' is defined in this module"));
  EXPECT_TRUE(contains(
      compile("void *g_malloc(size_t); void *f(void) { return g_malloc(8); }")
          .Err,
      "add use=glib"));
  EXPECT_TRUE(
      contains(compile("void *f(void) { return malloc(8); }").Err, "'malloc'"));
}

TEST(Pipeline, AnAssumedEntryGivesNothing) {
  REQUIRE_LLVM_TOOL("clang");
  Outcome Result =
      compileBody("char *p = guess(8); n = "
                  "__builtin_object_size(p, 0); put(p); return n;");
  EXPECT_TRUE(contains(Result.Err, "'guess': it is not matched [assumed]"));
  EXPECT_TRUE(contains(Result.Out, "call void @put"));
  EXPECT_TRUE(contains(Result.Out, "ret i64 -1"));
}

TEST(Pipeline, AnAllocationIsNotDeletedWithoutItsInlinedFree) {
  REQUIRE_LLVM_TOOL("clang");
  Outcome Result = compile("extern int live;\n"
                           "extern inline __attribute__((gnu_inline)) void "
                           "put(void *p) { --live; }\n"
                           "void f(void) { put(get(8)); }");
  EXPECT_TRUE(
      contains(Result.Err, "a free of its family may have been inlined"));
  EXPECT_TRUE(contains(Result.Out, "@get(i64 noundef 8)"));
}

TEST(Pipeline, ALinkersPipelineIsLeftAlone) {
  REQUIRE_LLVM_TOOL("opt");
  Shell Here;
  Here.write("pool.yaml", PoolProfile);
  Here.write("a.ll", calling("declare i8* @get(i64)", "call i8* @get(i64 8)"));
  auto RemarksOf = [&](const std::string &Passes) {
    return Here.output("export ALLOCFN_OPTIONS=config=pool.yaml\n" +
                       OptWithPlugin +
                       "-pass-remarks=allocfn -disable-output "
                       "-passes='" +
                       Passes + "<O2>' a.ll 2>&1");
  };
  EXPECT_TRUE(contains(RemarksOf("default"), "annotated 'get'"));
  EXPECT_EQ(RemarksOf("lto"), "");
  EXPECT_EQ(RemarksOf("thinlto"), "");
}

} // namespace
} // namespace allocfn::test
