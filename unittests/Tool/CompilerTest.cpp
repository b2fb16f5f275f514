// `allocfn cc` and `allocfn c++`, alone and as the compiler of a build.

#include "Support/Shell.h"

using namespace llvm;

namespace allocfn::test {
namespace {

/// The program frees a block of its pool twice if it is given an argument.
class Compiler : public testing::Test {
protected:
  void SetUp() override {
    REQUIRE_LLVM_TOOL("clang");
    // A sanitized plugin needs the sanitizer's runtime in clang.
    if (std::getenv("PLUGIN_HOST")) {
      Here.write("host", "#!/bin/sh\nexec $PLUGIN_HOST clang \"$@\"\n");
      Here.output("chmod +x host");
      setenv("ALLOCFN_CLANG", Here.path("host").c_str(), /*overwrite=*/1);
    }
    Here.write("pool.c", "static char heap[256], *next = heap;\n"
                         "void *get(unsigned long n) {\n"
                         "  next += n;\n"
                         "  return next - n;\n"
                         "}\n"
                         "void put(void *p) { (void)p; }\n");
    Here.write("main.c", "void *get(unsigned long);\n"
                         "void put(void *);\n"
                         "int main(int argc, char **argv) {\n"
                         "  void *p = get(16);\n"
                         "  put(p);\n"
                         "  if (argc > 1) put(p);\n"
                         "  return !argv;\n"
                         "}\n");
    Here.write("own.yaml", "format: 1\n"
                           "functions:\n"
                           "  - declare: void *get(size_t n)\n"
                           "    kind: alloc\n"
                           "    size: n\n"
                           "    family: pool\n"
                           "  - declare: void put(void *p)\n"
                           "    kind: free\n"
                           "    family: pool\n");
  }

  void TearDown() override { unsetenv("ALLOCFN_CLANG"); }

  void expectTraced(const std::string &Program) {
    Outcome Correct = Here.run(Program);
    EXPECT_EQ(Correct.Status, 0) << Correct.Err;
    std::string Report = Here.run(Program + " twice").Err;
    EXPECT_TRUE(StringRef(Report).contains("double")) << Report;
    EXPECT_TRUE(StringRef(Report).contains("main.c:6")) << Report;
  }

  void expectFailure(const std::string &Command, int Status, StringRef Text) {
    Outcome Result = Here.run(Command);
    EXPECT_EQ(Result.Status, Status) << Command;
    EXPECT_EQ(StringRef(Result.Err).count(Text), 1u) << Result.Err;
  }

  Shell Here;
};

TEST_F(Compiler, WorksFromAMovedInstallationAndWithAnyPath) {
  Here.output(R"sh(
    mkdir -p 'a b/bin' 'a b/lib' 'c; d/sub'
    cp "$BUILD/bin/allocfn" 'a b/bin'
    ln -s "$PLUGIN" "$BUILD"/lib/liballocfn-trace* 'a b/lib'
    mv own.yaml 'c; d'; cd 'c; d/sub'
    echo '-c ../../pool.c' >flags
    '../../a b/bin/allocfn' cc --config=own.yaml -Werror @flags
    '../../a b/bin/allocfn' c++ --config own.yaml -Werror -g0 pool.o \
      -x c ../../main.c -o ../../program)sh");
  expectTraced("./program");
}

TEST_F(Compiler, TracesTheCallsOfAVirtualSlot) {
  Here.write("slot.yaml", "format: 1\n"
                          "functions:\n"
                          "  - declare: void *(*get)(Heap *self, size_t n)\n"
                          "    symbols: [Heap->vtable+0]\n"
                          "    kind: alloc\n"
                          "    family: heap\n"
                          "    lifetime: arena\n");
  Here.write("a.cpp", "char Bytes[8];\n"
                      "struct Heap {\n"
                      "  virtual void *get(unsigned long) { return Bytes; }\n"
                      "} One, *volatile Chosen = &One;\n"
                      "int main() { return !Chosen->get(8); }\n");
  for (std::string Level : {"-O0", "-O2"}) {
    std::string Report = Here.output("allocfn c++ --config slot.yaml a.cpp " +
                                     Level + "; ./a.out 2>&1");
    EXPECT_TRUE(StringRef(Report).contains("exercised: Heap")) << Report;
  }
}

TEST_F(Compiler, AddsAddressSanitizerUnlessTheArgumentsChoose) {
  Here.write("probe.c", "__has_feature(address_sanitizer)\n");
  EXPECT_EQ(Here.output(R"sh(
    echo -fsanitize=leak >flags
    for flags in -O2 @flags -fno-sanitize=address; do
      allocfn cc -E -P $flags probe.c | tr -d ' '
    done)sh"),
            "1\n0\n0\n");
}

TEST_F(Compiler, DrawsNoWarningAndLinksOnlyWhenClangWould) {
  Here.write("a.s", "nop\n");
  Here.write("b.S", "nop\n");
  Outcome Result = Here.run(R"sh(
    for words in '-S pool.c' '-fsyntax-only pool.c' '-c a.s' '-c b.S' \
        '-x c-header pool.c' '-c -- pool.c' --version -print-search-dirs; do
      allocfn cc --config own.yaml -Werror $words
    done
    allocfn cc --config own.yaml -v 2>version
    test ! -e a.out)sh");
  EXPECT_EQ(Result.Status, 0);
  EXPECT_EQ(Result.Err, "");
}

TEST_F(Compiler, IgnoresTheWarningOptionsOfGccUnlessAskedToCheck) {
  const std::string Compile = "allocfn cc -Wall -Werror -Wlogical-op -c pool.c";
  EXPECT_EQ(Here.output(Compile + " 2>&1"), "");
  expectFailure(Compile + " -Werror=unknown-warning-option", 1,
                "unknown warning option");
}

TEST_F(Compiler, LinksRelocatableObjectsAndStrictSharedLibraries) {
  Here.output(R"sh(
    cc='allocfn cc --config own.yaml -Werror -fPIC'
    $cc -c pool.c
    $cc -r main.c -o part.o; llvm-nm -u part.o | grep __asan_init
    $cc -r part.o -o joined.o
    $cc -shared -Wl,--no-undefined -Wl,-z,defs pool.o -o libpool.so
    $cc joined.o ./libpool.so -o program)sh");
  expectTraced("./program");
  EXPECT_EQ(Here.output("llvm-nm -g --defined-only joined.o | grep -c "
                        "-e __asan_report -e allocfn_trace_v || true"),
            "0\n");
}

TEST_F(Compiler, MakesTheProfileADependencyInEveryKindOfDepfile) {
  for (const char *Flags :
       {"-c -MD; cat pool.d", "-c -MMD -MP -MF x.d; cat x.d", "-M", "-MM",
        "-c -Wp,-MD,y.d; cat y.d"}) {
    std::string Rule = Here.output(
        std::string("allocfn cc --config own.yaml pool.c ") + Flags);
    EXPECT_TRUE(StringRef(Rule).contains("/own.yaml")) << Flags << Rule;
  }
}

TEST_F(Compiler, ReportsABadProfileOnce) {
  Here.write("bad.yaml", "format: 1\nfunctons: []\n");
  expectFailure("allocfn cc --config bad.yaml main.c pool.c", 1, "bad.yaml:2:");
  expectFailure("allocfn cc --config absent.yaml -c main.c", 1,
                "give --config its absolute path");
  expectFailure("allocfn cc --use glob -c main.c", 2, "did you mean 'glib'");
  expectFailure("allocfn cc --config", 2, "--config needs a value");
}

TEST_F(Compiler, NamesThePackageThatIsMissing) {
  expectFailure("ALLOCFN_CLANG=./absent allocfn cc -c main.c", 1,
                "install the package clang-");
  expectFailure("allocfn cc -resource-dir \"$PWD\" main.c pool.c", 1,
                "install the package libclang-rt-");
  expectFailure("mkdir bin; cp \"$BUILD/bin/allocfn\" bin\n"
                "bin/allocfn cc --analyze main.c",
                1, "install the package libclang-");
}

TEST_F(Compiler, EndsAsClangDoes) {
  expectFailure("allocfn cc -c absent.c", 1, "'absent.c'");
  Here.write("killed", "#!/bin/sh\nkill -TERM $$\n");
  EXPECT_EQ(Here.output("chmod +x killed\n"
                        "ALLOCFN_CLANG=./killed allocfn cc main.c || echo $?"),
            "143\n");
}

TEST_F(Compiler, KeepsCcacheFromReusingTheObjectOfAnotherProfile) {
  REQUIRE("ccache --version", "ccache");
  EXPECT_EQ(Here.output(R"sh(
    unset CCACHE_DISABLE CCACHE_BASEDIR; export CCACHE_DIR="$PWD/cache"
    build() {
      touch -d yesterday own.yaml main.c
      ccache allocfn cc --config=own.yaml -c main.c -o $1
    }
    build first.o; build second.o
    sed -i s/pool/other/ own.yaml
    build third.o
    ccache --print-stats | grep -e ^direct_cache_hit -e ^cache_miss | sort
    ! cmp -s first.o third.o)sh"),
            "cache_miss\t2\ndirect_cache_hit\t1\n");
}

TEST_F(Compiler, ServesCMakeAndRebuildsWhenTheProfileChanges) {
  Here.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.21)\n"
                               "project(p C)\n"
                               "add_executable(program main.c pool.c)\n");
  EXPECT_EQ(Here.output(R"sh(
    CC='allocfn cc --config own.yaml' "$CMAKE" -G Ninja -B b >log
    ninja -C b >log
    ninja -C b -n | grep -c Building || true
    touch -d tomorrow own.yaml
    ninja -C b -n | grep -c Building)sh"),
            "0\n2\n");
  expectTraced("b/program");
}

} // namespace
} // namespace allocfn::test
