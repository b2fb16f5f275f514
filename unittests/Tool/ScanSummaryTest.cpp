// What makes `allocfn scan` readable on a real program: its names, what it
// counts, and what it advises.

#include "Support/Demangle.h"
#include "Support/Shell.h"
#include "Support/TestModule.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace allocfn::test {
namespace {

using detail::readableName;

/// Returns a module whose one function calls malloc.
std::string callerOfMalloc(const std::string &Linkage,
                           const std::string &Name) {
  return "declare i8* @malloc(i64)\ndefine " + Linkage + " i8* @" + Name +
         "(i64 %n) {\n%p = call i8* @malloc(i64 %n)\nret i8* %p\n}\n";
}

TEST(Scan, TextIsDemangledAndJsonIsNot) {
  Shell Here;
  Here.write("a.ll", "declare i8* @_Znwm(i64) nobuiltin\n"
                     "define void @_ZN2ns4makeEi(i32) {\n"
                     "call i8* @_Znwm(i64 8)\nret void\n}\n");
  std::string Out = Here.output("allocfn scan a.ll");
  EXPECT_TRUE(
      contains(Out, "in ns::make(int): operator new(unsigned long): alloc"));
  EXPECT_TRUE(contains(Out, "'operator new(unsigned long)' is declared"));
  EXPECT_FALSE(contains(Out, "_ZN2ns"));
  json::Object Call = jsonLines(Here.output("allocfn scan --json a.ll")).at(0);
  EXPECT_EQ(field(Call, "function"), "_ZN2ns4makeEi");
  EXPECT_EQ(field(Call, "callee"), "_Znwm");
}

TEST(ReadableName, IsPrintableAndKeepsWhatIsNotMangled) {
  EXPECT_EQ(readableName("??2@YAPEAX_K@Z"),
            "void * __cdecl operator new(unsigned __int64)");
  EXPECT_EQ(readableName("_Z2a\x1Bv"), "a\\1B()");
  for (std::string Name : {"", "i", "_Z", "_Z9short", "?", "malloc"})
    EXPECT_EQ(readableName(Name), Name);
}

TEST(ReadableName, ALongOneLosesItsTemplateArguments) {
  EXPECT_EQ(readableName("_ZN3BoxIiE3getEv"), "Box<int>::get()");
  std::string Box = "_ZN3BoxI3VecI200" + std::string(200, 'x') + "EE";
  EXPECT_EQ(readableName(Box + "3getEv"), "Box<...>::get()");
  EXPECT_EQ(readableName(Box + "lsEi"), "Box<...>::operator<<(int)");
  EXPECT_EQ(readableName(Box + "ptEv"), "Box<...>::operator->()");
}

TEST(ReadableName, OneThatWouldFillMemoryIsCutShort) {
  // Each parameter is a pair of the one before, so the last has 2^35 ints.
  std::string Symbol = "_Z1f1PIiiE";
  for (char Digit : StringRef("0123456789ABCDEFGHIJKLMNOPQRSTUVWXY")) {
    std::string Before = {'S', Digit, '_'};
    Symbol += "S_I" + Before + Before + "E";
  }
  EXPECT_EQ(readableName(Symbol), "...::f(...)");
  std::string Deep = "_Z1f" + std::string(1'000'000, 'P') + "i";
  EXPECT_TRUE(readableName(Deep) == Deep);
}

TEST(Scan, AnInlineFunctionCountsOnceAcrossFiles) {
  const std::tuple<const char *, const char *, size_t> Cases[] = {
      {"linkonce_odr", "linkonce_odr", 1},
      {"linkonce_odr", "weak_odr", 1},
      {"available_externally", "", 1},
      {"", "available_externally", 1},
      {"", "", 2},
      {"weak", "", 2},
      {"internal", "internal", 2},
      {"internal", "linkonce_odr", 2}};
  for (const auto &[First, Second, Count] : Cases) {
    SCOPED_TRACE(std::string(First) + ", " + Second);
    Shell Here;
    Here.write("a.ll", callerOfMalloc(First, "f"));
    Here.write("b.ll", callerOfMalloc(Second, "f"));
    std::string Out = Here.output("allocfn scan a.ll b.ll");
    EXPECT_EQ(StringRef(Out).count("in f: malloc"), Count);
    EXPECT_TRUE(contains(Out, "\n" + utostr(Count) + " recognized"));
    EXPECT_EQ(StringRef(Out).contains("Left out: 1 call in"), Count == 1);
    EXPECT_EQ(jsonLines(Here.output("allocfn scan --json a.ll b.ll")).size(),
              2U);
  }
}

TEST(Scan, AHeadersStaticFunctionCountsOnceWithDebugInformation) {
  REQUIRE_LLVM_TOOL("clang");
  Shell Here;
  Here.write("get.h", "void *malloc(__SIZE_TYPE__);\n"
                      "static inline void *get(void) { return malloc(8); }\n");
  std::string Rest = "static void *own(void) { return malloc(4); }\n"
                     "int NAME(void) { return get() == own(); }\n";
  Here.output("mkdir sub");
  Here.write("a.c", "#include \"get.h\"\n" + Rest);
  Here.write("sub/a.c", "#include \"../get.h\"\n" + Rest);
  std::string Out =
      Here.output("clang -g -c -emit-llvm -DNAME=a a.c\n"
                  "(cd sub; clang -g -c -emit-llvm -DNAME=b a.c)\n"
                  "allocfn scan a.bc sub/a.bc");
  EXPECT_EQ(StringRef(Out).count("in get:"), 1U);
  EXPECT_EQ(StringRef(Out).count("in own:"), 2U);
}

TEST(Scan, CallsInsideAllocatorsAreCountedApart) {
  for (std::string Keys : {"", ", only-if: n != 0", ", assumed: It is so."}) {
    SCOPED_TRACE(Keys);
    Shell Here;
    Here.write("a.ll", callerOfMalloc("", "wrap"));
    Here.write("b.ll", callerOfMalloc("", "other"));
    Here.write("p.yaml", "format: 1\nfamily: malloc\nfunctions:\n"
                         "  - {declare: void *wrap(size_t n), kind: alloc" +
                             Keys + "}\n");
    std::string Scan = "allocfn scan --config p.yaml a.ll b.ll";
    std::string Out = Here.output(Scan);
    EXPECT_TRUE(contains(Out, "; inside an allocator\nb.ll: in other"));
    EXPECT_TRUE(contains(Out, "\nmalloc  1  "));
    EXPECT_TRUE(contains(Out, "\n1 recognized"));
    EXPECT_TRUE(contains(Out, "Counted apart: 1 call inside allocators"));
    auto Calls = jsonLines(Here.output(Scan + " --json"));
    EXPECT_EQ(Calls.at(0).getBoolean("in-allocator"), true);
    EXPECT_EQ(Calls.at(1).getBoolean("in-allocator"), false);
  }
}

TEST(Scan, TheIndexCountsEveryInstructionOfItsFunction) {
  Shell Here;
  Here.write("a.ll", callerOfMalloc("", "f") +
                         "declare void @llvm.donothing()\n"
                         "define void @g() {\ncall void @llvm.donothing()\n"
                         "br label %next\nnext:\n"
                         "call i8* @malloc(i64 1)\nret void\n}\n");
  auto Calls = jsonLines(Here.output("allocfn scan --json a.ll"));
  EXPECT_EQ(field(Calls.at(0), "index"), "0");
  EXPECT_EQ(field(Calls.at(1), "index"), "2");
}

TEST(Scan, AdvisesTheLibraryThatHasAHook) {
  Shell Here;
  Here.write("a.ll", calling("@xmlFree = external global void (i8*)*",
                             "%f = load void (i8*)*, void (i8*)** @xmlFree\n"
                             "call void %f(i8* null)"));
  EXPECT_TRUE(contains(Here.output("allocfn scan a.ll"),
                       "xmlFree (add --use libxml2): 1 call"));
  EXPECT_TRUE(contains(Here.output("allocfn scan --use libxml2 a.ll"),
                       "indirect call through xmlFree: free"));
}

TEST(Scan, AdvisesInferenceWhereItFindsNothingOrAPossibleHook) {
  Shell Here;
  Here.write("empty.ll", "declare void @f()");
  Here.write("plain.ll", callerOfMalloc("", "plain"));
  Here.write("hook.ll", calling("@get = external global i8* (i64)*\n"
                                "@done = external global void ()*",
                                "%get = load i8* (i64)*, i8* (i64)** @get\n"
                                "call i8* %get(i64 8)\ncall i8* %get(i64 9)\n"
                                "%done = load void ()*, void ()** @done\n"
                                "call void %done()"));
  StringRef Advice = "allocfn infer --assume";
  EXPECT_TRUE(contains(Here.output("allocfn scan empty.ll"), Advice));
  EXPECT_FALSE(contains(Here.output("allocfn scan plain.ll"), Advice));
  EXPECT_TRUE(contains(Here.output("allocfn scan plain.ll hook.ll"),
                       ":\n  get: 2 calls\nTo find the program's own"));

  Here.write("p.yaml", "format: 1\nfamily: own\nfunctions:\n"
                       "  - {declare: void *(*get)(size_t n), kind: alloc, "
                       "size: n, assumed: It holds malloc.}\n");
  std::string Out = Here.output("allocfn scan --config p.yaml hook.ll");
  EXPECT_TRUE(contains(Out, "indirect call through get: alloc, 8 bytes"));
  EXPECT_TRUE(contains(Out, "It holds malloc."));
  EXPECT_TRUE(contains(Out, "because of an assumption: 2 calls"));
  EXPECT_FALSE(contains(Out, Advice));
}

} // namespace
} // namespace allocfn::test
