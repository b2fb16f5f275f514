// Each folder under planted/ is a program with an allocator of its own. The
// comment "Bugs:" lists what it does wrong when given that word, and "Missed:"
// those of them that no sanitizer reports. With no argument it is correct. One
// that "Needs its profile" uses its allocator too little for inference.

#include "Support/Compat.h"
#include "Support/TestModule.h"
#include "Trace/Traced.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace allocfn::test {
namespace {

std::vector<std::string> plantedPrograms(bool ForInference) {
  std::vector<std::string> All = sourceFiles("unittests/Trace/planted");
  erase_if(All, [&](const std::string &Path) {
    if (!sys::fs::is_directory(Path))
      return true;
    std::string Main =
        Path + (sys::fs::exists(Path + "/main.c") ? "/main.c" : "/main.cpp");
    return ForInference &&
           StringRef(readFile(Main)).contains("Needs its profile");
  });
  return All;
}

StringRef reportOf(StringRef Bug) {
  if (compat::startsWith(Bug, "use-after"))
    return "AddressSanitizer: heap-use-after-free";
  if (compat::startsWith(Bug, "leak"))
    return "LeakSanitizer: detected memory leaks";
  if (Bug == "double-free")
    return ": double free: released by ";
  if (Bug == "wrong-size")
    return ": mismatch: released by ";
  return "AddressSanitizer: heap-buffer-overflow";
}

class Planted {
public:
  explicit Planted(const std::string &Folder) {
    Here.output("cp -r \"$SOURCE/unittests/Trace/planted/bug.h\" '" + Folder +
                "' . && mv ./*/ code && cp code/profile.yaml own.yaml");
  }

  std::vector<std::string> words(const std::string &Comment) const {
    std::string Line =
        Here.output("sed -n 's|^// " + Comment + ":||p' code/main.*");
    SmallVector<StringRef, 8> Words;
    SplitString(Line, Words);
    return {Words.begin(), Words.end()};
  }

  void build(const std::string &Flags) const {
    Here.output(CompileTraced + Flags + " code/*.c*\nclang++ -fuse-ld=lld " +
                Flags + " ./*.o -o program" + TraceRuntime);
  }

  Outcome run(const std::string &Bug = "") const {
    return Here.run("ASAN_OPTIONS=symbolize=0 timeout 60 ./program " + Bug);
  }

  void expectCleanRun() const {
    Outcome Run = run();
    EXPECT_EQ(Run.Status, 0) << Run.Err;
    EXPECT_EQ(Run.Out, "ok\n");
    EXPECT_TRUE(contains(Run.Err, "; 0 findings\n"));
  }

  bool reports(const std::string &Bug) const {
    return StringRef(run(Bug).Err).contains(reportOf(Bug));
  }

  Shell Here;
};

std::string folderOf(const std::string &Name) {
  return sourcePath("unittests/Trace/planted/" + Name);
}

class PlantedBugs : public testing::TestWithParam<std::string> {};
class InferredBugs : public PlantedBugs {};

TEST_P(PlantedBugs, AreTheSanitizersOwnReports) {
  REQUIRE_SANITIZERS();
  Planted Program(GetParam());
  Program.build("-fsanitize=address");
  Program.expectCleanRun();
  std::vector<std::string> Missed = Program.words("Missed");
  for (const std::string &Bug : Program.words("Bugs"))
    EXPECT_EQ(Program.reports(Bug), !is_contained(Missed, Bug)) << Bug;
}

TEST_P(InferredBugs, AreReportedWithAnInferredProfile) {
  REQUIRE_SANITIZERS();
  Planted Program(GetParam());
  Program.Here.output("clang -g -w -c -emit-llvm code/*.c*\n"
                      "allocfn infer --assume ./*.bc >own.yaml");
  Program.build("-fsanitize=address");
  Program.expectCleanRun();
  std::vector<std::string> Missed = Program.words("Missed");
  append_range(Missed, Program.words("Missed when inferred"));
  for (const std::string &Bug : Program.words("Bugs"))
    EXPECT_TRUE(is_contained(Missed, Bug) || Program.reports(Bug)) << Bug;
}

INSTANTIATE_TEST_SUITE_P(Unsanitized, PlantedBugs,
                         testing::ValuesIn(plantedPrograms(false)), nameOfFile);
INSTANTIATE_TEST_SUITE_P(Unsanitized, InferredBugs,
                         testing::ValuesIn(plantedPrograms(true)), nameOfFile);

TEST(Unsanitized, TwinsOutlastInliningAndLto) {
  REQUIRE_SANITIZERS();
  for (const char *Name : {"cxx_arena", "constructors", "virtual_throwing"}) {
    Planted Program(folderOf(Name));
    Program.build("-O2 -flto -fsanitize=address");
    Program.expectCleanRun();
    EXPECT_TRUE(Program.reports("overrun")) << Name;
  }
}

TEST(Unsanitized, TwinsComeFromASharedLibraryToAnUntracedProgram) {
  REQUIRE_SANITIZERS();
  Planted Program(folderOf("static_heap"));
  Program.Here.output(
      CompileTraced + "-fsanitize=address -fPIC code/alloc.c\nclang -shared" +
      TraceRuntime + "alloc.o -o liballoc.so\n" +
      "clang -fsanitize=address code/main.c ./liballoc.so -o program");
  Program.expectCleanRun();
  for (const char *Bug : {"overrun", "use-after-realloc"})
    EXPECT_TRUE(Program.reports(Bug)) << Bug;
}

TEST(Unsanitized, AReportHasTheStacksOfTheAllocatorAndItsFree) {
  REQUIRE_SANITIZERS();
  REQUIRE_LLVM_TOOL("llvm-symbolizer");
  Planted Program(folderOf("static_heap"));
  Program.build("-fsanitize=address");
  std::string Report = Program.Here.run("./program use-after-free").Err;
  auto [Freed, Made] = StringRef(Report)
                           .split("freed by thread")
                           .second.split("previously allocated by");
  EXPECT_TRUE(Freed.contains(" in heap_free ") && Freed.contains(" in run "))
      << Report;
  EXPECT_TRUE(Made.contains(" in heap_alloc ") && Made.contains(" in run "));
  EXPECT_TRUE(contains(Program.run("double-free").Err,
                       "AddressSanitizer: attempting double-free"));
}

TEST(Unsanitized, LeakSanitizerAloneFindsAPoolsLeakAndBothReportsAppear) {
  REQUIRE_SANITIZERS();
  REQUIRE_LLVM_TOOL("llvm-symbolizer");
  Planted Program(folderOf("hook_pool"));
  Program.build("-fsanitize=leak");
  Program.expectCleanRun();
  std::string Report = Program.run("leak").Err;
  EXPECT_TRUE(contains(Report, "Direct leak of 24 byte(s) in 1 object(s)"));
  EXPECT_TRUE(contains(Report, "the family 'mem' was checked in 3 blocks"));
  Program.Here.write("ignored", "leak:run\n");
  Program.Here.output("LSAN_OPTIONS=suppressions=ignored ./program leak");
}

TEST(Unsanitized, TheSummarySaysWhyAFamilyWasNotChecked) {
  REQUIRE_SANITIZERS();
  Planted Program(folderOf("walked_arena"));
  Program.build("-fsanitize=address");
  EXPECT_TRUE(contains(Program.run().Err,
                       "the family 'tape' was not checked in 4 blocks: "
                       "tape_add is not movable\n"));
  EXPECT_TRUE(contains(Program.Here.run("ALLOCFN_TRACE=json ./program").Err,
                       R"("unchecked":[{"family":"tape","entry":"tape_add",)"
                       R"("reason":"is not movable"}])"));
  Program.Here.output("echo 'movable: true' >>own.yaml\n" + CompileTraced +
                      "-fsanitize=address code/main.c\nclang -fsanitize=address"
                      " main.o code/alloc.c -o program" +
                      TraceRuntime);
  EXPECT_TRUE(
      contains(Program.run().Err, "tape_add was not compiled with tracing\n"));
}

TEST(Unsanitized, ABlockThatIsResizedInPlaceCountsAsChecked) {
  REQUIRE_SANITIZERS();
  Planted Program(folderOf("static_heap"));
  Program.build("-fsanitize=address");
  std::string Summary = Program.run().Err;
  EXPECT_TRUE(contains(Summary, "'heap' was checked in 55 blocks"));
  EXPECT_FALSE(StringRef(Summary).contains("was not checked")) << Summary;
}

TEST(Unsanitized, AShippedTableIsEnoughForTwins) {
  REQUIRE_SANITIZERS();
  Planted Program(folderOf("static_heap"));
  Program.Here.write("code/main.c", R"(
    #include "alloc.h"
    #include "../bug.h"
    void *pvPortMalloc(size_t n) { return heap_alloc(n); }
    void vPortFree(void *p) { heap_free(p); }
    void vPortHeapResetState(void) { heap_init(); }
    void *k_malloc(size_t n) { return heap_alloc(n); }
    void *k_realloc(void *p, size_t n) { return heap_realloc(p, n); }
    void k_free(void *p) { heap_free(p); }
    void *mbedtls_calloc(size_t n, size_t m) {
      return memset(heap_alloc(n * m), 0, n * m);
    }
    void mbedtls_free(void *p) { heap_free(p); }
    void mbedtls_memory_buffer_alloc_init(void *b, size_t n) { heap_init(); }

    static void run(void) {
      heap_init();
      mbedtls_calloc(1, 64);
      mbedtls_memory_buffer_alloc_init(0, 0);
      pvPortMalloc(32);
      vPortHeapResetState();
      char *a = pvPortMalloc(16), *b = k_realloc(k_malloc(8), 16),
           *c = mbedtls_calloc(2, 8);
      sink = a[15 + bug("freertos")] + b[15 + bug("zephyr")] +
             c[15 + bug("mbedtls")];
      vPortFree(a), k_free(b), mbedtls_free(c);
    })");
  Program.Here.write("own.yaml", "format: 1\nuse: [freertos, zephyr, mbedtls]");
  Program.build("-fsanitize=address");
  Program.expectCleanRun();
  for (const char *Library : {"freertos", "zephyr", "mbedtls"})
    EXPECT_TRUE(Program.reports(Library)) << Library;
}

TEST(Unsanitized, AWalkOverRealBlocksIsAFalseClaimOfMovable) {
  REQUIRE_SANITIZERS();
  Planted Program(folderOf("walked_arena"));
  Program.Here.output("echo 'movable: true' >>own.yaml");
  Program.build("-fsanitize=address");
  Outcome Run = Program.run();
  EXPECT_NE(Run.Status, 0);
  EXPECT_TRUE(contains(Run.Err, ": false claim: tape_add: movable: "));
}

} // namespace
} // namespace allocfn::test
