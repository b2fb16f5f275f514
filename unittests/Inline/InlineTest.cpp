// What allocfn-inline inlines and what it leaves, on a few lines of IR.

#include "Inline/Inline.h"
#include "Support/TestModule.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DiagnosticInfo.h"

using namespace llvm;

namespace allocfn::test {
namespace {

struct InlineRemarkLog : DiagnosticHandler {
  explicit InlineRemarkLog(std::string &Text) : Text(Text) {}

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    if (const auto *Remark = dyn_cast<DiagnosticInfoOptimizationBase>(&Info))
      Text += Remark->getMsg() + "\n";
    return true;
  }

  std::string &Text;
};

constexpr int ChainLength = 40;

Config withWrappers(const std::string &Entries) {
  std::string Symbols = "get, get_inner, get_weak";
  for (int Level = 0; Level < ChainLength; ++Level)
    Symbols += ", get_" + itostr(Level);
  return profile("family: own\nfunctions:\n"
                 "  - declare: void *get(size_t n)\n"
                 "    kind: alloc\n"
                 "    symbols: [" +
                 Symbols + "]\n" + Entries);
}

/// A module after the pass. Each function `get*` has an entry.
struct Inlined : TestModule {
  explicit Inlined(const std::string &IR, const std::string &Entries = "")
      : TestModule("declare i8* @malloc(i64)\n" + IR, withWrappers(Entries)) {
    Context.setDiagnosticHandler(std::make_unique<InlineRemarkLog>(Remarks));
    Changed = detail::inlineWrappers(*M, R);
    verify(*M);
  }

  /// Returns the callees of the function `test`, in order.
  std::string callees() const {
    std::vector<StringRef> Names;
    for (const CallBase *Call : callsIn(*M))
      if (Call->getFunction()->getName() == "test")
        Names.push_back(
            Call->getCalledOperand()->stripPointerCasts()->getName());
    return join(Names, " ");
  }

  std::string Remarks;
  bool Changed = false;
};

std::string wrapperOf(const std::string &Inner, const std::string &Name = "get",
                      const std::string &Before = "",
                      const std::string &Attributes = "") {
  return "define i8* @" + Name + "(i64 %n) " + Attributes + " {\n" + Before +
         "\n %p = call i8* @" + Inner + "(i64 %n)\n ret i8* %p\n}\n";
}

const std::string CallOfGet = calling("", "call i8* @get(i64 8)");

TEST(Inline, EachCallOfAChainGetsItsOwnMalloc) {
  Inlined T(calling("", "call i8* @get(i64 8)\n call i8* @get(i64 %n)") +
            wrapperOf("get_inner", "get", "", "noinline optnone") +
            wrapperOf("malloc", "get_inner", "", "noinline optnone"));
  EXPECT_TRUE(T.Changed);
  EXPECT_EQ(T.callees(), "malloc malloc");
  EXPECT_EQ(T.Remarks, "inlined 'get_inner' into 'get'\n"
                       "inlined 'get' into 'test'\n"
                       "inlined 'get' into 'test'\n");
}

TEST(Inline, AFunctionWithNoEntryStays) {
  Inlined T(calling("", "call i8* @other(i64 8)") +
            wrapperOf("malloc", "other"));
  EXPECT_FALSE(T.Changed);
  EXPECT_EQ(T.Remarks, "");
}

TEST(Inline, AnAssumedReallocIsInlinedUnlessTheCallIsAFree) {
  Inlined T(calling("declare i8* @realloc(i8*, i64)",
                    "call i8* @resize(i8* %p, i64 8)\n"
                    "call i8* @resize(i8* %p, i64 %n)\n"
                    "call i8* @resize(i8* %p, i64 0)") +
                R"(define i8* @resize(i8* %p, i64 %n) {
                     %q = call i8* @realloc(i8* %p, i64 %n)
                     ret i8* %q
                   })",
            R"(
  - declare: void *resize(void *p, size_t n)
    kind: realloc
    releases: p
    assumed: It resizes.
  - declare: void *resize(void *p, size_t n)
    kind: free
    only-if: n == 0
    releases: p
)");
  EXPECT_EQ(T.callees(), "realloc realloc resize");
}

TEST(Inline, AnAliasIsFollowedUnlessItIsWeak) {
  Inlined T(calling("@get = alias i8* (i64), i8* (i64)* @impl\n"
                    "@get_weak = weak alias i8* (i64), i8* (i64)* @impl",
                    "call i8* @get(i64 8)\n call i8* @get_weak(i64 8)") +
            wrapperOf("malloc", "impl"));
  EXPECT_EQ(T.callees(), "malloc get_weak");
}

TEST(Inline, AWrapperOfUnknownCodeIsInlined) {
  EXPECT_EQ(
      Inlined(CallOfGet + "declare i8* @os(i64)\n" + wrapperOf("os")).callees(),
      "os");
}

TEST(Inline, TheCopyOfAHooksCallIsStillIdentified) {
  Inlined T(R"(
    %struct.hooks = type { i8* (i64)*, i8* }
    @current = global %struct.hooks* null
    define i8* @get(i64 %n) {
      %saved = alloca i8* (i64)*
      %hooks = load %struct.hooks*, %struct.hooks** @current
      %slot = getelementptr %struct.hooks, %struct.hooks* %hooks, i32 0, i32 0
      %hook = load i8* (i64)*, i8* (i64)** %slot
      store i8* (i64)* %hook, i8* (i64)** %saved
      %callee = load i8* (i64)*, i8* (i64)** %saved
      %p = call i8* %callee(i64 %n)
      ret i8* %p
    })" + CallOfGet,
            R"(
  - declare: void *(*allocate)(size_t n)
    symbols: [struct.hooks+0]
    kind: alloc
)");
  EXPECT_EQ(T.heap(1).symbol(), "struct.hooks+0");
  EXPECT_EQ(T.M->global_size(), 1U);
}

TEST(Inline, OnlyHelpersThatTheBlockPassesAreInlinedAndOnlyInWrappers) {
  Inlined T(calling("", "call i8* @get(i64 8)\n call i8* @other(i64 8)") +
            wrapperOf("malloc", "other") + R"(
    define void @fill(i8** %out, i64 %n) {
      %p = call i8* @other(i64 %n)
      store i8* %p, i8** %out
      ret void
    }
    define i8* @checked(i8* %p) { ret i8* %p }
    define i8* @get(i64 %n) {
      %slot = alloca i8*
      %unrelated = call i8* @other(i64 1)
      call void @fill(i8** %slot, i64 %n)
      %p = load i8*, i8** %slot
      %q = call i8* @checked(i8* %p)
      ret i8* %q
    })");
  EXPECT_EQ(T.callees(), "other malloc other");
  EXPECT_TRUE(contains(T.Remarks, "inlined the helper 'fill' into 'get'"));
}

TEST(Inline, APoolsRootStaysAndItsWrapperGoes) {
  // The root has chunks and large blocks from malloc, and calls itself.
  Inlined T(calling("", "call i8* @pool_dup(i8** %out, i64 8)") + R"(
    define i8* @pool_dup(i8** %pool, i64 %n) {
      %p = call i8* @pool_get(i8** %pool, i64 %n)
      ret i8* %p
    }
    define i8* @pool_get(i8** %pool, i64 %n) {
      switch i64 %n, label %carve [i64 1, label %large
                                   i64 2, label %refill]
    large:
      %own = call i8* @malloc(i64 %n)
      ret i8* %own
    refill:
      %chunk = call i8* @malloc(i64 4096)
      store i8* %chunk, i8** %pool
      %again = call i8* @pool_get(i8** %pool, i64 8)
      ret i8* %again
    carve:
      %p = load i8*, i8** %pool
      %next = getelementptr i8, i8* %p, i64 %n
      store i8* %next, i8** %pool
      ret i8* %p
    })",
            R"(
  - declare: void *pool_get(char **pool, size_t n)
    symbols: [pool_get, pool_dup]
    kind: alloc
    pool: pool
)");
  EXPECT_EQ(T.callees(), "pool_get");
  EXPECT_TRUE(contains(T.Remarks, "did not inline 'pool_get': it hands out"));
}

TEST(Inline, ARootNeedsNoPoolParameter) {
  Inlined T(CallOfGet + R"(
    @next = global i8* null
    define i8* @get(i64 %n) {
      %chunk = call i8* @malloc(i64 4096)
      %p = load i8*, i8** @next
      store i8* %chunk, i8** @next
      ret i8* %p
    })");
  EXPECT_FALSE(T.Changed);
  EXPECT_TRUE(contains(T.Remarks, "a copy gives no new object"));
}

TEST(Inline, ACycleIsCopiedOnce) {
  auto Retrying = [](const std::string &Name, const std::string &Next) {
    return wrapperOf("malloc", Name,
                     "%c = icmp ugt i64 %n, 99\n br i1 %c, label %a, label %b\n"
                     "a: %m = lshr i64 %n, 1\n %r = call i8* @" +
                         Next + "(i64 %m)\n ret i8* %r\n b:");
  };
  std::string Test = calling("", "call i8* @get(i64 %n)");
  Inlined Self(Test + Retrying("get", "get"));
  EXPECT_EQ(Self.callees(), "get malloc");
  EXPECT_TRUE(contains(Self.Remarks, "'get': the call is recursive"));
  Inlined Mutual(Test + Retrying("get", "get_inner") +
                 Retrying("get_inner", "get"));
  EXPECT_EQ(Mutual.callees(), "get malloc malloc");
}

TEST(Inline, WrappersThatEachCallTheNextTwiceDoNotExplode) {
  std::string IR = CallOfGet + wrapperOf("get_0");
  for (int Level = 0; Level < ChainLength; ++Level) {
    std::string Next =
        Level + 1 == ChainLength ? "malloc" : "get_" + itostr(Level + 1);
    IR += wrapperOf(Next, "get_" + itostr(Level),
                    "call i8* @" + Next + "(i64 1)");
  }
  Inlined T(IR);
  for (const Function &F : *T.M)
    EXPECT_LE(F.getInstructionCount(), 2003U) << F.getName().str();
  EXPECT_TRUE(contains(T.Remarks, "inlined 'get_39' into 'get_38'"));
  EXPECT_TRUE(contains(T.Remarks, "'get_30': it has over 1000 instructions"));
}

TEST(Inline, AHelperDoesNotMakeItsWrapperTooLarge) {
  std::string Locals = "alloca [3000 x i8]";
  Inlined T(CallOfGet + wrapperOf("other", "get", Locals) +
            wrapperOf("malloc", "other", Locals));
  EXPECT_EQ(T.callees(), "other");
  EXPECT_TRUE(contains(T.Remarks, "'other': its caller would have over 4096"));
}

TEST(Inline, WhatInliningWouldChangeStaysWithItsReason) {
  auto With = [](const std::string &Declaration, const std::string &Code) {
    return CallOfGet + Declaration + "\n" + wrapperOf("malloc", "get", Code);
  };
  auto Marked = [](const std::string &Attributes) {
    return CallOfGet + wrapperOf("malloc", "get", "", Attributes);
  };
  std::string Plain = wrapperOf("malloc");
  const std::pair<std::string, const char *> Cases[] = {
      {CallOfGet + "declare i8* @get(i64)", "not in this module"},
      {CallOfGet + "define weak" + Plain.substr(6), "the linker may replace"},
      {With("declare i32 @setjmp(i8*) returns_twice",
            "call i32 @setjmp(i8* null)"),
       "such as setjmp"},
      {With("@label = global i8* blockaddress(@get, %b)", "br label %b\n b:"),
       "address of a label"},
      {With("declare i8* @llvm.returnaddress(i32)",
            "call i8* @llvm.returnaddress(i32 0)"),
       "return address"},
      {With("", "call void asm sideeffect \"once:\", \"\"()"), "assembly"},
      {With("declare void @sync() noduplicate", "call void @sync()"),
       "noduplicate"},
      {With("", "alloca [4097 x i8]"), "over 4096 bytes"},
      {Marked("returns_twice"), "it returns twice"},
      {Marked("\"target-features\"=\"+avx2\""), "target features"},
      {Marked("sanitize_address"), "sanitizer"},
      {Marked("strictfp"), "floating-point"},
      {Marked("\"no-builtins\""), "builtin"},
      {CallOfGet + "define i8* @get(i64 %n) {\n"
                   "%p = musttail call i8* @malloc(i64 %n)\n ret i8* %p }",
       "musttail"},
      {calling("", "call fastcc i8* @get(i64 8)") + Plain, "convention"},
      {calling("", "call i8* bitcast (i8* (i64)* @get to i8* (i32)*)(i32 8)") +
           Plain,
       "another type"},
      {"declare i32 @one(...)\n declare i32 @two(...)\n"
       "define void @test() personality i32 (...)* @one {\n"
       "call i8* @get(i64 8)\n ret void }\n" +
           wrapperOf("malloc", "get", "", "personality i32 (...)* @two"),
       "personality"}};
  for (const auto &[IR, Cause] : Cases) {
    Inlined T(IR);
    EXPECT_EQ(T.callees(), "get") << Cause;
    EXPECT_TRUE(contains(T.Remarks, "did not inline 'get': "));
    EXPECT_TRUE(contains(T.Remarks, Cause));
  }
}

TEST(Inline, AMustTailCallOfAWrapperIsInlined) {
  EXPECT_EQ(Inlined("define i8* @test(i64 %n) {\n"
                    "%p = musttail call i8* @get(i64 %n)\n ret i8* %p }\n" +
                    wrapperOf("malloc"))
                .callees(),
            "malloc");
}

TEST(Inline, DebugInformationMayBeMissingFromOneLinkOfAChain) {
  Inlined T(R"(
    define void @test() !dbg !3 {
      call i8* @get(i64 8)
      ret void
    }
    define i8* @get_inner(i64 %n) !dbg !4 {
      %p = call i8* @malloc(i64 %n), !dbg !DILocation(line: 7, scope: !4)
      ret i8* %p
    }
    !llvm.module.flags = !{!0}
    !llvm.dbg.cu = !{!1}
    !0 = !{i32 2, !"Debug Info Version", i32 3}
    !1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2)
    !2 = !DIFile(filename: "a.c", directory: "")
    !3 = distinct !DISubprogram(name: "test", unit: !1, type: !5)
    !4 = distinct !DISubprogram(name: "get_inner", unit: !1, type: !5)
    !5 = !DISubroutineType(types: !{})
  )" + wrapperOf("get_inner"));
  ASSERT_EQ(T.callees(), "malloc");
  EXPECT_EQ(T.call().getDebugLoc().getLine(), 7U);
}

} // namespace
} // namespace allocfn::test
