// The C API, through the shared library.

#include "allocfn-c/allocfn.h"

#include "Support/Compat.h"
#include "Support/Shell.h"
#include "Support/TestModule.h"

#include "llvm-c/Core.h"
#include "llvm/IR/Instructions.h"

#include <climits>

using namespace llvm;
using namespace allocfn::test;

namespace {

using OwnedCall =
    std::unique_ptr<AllocFnOpaqueHeapCall, void (*)(AllocFnHeapCallRef)>;
using Formula = std::vector<std::pair<AllocFnStep, uint64_t>>;
using Indexed = std::pair<int, unsigned>;

std::string takeMessage(char *Message) {
  std::string Text = Message ? Message : "(null)";
  LLVMDisposeMessage(Message);
  return Text;
}

std::optional<uint64_t> constant(AllocFnHeapCallRef Call,
                                 AllocFnQuantity Quantity) {
  uint64_t Bytes = 99;
  if (AllocFnGetConstant(Call, Quantity, &Bytes))
    return Bytes;
  EXPECT_EQ(Bytes, 0U);
  return std::nullopt;
}

Formula formula(AllocFnHeapCallRef Call, AllocFnQuantity Quantity) {
  for (Formula Steps;;) {
    uint64_t Value = 99;
    AllocFnStep Step = AllocFnGetStep(Call, Quantity, Steps.size(), &Value);
    if (Step == AllocFnStepNone)
      return Steps;
    Steps.emplace_back(Step, Value);
  }
}

Indexed indexed(int (*Get)(AllocFnHeapCallRef, unsigned *),
                AllocFnHeapCallRef Call) {
  unsigned Index = 99;
  int Where = Get(Call, &Index);
  EXPECT_EQ(Get(Call, nullptr), Where);
  return {Where, Index};
}

class CAPI : public testing::Test {
protected:
  ~CAPI() override {
    AllocFnDisposeConfig(Config);
    AllocFnDisposeRecognizer(Recognizer);
  }

  void addProfile(const std::string &Yaml) {
    std::string Text = "format: 1\n" + Yaml;
    char *Message = nullptr;
    ASSERT_FALSE(AllocFnConfigAddText(Config, Text.data(), Text.size(),
                                      "test.yaml", 9, &Message))
        << takeMessage(Message);
  }

  /// Also makes the recognizer, from the config as it is now.
  void load(const std::string &Declarations, const std::string &Calls,
            const std::string &Triple = Linux64) {
    M = parseIR("target triple = \"" + Triple + "\"\n" +
                    calling(Declarations, Calls),
                Context);
    renewRecognizer();
  }

  void loadMalloc() {
    load("declare i8* @malloc(i64)", "call i8* @malloc(i64 64)");
  }

  void renewRecognizer() {
    AllocFnDisposeRecognizer(Recognizer);
    Recognizer = AllocFnCreateRecognizer(wrap(M.get()), Config);
  }

  LLVMValueRef call(size_t Index = 0) { return wrap(callsIn(*M).at(Index)); }

  /// These keep the result until the test ends.
  AllocFnHeapCallRef match(size_t Index = 0) {
    return keep(AllocFnMatch(Recognizer, call(Index)));
  }
  AllocFnHeapCallRef identify(size_t Index = 0) {
    return keep(AllocFnIdentify(Recognizer, call(Index)));
  }
  AllocFnHeapCallRef keep(AllocFnHeapCallRef Call) {
    return Results.emplace_back(Call, AllocFnDisposeHeapCall).get();
  }

  AllocFnVerdict verdict(size_t Index = 0) {
    return AllocFnExplain(Recognizer, call(Index), nullptr);
  }

  std::vector<OwnedCall> Results;
  LLVMContext Context;
  std::unique_ptr<Module> M;
  AllocFnConfigRef Config = AllocFnCreateConfig();
  AllocFnRecognizerRef Recognizer = nullptr;
};

TEST_F(CAPI, GivesTheFactsOfAnAllocation) {
  load("declare i8* @calloc(i64, i64)", "call i8* @calloc(i64 8, i64 6)\n"
                                        "call i8* @calloc(i64 %n, i64 6)");
  AllocFnHeapCallRef Call = match();
  size_t Length = 0;
  EXPECT_EQ(AllocFnGetKind(Call), AllocFnKindAlloc);
  EXPECT_STREQ(AllocFnGetSymbol(Call, &Length), "calloc");
  EXPECT_EQ(Length, 6U);
  EXPECT_STREQ(AllocFnGetFamily(Call, nullptr), "malloc");
  EXPECT_EQ(constant(Call, AllocFnQuantitySize), 48U);
  EXPECT_EQ(constant(Call, AllocFnQuantityMinSize), 48U);
  EXPECT_EQ(constant(Call, AllocFnQuantityAlignment), std::nullopt);
  EXPECT_EQ(AllocFnGetMinAlignment(Call), 16U);
  EXPECT_EQ(AllocFnGetSizeBits(Call), 64U);
  EXPECT_EQ(AllocFnGetContents(Call), AllocFnContentsZeroed);
  EXPECT_EQ(AllocFnGetOnFailure(Call), AllocFnOnFailureReturnsNull);
  EXPECT_EQ(AllocFnGetLifetime(Call), AllocFnLifetimeManual);
  EXPECT_EQ(indexed(AllocFnGetResultPlace, Call),
            Indexed(AllocFnPlaceReturn, 0));
  EXPECT_EQ(indexed(AllocFnGetReleasedPlace, Call),
            Indexed(AllocFnPlaceNone, 0));
  EXPECT_EQ(indexed(AllocFnGetCopySource, Call),
            Indexed(AllocFnCopySourceNone, 0));
  EXPECT_TRUE(AllocFnHasProperty(Call, AllocFnPropertyAccessible));
  EXPECT_FALSE(AllocFnHasProperty(Call, AllocFnPropertyReleasesOnFailure));

  EXPECT_EQ(constant(match(1), AllocFnQuantitySize), std::nullopt);
  EXPECT_EQ(formula(match(1), AllocFnQuantitySize),
            (Formula{{AllocFnStepUnsignedArgument, 0},
                     {AllocFnStepUnsignedArgument, 1},
                     {AllocFnStepMul, 0}}));
}

TEST_F(CAPI, GivesTheFactsOfAProfilesEntry) {
  addProfile(R"(
family: zone
lifetime: arena
functions:
  - declare: int grow(void *zone, void *old, size_t n, size_t align, void **out)
    kind: realloc
    pool: zone
    releases: old
    result: out
    min-size: n + 8
    align: align
    accessible: false
    on-failure: returns-nonzero
    on-zero-size: allocates
    releases-on-failure: true
)");
  load("declare i32 @grow(i8*, i8*, i32, i32, i8**)",
       "call i32 @grow(i8* null, i8* %p, i32 5, i32 32, i8** %out)", Linux32);
  AllocFnHeapCallRef Call = match();
  EXPECT_EQ(AllocFnGetKind(Call), AllocFnKindRealloc);
  EXPECT_EQ(AllocFnGetSizeBits(Call), 32U);
  EXPECT_EQ(constant(Call, AllocFnQuantitySize), std::nullopt);
  EXPECT_EQ(constant(Call, AllocFnQuantityMinSize), 13U);
  EXPECT_EQ(constant(Call, AllocFnQuantityAlignment), 32U);
  EXPECT_EQ(formula(Call, AllocFnQuantitySize), Formula());
  EXPECT_EQ(formula(Call, AllocFnQuantityMinSize),
            (Formula{{AllocFnStepUnsignedArgument, 2},
                     {AllocFnStepConstant, 8},
                     {AllocFnStepAdd, 0}}));
  EXPECT_EQ(formula(Call, AllocFnQuantityAlignment),
            (Formula{{AllocFnStepUnsignedArgument, 3}}));
  EXPECT_EQ(AllocFnGetPool(Call), LLVMGetOperand(call(), 0));
  EXPECT_EQ(AllocFnGetReleasedPointer(Call), LLVMGetOperand(call(), 1));
  EXPECT_EQ(indexed(AllocFnGetResultPlace, Call),
            Indexed(AllocFnPlacePointee, 4));
  EXPECT_EQ(indexed(AllocFnGetReleasedPlace, Call),
            Indexed(AllocFnPlaceArgument, 1));
  EXPECT_EQ(indexed(AllocFnGetCopySource, Call),
            Indexed(AllocFnCopySourceArgument, 1));
  EXPECT_EQ(AllocFnGetOnFailure(Call), AllocFnOnFailureReturnsNonzero);
  EXPECT_EQ(AllocFnGetOnZeroSize(Call), AllocFnOnZeroSizeAllocates);
  EXPECT_EQ(AllocFnGetLifetime(Call), AllocFnLifetimeArena);
  EXPECT_FALSE(AllocFnHasProperty(Call, AllocFnPropertyAccessible));
  EXPECT_TRUE(AllocFnHasProperty(Call, AllocFnPropertyReleasesOnFailure));
}

TEST_F(CAPI, GivesTheConditionThatACallMeets) {
  addProfile("functions: [{declare: 'void *get(long n, int mode)', family: f, "
             "kind: alloc, only-if: (mode & 7) == 6}]");
  load("declare i8* @get(i64, i32)", "call i8* @get(i64 8, i32 14)");
  unsigned Index = 0;
  uint64_t Mask = 0;
  uint64_t Value = 0;
  EXPECT_EQ(AllocFnGetCondition(match(0), AllocFnConditionOnlyIf, &Index, &Mask,
                                &Value),
            AllocFnComparisonEqual);
  EXPECT_TRUE(Index == 1 && Mask == 7 && Value == 6);
  EXPECT_EQ(AllocFnGetCondition(match(0), AllocFnConditionZeroedIf, nullptr,
                                nullptr, nullptr),
            AllocFnComparisonNone);
}

TEST_F(CAPI, GivesAFreeSomeAndWhatItTouches) {
  addProfile("functions: [{declare: 'void undo(void *a, void *b)', family: f, "
             "kind: free-some, touches: b}]");
  load("declare void @undo(i8*, i8*) declare void @free(i8*)",
       "call void @undo(i8* %p, i8* %p) call void @free(i8* %p)");
  EXPECT_EQ(AllocFnGetKind(match(0)), AllocFnKindFreeSome);
  EXPECT_FALSE(AllocFnMayTouch(match(0), 0));
  EXPECT_TRUE(AllocFnMayTouch(match(0), 1));
  EXPECT_TRUE(AllocFnMayTouch(match(1), 0));
  EXPECT_TRUE(AllocFnMayTouch(nullptr, 0));
}

TEST_F(CAPI, PairsOnlyWhatTheLibraryAllows) {
  load("declare i8* @malloc(i64) declare i8* @aligned_alloc(i64, i64)"
       "declare void @free_sized(i8*, i64) declare void @_ZdlPv(i8*)",
       "call i8* @malloc(i64 8) call i8* @aligned_alloc(i64 8, i64 8)"
       "call void @free_sized(i8* %p, i64 8) call void @_ZdlPv(i8* %p)");
  ASSERT_TRUE(match(1) && match(3));
  EXPECT_TRUE(AllocFnMayRelease(match(2), match(0)));
  EXPECT_FALSE(AllocFnMayRelease(match(0), match(2)));
  EXPECT_FALSE(AllocFnMayRelease(match(2), match(1)));
  EXPECT_FALSE(AllocFnMayRelease(match(3), match(0)));
  EXPECT_FALSE(AllocFnMayRelease(match(2), nullptr));
  EXPECT_FALSE(AllocFnMayRelease(nullptr, match(0)));
}

TEST_F(CAPI, ACallThatIsOnlyIdentifiedLicensesNoOptimization) {
  load("declare i8* @malloc(i64)",
       "call i8* @malloc(i64 8) call i8* @malloc(i64 8) nobuiltin");
  EXPECT_EQ(verdict(0), AllocFnVerdictRecognized);
  EXPECT_FALSE(match(1));
  ASSERT_TRUE(identify(1));
  for (AllocFnProperty License :
       {AllocFnPropertyMayBeElided, AllocFnPropertyNoOtherEffects}) {
    EXPECT_TRUE(AllocFnHasProperty(identify(0), License));
    EXPECT_FALSE(AllocFnHasProperty(identify(1), License));
  }
  char *Message = nullptr;
  EXPECT_EQ(AllocFnExplain(Recognizer, call(1), &Message),
            AllocFnVerdictNoBuiltin);
  EXPECT_TRUE(contains(takeMessage(Message), "nobuiltin"));
}

TEST_F(CAPI, EachSettingReachesOnlyLaterRecognizers) {
  load("declare i8* @g_malloc(i64) declare i8* @mine(i64)"
       "declare void @pool_free(i8*, i8*) declare i8* @malloc(i64)"
       "define internal void @free(i8* %p) { ret void }",
       "call i8* @g_malloc(i64 8) call i8* @mine(i64 8)"
       "call void @pool_free(i8* %p, i8* %p) call i8* @malloc(i64 8)"
       "call void @free(i8* %p)");
  std::string Path = sourcePath("examples/pool.yaml");
  size_t PathLength = Path.size();
  Path += "...";
  // None of these strings ends where its length does.
  char *Message = Path.data();
  EXPECT_FALSE(AllocFnConfigUse(Config, "glib...", 4, &Message));
  EXPECT_EQ(Message, nullptr);
  EXPECT_FALSE(
      AllocFnConfigAddLike(Config, "mine...", 4, "g_malloc...", 8, nullptr));
  EXPECT_FALSE(AllocFnConfigAddFile(Config, Path.data(), PathLength, nullptr));
  EXPECT_FALSE(
      AllocFnConfigAddText(Config, "format: 1...", 9, nullptr, 0, nullptr));
  AllocFnConfigSetWholeProgram(Config, 2);
  EXPECT_FALSE(identify(0) || identify(1) || identify(2) || identify(4));

  renewRecognizer();
  EXPECT_TRUE(match(0) && match(1) && match(2) && match(3));
  EXPECT_EQ(verdict(4), AllocFnVerdictDefinedHere);

  AllocFnConfigSetFreestanding(Config, 1);
  renewRecognizer();
  EXPECT_EQ(verdict(3), AllocFnVerdictFreestanding);
}

TEST_F(CAPI, BadConfigurationIsAnErrorAndChangesNothing) {
  char *Message = nullptr;
  auto Refusal = [&](LLVMBool Failed) {
    return Failed ? takeMessage(Message) : "success";
  };
  EXPECT_TRUE(contains(Refusal(AllocFnConfigUse(Config, "glibb", 5, &Message)),
                       "'glibb'"));
  EXPECT_TRUE(
      contains(Refusal(AllocFnConfigAddFile(Config, "none.yaml", 9, &Message)),
               "none.yaml"));
  EXPECT_TRUE(contains(
      Refusal(AllocFnConfigAddLike(Config, "a", 1, "b", 1, &Message)), "'b'"));
  std::string Text = "format: 1\ndisable: [malloc]\nwrong: 1";
  EXPECT_TRUE(
      contains(Refusal(AllocFnConfigAddText(Config, Text.data(), Text.size(),
                                            "a.yaml...", 6, &Message)),
               "a.yaml:3:1: error"));
  EXPECT_TRUE(AllocFnConfigUse(Config, "glibb", 5, nullptr));

  EXPECT_TRUE(contains(Refusal(AllocFnConfigUse(nullptr, "glib", 4, &Message)),
                       "config is null"));
  EXPECT_TRUE(contains(Refusal(AllocFnConfigUse(Config, nullptr, 4, &Message)),
                       "Name is null"));
  EXPECT_TRUE(contains(Refusal(AllocFnConfigUse(Config, "glib", -1, &Message)),
                       "negative length"));
  EXPECT_TRUE(contains(Refusal(AllocFnConfigAddLike(Config, "a", sizeof "a",
                                                    "malloc", 6, &Message)),
                       "Symbol holds a null byte"));
  EXPECT_TRUE(AllocFnConfigUse(Config, nullptr, 0, nullptr));
  EXPECT_TRUE(AllocFnConfigAddFile(Config, nullptr, 0, nullptr));
  EXPECT_TRUE(AllocFnConfigAddText(Config, nullptr, 0, nullptr, 0, nullptr));
  EXPECT_TRUE(AllocFnConfigAddLike(Config, nullptr, 0, "malloc", 6, nullptr));
  EXPECT_TRUE(AllocFnConfigAddLike(Config, "a", 1, nullptr, 0, nullptr));
  loadMalloc();
  EXPECT_TRUE(match());
}

TEST_F(CAPI, WhatIsNoCallHasNoVerdict) {
  loadMalloc();
  for (LLVMValueRef Value :
       {LLVMValueRef(), LLVMGetNextInstruction(call()),
        LLVMGetOperand(call(), 0), LLVMGetCalledValue(call()),
        LLVMBasicBlockAsValue(LLVMGetInstructionParent(call()))}) {
    EXPECT_FALSE(AllocFnMatch(Recognizer, Value));
    EXPECT_FALSE(AllocFnIdentify(Recognizer, Value));
    char *Message = nullptr;
    EXPECT_EQ(AllocFnExplain(Recognizer, Value, &Message), AllocFnVerdictNone);
    EXPECT_TRUE(contains(takeMessage(Message), "not a call"));
  }
}

TEST_F(CAPI, NullHandlesPromiseNothing) {
  loadMalloc();
  AllocFnDisposeConfig(nullptr);
  AllocFnDisposeRecognizer(nullptr);
  AllocFnDisposeHeapCall(nullptr);
  AllocFnConfigSetFreestanding(nullptr, 1);
  AllocFnConfigSetWholeProgram(nullptr, 1);
  EXPECT_FALSE(AllocFnCreateRecognizer(nullptr, Config));
  EXPECT_FALSE(AllocFnMatch(nullptr, call()));
  EXPECT_FALSE(AllocFnIdentify(nullptr, call()));
  EXPECT_EQ(AllocFnExplain(nullptr, call(), nullptr), AllocFnVerdictNone);

  size_t Length = 99;
  EXPECT_EQ(AllocFnGetKind(nullptr), AllocFnKindNone);
  EXPECT_STREQ(AllocFnGetSymbol(nullptr, nullptr), "");
  EXPECT_STREQ(AllocFnGetFamily(nullptr, &Length), "");
  EXPECT_EQ(Length, 0U);
  EXPECT_EQ(constant(nullptr, AllocFnQuantitySize), std::nullopt);
  EXPECT_EQ(formula(nullptr, AllocFnQuantitySize), Formula());
  EXPECT_EQ(AllocFnGetSizeBits(nullptr), 0U);
  EXPECT_EQ(AllocFnGetMinAlignment(nullptr), 1U);
  EXPECT_EQ(AllocFnGetContents(nullptr), AllocFnContentsUnknown);
  EXPECT_EQ(AllocFnGetOnFailure(nullptr), AllocFnOnFailureUnknown);
  EXPECT_EQ(AllocFnGetOnZeroSize(nullptr), AllocFnOnZeroSizeUnknown);
  EXPECT_EQ(AllocFnGetLifetime(nullptr), AllocFnLifetimeUnknown);
  EXPECT_EQ(indexed(AllocFnGetCopySource, nullptr),
            Indexed(AllocFnCopySourceUnknown, 0));
  EXPECT_EQ(indexed(AllocFnGetResultPlace, nullptr),
            Indexed(AllocFnPlaceNone, 0));
  EXPECT_EQ(indexed(AllocFnGetReleasedPlace, nullptr),
            Indexed(AllocFnPlaceNone, 0));
  EXPECT_FALSE(AllocFnGetReleasedPointer(nullptr));
  EXPECT_FALSE(AllocFnGetPool(nullptr));
  EXPECT_FALSE(AllocFnHasProperty(nullptr, AllocFnPropertyAccessible));
}

TEST_F(CAPI, WithoutAConfigTheTargetsLibrariesAreUsed) {
  AllocFnDisposeConfig(std::exchange(Config, nullptr));
  loadMalloc();
  EXPECT_TRUE(match());
}

TEST_F(CAPI, AnEnumOrIndexThatIsOutOfRangeHasNoAnswer) {
  loadMalloc();
  AllocFnHeapCallRef Call = match();
  EXPECT_TRUE(AllocFnGetConstant(Call, AllocFnQuantitySize, nullptr));
  for (int Wrong : {INT_MIN, -1, AllocFnQuantityAlignment + 1, INT_MAX}) {
    EXPECT_EQ(constant(Call, Wrong), std::nullopt);
    EXPECT_EQ(formula(Call, Wrong), Formula());
  }
  for (int Wrong : {INT_MIN, -1, AllocFnPropertyNoOtherEffects + 1, INT_MAX})
    EXPECT_FALSE(AllocFnHasProperty(Call, Wrong));
  EXPECT_EQ(AllocFnGetStep(Call, AllocFnQuantitySize, UINT_MAX, nullptr),
            AllocFnStepNone);
}

TEST_F(CAPI, ACallThatIsInNoBlockIsAnswered) {
  loadMalloc();
  LLVMValueRef Clone = LLVMInstructionClone(call());
  EXPECT_EQ(
      constant(keep(AllocFnMatch(Recognizer, Clone)), AllocFnQuantitySize),
      64U);
  EXPECT_EQ(AllocFnExplain(Recognizer, Clone, nullptr),
            AllocFnVerdictRecognized);
  unwrap(Clone)->deleteValue();
}

TEST_F(CAPI, AResultOutlivesItsConfigRecognizerAndModule) {
  addProfile(R"(
family: own
functions:
  - declare: void *own_alloc(size_t n)
    kind: alloc
    size: n
  - declare: void own_free(void *p)
    kind: free
    releases: p
)");
  load("declare i8* @own_alloc(i64) declare void @own_free(i8*)",
       "call i8* @own_alloc(i64 7) call void @own_free(i8* %p)");
  AllocFnHeapCallRef Allocation = match(0);
  AllocFnHeapCallRef Release = match(1);
  AllocFnDisposeConfig(std::exchange(Config, nullptr));
  AllocFnDisposeRecognizer(std::exchange(Recognizer, nullptr));
  M.reset();
  EXPECT_STREQ(AllocFnGetSymbol(Allocation, nullptr), "own_alloc");
  EXPECT_STREQ(AllocFnGetFamily(Allocation, nullptr), "own");
  EXPECT_EQ(constant(Allocation, AllocFnQuantitySize), 7U);
  EXPECT_TRUE(AllocFnMayRelease(Release, Allocation));
}

TEST_F(CAPI, FactsOutliveTheContext) {
  AllocFnHeapCallRef Call = nullptr;
  {
    // Attributes, unlike entries, are stored in the context.
    TestModule T(
        allocfn::compat::HasAllocKind
            ? calling("declare i8* @own(i64) allockind(\"alloc\") "
                      "allocsize(0) \"alloc-family\"=\"malloc\"",
                      "call i8* @own(i64 7)")
            : calling("declare i8* @malloc(i64)", "call i8* @malloc(i64 7)"));
    Recognizer = AllocFnCreateRecognizer(wrap(T.M.get()), nullptr);
    Call = keep(AllocFnMatch(Recognizer, wrap(&T.call())));
  }
  EXPECT_STREQ(AllocFnGetFamily(Call, nullptr), "malloc");
  EXPECT_EQ(constant(Call, AllocFnQuantitySize), 7U);
  EXPECT_EQ(AllocFnGetKind(Call), AllocFnKindAlloc);
}

TEST_F(CAPI, TheHeaderIsStrictC99) {
  REQUIRE_LLVM_TOOL("clang");
  Outcome Result = Shell().run(
      "clang -std=c99 -pedantic -Wall -Wextra -Wstrict-prototypes -Werror "
      "-fsyntax-only -isystem \"$LLVM_BIN/../include\" -x c "
      "\"$SOURCE/include/allocfn-c/allocfn.h\"");
  EXPECT_EQ(Result.Status, 0) << Result.Err;
}

TEST_F(CAPI, TheLibraryExportsTheHeadersFunctionsAndNothingElse) {
  REQUIRE("command -v nm", "nm");
  Shell Sh;
  std::string Exported =
      Sh.output("nm -Dg --defined-only \"$BUILD/lib/liballocfn-c.so\" | "
                "cut -d' ' -f3 | sort");
  EXPECT_TRUE(contains(Exported, "AllocFnMatch\n"));
  EXPECT_EQ(Exported, Sh.output("grep -o 'AllocFn[A-Za-z]*(' "
                                "\"$SOURCE/include/allocfn-c/allocfn.h\" | "
                                "tr -d '(' | sort"));
}

} // namespace
