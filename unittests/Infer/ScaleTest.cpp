// What keeps inference small and linear must not change its answers.

#include "Infer/Loaded.h"
#include "Support/Shell.h"

#include "llvm/IR/Verifier.h"
#include "llvm/Support/FormatVariadic.h"

namespace allocfn::test {
namespace {

using namespace infer;

std::string withInlineGet(const std::string &Caller, const std::string &Bytes) {
  return "declare i8* @malloc(i64)\n"
         "define linkonce_odr i8* @get(i64 %n) {\n"
         "  %p = call i8* @malloc(i64 " +
         Bytes + ")\n  ret i8* %p\n}\ndefine i8* @" + Caller +
         "() {\n  %p = call i8* @get(i64 8)\n  ret i8* %p\n}\n";
}

size_t bodiesOf(llvm::StringRef Name, const Modules &Code) {
  return count_if(Code.all(), [&](const Module &M) {
    return M.getFunction(Name) && !M.getFunction(Name)->isDeclaration();
  });
}

TEST(Copies, OfAnInlineFunctionAreOneUnlessTheirCodeDiffers) {
  Loaded P{withInlineGet("a", "%n"), withInlineGet("b", "%n"),
           withInlineGet("c", "16"), withInlineGet("d", "16")};
  EXPECT_EQ(bodiesOf("get", P.Code), 2U);
  EXPECT_EQ(P.Whole.calleeOf(cast<CallBase>(P.instruction("b", "p"))),
            &P["get"]);
}

TEST(Copies, LeadToTheBodyThatTheirOwnModuleHad) {
  Loaded P{withInlineGet("a", "%n"), withInlineGet("b", "16"),
           withInlineGet("c", "16")};
  auto CalleeOf = [&](const char *Caller) {
    return P.Whole.calleeOf(cast<CallBase>(P.instruction(Caller, "p")));
  };
  EXPECT_NE(CalleeOf("c"), CalleeOf("a"));
  EXPECT_EQ(CalleeOf("c"), CalleeOf("b"));
}

TEST(Copies, DifferIfTheirInlineCalleesDo) {
  auto Unit = [](const std::string &Bytes) {
    std::string IR = withInlineGet("outer", Bytes);
    return IR.insert(IR.find("i8* @outer"), "linkonce_odr ");
  };
  EXPECT_EQ(bodiesOf("outer", Loaded{Unit("%n"), Unit("%n")}.Code), 1U);
  EXPECT_EQ(bodiesOf("outer", Loaded{Unit("%n"), Unit("16")}.Code), 2U);
}

const std::string HeaderOnlyArena = R"(
    extern "C" { void *malloc(unsigned long); void free(void *); }
    struct Chunk { Chunk *next; unsigned long size; };
    template <class T> struct State { Chunk *chunks; char *at, *end; T tag; };
    struct Other : State<long> { long get() { return tag; } };
    struct Arena : State<int> {
      void *get(unsigned long n) {
        if (at + n + 8 > end) {
          Chunk *c = (Chunk *)malloc(sizeof(Chunk) + n + 4096);
          c->next = chunks; chunks = c; at = (char *)(c + 1); end = at + n + 4096;
        }
        char *p = at; at += n + 8; *(unsigned long *)p = n; return p + 8;
      }
      void reset() {
        while (Chunk *c = chunks) { chunks = c->next; free(c); }
        at = end = 0;
      }
      static unsigned long sizeOf(void *p) { return ((unsigned long *)p)[-1]; }
    };
)";

TEST(Copies, OfAnArenasMembersMayComeFromDifferentFiles) {
  REQUIRE_LLVM_TOOL("clang++");
  Shell Here;
  Here.write("a.cpp", HeaderOnlyArena + R"(
      long first(Arena &a, Other &o, void *p) {
        a.reset(); return o.get() + Arena::sizeOf(p);
      })");
  Here.write("b.cpp", HeaderOnlyArena + R"(
      void *kept;
      long second(Arena &a, Other &o) {
        a.reset(); int *x = (int *)a.get(4); *x = 1; kept = x;
        return o.get() + Arena::sizeOf(kept);
      })");
  Here.output("clang++ -g -c -emit-llvm a.cpp b.cpp");
  for (std::string Order : {"a.bc b.bc", "b.bc a.bc"}) {
    std::string Profile = Here.output("allocfn infer --assume " + Order);
    EXPECT_TRUE(contains(Profile, "kind: free-all")) << Order;
    EXPECT_FALSE(contains(Profile, "movable: true")) << Order;
  }
}

TEST(Copies, ThatUseAStaticVariableAllStay) {
  std::string IR = "@last = internal global i8* null\n"
                   "define linkonce_odr i8* @get() {\n"
                   "  %p = load i8*, i8** @last\n  ret i8* %p\n}\n";
  EXPECT_EQ(bodiesOf("get", Loaded{IR, IR}.Code), 2U);
}

TEST(Copies, InModulesThatWereReducedSideBySideGoWhenTheyAreLoaded) {
  Config Default;
  Reducer All(Default, FieldsOf::Calls);
  std::string First = All.reduce(*TestModule(withInlineGet("a", "%n")).M);
  std::string Second = All.reduce(*TestModule(withInlineGet("b", "%n")).M);
  All.add(First, "a");
  All.add(Second, "b");
  Modules Code(std::move(All.Kept), Default, 1);
  EXPECT_EQ(bodiesOf("get", Code), 1U);
  for (const Module &M : Code.all())
    EXPECT_FALSE(verifyModule(M, &errs()));
}

TEST(Copies, StillNameTheInstanceThatTheirModuleUses) {
  auto Reader = [](const std::string &Head) {
    return "define " + Head +
           "(%struct.Stack* %p) {\n"
           "  %a = getelementptr %struct.Stack, %struct.Stack* %p, i64 0, "
           "i32 0\n  %v = load i8*, i8** %a\n  ret i8* %v\n}\n";
  };
  std::string Shared = "%struct.Stack = type { i8* }\n" +
                       Reader("linkonce_odr i8* @_ZN5StackI3JobE3popEv");
  Loaded P{Shared, Shared + Reader("i8* @peek")};
  EXPECT_TRUE(
      mayAlias(P.Code.pathOf(P.instruction("_ZN5StackI3JobE3popEv", "v")),
               P.Code.pathOf(P.instruction("peek", "v"))));
}

TEST(Unsanitized, InferNeedsLittleMemoryForFurtherCopiesOfTemplates) {
  REQUIRE_LLVM_TOOL("clang++");
  REQUIRE_LLVM_TOOL("llvm-ar");
  Shell Here;
  Here.output(R"(
      clang++ -std=c++17 -g -c -emit-llvm "$SOURCE/benchmarks/inputs/stl_unit.cpp"
      for n in $(seq 1000 1079); do
        LC_ALL=C sed s/unitXXXX/unit$n/g stl_unit.bc >unit$n.bc
      done
      llvm-ar qcS all.a unit*.bc)");
  std::string Expected = Here.output("allocfn infer --assume unit1000.bc");
  EXPECT_TRUE(contains(Expected, "make_unique"));
  // Whole modules would take 300 MB.
  for (std::string Inputs : {"-j 1 unit*.bc", "-j 3 unit*.bc", "all.a"})
    EXPECT_EQ(Here.output("ulimit -d 100000; allocfn infer --assume " + Inputs),
              Expected);
}

TEST(Shapes, WhySaysThatALimitHasCutTheAssumptionsShort) {
  REQUIRE_LLVM_TOOL("clang");
  Shell Here;
  std::string Source = HeaderOnlyArena +
                       "void *use(Arena &a) { return a.get(8); }\n"
                       "void end0(Arena *a) { a->reset(); }\n";
  for (int N = 1; N <= 300; ++N)
    Source += formatv("void end{0}(Arena *a) {{ end{1}(a); }\n", N, N - 1);
  Here.write("a.cpp", Source);
  std::string Answer = Here.output("clang -g -c -emit-llvm a.cpp\n"
                                   "allocfn infer --assume --why end300 a.bc");
  EXPECT_TRUE(contains(Answer, "is not an entry"));
  EXPECT_TRUE(contains(Answer, "its limit of rounds"));
}

TEST(Shapes, WhySaysThatAWalkHasMetItsLimit) {
  REQUIRE_LLVM_TOOL("clang");
  Shell Here;
  auto Why = [&](int Count) {
    std::string Source =
        "void *(*hook)(long); void *other(int); char *at[999];\n"
        "void *call(void) { return hook(8); }\n";
    std::string Cases;
    for (int N = 0; N < Count; ++N) {
      Source +=
          formatv("void *f{0}(long); void set{0}(void) {{ hook = f{0}; }\n", N);
      Cases += formatv("case {0}: return at[{0}];\n", N);
    }
    Here.write("a.c", Source + "void *pick(int n) { switch (n) {\n" + Cases +
                          "} return other(n); }\n");
    return Here.output("clang -g -c -emit-llvm a.c\n"
                       "allocfn infer --why pick a.bc\n"
                       "allocfn infer --why call a.bc");
  };
  std::string Many = Why(300);
  EXPECT_TRUE(
      contains(Many, "'pick' has a pointer that comes from more values"));
  EXPECT_TRUE(contains(Many, "'hook' is set from more values"));
  EXPECT_FALSE(contains(Why(30), "more values"));
}

TEST(Shapes, ThatTemptAnAnalysisToTakeLongGetTheirAnswers) {
  REQUIRE_LLVM_TOOL("clang");
  Shell Here;
  auto Why = [&](const std::string &Shape, const std::string &Name) {
    return Here.output("\"$SOURCE/benchmarks/shape\" " + Shape +
                       " 600 | clang -g -c -emit-llvm -x c - -o a.bc\n"
                       "allocfn infer --assume a.bc --why " +
                       Name);
  };
  EXPECT_TRUE(contains(Why("switch_size", "for_format"), "kind: alloc"));
  EXPECT_TRUE(contains(Why("star_cycle", "w7"), "than inference tracks"));
  EXPECT_TRUE(
      contains(Why("api_table", "w600"), "'api+4792' (the field 'f600')"));
  EXPECT_TRUE(contains(Why("wide_struct", "make"), "size: 4800"));
  EXPECT_TRUE(contains(Why("many_pools", "destroy600"), "family: take600"));
  EXPECT_TRUE(contains(Why("many_lists", "put600"), "movable: true"));
  EXPECT_TRUE(contains(Why("pool_methods", "take600"), "family: take1\n"));
}

} // namespace
} // namespace allocfn::test
