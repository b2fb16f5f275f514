// What a traced run prints, its options, and the builds that it works in.

#include "Support/TestModule.h"
#include "Trace/Traced.h"

using namespace llvm;

namespace allocfn::test {
namespace {

const char WrapperProfile[] = R"(
format: 1
family: malloc
functions:
  - {declare: void *get(size_t n), kind: alloc, size: n}
  - {declare: void put(void *p), kind: free}
  - {declare: void *unused(size_t n), kind: alloc}
)";

const char Wrappers[] = R"(#include <stdlib.h>
void *get(size_t n) { return malloc(n); }
void put(void *p) { free(p); }
)";

const char LeakingMain[] = R"(#include <stdio.h>
void *get(size_t), put(void *);
static void *node(void) { return get(24); }
int main(void) {
  put(node());
  node();
  node();
  return puts("done") < 0;
}
)";

const char ExpectedLeaks[] = R"(main.c:3: leak: 1 block, 24 bytes, from get
    get in node at main.c:3
      called from main at main.c:6
main.c:3: leak: 1 block, 24 bytes, from get
    get in node at main.c:3
      called from main at main.c:7
allocfn-trace: 4 sites traced in 2 files, 4 ran; 2 findings
allocfn-trace: 4 entries exercised: free, get, malloc, put
allocfn-trace: 1 entry never ran: unused
allocfn-trace: leaks were not checked: build with -fsanitize=leak, or -fsanitize=address for bounds too
)";

/// It has a symbolizer, and leaves malloc alone.
const std::string WithSymbolizer = " -fsanitize=undefined ";

class TraceRun : public testing::Test {
protected:
  void SetUp() override {
    REQUIRE_SANITIZERS();
    REQUIRE_LLVM_TOOL("llvm-symbolizer");
    Here.write("own.yaml", WrapperProfile);
    Here.write("wrappers.c", Wrappers);
    Here.write("main.c", LeakingMain);
  }

  void build(const std::string &Flags = "",
             const std::string &Link = WithSymbolizer) {
    Here.output(CompileTraced + Flags + " main.c wrappers.c\nclang " + Flags +
                Link + " main.o wrappers.o -o program" + TraceRuntime);
  }

  Outcome run(const std::string &Options = "") {
    return Here.run("ALLOCFN_TRACE='live;" + Options +
                    "' timeout 60 ./program");
  }

  Shell Here;
};

TEST_F(TraceRun, TellsLeaksApartByTheirCallersAndEndsWithASummary) {
  build();
  Outcome Run = run();
  EXPECT_EQ(Run.Status, 0);
  EXPECT_EQ(Run.Out, "done\n");
  EXPECT_EQ(Run.Err, ExpectedLeaks);
  EXPECT_EQ(StringRef(run("callers=0").Err).split("allocfn-trace").first,
            "main.c:3: leak: 2 blocks, 48 bytes, from get\n");
}

TEST_F(TraceRun, ListsNoLiveBlockUnlessAskedAndSaysWhatChecksLeaks) {
  build("", "");
  Outcome Run = Here.run("ALLOCFN_TRACE=exitcode=23 ./program");
  EXPECT_EQ(Run.Status, 0);
  EXPECT_TRUE(contains(Run.Err, "; 0 findings\n"));
  EXPECT_TRUE(
      contains(Run.Err, "leaks were not checked: build with -fsanitize=leak"));
}

TEST_F(TraceRun, SeesAVirtualMethod) {
  REQUIRE_LLVM_TOOL("ld.lld");
  Here.write("own.yaml", R"(
format: 1
family: pool
functions:
  - declare: void *(*get)(struct Pool *self, size_t n)
    symbols: Pool->vtable+0
    kind: alloc
    size: n
)");
  Here.write("main.cpp", R"(extern "C" void *malloc(unsigned long);
struct Pool { virtual void *get(unsigned long n) { return malloc(n); } } Only;
int main() { Pool *P = &Only; return !P->get(24); }
)");
  const std::string Flags =
      "-flto -fwhole-program-vtables -fvisibility=hidden -fno-rtti ";
  Here.output(CompileTraced + Flags + "main.cpp\nclang -fuse-ld=lld " + Flags +
              "main.o -o program" + TraceRuntime);
  EXPECT_EQ(StringRef(run("callers=0").Err).split("allocfn-trace").first,
            "main.cpp:3: leak: 1 block, 24 bytes, from Pool->vtable+0\n");
}

TEST_F(TraceRun, SaysTheSameUnderOptimizationAndLto) {
  REQUIRE_LLVM_TOOL("ld.lld");
  for (const char *Flags : {"-O2", "-O2 -flto", "-O2 -flto=thin"}) {
    build(Flags, WithSymbolizer + "-fuse-ld=lld");
    EXPECT_EQ(run().Err, ExpectedLeaks) << Flags;
  }
}

TEST_F(TraceRun, TheLinkFlagMayComeFirstInAStaticProgramWithItsOwnMalloc) {
  Here.output(CompileTraced +
              "main.c wrappers.c\n"
              "clang -c -w \"$SOURCE/unittests/Trace/programs/own_malloc.c\" "
              "-Dmain=unused_main\n"
              "ar rc libown.a own_malloc.o\n"
              "clang -static" +
              TraceRuntime +
              "main.o wrappers.o libown.a -o program\n"
              "llvm-nm program | grep -q unused_main");
  EXPECT_TRUE(
      contains(run("callers=0").Err, "main.c:3: leak: 2 blocks, 48 bytes"));
}

TEST_F(TraceRun, FollowsBlocksAcrossASharedLibraryThatHasTheRuntimeToo) {
  // The library's flag stands first, as LDFLAGS puts it.
  Here.output(CompileTraced + "-fPIC main.c wrappers.c\nclang" + TraceRuntime +
              "-shared wrappers.o -o libwrappers.so\nclang" + TraceRuntime +
              "main.o ./libwrappers.so -o program" + WithSymbolizer);
  EXPECT_EQ(run().Err, ExpectedLeaks);
}

TEST_F(TraceRun, ReportsTheLeaksOfALibraryThatHasBeenUnloaded) {
  Here.write("main.c", R"(#include <dlfcn.h>
int main(void) {
  void *Library = dlopen("./libwrappers.so", RTLD_NOW);
  ((void *(*)(unsigned long))dlsym(Library, "get"))(5);
  return dlclose(Library);
})");
  Here.output(CompileTraced +
              "-fPIC main.c wrappers.c\n"
              "clang -shared wrappers.o -o libwrappers.so\n"
              "clang -rdynamic main.o -o program" +
              WithSymbolizer + TraceRuntime);
  EXPECT_TRUE(
      contains(run().Err, "main.c:4: leak: 1 block, 5 bytes, from get"));
}

TEST_F(TraceRun, ReportsAfterTheDestructorsOfAnUntracedLibrary) {
  Here.write("keeper.c", R"(#include <stdio.h>
void *Kept, put(void *);
__attribute__((destructor)) static void end(void) { put(Kept); puts("end"); }
)");
  Here.write("main.c", "void *get(unsigned long); extern void *Kept;\n"
                       "int main(void) { Kept = get(1); get(2); }");
  Here.output("clang -shared -fPIC keeper.c -o libkeeper.so");
  build("", " ./libkeeper.so");
  Outcome Run = run("exitcode=23");
  EXPECT_EQ(Run.Status, 23);
  EXPECT_EQ(Run.Out, "end\n");
  EXPECT_TRUE(contains(Run.Err, "leak: 1 block, 2 bytes"));
  EXPECT_TRUE(contains(Run.Err, "; 1 finding\n"));
}

TEST_F(TraceRun, TrustsNoAddressInAStaticProgram) {
  Here.write("main.c", R"(#include <dlfcn.h>
#include <stdlib.h>
void *(*volatile Unseen)(size_t) = malloc;
int main(void) {
  free(aligned_alloc(16, 48));
  free(Unseen(48));
  return dlerror() != NULL;
})");
  build("", " -static");
  Outcome Run = run("exitcode=23");
  EXPECT_EQ(Run.Status, 0) << Run.Err;
}

TEST_F(TraceRun, LeavesOutTheCallersWhereTheUnwinderWouldAbort) {
  build("", " -static -Wl,--no-eh-frame-hdr");
  Outcome Run = run();
  EXPECT_EQ(Run.Status, 0);
  EXPECT_TRUE(contains(Run.Err, "main.c:3: leak: 2 blocks, 48 bytes"));
}

TEST_F(TraceRun, ACoroutineMayFreeItsOwnFrame) {
  // A frame this large goes back to the system, so a later access would crash.
  Here.write("main.cpp", R"(#include <coroutine>
#include <cstdlib>
struct Task {
  struct promise_type {
    Task get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
#ifdef OWN_FRAME
    void *operator new(size_t Size) { return malloc(Size); }
    [[gnu::always_inline]] void operator delete(void *Frame) { free(Frame); }
#endif
  };
  std::coroutine_handle<> Handle;
};
void (*volatile Use)(char *) = [](char *) {};
Task work() {
  char Large[1 << 20];
  for (;;) {
    Use(Large);
    int *Block = new int;
    co_await std::suspend_always();
    delete Block;
  }
}
Task (*volatile Work)() = work;
int main() {
  Task T = Work();
  T.Handle.resume();
  T.Handle.resume();
  T.Handle.destroy();
})");
  for (const char *Flags : {"-O0", "-O2", "-O0 -DOWN_FRAME"}) {
    Here.output(CompileTraced + Flags +
                " -std=c++20 main.cpp\nclang++ main.o -o program" +
                TraceRuntime);
    Outcome Run = run();
    EXPECT_EQ(Run.Status, 0) << Flags;
    EXPECT_TRUE(contains(Run.Err, "main.cpp:24: leak: 1 block, 4 bytes"));
    EXPECT_TRUE(contains(Run.Err, "; 1 finding\n"));
  }
}

TEST_F(TraceRun, ThePassByNameTracesOnceHoweverOftenItRuns) {
  REQUIRE_LLVM_TOOL("opt");
  Here.output("for F in main wrappers; do clang -g -c -emit-llvm $F.c\n" +
              OptWithPlugin +
              "-passes='allocfn-trace<config=own.yaml>,allocfn-trace' $F.bc "
              "-o $F-traced.bc; done\nclang ./*-traced.bc -o program" +
              TraceRuntime + WithSymbolizer);
  EXPECT_EQ(run().Err, ExpectedLeaks);
}

TEST_F(TraceRun, GivesJsonLinesInALogAndAFailingStatus) {
  build();
  Outcome Run = run(" json ; exitcode = 23; log=report;");
  EXPECT_EQ(Run.Status, 23);
  EXPECT_EQ(Run.Out + Run.Err, "done\n");
  std::vector<json::Object> Lines = jsonLines(readFile(Here.path("report")));
  ASSERT_EQ(Lines.size(), 3U);
  EXPECT_EQ(json::Value(std::move(Lines[0])), cantFail(json::parse(R"({
    "kind": "leak", "file": "main.c", "line": 3, "entry": "get", "blocks": 1,
    "bytes": 24, "exact": true, "message": "1 block, 24 bytes, from get",
    "block": {"entry": "get", "stack": [
      {"function": "node", "file": "main.c", "line": 3},
      {"function": "main", "file": "main.c", "line": 6}]}})")));
  EXPECT_EQ(json::Value(std::move(Lines[2])), cantFail(json::parse(R"({
    "kind": "summary", "findings": 2, "complete": true, "files": 2, "sites": 4,
    "sites-run": 4, "exercised": ["free", "get", "malloc", "put"],
    "never-ran": ["unused"], "leaks-checked": false, "unchecked": []})")));
}

TEST_F(TraceRun, UsesStandardErrorIfTheLogIsFull) {
  build();
  EXPECT_EQ(run("log=/dev/full").Err, ExpectedLeaks);
}

TEST_F(TraceRun, AReportThatCannotBeWrittenIsNoCleanRun) {
  build("", "");
  EXPECT_EQ(Here.run("ALLOCFN_TRACE=live ./program 2>/dev/full").Status, 1);
  EXPECT_EQ(
      Here.run("ALLOCFN_TRACE='log=/dev/full;exitcode=23' ./program").Status,
      23);
  // Nobody reads this pipe, and the program must get no SIGPIPE for it.
  EXPECT_EQ(
      Here.run("mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; ./program 2>&4").Status,
      0);
}

TEST_F(TraceRun, KeepsTheProgramsStatusIfNothingIsFound) {
  Here.write("main.c", "void *get(unsigned long), put(void *);\n"
                       "int main(void) { put(get(1)); return 3; }");
  build();
  EXPECT_EQ(run("exitcode=23").Status, 3);
}

TEST_F(TraceRun, SaysSoAndFailsIfNothingWasTraced) {
  Here.write("main.c", "int main(void) { return 0; }");
  build();
  Outcome Run = run("exitcode=23");
  EXPECT_TRUE(contains(Run.Err, "nothing was traced: no identified heap call"));
  EXPECT_EQ(Run.Status, 23);
  Here.output("clang main.c -o program" + TraceRuntime);
  EXPECT_TRUE(contains(run().Err, "nothing was traced: no file was compiled"));
}

TEST_F(TraceRun, RefusesABadOptionBeforeTheProgramStarts) {
  build();
  for (const char *Bad : {"exitcod=1", "exitcode=256", "callers=-1", "json=0",
                          "log=no/such/folder", "memory=0"}) {
    Outcome Run = run(Bad);
    EXPECT_EQ(Run.Status, 2) << Bad;
    EXPECT_EQ(Run.Out, "");
    EXPECT_TRUE(
        contains(Run.Err, "'" + std::string(Bad) + "' in ALLOCFN_TRACE"));
  }
}

TEST_F(TraceRun, StopsAtItsMemoryLimitAndClaimsNothingAfter) {
  Here.write("main.c", R"(#include <stdio.h>
void *get(size_t), put(void *);
static void *All[50000];
int main(void) {
  for (int I = 0; I < 50000; ++I) put(get(1));
  fputs("reused\n", stderr);
  for (int I = 0; I < 50000; ++I) All[I] = get(1);
  for (int I = 0; I < 50000; ++I) put(All[I]);
})");
  build();
  Outcome Run = run("memory=1;exitcode=23");
  EXPECT_EQ(Run.Status, 23);
  EXPECT_TRUE(contains(Run.Err, "reused\nallocfn-trace: incomplete: "));
  EXPECT_TRUE(contains(Run.Err, " 0 findings"));
  // One that frees as it goes stays within it.
  Here.output("sed -i /All.I/d main.c");
  build();
  EXPECT_EQ(run("memory=1;exitcode=23").Status, 0);
}

TEST_F(TraceRun, ReportsADoubleFreeBeforeTheCLibraryAborts) {
  Here.write("main.c", "void *get(unsigned long), put(void *);\n"
                       "int main(void) { void *P = get(8);\n"
                       "put(P);\n"
                       "put(P); }");
  build();
  std::string Report = run().Err;
  EXPECT_TRUE(contains(Report,
                       "main.c:4: double free: released by put, and "
                       "before that by put (line 3 of main.c), from get "
                       "(line 2 of main.c)\n"));
  EXPECT_EQ(StringRef(Report).count(": double free: "), 1U);
}

TEST_F(TraceRun, GivesModulesAndOffsetsWithoutASymbolizer) {
  build("", "");
  std::string Report = run().Err;
  EXPECT_TRUE(contains(Report, "main.c:3: leak: 1 block"));
  EXPECT_TRUE(contains(Report, "/program+0x"));
}

TEST_F(TraceRun, KeepsOddFileNamesAsText) {
  Here.write("main.c",
             "#line 1 \"a\\033[31m\\\"\\377.c\"\n" + std::string(LeakingMain));
  build();
  EXPECT_EQ(run().Err.find_first_of("\033\377"), std::string::npos);
  std::vector<json::Object> Lines = jsonLines(run("json").Err);
  ASSERT_EQ(Lines.size(), 3U);
  EXPECT_EQ(field(Lines[0], "file"), "a\\1B[31m\"\\FF.c");
}

const char ThreadedMain[] = R"(#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
void *get(size_t), put(void *);
static void *_Atomic Shared[16];
static void *work(void *Unused) {
  for (int I = 0; I < 4000; ++I)
    put(atomic_exchange(&Shared[I % 16], realloc(get(I % 90), 1 + I % 200)));
  return get(7);
}
int main(void) {
  pthread_t Threads[4];
  for (int I = 0; I < 4; ++I) pthread_create(&Threads[I], 0, work, 0);
  for (int I = 0, Status = 0; I < FORKS; ++I) {
    if (!fork()) { put(get(1)); _exit(0); }
    if (wait(&Status) < 0 || Status) return 1;
  }
  for (int I = 0; I < 4; ++I) pthread_join(Threads[I], 0);
  for (int I = 0; I < 16; ++I) put(Shared[I]);
})";

TEST_F(TraceRun, ThreadsPassBlocksAroundWhileTheProgramForks) {
  Here.write("main.c", ThreadedMain);
  // The unwinder of a static program takes a lock for each frame.
  for (const char *Link : {"", " -static"}) {
    build("-O1 -DFORKS=20 -pthread", Link);
    Outcome Run = run();
    EXPECT_EQ(Run.Status, 0) << Link;
    EXPECT_TRUE(contains(Run.Err, "main.c:11: leak: 4 blocks, 28 bytes"));
    EXPECT_TRUE(contains(Run.Err, "; 1 finding\n"));
  }
}

/// The runtime is compiled with the sanitizer too.
TEST_F(TraceRun, ThreadsRunCleanUnderTheSanitizers) {
  Here.write("main.c", ThreadedMain);
  for (std::string Flags :
       {"-fsanitize=thread ", "-fsanitize=address,undefined "}) {
    Flags += "-fno-sanitize-recover=all -pthread ";
    Here.output(
        CompileTraced + Flags + "-DFORKS=0 main.c wrappers.c\n" +
        "ls \"$SOURCE\"/runtime/*.c | sed 's/.*/#include \"&\"/' >runtime.c\n"
        "clang -g -D_GNU_SOURCE "
        "-I\"$SOURCE/lib\" runtime.c main.o wrappers.o -o program " +
        Flags);
    Outcome Run =
        Here.run("ASAN_OPTIONS=detect_leaks=0 ALLOCFN_TRACE=live ./program");
    EXPECT_EQ(Run.Status, 0) << Run.Err;
    EXPECT_FALSE(contains(Run.Err, "Sanitizer"));
    EXPECT_TRUE(contains(Run.Err, "main.c:11: leak: 4 blocks, 28 bytes"));
    EXPECT_TRUE(contains(Run.Err, "; 1 finding\n"));
  }
}

TEST_F(TraceRun, ABlockWhoseResultWasUnseenIsNotFreedTwice) {
  // Without `on-failure`, nothing says when `out` holds a block.
  Here.write("own.yaml", R"(
format: 1
family: slot
functions:
  - {declare: void *get(void), kind: alloc}
  - {declare: int get_into(void **out), kind: alloc, result: out}
  - {declare: void put(void *p), kind: free}
)");
  Here.write("wrappers.c", R"(static char slot[8];
void *get(void) { return slot; }
int get_into(void **out) { return *out = slot, 0; }
void put(void *p) {}
)");
  Here.write("main.c", R"(void *get(void), put(void *);
int get_into(void **);
int main(void) {
  void *p;
  put(get());
  get_into(&p);
  put(p);
}
)");
  Here.output(CompileTraced + "main.c && clang main.o wrappers.c" +
              TraceRuntime);
  Outcome Run = Here.run("./a.out");
  EXPECT_TRUE(contains(Run.Err, "3 entries exercised"));
  EXPECT_FALSE(contains(Run.Err, "double free"));
}

} // namespace
} // namespace allocfn::test
