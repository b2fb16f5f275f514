// Where emitted code goes, and when emission declines. The leak tracer's tests
// run such code for each shape of call.

#include "allocfn/Emit.h"
#include "Support/TestModule.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace allocfn::test {
namespace {

TEST(Emit, AnInvokeWithASharedDestinationGetsAnEdgeOfItsOwn) {
  TestModule T(R"(
declare i32 @posix_memalign(i8**, i64, i64)
declare i32 @personality(...)
define i32 @f(i1 %c, i8** %out, i64 %n) personality i32 (...)* @personality {
entry:
  br i1 %c, label %try, label %done
try:
  %status = invoke i32 @posix_memalign(i8** %out, i64 16, i64 %n)
      to label %done unwind label %thrown
done:
  %r = phi i32 [ 0, %entry ], [ %status, %try ]
  ret i32 %r
thrown:
  %e = landingpad { i8*, i32 } cleanup
  resume { i8*, i32 } %e
})");
  IRBuilder<> B(T.Context);
  Value *New = emitNewPointer(T.heap(), B);
  ASSERT_NE(New, nullptr);
  B.CreateGEP(B.getInt8Ty(), New, emitSize(T.heap(), B));
  verify(*T.M);
  EXPECT_EQ(B.GetInsertBlock()->getSinglePredecessor(), T.call().getParent());
}

TEST(Emit, DecliningChangesNothing) {
  TestModule T(R"(
declare i8* @pvalloc(i64)
declare i64 @getline(i8**, i64*, i8*)
declare void @free(i8*)
define i8* @f(i64 %n) {
  call i64 @getline(i8** null, i64* null, i8* null)
  call void @free(i8* null)
  %r = musttail call i8* @pvalloc(i64 %n)
  ret i8* %r
})");
  std::string Before = print(*T.M);
  IRBuilder<> B(T.Context);
  for (size_t I = 0; I < 3; ++I) {
    EXPECT_EQ(emitNewPointer(T.heap(I), B), nullptr);
    EXPECT_EQ(emitSize(T.heap(I), B), nullptr);
  }
  EXPECT_EQ(emitReleasedPointer(T.heap(2), B), nullptr);
  EXPECT_FALSE(moveBehind(T.heap(2), B));
  EXPECT_EQ(B.GetInsertBlock(), nullptr);
  EXPECT_EQ(print(*T.M), Before);
}

TEST(Emit, AMinimumSizeIsTheEntrysSizeOrItsMinSize) {
  TestModule T(calling("declare i8* @pvalloc(i64)\ndeclare i8* @malloc(i64)\n"
                       "declare void @free_sized(i8*, i64)",
                       "call i8* @pvalloc(i64 %n)\ncall i8* @malloc(i64 8)\n"
                       "call void @free_sized(i8* %p, i64 8)"));
  IRBuilder<> B(T.Context);
  EXPECT_EQ(emitMinSize(T.heap(0), B), T.call().getArgOperand(0));
  EXPECT_EQ(emitMinSize(T.heap(1), B), B.getInt64(8));
  EXPECT_EQ(emitMinSize(T.heap(2), B), nullptr);
}

TEST(Emit, MappedOperandsGiveASizeAtTheBuilder) {
  TestModule T(calling("declare i8* @strndup(i8*, i64)\n"
                       "define void @copy(i8* %p, i64 %n) { ret void }",
                       "call i8* @strndup(i8* %p, i64 %n)"));
  HeapCall Heap = T.heap();
  Function &Copy = *T.M->getFunction("copy");
  IRBuilder<> B(&Copy.back().back());
  std::string Before = print(*T.M);
  EXPECT_EQ(emitSize(Heap, B, [](Value *) { return nullptr; }), nullptr);
  EXPECT_EQ(emitSize(Heap, B, [](Value *V) { return V; }), nullptr);
  EXPECT_EQ(emitSize(Heap, B, [&](Value *) { return Copy.getArg(1); }),
            nullptr);
  EXPECT_EQ(print(*T.M), Before);

  Value *Size = emitMinSize(Heap, B, [&](Value *V) {
    return Copy.getArg(V->getType()->isPointerTy() ? 0 : 1);
  });
  ASSERT_NE(Size, nullptr);
  EXPECT_EQ(cast<Instruction>(Size)->getFunction(), &Copy);
  verify(*T.M);

  Value *Text =
      B.CreateBitCast(B.CreateGlobalString("four"), Copy.getArg(0)->getType());
  EXPECT_EQ(emitSize(Heap, B,
                     [&](Value *V) {
                       return V->getType()->isPointerTy() ? Text
                                                          : B.getInt64(9);
                     }),
            B.getInt64(5));
}

TEST(Emit, ACallThatIsInNoModuleIsDeclined) {
  TestModule T(calling("declare i8* @realloc(i8*, i64)",
                       "call i8* @realloc(i8* %p, i64 %n)"));
  auto *Clone = cast<CallBase>(T.call().clone());
  auto ExpectDeclined = [&] {
    HeapCall Heap = valueOf(T.R.identify(*Clone));
    IRBuilder<> B(T.Context);
    EXPECT_EQ(emitSize(Heap, B), nullptr);
    EXPECT_EQ(emitReleasedPointer(Heap, B), nullptr);
    EXPECT_EQ(emitNewPointer(Heap, B), nullptr);
    EXPECT_FALSE(moveBehind(Heap, B));
    EXPECT_EQ(B.GetInsertBlock(), nullptr);
  };
  ExpectDeclined();
  BasicBlock *Block = BasicBlock::Create(T.Context);
  IRBuilder<>(Block).Insert(Clone);
  ExpectDeclined();
  std::unique_ptr<Function> Orphan(Function::Create(
      T.call().getFunction()->getFunctionType(), Function::ExternalLinkage));
  Block->insertInto(Orphan.get());
  ExpectDeclined();
}

void optimize(Module &M) {
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Components;
  ModuleAnalysisManager Modules;
  PassBuilder Builder;
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(Components);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, Components, Modules);
  Builder.buildPerModuleDefaultPipeline(OptimizationLevel::O2).run(M, Modules);
}

TEST(Emit, AHelperIsReusedOnlyWhileNoPassHasChangedIt) {
  TestModule T(R"(
declare i8* @strdup(i8*)
declare void @use(i8*, i64)
define void @f(i8* %p) {
  %r = call i8* @strdup(i8* %p)
  call void @use(i8* %r, i64 0)
  ret void
})");
  // Passes the size to @use, and returns the helper that computes it.
  auto EmitHelper = [&] {
    CallBase &Copy = *cast<CallBase>(T.M->getFunction("strdup")->user_back());
    IRBuilder<> B(T.Context);
    T.M->getFunction("use")->user_back()->setOperand(
        1, emitSize(valueOf(T.R.identify(Copy)), B));
    verify(*T.M);
    Instruction *Previous = &Copy;
    do
      Previous = Previous->getPrevNode();
    while (!isa<CallBase>(Previous) || isa<IntrinsicInst>(Previous));
    return cast<CallBase>(Previous)->getCalledFunction();
  };
  Function *First = EmitHelper();
  EXPECT_EQ(EmitHelper(), First);

  // The bound is the same in every call, so the optimizer drops that parameter.
  First->addFnAttr(Attribute::NoInline);
  optimize(*T.M);
  ASSERT_EQ(T.M->getFunction("allocfn.strnlen.p0.i64")->arg_size(), 1U);
  Function *Second = EmitHelper();
  EXPECT_EQ(Second->arg_size(), 2U);
  EXPECT_EQ(EmitHelper(), Second);

  // Its body may be specialized while its type stays.
  Second->getArg(1)->replaceAllUsesWith(
      ConstantInt::get(Second->getReturnType(), 3));
  EXPECT_NE(EmitHelper(), Second);
}

TEST(Emit, AGlobalThatOnlyHasTheNameOfOursIsNotUsed) {
  TestModule T(calling("declare i32 @posix_memalign(i8**, i64, i64)\n"
                       "@allocfn.null.0 = private constant i8 1",
                       "call i32 @posix_memalign(i8** %out, i64 16, i64 %n)"));
  GlobalVariable *Other = T.M->getNamedGlobal("allocfn.null.0");
  IRBuilder<> B(T.Context);
  ASSERT_NE(emitNewPointer(T.heap(), B), nullptr);
  ASSERT_NE(emitNewPointer(T.heap(), B), nullptr);
  verify(*T.M);
  EXPECT_TRUE(Other->use_empty());
  EXPECT_EQ(T.M->global_size(), 2U);
}

/// Emits the size for unknown operands, and then folds it for these.
uint64_t sizeFor(const std::string &Formula, uint64_t Wide, int32_t Count) {
  TestModule T(
      calling("declare i8* @get(i64, i32)", "call i8* @get(i64 %n, i32 %i)"),
      profile("family: f\nfunctions:\n- kind: alloc\n  size: " + Formula +
              "\n  declare: void *get(uint64_t wide, int count)"),
      Linux32);
  IRBuilder<> B(&T.call());
  Instruction *Holder = B.Insert(new FreezeInst(emitSize(T.heap(), B)));
  verify(*T.M);
  Function &F = *T.call().getFunction();
  F.getArg(2)->replaceAllUsesWith(B.getInt64(Wide));
  F.getArg(3)->replaceAllUsesWith(B.getInt32(static_cast<uint32_t>(Count)));
  for (Instruction &I : instructions(F))
    if (Constant *Folded = ConstantFoldInstruction(&I, T.M->getDataLayout()))
      I.replaceAllUsesWith(Folded);
  return cast<ConstantInt>(Holder->getOperand(0))->getZExtValue();
}

TEST(Emit, ASizeThatHasNoValueIsAllOnes) {
  EXPECT_EQ(sizeFor("wide * count + 1", 5, 3), 16U);
  EXPECT_EQ(sizeFor("wide << count", 5, 3), 40U);
  EXPECT_EQ(sizeFor("wide * count", 5, -1), UINT32_MAX);
  EXPECT_EQ(sizeFor("wide * count", 65536, 65536), UINT32_MAX);
  EXPECT_EQ(sizeFor("wide + count", UINT32_MAX, 2), UINT32_MAX);
  EXPECT_EQ(sizeFor("wide << count", 2, 31), UINT32_MAX);
  EXPECT_EQ(sizeFor("wide << count", 1, 32), UINT32_MAX);
  EXPECT_EQ(sizeFor("wide", uint64_t{1} << 32, 0), UINT32_MAX);
}

} // namespace
} // namespace allocfn::test
