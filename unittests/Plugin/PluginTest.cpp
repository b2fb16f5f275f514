// The plugin in the real opt and clang.

#include "Plugin/Builds.h"
#include "Support/Compat.h"
#include "Support/Shell.h"
#include "Support/TestModule.h"

using namespace llvm;

namespace allocfn::test {
namespace {

const std::string WithArena = "cp \"$INPUTS/arena.yaml\" .\n"
                              "export ALLOCFN_OPTIONS=config=arena.yaml\n";

TEST(Plugin, PrintsWithItsParameters) {
  REQUIRE_LLVM_TOOL("opt");
  auto Print = [](const std::string &Pass) {
    return Shell().output(OptWithPlugin + "-disable-output -passes='" + Pass +
                          "' \"$SOURCE/examples/mixed.ll\" 2>&1");
  };
  EXPECT_TRUE(contains(Print("print<allocfn>"), "add use=gnat"));
  EXPECT_TRUE(
      contains(Print("print<allocfn><use=gnat>"), "__gnat_malloc: alloc"));
  EXPECT_TRUE(contains(Print("print<allocfn;use=gnat;freestanding>"),
                       "[freestanding]"));
}

TEST(Plugin, ExportsOnlyItsEntryPoint) {
  REQUIRE_LLVM_TOOL("llvm-nm");
  EXPECT_EQ(Shell().output("llvm-nm -D -g --defined-only -j \"$PLUGIN\""),
            "llvmGetPassPluginInfo\n");
}

TEST(Plugin, TwoClientsInOneCompilerEachKeepTheirConfig) {
  REQUIRE_LLVM_TOOL("opt");
  Shell Here;
  Here.write("a.ll", calling("declare i8* @g_malloc(i64)\n"
                             "declare i8* @__gnat_malloc(i64)",
                             "call i8* @g_malloc(i64 8)\n"
                             "call i8* @g_malloc(i64 8)\n"
                             "call i8* @__gnat_malloc(i64 8)"));
  auto Load = [](const std::string &Library) {
    return "-load-pass-plugin \"$BUILD/unittests/libclient-" + Library +
           ".so\" ";
  };
  for (const std::string &Clients :
       {Load("glib") + Load("gnat"), Load("gnat") + Load("glib")})
    EXPECT_EQ(Here.output(OptWithPlugin + Clients +
                          "-disable-output -passes=count-glib,count-gnat a.ll "
                          "2>&1"),
              "glib: 2\ngnat: 1\n");
}

TEST(Plugin, AnnotatesInOpt) {
  REQUIRE_LLVM_TOOL("opt");
  Shell Here;
  Here.write("a.ll", calling("declare i8* @arena_alloc(i64)",
                             "call i8* @arena_alloc(i64 8)"));
  EXPECT_TRUE(contains(
      Here.output(
          WithArena + OptWithPlugin +
          "-S -passes='allocfn-annotate<use=glib;config=arena.yaml>' a.ll"),
      "allocsize(0)"));
}

TEST(Plugin, ABadProfileOrParameterIsAnOrdinaryError) {
  REQUIRE_LLVM_TOOL("clang");
  Shell Here;
  Here.write("bad.yaml", "format: 1\nuse: [gnta]\n");
  Here.write("a.c", "int x;");
  Here.write("a.ll", "");
  const std::pair<std::string, const char *> Cases[] = {
      {"config=bad.yaml", "bad.yaml:2:7: error: unknown library"},
      {"config=missing.yaml", "missing.yaml"},
      {"use=glb", "did you mean 'glib'"},
      {"hosted", "bad parameter 'hosted'"}};
  for (const auto &[Parameters, Cause] : Cases) {
    for (const std::string &Command :
         {OptWithPlugin + "-S -passes='allocfn-annotate<" + Parameters +
              ">' a.ll",
          "export ALLOCFN_OPTIONS=" + Parameters + "; " + ClangWithPlugin +
              "-c a.c"}) {
      Outcome Result = Here.run(Command);
      EXPECT_EQ(Result.Status, 1) << Command;
      EXPECT_TRUE(contains(Result.Err, Cause));
      EXPECT_FALSE(contains(Result.Err, "bug report"));
    }
  }
}

void expectOptimizedAsItsCommentsSay(const std::string &IR) {
  auto BodyOf = [&](const std::string &Name) {
    return StringRef(IR).split("@" + Name + "(").second.split("\n}").first;
  };
  EXPECT_TRUE(contains(BodyOf("known_size"), "@arena_counted("));
  EXPECT_TRUE(contains(BodyOf("through_parameter"), "@arena_get("));
  EXPECT_TRUE(contains(BodyOf("known_size"), "ret i64 40"));
  // LLVM 14 has no attribute with which to delete a call.
  EXPECT_EQ(BodyOf("scratch").contains("arena_"), !compat::HasAllocKind);
  EXPECT_EQ(BodyOf("first_element").contains("ret i32 0"),
            compat::HasAllocKind);
  EXPECT_TRUE(contains(BodyOf("scratch"), "ret i32 7"));
}

TEST(Plugin, ClangOptimizesTheArenaAsItsCommentsSay) {
  REQUIRE_LLVM_TOOL("clang");
  expectOptimizedAsItsCommentsSay(
      Shell().output(WithArena + ClangWithPlugin +
                     "-O2 -S -emit-llvm \"$INPUTS/annotate.c\" -o -"));
}

TEST(Plugin, OptOptimizesTheAnnotatedArenaAsItsCommentsSay) {
  REQUIRE_LLVM_TOOL("clang");
  REQUIRE_LLVM_TOOL("opt");
  for (const char *Flags :
       {"-O0 -Xclang -disable-O0-optnone", "-O2 -Xclang -disable-llvm-passes"})
    expectOptimizedAsItsCommentsSay(Shell().output(
        WithArena + "clang -c -emit-llvm \"$INPUTS/annotate.c\" " + Flags +
        "\n" + OptWithPlugin +
        "-passes='allocfn-annotate<config=arena.yaml>' annotate.bc |"
        " opt -S -passes='default<O2>'"));
}

TEST(Plugin, AnOverflowStillAborts) {
  REQUIRE_LLVM_TOOL("clang");
  Shell Here;
  Here.write("arena.c",
             "static char block[64];\n"
             "void *arena_counted(unsigned long n) { return block; }");
  Here.write("main.c", R"(
#include <stdio.h>
#include <string.h>
void *arena_counted(size_t);
int main(int argc, char **argv) {
  char *p = arena_counted(8);
  puts(strcpy(p, argv[1]));
})");
  Here.output(WithArena + ClangWithPlugin +
              "-O2 -D_FORTIFY_SOURCE=2 main.c arena.c -o program");
  EXPECT_EQ(Here.output("./program 1234567"), "1234567\n");
  EXPECT_TRUE(contains(Here.run("./program 12345678").Err, "buffer overflow"));
}

TEST(Plugin, TheLinkedProgramBehavesTheSameWithAndWithoutIt) {
  REQUIRE_LLVM_TOOL("clang");
  Shell Here;
  Here.write("main.c", R"(
#include <stdio.h>
#include <stdlib.h>
void *arena_alloc(size_t n) { return malloc(n); }
void *arena_calloc(size_t n, size_t m) { return calloc(n, m); }
void *arena_counted(size_t n) { puts("counted"); return malloc(n); }
void arena_free(void *p) { free(p); }
int arena_get(void **out, size_t n) { puts("get"); *out = malloc(n); return 0; }
int scratch(void), first_element(void);
size_t known_size(void);
void *through_parameter(void);
int main(void) {
  printf("%d %d %d\n", scratch(), first_element(), known_size() >= 40);
  printf("%d\n", through_parameter() != NULL);
})");
  for (const std::string &Compiler : {std::string("clang "), ClangWithPlugin})
    EXPECT_EQ(Here.output(WithArena + Compiler +
                          "-O2 -c main.c \"$INPUTS/annotate.c\"\n"
                          "clang main.o annotate.o -o program; ./program"),
              "counted\n7 0 1\nget\n1\n");
}

} // namespace
} // namespace allocfn::test
