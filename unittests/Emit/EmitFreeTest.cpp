// Which free emitFree chooses, what it passes, and when it declines. The
// catalog's facts tests run its frees against the real libraries.

#include "Support/Declare.h"
#include "Support/Shell.h"
#include "Support/TestModule.h"
#include "allocfn/Emit.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/ValueSymbolTable.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace allocfn::test {
namespace {

constexpr const char *Windows32 = "i686-pc-windows-msvc";

/// Returns a call as "callee(operands)". `_` is any instruction, casts aside.
std::string spellCall(const Recognizer &R, const CallInst &Call) {
  std::vector<std::string> Operands;
  for (const Value *V : Call.args()) {
    while (isa<CastInst>(V))
      V = cast<CastInst>(V)->getOperand(0);
    if (const auto *Number = dyn_cast<ConstantInt>(V))
      Operands.push_back(utostr(Number->getZExtValue()));
    else if (isa<Constant>(V))
      Operands.emplace_back(isa<ConstantPointerNull>(V) ? "null" : "\"\"");
    else
      Operands.push_back(V->hasName() ? V->getName().str() : "_");
  }
  return valueOf(R.identify(Call)).symbol().str() + "(" + join(Operands, ", ") +
         ")";
}

/// Frees \p Pointer, a block of the first call, in front of \p Next. Holds
/// emitFree to what it promises of every result.
CallInst *freeBefore(TestModule &T, Value *Pointer, Instruction *Next) {
  HeapCall Allocation = T.heap();
  std::string Before = print(*T.M);
  IRBuilder<> B(Next);
  B.SetCurrentDebugLocation({});
  CallInst *Free = emitFree(T.R, Allocation, Pointer, B);
  verify(*T.M);
  if (Free)
    EXPECT_TRUE(valueOf(T.R.identify(*Free)).mayRelease(Allocation));
  else
    EXPECT_EQ(print(*T.M), Before);
  return Free;
}

/// Frees the value `%b`, or else `%p`, where the function ends.
CallInst *freeAtEnd(TestModule &T) {
  Function &F = *T.call().getFunction();
  ValueSymbolTable &Named = *F.getValueSymbolTable();
  Value *Block = Named.lookup("b");
  return freeBefore(T, Block ? Block : Named.lookup("p"), &F.back().back());
}

std::string freeOf(TestModule &T) {
  CallInst *Free = freeAtEnd(T);
  return Free ? spellCall(T.R, *Free) : "none";
}

/// \p Call is as in "i8* @malloc(i64 %n)". Its callee is declared to fit.
std::string freeOf(StringRef Call, const Config &C = Config(),
                   const std::string &Others = "",
                   const std::string &Triple = Linux64) {
  auto [Callee, Arguments] = Call.drop_back().split('(');
  std::vector<StringRef> Types;
  for (StringRef Argument : split(Arguments, ", "))
    Types.push_back(Argument.split(' ').first);
  bool IsStatus = compat::startsWith(Call, "i32 ");
  TestModule T(calling("declare " + Callee.str() + "(" + join(Types, ", ") +
                           ")\n" + Others,
                       (IsStatus ? "call " : "%b = call ") + Call.str()),
               C, Triple);
  return freeOf(T);
}

TEST(EmitFree, ChoosesTheLibrarysFreeAndItsOperands) {
  const char *Cases[][3] = {
      {"tcmalloc", "i8* @malloc(i64 %n)", "free(b)"},
      {"tcmalloc", "i8* @tc_malloc(i64 %n)", "tc_free(b)"},
      {"postgres", "i32 @posix_memalign(i8** %out, i64 64, i64 %n)", "free(p)"},
      {"postgres", "i8* @PQnotifies(i8* %p)", "PQfreemem(b)"},
      {"libc", "i8* @realloc(i8* %p, i64 %n)", "free(b)"},
      {"libc", "i8* @_Znam(i64 %n)", "_ZdaPv(b)"},
      {"libc", "i8* @__alloc_token_7_malloc(i64 %n)", "free(b)"},
      {"libc", "i8* @_ZnwmSt11align_val_t(i64 8, i64 %n)",
       "_ZdlPvSt11align_val_t(b, n)"},
      {"cuda", "i32 @cudaMalloc(i8** %out, i64 %n)", "cudaFree(p)"},
      {"cuda", "i32 @cuMemAlloc_v2(i8** %out, i64 %n)", "cuMemFree_v2(p)"},
      {"cuda", "i32 @cudaMallocHost(i8** %out, i64 %n)", "cudaFreeHost(p)"},
      {"cuda", "i32 @cudaMallocAsync_ptsz(i8** %out, i64 %n, i8* null)",
       "cudaFreeAsync_ptsz(p, null)"},
      {"openmp", "i8* @omp_alloc(i64 8, i64 %n)", "omp_free(b, n)"},
      {"openmp", "i8* @GOMP_alloc(i64 8, i64 16, i64 1)", "GOMP_free(b, 1)"},
      {"openmp", "i8* @__kmpc_alloc(i32 %i, i64 8, i8* %p)",
       "__kmpc_free(i, b, p)"},
      {"openmp", "i8* @omp_target_alloc(i64 8, i32 %i)",
       "omp_target_free(b, i)"},
      {"swift", "i8* @swift_slowAlloc(i64 %n, i64 7)",
       "swift_slowDealloc(b, n, 7)"},
      {"swift", "i8* @swift_allocObject(i8* %p, i64 %n, i64 7)",
       "swift_deallocUninitializedObject(b, n, 7)"},
      {"rust", "i8* @__rust_realloc(i8* %p, i64 1, i64 8, i64 %n)",
       "__rust_dealloc(b, n, 8)"},
      {"rust", "i8* @_RNvCsAb1_7___rustc19___rust_alloc_zeroed(i64 %n, i64 8)",
       "_RNvCsAb1_7___rustc14___rust_dealloc(b, n, 8)"},
      {"icu", "i8* @uprv_malloc_72(i64 %n)", "uprv_free_72(b)"},
      {"linux-kernel", "i8* @kmem_cache_alloc(i8* %p, i32 0)",
       "kmem_cache_free(p, b)"},
      {"linux-kernel", "i64 @__get_free_pages(i32 0, i32 %i)",
       "free_pages(b, i)"},
      {"linux-kernel", "i64 @get_zeroed_page(i32 %i)", "free_pages(b, 0)"},
      {"freebsd-kernel", "i8* @malloc(i64 8, i8* %p, i32 0)", "free(b, p)"},
      {"uefi", "i8* @AllocatePages(i64 %n)", "FreePages(b, n)"},
      {"win32", "i8* @VirtualAllocEx(i8* %p, i8* null, i64 %n, i32 1, i32 4)",
       "VirtualFreeEx(p, b, 0, 32768)"},
      {"glib", "i8* @g_slice_alloc(i64 %n)", "g_slice_free1(n, b)"},
      {"glib", "i8* @g_rc_box_alloc(i64 %n)", "g_rc_box_release(b)"},
      {"gnat", "i64 @__gnat_malloc(i64 %n)", "__gnat_free(b)"},
      {"boehm-gc", "i8* @GC_malloc(i64 %n)", "GC_free(b)"},
      {"ffmpeg", "i8* @av_frame_alloc()", "av_frame_free(_)"},
      {"libxml2", "i8* @xmlStrdup(i8* %p)", "xmlFree(b)"},
      {"talloc", "i8* @_talloc(i8* %p, i64 %n)", "_talloc_free(b, \"\")"},
      {"php", "i8* @_emalloc(i64 %n)", "_efree(b)"},
      {"php", "i8* @_emalloc(i64 %n, i8* %p, i32 1, i8* %p, i32 2)",
       "_efree(b, \"\", 0, null, 0)"},
      {"lua", "i8* @luaM_realloc_(i8* %p, i8* null, i64 0, i64 %n)",
       "luaM_realloc_(p, b, n, 0)"},
      // No free, or none whose operands are known.
      {"libc", "i8* @mmap(i8* null, i64 %n, i32 3, i32 34, i32 -1, i64 0)",
       "none"},
      {"apr", "i8* @apr_palloc(i8* %p, i64 %n)", "none"},
      {"julia", "i8* @jl_gc_allocobj(i64 %n)", "none"},
      {"druntime", "i8* @_d_newclass(i8* %p)", "none"},
      {"linux-kernel", "i8* @dma_pool_alloc(i8* %p, i32 0, i8* %p)", "none"},
      {"linux-kernel", "i8* @__alloc_skb(i32 8, i32 0, i32 0, i32 0)", "none"}};
  for (const auto &[Library, Call, Free] : Cases)
    EXPECT_EQ(freeOf(Call, libraries({Library})), Free) << Call;
}

TEST(EmitFree, UsesTheModulesFreeAndDeclinesAnythingElseOfItsName) {
  const char *Malloc = "i8* @malloc(i64 8)";
  EXPECT_EQ(freeOf(Malloc, {}, "define void @free(i8*) { ret void }"),
            "free(b)");
  for (const char *Other :
       {"declare i32 @free(i32)", "declare void @free(i8*, i64)",
        "@free = global i32 0", "declare extern_weak void @free(i8*)",
        "declare fastcc void @free(i8*)",
        "define internal void @free(i8*) { ret void }"})
    EXPECT_EQ(freeOf(Malloc, {}, Other), "none") << Other;
  EXPECT_EQ(freeOf(Malloc, profile("disable: free")), "none");
  EXPECT_EQ(freeOf("i8* @kmem_cache_alloc(i8* %p, i32 0)",
                   libraries({"linux-kernel"}),
                   "%cache = type opaque\n"
                   "declare void @kmem_cache_free(%cache*, i8*)"),
            "kmem_cache_free(p, b)");
}

TEST(EmitFree, DeclaresNoFreeThatMayBeInline) {
  EXPECT_EQ(freeOf("i8* @__alloc_skb(i32 8, i32 0, i32 0, i32 0)",
                   libraries({"linux-kernel"}),
                   "define internal fastcc void @consume_skb(i8*) {ret void}"),
            "consume_skb(b)");
  Config Device = libraries({"openmp-device"});
  EXPECT_EQ(freeOf("i8* @__kmpc_alloc_shared(i64 %n)", Device),
            "__kmpc_free_shared(b, n)");
  TestModule Linked(
      calling("define internal i8* @__kmpc_alloc_shared(i64) {ret i8* null}",
              "%b = call i8* @__kmpc_alloc_shared(i64 %n)"),
      Device);
  EXPECT_EQ(freeOf(Linked), "none");

  Config Whole;
  Whole.setWholeProgram(true);
  TestModule Internal(calling("define internal i8* @_Znwm(i64) {ret i8* null}",
                              "%b = call i8* @_Znwm(i64 %n)"),
                      Whole);
  EXPECT_EQ(freeOf(Internal), "none");
}

TEST(EmitFree, FollowsWindowsNamesAndConventions) {
  EXPECT_EQ(freeOf("i8* @\"??2@YAPAXI@Z\"(i32 8)", {}, "", Windows32),
            "??3@YAXPAX@Z(b)");
  EXPECT_EQ(freeOf("i8* @\"??_U@YAPEAX_K@Z\"(i64 8)", {}, "",
                   "x86_64-pc-windows-msvc"),
            "??_V@YAXPEAX@Z(b)");
  TestModule T(
      calling(
          R"(declare dllimport x86_stdcallcc i8* @"\01_HeapAlloc@12"(i8*, i32, i32))",
          R"(%b = call x86_stdcallcc i8* @"\01_HeapAlloc@12"(i8* %p, i32 8, i32 %i))"),
      Config(), Windows32);
  CallInst *Free = freeAtEnd(T);
  ASSERT_NE(Free, nullptr);
  EXPECT_EQ(spellCall(T.R, *Free), "HeapFree(p, 0, b)");
  EXPECT_EQ(Free->getCalledFunction()->getName(), "\1_HeapFree@12");
  EXPECT_EQ(Free->getCallingConv(), CallingConv::X86_StdCall);
  EXPECT_TRUE(Free->getCalledFunction()->hasDLLImportStorageClass());
  EXPECT_EQ(freeAtEnd(T)->getCalledFunction(), Free->getCalledFunction());

  // A wrapper's convention says nothing of HeapFree's.
  Config Wrapper;
  check(Wrapper.addLike("get", "HeapAlloc"));
  EXPECT_EQ(freeOf("i8* @get(i8* %p, i32 0, i32 8)", Wrapper, "", Windows32),
            "none");
}

TEST(EmitFree, PassesArgumentsAsTheTargetDoes) {
  TestModule Kernel(
      calling("declare i8* @__kmalloc(i32 inreg, i32 inreg)\n"
              "!llvm.module.flags = !{!0}\n"
              "!0 = !{i32 1, !\"NumRegisterParameters\", i32 3}",
              "%b = call i8* @__kmalloc(i32 inreg 8, i32 inreg 0)"),
      libraries({"linux-kernel"}), Linux32);
  EXPECT_TRUE(contains(print(*freeAtEnd(Kernel)->getModule()), " inreg %b)"));
  TestModule Wide(calling("declare i8* @omp_target_alloc(i64, i32 signext)",
                          "%b = call i8* @omp_target_alloc(i64 8, i32 %i)"),
                  libraries({"openmp"}), "powerpc64le-unknown-linux-gnu");
  EXPECT_TRUE(freeAtEnd(Wide)->paramHasAttr(1, Attribute::SExt));
}

TEST(EmitFree, ADeleteMayBeElidedExactlyWhereItsNewMay) {
  for (std::string Mark : {"builtin", ""}) {
    TestModule T(calling("declare i8* @_Znwm(i64) nobuiltin",
                         "%b = call i8* @_Znwm(i64 8) " + Mark));
    HeapCall Delete = valueOf(T.R.identify(*freeAtEnd(T)));
    EXPECT_EQ(Delete.mayBeElided(), !Mark.empty());
    EXPECT_EQ(T.R.match(Delete.call()).has_value(), !Mark.empty());
  }
}

/// The free of `get`, in a user's family that also has \p Frees.
std::string usersFree(const std::string &Frees, const std::string &Others = "",
                      const std::string &Facts = "size: n * 4, pool: pool") {
  return freeOf("i8* @get(i8* %p, i64 %n)",
                profile("family: f\nfunctions: [{declare: 'void *get(void "
                        "*pool, size_t n)', kind: alloc, " +
                        Facts + "}, " + Frees + "]"),
                Others);
}

TEST(EmitFree, TakesAUsersFreeWhereTheChoiceIsClear) {
  auto Free = [](const std::string &Declaration, const std::string &More = "") {
    return "{declare: 'void " + Declaration + "', kind: free, releases: p, " +
           More + "},";
  };
  std::string Put = Free("put(void *p)");
  std::string Sized = Free("sized(void *p, size_t n)", "size: n");
  EXPECT_EQ(usersFree(Put), "put(b)");
  EXPECT_EQ(usersFree(Put + Sized), "sized(b, _)");
  EXPECT_EQ(usersFree(Put + Free("back(void *q, void *p)", "pool: q")),
            "back(p, b)");
  EXPECT_EQ(usersFree(Put + Free("destroy(struct node *p)")), "put(b)");
  EXPECT_EQ(usersFree(Free("resize(void *p, size_t n)", "only-if: n == 0")),
            "resize(b, 0)");
  EXPECT_EQ(usersFree(Free("put(void *p)", "local: true"),
                      "define internal void @put(i8*) { ret void }"),
            "put(b)");

  EXPECT_EQ(usersFree(Put + Free("drop(void *p)")), "none");
  EXPECT_EQ(usersFree(Free("put(void *p, int tag)")), "none");
  EXPECT_EQ(usersFree(Free("put(void *p, int n)", "size: n")), "none");
  EXPECT_EQ(usersFree(Free("put(void *p)", "local: true")), "none");
  EXPECT_EQ(usersFree(Free("put(void *p)", "assumed: a guess")), "none");
  EXPECT_EQ(usersFree(Put, "", "assumed: a guess"), "none");
  EXPECT_EQ(usersFree(Sized, "", "min-size: n"), "none");
}

TEST(EmitFree, AUsersAllocatorInAShippedFamily) {
  EXPECT_EQ(usersFree("{declare: void destroy(void *p), kind: free, family: "
                      "malloc}",
                      "", "family: malloc, pool: pool"),
            "free(b)");
  Config Pair;
  check(Pair.addLike("get", "malloc"));
  EXPECT_EQ(freeOf("i8* @get(i64 8)", Pair), "free(b)");
  check(Pair.addLike("put", "free"));
  EXPECT_EQ(freeOf("i8* @get(i64 8)", Pair), "put(b)");
  EXPECT_EQ(freeOf("i8* @malloc(i64 8)", Pair), "free(b)");

  // Only the module can tell Rust's hash.
  Config Rust = libraries({"rust"});
  check(Rust.addLike("get", "__rust_alloc"));
  EXPECT_EQ(freeOf("i8* @get(i64 %n, i64 8)", Rust), "none");
  EXPECT_EQ(
      freeOf("i8* @get(i64 %n, i64 8)", Rust,
             "declare void @_RNvCs1_7___rustc14___rust_dealloc(i8*, i64, i64)"),
      "_RNvCs1_7___rustc14___rust_dealloc(b, n, 8)");

  Config Secure = libraries({"windows-kernel"});
  check(Secure.addLike("get", "ExAllocatePool3"));
  EXPECT_EQ(freeOf("i8* @get(i64 0, i64 8, i32 0, i8* %p, i32 1)", Secure),
            "none");
}

TEST(EmitFree, DoesNotTakeAVirtualMethodForAFieldOfItsClass) {
  TestModule T(R"(
%struct.Pool = type { i8*, i8* (i64)* }
define void @f(%struct.Pool* %pool) {
  %field = getelementptr %struct.Pool, %struct.Pool* %pool, i32 0, i32 1
  %get = load i8* (i64)*, i8* (i64)** %field
  %b = call i8* %get(i64 8)
  ret void
})",
               profile(R"(family: f
functions:
  - {declare: void *(*get)(size_t), symbols: struct.Pool+8, kind: alloc}
  - {declare: void (*put)(void *), symbols: Pool->vtable+0, kind: free})"));
  EXPECT_EQ(freeAtEnd(T), nullptr);
}

TEST(EmitFree, LoadsAHookFromTheStructThatTheAllocatorCameFrom) {
  TestModule T(R"(
%struct.hooks = type { void (i8*)*, i8* (i64)* }
define void @f(%struct.hooks* %hooks) {
  %field = getelementptr %struct.hooks, %struct.hooks* %hooks, i32 0, i32 1
  %get = load i8* (i64)*, i8* (i64)** %field
  %b = call i8* %get(i64 8)
  ret void
})",
               profile(R"(family: f
functions:
  - {declare: void *(*get)(size_t), symbols: struct.hooks+8, kind: alloc}
  - {declare: void (*put)(void *), symbols: [struct.other+0, struct.hooks+0], kind: free})"));
  CallInst *Free = freeAtEnd(T);
  ASSERT_NE(Free, nullptr);
  EXPECT_EQ(spellCall(T.R, *Free), "struct.hooks+0(b)");
  APInt Offset(64, 0);
  EXPECT_EQ(cast<LoadInst>(Free->getCalledOperand())
                ->getPointerOperand()
                ->stripAndAccumulateConstantOffsets(T.M->getDataLayout(),
                                                    Offset, true),
            Free->getFunction()->getArg(0));
  EXPECT_TRUE(Offset.isZero());
}

TEST(EmitFree, MeasuresAStringBeforeItIsCopied) {
  TestModule T(calling("declare i8* @dup(i8*)", "%b = call i8* @dup(i8* %p)"),
               profile(R"(family: f
functions:
  - {declare: char *dup(char *s), kind: alloc, size: strlen(s) + 1}
  - {declare: 'void put(void *p, size_t n)', kind: free, size: n})"));
  auto *Size = cast<Instruction>(freeAtEnd(T)->getArgOperand(1));
  EXPECT_TRUE(Size->comesBefore(cast<Instruction>(
      Size->getFunction()->getValueSymbolTable()->lookup("b"))));
}

TEST(EmitFree, DeclinesAnOperandThatTheBuilderCannotSee) {
  TestModule T(R"(
declare i8* @g_slice_alloc(i64)
define void @f(i8* %p, i64 %n, i1 %c) {
entry:
  br i1 %c, label %loop, label %done
loop:
  %last = phi i8* [ %p, %entry ], [ %new, %loop ]
  %size = phi i64 [ %n, %entry ], [ 8, %loop ]
  %new = call i8* @g_slice_alloc(i64 %size)
  br i1 %c, label %loop, label %done
done:
  ret void
}
define void @g(i8* %p) { ret void })",
               libraries({"glib"}));
  BasicBlock &Loop = *T.call().getParent();
  Function &G = *T.M->getFunction("g");
  EXPECT_EQ(freeOf(T), "none");
  EXPECT_EQ(freeBefore(T, G.getArg(0), &G.back().back()), nullptr);
  EXPECT_EQ(freeBefore(T, &Loop.front(), &Loop.back()), nullptr);
  EXPECT_EQ(freeBefore(T, &T.call(), &T.call()), nullptr);
  EXPECT_EQ(freeBefore(T, &T.call(), &Loop.front()), nullptr);
  EXPECT_EQ(freeBefore(T, nullptr, &Loop.back()), nullptr);
  EXPECT_NE(freeBefore(T, &T.call(), &Loop.back()), nullptr);
}

TEST(EmitFree, GivesNoBlockTheOperandsOfALaterTurn) {
  auto Loop = [](const std::string &Call) {
    return R"(
declare i8* @g_slice_alloc(i64)
declare i32 @cudaMallocAsync(i8**, i64, i8*)
define void @f(i8** %all, i8** %out, i8* %base, i1 %c) {
entry:
  br label %loop
loop:
  %n = phi i64 [ 8, %entry ], [ 16, %loop ]
  %stream = getelementptr i8, i8* %base, i64 %n
  )" + Call +
           R"(
  br i1 %c, label %loop, label %done
done:
  %b = load i8*, i8** %all
  %later = load i8*, i8** %out
  ret void
})";
  };
  for (const char *Call :
       {"call i8* @g_slice_alloc(i64 %n)",
        "call i32 @cudaMallocAsync(i8** %out, i64 8, i8* %stream)"}) {
    SCOPED_TRACE(Call);
    TestModule T(Loop(Call), libraries({"glib", "cuda"}));
    Instruction *End = &T.call().getFunction()->back().back();
    EXPECT_EQ(freeOf(T), "none");
    EXPECT_EQ(freeBefore(T, End->getPrevNode(), End), nullptr);
    IRBuilder<> B(T.Context);
    EXPECT_NE(freeBefore(T, emitNewPointer(T.heap(), B), End), nullptr);
  }
  TestModule Fixed(Loop("call i8* @g_slice_alloc(i64 8)"), libraries({"glib"}));
  EXPECT_EQ(freeOf(Fixed), "g_slice_free1(8, b)");
}

TEST(EmitFree, GivesACallTheFuncletOfItsOwnPlace) {
  TestModule T(R"(
declare i8* @malloc(i64)
declare void @work()
declare i32 @__CxxFrameHandler3(...)
define void @f() personality i32 (...)* @__CxxFrameHandler3 {
  %b = call i8* @malloc(i64 8)
  invoke void @work() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %catch] unwind to caller
catch:
  %pad = catchpad within %switch [i8* null, i32 64, i8* null]
  br label %inside
inside:
  catchret from %pad to label %done
done:
  ret void
})",
               Config(), "x86_64-pc-windows-msvc");
  BasicBlock &Inside = *T.call().getFunction()->back().getPrevNode();
  CallInst *Free = freeBefore(T, &T.call(), &Inside.back());
  ASSERT_EQ(Free->getNumOperandBundles(), 1U);
  EXPECT_EQ(Free->getOperandBundleAt(0).Inputs[0]->getName(), "pad");
  EXPECT_EQ(freeAtEnd(T)->getNumOperandBundles(), 0U);
}

TEST(EmitFree, GivesACallThatMayBeInlinedALocation) {
  TestModule T(R"(
declare i8* @malloc(i64)
define void @free(i8*) !dbg !3 { ret void }
define void @f() !dbg !4 {
  %b = call i8* @malloc(i64 8)
  ret void
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "free", unit: !0, type: !5, spFlags: DISPFlagDefinition)
!4 = distinct !DISubprogram(name: "f", unit: !0, type: !5, spFlags: DISPFlagDefinition)
!5 = !DISubroutineType(types: !{}))");
  EXPECT_TRUE(freeAtEnd(T)->getDebugLoc());
}

TEST(EmitFree, AFileThatNamesAFreeIsNotSecondGuessed) {
  auto FreeWith = [](const std::string &OnGet, const std::string &OnPut,
                     const std::string &OnSized = "") {
    return freeOf("i8* @get(i64 %n, i32 %i)", profile(R"(family: f
functions:
  - {declare: 'void *get(size_t n, int tag)', kind: alloc, size: n)" +
                                                      OnGet + R"(}
  - {declare: void put(void *), kind: free)" + OnPut + R"(}
  - {declare: 'void sized(void *, size_t n)', kind: free, size: n)" +
                                                      OnSized + R"(}
  - {declare: 'void tagged(void *, int t)', kind: free}
  - {declare: 'void wide(void *, int64_t t)', kind: free}
  - {declare: void none(void *), kind: free})"));
  };
  EXPECT_EQ(FreeWith("", ""), "sized(b, n)");
  EXPECT_EQ(FreeWith("", ", emit: always"), "put(b)");
  EXPECT_EQ(FreeWith("", ", emit: if-present"), "none");
  EXPECT_EQ(FreeWith("", "", ", emit: never"), "none");
  EXPECT_EQ(FreeWith(", freed-by: put", "", ", emit: always"), "put(b)");
  EXPECT_EQ(FreeWith(", freed-by: none", ", emit: always"), "none");
  EXPECT_EQ(FreeWith(", freed-by: missing", ", emit: always"), "none");
  EXPECT_EQ(FreeWith(", freed-by: free", ""), "none");
  EXPECT_EQ(FreeWith(", freed-by: tagged", ""), "none");
  EXPECT_EQ(FreeWith(", freed-by: tagged, free-operands: t=tag", ""),
            "tagged(b, i)");
  EXPECT_EQ(FreeWith(", freed-by: tagged, free-operands: t=0x100000000", ""),
            "none");
  // Zeros would turn a tag of -1 into another.
  EXPECT_EQ(FreeWith(", freed-by: wide, free-operands: t=tag", ""), "none");
}

/// Returns nothing if \p E is not in force. Otherwise returns the free that
/// was emitted, with its convention, or an empty text if there was none.
std::optional<std::string> emittedFree(const Recognizer &R,
                                       const detail::Entry &E, StringRef Symbol,
                                       const std::string &Triple,
                                       LLVMContext &Context) {
  unsigned Bits = R.sizeBits();
  Module M("", Context);
  compat::setTriple(M, Triple);
  M.setDataLayout(Bits == 32 ? "p:32:32" : "");
  CallInst *Call = addCall(M, Symbol, lower(E.Type, Bits, Context), E);
  std::optional<HeapCall> Heap = R.identify(*Call);
  if (!Heap || !Heap->resultPlace() || Heap->source() != E.Source)
    return std::nullopt;
  IRBuilder<> B(Call->getNextNode());
  Value *Block = emitNewPointer(*Heap, B);
  if (!Block)
    Block = UndefValue::get(compat::pointerTo(B.getInt8Ty(), 0));
  std::string Before = print(M);
  CallInst *Free = emitFree(R, *Heap, Block, B);
  if (!Free) {
    EXPECT_EQ(print(M), Before);
    return "";
  }
  verify(M);
  HeapCall Found = valueOf(R.identify(*Free));
  EXPECT_TRUE(Found.kind() == Kind::Free && Found.mayRelease(*Heap));
  return spellCall(R, *Free) + " " + utostr(Free->getCallingConv());
}

/// Returns a target of \p Arch: Linux, unless \p E is for another system.
std::string targetFor(const detail::Entry &E, const std::string &Arch) {
  return Arch + "-unknown-" +
         (E.Applies.OS.empty() ? "linux" : E.Applies.OS.front().str()) + "-gnu";
}

TEST(EmitFree, EveryShippedAllocatorGetsARightFreeOrNone) {
  LLVMContext Context;
  // For each library and symbol: whether every entry and width got a free.
  std::map<std::pair<StringRef, std::string>, bool> Freed;
  for (const detail::Profile &Library : detail::Shipped.Libraries) {
    std::map<std::string, Recognizer> Recognizers;
    auto Try = [&](const detail::Entry &E, StringRef Symbol, const char *Arch) {
      std::string Target = targetFor(E, Arch);
      SCOPED_TRACE(Target);
      auto Known = Recognizers
                       .try_emplace(Target, Triple(Target), DataLayout(""),
                                    libraries({Library.Name}))
                       .first;
      std::optional<std::string> Free =
          emittedFree(Known->second, E, Symbol, Target, Context);
      return Free ? std::optional<bool>(!Free->empty()) : std::nullopt;
    };
    for (const detail::Entry &E : Library.Entries) {
      if (!E.allocates())
        continue;
      for (const std::string &Symbol : symbolsOf(E)) {
        SCOPED_TRACE(Library.Name.str() + " " + Symbol);
        std::optional<bool> Narrow = Try(E, Symbol, "i386");
        std::optional<bool> Wide = Try(E, Symbol, "x86_64");
        EXPECT_TRUE(E.Applies.SizeBits.empty() ? Narrow && Wide
                                               : Narrow || Wide);
        bool Got = Narrow.value_or(true) && Wide.value_or(true);
        Freed.try_emplace({Library.Name, Symbol}, true).first->second &= Got;
        // A misspelt key would only make emitFree decline. The exception is an
        // inline function, which this module lacks.
        EXPECT_TRUE(Got || E.FreedBy.empty() ||
                    is_contained(E.FreedBy, "none") ||
                    is_contained(E.FreedBy, "folio_put"));
      }
    }
  }
  std::string Figure =
      formatv("{0:N} of the {1:N} ", count(make_second_range(Freed), true),
              Freed.size());
  EXPECT_TRUE(StringRef(readFile(sourcePath("docs/api.md"))).contains(Figure))
      << "docs/api.md should say: " << Figure;
}

TEST(EmitFree, ACopyOfAShippedLibraryGetsTheSameFrees) {
  LLVMContext Context;
  for (const detail::Profile &Library : detail::Shipped.Libraries) {
    Config Copy;
    check(Copy.addText(readFile(sourcePath("config/libraries/" +
                                           Library.Name.str() + ".yaml")),
                       "copy"));
    // Without an operating system, the shipped library is mostly off.
    for (const char *Target : {Linux64, "x86_64-unknown-unknown"}) {
      Recognizer Original(Triple(Target), DataLayout(""),
                          libraries({Library.Name}));
      Recognizer Copied(Triple(Target), DataLayout(""), Copy);
      for (const detail::Entry &E : Library.Entries) {
        detail::Entry InCopy = E;
        InCopy.Source = "copy";
        for (const std::string &Symbol : symbolsOf(E))
          EXPECT_EQ(emittedFree(Copied, InCopy, Symbol, Target, Context),
                    emittedFree(Original, E, Symbol, Target, Context))
              << Library.Name.str() << " " << Symbol << " " << Target;
      }
    }
  }
}

} // namespace
} // namespace allocfn::test
