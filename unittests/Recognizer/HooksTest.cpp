// Entries for the calls of whatever is loaded from a variable or a field.

#include "Support/Shell.h"
#include "Support/TestModule.h"
#include "Table/Slot.h"
#include "allocfn/Emit.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace allocfn::test::hooks {
namespace {

const std::string Heading = "family: lib\nfunctions:\n";
const std::string Put = "- {declare: void (*put)(void *), kind: free}\n";

std::string get(const std::string &Keys = "") {
  return "- {declare: void *(*get)(size_t n), kind: alloc, size: n, " + Keys +
         "}\n";
}

const std::string Types = R"(
  %struct.hooks = type { i32, i8* (i64)* }
  @get = external global i8* (i64)*
  @put = external global void (i8*)*
)";

const std::string GetAndPut = calling(Types, R"(
  %get = load i8* (i64)*, i8* (i64)** @get
  %block = call i8* %get(i64 24)
  %put = load void (i8*)*, void (i8*)** @put
  call void %put(i8* %block))");

/// A call through the field of `@own`, which has \p Linkage.
std::string throughField(const std::string &Linkage = "",
                         const std::string &Metadata = "") {
  return calling(Types + "@own = " + Linkage +
                     " global %struct.hooks zeroinitializer",
                 R"(
    %at = getelementptr %struct.hooks, %struct.hooks* @own, i32 0, i32 1
    %get = load i8* (i64)*, i8* (i64)** %at )" +
                     Metadata + "\ncall i8* %get(i64 24)");
}

TEST(Hooks, ACallOfWhatAVariableHoldsHasTheEntrysFacts) {
  TestModule T(GetAndPut, profile(Heading + get() + Put));
  HeapCall Get = valueOf(T.R.match(T.call(0)));
  EXPECT_TRUE(Get.isHook());
  EXPECT_EQ(Get.symbol(), "get");
  EXPECT_EQ(Get.constantSize(), 24U);
  EXPECT_EQ(T.heap(1).releasedPointer(), &T.call(0));
  EXPECT_TRUE(T.heap(1).mayRelease(Get));
}

const std::string IsAPool = R"(
  %fits = call i1 @llvm.type.test(i8* %vtable, metadata !"_ZTSN2ns4PoolE")
  call void @llvm.assume(i1 %fits)
)";

/// A call of the second method of `%p`, between two pieces of IR.
std::string virtualCall(const std::string &Before,
                        const std::string &After = "") {
  return calling(R"(
    declare i1 @llvm.type.test(i8*, metadata)
    declare void @llvm.assume(i1))",
                 R"(
    %start = bitcast i8* %p to i8**
    %vtable = load i8*, i8** %start
    )" + Before + R"(
    %byte = getelementptr i8, i8* %vtable, i64 8
    %at = bitcast i8* %byte to i8* (i8*, i64)**
    %get = load i8* (i8*, i64)*, i8* (i8*, i64)** %at
    %block = call i8* %get(i8* %p, i64 24)
    )" + After);
}

std::string method(const std::string &Slot) {
  return Heading + "- {declare: 'void *(*get)(void *self, size_t n)', " +
         "kind: alloc, size: n, symbols: ['" + Slot + "']}\n";
}

const CallBase &indirectCallIn(const TestModule &T) {
  for (const Function &F : *T.M)
    for (const Instruction &I : instructions(F))
      if (isa<CallBase>(I) && cast<CallBase>(I).isIndirectCall())
        return cast<CallBase>(I);
  throw std::runtime_error("no indirect call");
}

TEST(Hooks, AVirtualMethodHasOneSlotHoweverItIsWritten) {
  for (const char *Slot : {"ns::Pool->vtable+8", "ns::Pool->vtable + 8",
                           "_ZTSN2ns4PoolE->vtable+8"}) {
    TestModule T(virtualCall(IsAPool), profile(method(Slot)));
    HeapCall Get = valueOf(T.R.match(indirectCallIn(T)));
    EXPECT_TRUE(Get.isHook());
    EXPECT_EQ(Get.symbol(), "ns::Pool->vtable+8");
    EXPECT_EQ(Get.constantSize(), 24U);
  }
}

TEST(Hooks, AVirtualMethodIsNoOtherSlot) {
  for (const char *Slot : {"ns::Pool->vtable+0", "Pool->vtable+8",
                           "struct.ns::Pool+8", "ns::Pool+8"}) {
    TestModule T(virtualCall(IsAPool), profile(method(Slot)));
    EXPECT_FALSE(T.R.identify(indirectCallIn(T))) << Slot;
  }
}

TEST(Hooks, AClassCountsOnlyIfEveryPathToTheCallHasAssumedIt) {
  const std::string Fork = "%c = icmp eq i64 %n, 0\n"
                           "br i1 %c, label %one, label %two\none:\n";
  auto VerdictOf = [](const std::string &IR) {
    TestModule T(IR, profile(method("ns::Pool->vtable+8")));
    return T.R.explain(indirectCallIn(T)).verdict();
  };
  EXPECT_EQ(VerdictOf(virtualCall(IsAPool + Fork + "br label %two\ntwo:")),
            Verdict::Recognized);
  EXPECT_EQ(VerdictOf(virtualCall(Fork + "ret void\ntwo:" + IsAPool +
                                  "br label %next\nnext:")),
            Verdict::Recognized);
  for (const std::string &IR :
       {virtualCall(""), virtualCall("", IsAPool),
        virtualCall(IsAPool.substr(0, IsAPool.find("call void"))),
        virtualCall(Fork + IsAPool + "br label %two\ntwo:")})
    EXPECT_EQ(VerdictOf(IR), Verdict::IndirectCall) << IR;
}

TEST(Hooks, AVirtualMethodNeedsAnOffsetAndAPlainName) {
  for (auto [Slot, Message] :
       {std::pair("Pool->vtable", "as in 'Pool->vtable+16'"),
        std::pair("Pool<int>->vtable+8", "no plain name of a class")})
    EXPECT_NE(toString(detail::Slot::parse(Slot).takeError()).find(Message),
              std::string::npos);
}

TEST(Hooks, AreNotAmongTheEntriesOrTheDirectCalls) {
  TestModule T(GetAndPut, profile(Heading + get() + Put));
  EXPECT_TRUE(T.R.directCalls(*T.M).empty());
  EXPECT_EQ(T.R.entries().size(), Recognizer(*T.M).entries().size());
}

TEST(Hooks, ShareNoNameWithFunctions) {
  TestModule Function(calling("declare i8* @get(i64)", "call i8* @get(i64 8)"),
                      profile(Heading + get()));
  EXPECT_EQ(Function.verdict(), Verdict::UnknownName);

  std::string IR = calling("@malloc = external global i8* (i64)*", R"(
    %f = load i8* (i64)*, i8* (i64)** @malloc
    call i8* %f(i64 8))");
  EXPECT_EQ(TestModule(IR, profile(Heading + get())).verdict(),
            Verdict::IndirectCall);
  EXPECT_FALSE(TestModule(IR, profile(Heading + get("symbols: malloc")))
                   .heap()
                   .isHosted());
}

TEST(Hooks, OfALibraryThatIsOffAreSuggestedWhereTheyWouldFit) {
  auto Suggested = [](const std::string &Linkage, const std::string &Size) {
    std::string Type = "i8* (" + Size + ")*";
    TestModule T(
        calling("@xmlMalloc = " + Linkage + " global " + Type + " null",
                "%f = load " + Type + ", " + Type + "* @xmlMalloc\n" +
                    "call i8* %f(" + Size + " 8)"));
    EXPECT_EQ(T.verdict(), Verdict::IndirectCall);
    return T.R.explain(T.call()).suggestedLibrary().str();
  };
  EXPECT_EQ(Suggested("", "i64"), "libxml2");
  EXPECT_EQ(Suggested("", "i32"), "");
  EXPECT_EQ(Suggested("internal", "i64"), "");

  TestModule Function(
      calling("declare i8* @xmlMalloc(i64)", "call i8* @xmlMalloc(i64 8)"));
  EXPECT_EQ(Function.verdict(), Verdict::UnknownName);
}

TEST(Hooks, ACalleeThatTheUserSuppliesTakesTheHooksPlace) {
  TestModule T(GetAndPut + "declare i8* @other(i64)", profile(Heading + get()));
  EXPECT_FALSE(T.R.identify(T.call(), *T.M->getFunction("other")));
}

TEST(Hooks, GetTheVerdictsOfAFunction) {
  const std::tuple<std::string, std::string, Verdict> Cases[] = {
      {"%f(i64 8)", get("assumed: it is so"), Verdict::Assumed},
      {"%f(i64 8) nobuiltin", get(), Verdict::NoBuiltin},
      {"%f(i64 8)", get("only-if: n == 0"), Verdict::Conditional},
      {"%f(i64 0)", get("only-if: n == 0"), Verdict::Recognized},
      {"%f(i64 8)", get() + "disable: get", Verdict::NotEnabled},
      {"%f(i64 8)", get("when: {size_t: 32}"), Verdict::IndirectCall},
      {"%narrow(i32 8)", get(), Verdict::PrototypeMismatch}};
  for (const auto &[Call, Entries, Expected] : Cases) {
    SCOPED_TRACE(Call + Entries);
    TestModule T(calling(Types, R"(
      %f = load i8* (i64)*, i8* (i64)** @get
      %narrow = bitcast i8* (i64)* %f to i8* (i32)*
      call i8* )" + Call),
                 profile(Heading + Entries));
    EXPECT_EQ(T.verdict(), Expected);
    EXPECT_EQ(T.R.match(T.call()).has_value(), Expected == Verdict::Recognized);
    if (Expected != Verdict::NoBuiltin &&
        Expected != Verdict::PrototypeMismatch) {
      EXPECT_TRUE(contains(T.message(), "'get'"));
    }
  }
}

TEST(Hooks, MayHaveAnyResult) {
  const std::pair<std::string, std::string> Results[] = {
      {"int", "i32"}, {"void *", "i8*"}, {"{ptr, size_t}", "{i8*, i64}"}};
  for (const auto &[InC, InIR] : Results) {
    std::string Pointer = InIR + " (i8*)*";
    TestModule T(calling("@put = external global " + Pointer,
                         "%f = load " + Pointer + ", " + Pointer +
                             "* @put\ncall " + InIR + " %f(i8* %p)"),
                 profile(Heading + "- {declare: '" + InC +
                         " (*put)(void *)', kind: free}"));
    EXPECT_TRUE(T.R.match(T.call())) << InC;
  }
}

TEST(Hooks, MayHaveCases) {
  TestModule T(
      calling(Types, R"(
    %f = load i8* (i64)*, i8* (i64)** @get
    call i8* %f(i64 %n)
    call i8* %f(i64 0))"),
      profile(Heading + get("only-if: n == 0, family: empty") + get()));
  EXPECT_EQ(T.heap(0).family(), "lib");
  EXPECT_EQ(T.heap(1).family(), "empty");
}

TEST(Hooks, AStaticVariableNeedsLocalAndAStructDoesNot) {
  auto VerdictWith = [](const std::string &Entries) {
    return TestModule(throughField("internal"), profile(Heading + Entries))
        .verdict();
  };
  EXPECT_EQ(VerdictWith(get("symbols: own+8")), Verdict::LocalLinkage);
  EXPECT_EQ(VerdictWith(get("symbols: own+8, local: true")),
            Verdict::Recognized);
  EXPECT_EQ(VerdictWith(get("symbols: [own+8, struct.hooks+8]")),
            Verdict::Recognized);
}

TEST(Hooks, TheMostSpecificSlotWins) {
  TestModule T(throughField(), profile(Heading + get("symbols: own+8") +
                                       get("symbols: struct.hooks+8")));
  EXPECT_EQ(T.heap().symbol(), "own+8");
}

TEST(Hooks, ExplainNamesTheSlotsOfAnyOtherCall) {
  TestModule T(throughField());
  EXPECT_EQ(T.verdict(), Verdict::IndirectCall);
  EXPECT_TRUE(contains(T.message(), "'own+8' (also 'struct.hooks+8')"));
}

TEST(Hooks, InALinkedModuleOnlyMetadataProvesAStructsName) {
  const std::string Linked = "source_filename = \"llvm-link\"\n";
  const std::string Tags = R"(
    !0 = !{!"root"}
    !1 = !{!"any pointer", !0, i64 0}
    !2 = !{!"hooks", !1, i64 8}
    !3 = !{!"other", !1, i64 8}
    !4 = !{!2, !1, i64 8}
    !5 = !{!3, !1, i64 8})";
  auto VerdictWith = [&](const std::string &Tag, const std::string &Slot) {
    TestModule T(Linked + throughField("", Tag) + Tags,
                 profile(Heading + get("symbols: " + Slot)));
    if (std::optional<HeapCall> Heap = T.R.identify(T.call())) {
      EXPECT_EQ(Heap->assumption().empty(), T.R.match(T.call()).has_value());
    }
    return T.verdict();
  };
  EXPECT_EQ(VerdictWith("", "struct.hooks+8"), Verdict::Assumed);
  EXPECT_EQ(VerdictWith("", "own+8"), Verdict::Recognized);
  EXPECT_EQ(VerdictWith(", !tbaa !4", "struct.hooks+8"), Verdict::Recognized);
  EXPECT_EQ(VerdictWith(", !tbaa !5", "struct.hooks+8"), Verdict::IndirectCall);
}

TEST(Hooks, TheirCallsCanBeInstrumented) {
  TestModule T(GetAndPut,
               profile(Heading + get("on-failure: returns-null") + Put));
  IRBuilder<> Builder(T.Context);
  EXPECT_EQ(emitSize(T.heap(0), Builder), Builder.getInt64(24));
  EXPECT_EQ(emitNewPointer(T.heap(0), Builder), &T.call(0));
  EXPECT_EQ(emitReleasedPointer(T.heap(1), Builder), &T.call(0));
  verify(*T.M);
}

TEST(Hooks, ASlotHasOneSpellingHoweverItIsWritten) {
  for (std::string Slot :
       {"struct.hooks+8", "class.hooks.12+8", "['struct.hooks + 8']"})
    EXPECT_EQ(
        TestModule(throughField(), profile(Heading + get("symbols: " + Slot)))
            .heap()
            .symbol(),
        "struct.hooks+8");
  EXPECT_TRUE(
      contains(errorsOf(Heading + get() + get("symbols: get+0")), "twice"));
}

TEST(Hooks, AWrongSlotIsAnError) {
  const std::pair<std::string, std::string> Cases[] = {
      {get("symbols: own+get"), "number of bytes"},
      {get("symbols: own+-8"), "number of bytes"},
      {get("symbols: '+8'"), "is no slot"},
      {get("symbols: ['struct hooks+8']"), "is no slot"},
      {get("symbols: own->get"), "is no slot"},
      {get("symbols: struct.hooks"), "as an offset"},
      {get("symbols: struct.hooks.get"), "as an offset"},
      {get("symbols: struct.anon.3+0"), "a name of its own"},
      {get("symbols: union.either+0"), "a name of its own"},
      {get("symbol-patterns: get*"), "no patterns"},
      {"- {declare: void (*own.put)(void *), kind: free}", "under 'symbols'"},
      {"- {declare: void (API *put)(void *), kind: free}", "API"},
      {"- {declare: void (**put)(void *), kind: free}", "expected"}};
  for (const auto &[Entry, Message] : Cases)
    EXPECT_TRUE(contains(errorsOf(Heading + Entry), Message));
  EXPECT_EQ(errorsOf(Heading + "- {declare: 'extern void (*const put)(void "
                               "*);', kind: free}"),
            "");
}

TEST(Hooks, ListAndScanShowThem) {
  Shell Here;
  Here.write("p.yaml",
             "format: 1\n" + Heading + get("symbols: [get, unused+8]"));
  Here.write("a.ll", GetAndPut);
  auto Hooks = [&](const std::string &Command) {
    std::string All;
    for (const json::Object &Line : jsonLines(
             Here.output("allocfn " + Command + " --json --config p.yaml")))
      if (field(Line, "hook") != "null")
        All += field(Line, "hook") + ";";
    return All;
  };
  EXPECT_EQ(Hooks("list"), "get;unused+8;");
  EXPECT_EQ(Hooks("scan --all a.ll"), "get;put;");

  std::string Text = Here.output("allocfn scan --config p.yaml a.ll --target " +
                                 std::string(Linux64));
  EXPECT_TRUE(contains(Text, "through get: alloc, 24 bytes"));
  EXPECT_TRUE(contains(Text, "p.yaml: unused+8"));
  EXPECT_FALSE(contains(Text, "p.yaml: get"));
  EXPECT_FALSE(contains(Text, "No entry"));
}

} // namespace
} // namespace allocfn::test::hooks
