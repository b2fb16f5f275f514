// The processes of `scan` and `infer`: -j, and how they end.

#include "Support/Shell.h"
#include "Support/TestModule.h"

#include "llvm/Bitcode/LLVMBitCodes.h"
#include "llvm/Bitstream/BitstreamWriter.h"

using namespace llvm;

namespace allocfn::test {
namespace {

/// A worker whose input is a named pipe waits until the test writes to that.
const std::string Prelude = R"sh(
    cp "$SOURCE/examples/mixed.ll" .; mkfifo first
    await() {
      for i in $(seq 3000); do eval "$1" && return; sleep 0.02; done
      echo "never true: $1" >&2; kill -KILL $parent; exit 9
    }
    workers() { cat /proc/$parent/task/$parent/children; }
    has_workers() { [ $(workers | wc -w) = $1 ]; }
    state() { cut -d' ' -f3 /proc/$1/stat 2>/dev/null || echo Z; }
)sh";

#define REQUIRE_PROC() REQUIRE("test -e /proc/$$/task/$$/children", "/proc")

TEST(Jobs, ChangeNeitherOutputNorWarningsNorStatus) {
  REQUIRE_LLVM_TOOL("clang");
  Shell Here;
  Here.output(R"(
      for f in hard-wrappers.c slots.cpp why.c wrappers.c; do
        clang -w -g -c -flto "$INPUTS/$f"
      done
      head -c 500 why.o >cut.o; : >empty.o)");
  for (std::string Command : {"scan", "scan --json", "infer --assume"}) {
    auto Run = [&](const char *Jobs) {
      return Here.run("allocfn " + Command + Jobs +
                      " - *.o missing - <\"$SOURCE/examples/mixed.ll\" 2>&1");
    };
    Outcome Alone = Run(" -j 1");
    EXPECT_EQ(Alone.Status, 1);
    EXPECT_TRUE(contains(Alone.Out, "error: cut.o"));
    EXPECT_TRUE(contains(Alone.Out, "error: -: the file is empty"));
    for (const char *Jobs : {"", " -j3", " -j 1000"}) {
      Outcome Together = Run(Jobs);
      EXPECT_EQ(Together.Out, Alone.Out) << Command << Jobs;
      EXPECT_EQ(Together.Status, 1);
    }
  }
}

// So many small files share their workers.
TEST(Workers, ADamagedFileAmongManyCostsNoOther) {
  Shell Here;
  Here.write("bad.ll", "@g = global " + std::string(1'000'000, '{'));
  Here.output(R"(
      for n in $(seq 100 229); do
        printf 'declare i8* @malloc(i64)\ndefine i8* @get%d() {
          %%p = call i8* @malloc(i64 8)\n ret i8* %%p\n}\n' $n >$n.ll
      done
      mv bad.ll 151.ll)");
  Outcome Result = Here.run("ulimit -s 1024; allocfn infer ./*.ll");
  EXPECT_EQ(Result.Status, 1);
  EXPECT_EQ(StringRef(Result.Err).count("error:"), 1U) << Result.Err;
  EXPECT_TRUE(contains(Result.Err, "error: ./151.ll: "));
  EXPECT_EQ(StringRef(Result.Out).count("declare:"), 129U);
}

TEST(Jobs, LaterInputsAreReadWhileAnEarlierOneWaits) {
  REQUIRE_PROC();
  // The second input is gone by the time that the first can be read.
  // Field 11 is the page faults of the children that have ended.
  std::string Out = Shell().output(Prelude + R"(
      allocfn scan --json -j 2 first mixed.ll & parent=$!
      await '[ $(cut -d" " -f11 /proc/$parent/stat) != 0 ]'
      mv mixed.ll moved.ll; cat moved.ll >first; wait $parent)");
  std::vector<json::Object> Calls = jsonLines(Out);
  EXPECT_EQ(field(Calls.at(0), "file"), "first");
  EXPECT_EQ(field(Calls.back(), "file"), "mixed.ll");
}

TEST(Jobs, GoOnWithFewerWorkersWhenDescriptorsRunOut) {
  Shell Here;
  std::string Scan = "allocfn scan -j 50 $(yes mixed.ll | head -20)";
  std::string Expected = Here.output(Prelude + Scan);
  EXPECT_EQ(Here.output("ulimit -n 12; " + Scan), Expected);
}

TEST(Workers, EndWithAParentThatIsKilled) {
  REQUIRE_PROC();
  Outcome Result = Shell().run(Prelude + R"(
      allocfn infer first & parent=$!
      await 'has_workers 1'; worker=$(workers | tr -d ' ')
      kill -KILL $parent; await '[ $(state $worker) = Z ]')");
  EXPECT_EQ(Result.Status, 0) << Result.Err;
}

TEST(Workers, OneThatDiesCostsItsInputAndItsSignalGivesTheCause) {
  REQUIRE_PROC();
  const std::pair<std::string, const char *> Cases[] = {
      {"ABRT", "first: LLVM could not read it"},
      {"KILL", "first: its process was killed"},
      {"TERM", "first: its process was ended from outside"}};
  for (const auto &[Signal, Cause] : Cases) {
    Outcome Result = Shell().run(Prelude + R"(
        allocfn scan -j 1 first mixed.ll & parent=$!
        await 'has_workers 1'; exec 3>first
        kill -)" + Signal + " $(workers); wait $parent");
    EXPECT_EQ(Result.Status, 1);
    EXPECT_TRUE(contains(Result.Err, Cause));
    EXPECT_TRUE(contains(Result.Out, "1 recognized"));
  }
}

TEST(Workers, ACrashAfterTheInputIsReadIsOurOwnFault) {
  REQUIRE_PROC();
  Shell Here;
  std::string Calls;
  for (int I = 0; I < 4000; ++I)
    Calls += "call i8* @malloc(i64 8)\n";
  Here.write("many.ll", calling("declare i8* @malloc(i64)", Calls));
  // With its parent stopped, the worker falls asleep in sending the report.
  Outcome Result = Here.run(Prelude + R"(
      allocfn scan --json first & parent=$!
      await 'has_workers 1'; worker=$(workers | tr -d ' ')
      kill -STOP $parent; cat many.ll >first
      await '! ls -l /proc/$worker/fd | grep -q first && [ $(state $worker) = S ]'
      kill -ABRT $worker; kill -CONT $parent; wait $parent)");
  EXPECT_EQ(Result.Status, 1);
  EXPECT_TRUE(contains(Result.Err, "first: internal error"));
  EXPECT_FALSE(contains(Result.Err, "malloc"));
}

TEST(Workers, ACrashOfTheParentIsOurOwnFault) {
  REQUIRE_PROC();
  Outcome Result = Shell().run(Prelude + R"(
      ulimit -c 0; allocfn infer first & parent=$!
      await 'has_workers 1'; kill -ABRT $parent; wait $parent)");
  EXPECT_GT(Result.Status, 128);
  EXPECT_TRUE(contains(Result.Err, "allocfn: error: internal error"));
}

// A sanitized program does not run under a limit on memory.

TEST(Unsanitized, LackOfMemoryIsNotBlamedOnTheInput) {
  Shell Here;
  std::string Globals;
  for (int I = 0; I < 400'000; ++I)
    Globals += "@g" + std::to_string(I) + " = global i8 0\n";
  Here.write("large.ll", Globals);
  Outcome Result =
      Here.run(Prelude + "ulimit -d 50000; allocfn scan large.ll mixed.ll");
  EXPECT_EQ(Result.Status, 1);
  EXPECT_EQ(Result.Err, "allocfn: error: large.ll: out of memory\n");
  EXPECT_TRUE(contains(Result.Out, "1 recognized"));

  // Each of these fits into a worker, and not all of them into the parent.
  Here.write("part.ll", Globals.substr(0, Globals.find("@g40000 ")));
  Result = Here.run("for i in $(seq 12); do ln part.ll part$i.ll; done\n"
                    "ulimit -d 50000; allocfn infer -j 1 part?*.ll");
  EXPECT_EQ(Result.Status, 1);
  EXPECT_EQ(Result.Err, "allocfn: error: out of memory\n");
}

TEST(Unsanitized, AnImpossibleSizeIsBlamedOnTheInput) {
  // A module with a table of 2^40 types.
  SmallVector<char, 0> Bytes;
  {
    BitstreamWriter Stream(Bytes);
    Stream.Emit(0xDEC04342, 32);
    Stream.EnterSubblock(bitc::MODULE_BLOCK_ID, 3);
    Stream.EnterSubblock(bitc::TYPE_BLOCK_ID_NEW, 4);
    Stream.EmitRecord(bitc::TYPE_CODE_NUMENTRY,
                      std::vector<uint64_t>{uint64_t{1} << 40});
    Stream.ExitBlock();
    Stream.ExitBlock();
  }
  Shell Here;
  Here.write("a.bc", {Bytes.begin(), Bytes.end()});
  EXPECT_TRUE(contains(Here.run("ulimit -d 1000000; allocfn scan a.bc").Err,
                       "damaged or invalid (it gives an impossible size)"));
}

TEST(Unsanitized, InferKeepsManySmallModulesInLittleMemory) {
  REQUIRE_LLVM_TOOL("llvm-as");
  Shell Here;
  Here.write("a.ll", "declare i8* @malloc(i64)\n"
                     "define linkonce_odr i8* @get(i64 %n) {\n"
                     "  %p = call i8* @malloc(i64 %n)\n  ret i8* %p\n}\n");
  Here.output("llvm-as a.ll; cat $(yes a.bc | head -2000) >all.bc");
  // The stacks of that many threads alone would pass the limit.
  for (std::string Jobs : {"1", "64"})
    EXPECT_TRUE(
        contains(Here.output("ulimit -d 60000; allocfn infer all.bc -j" + Jobs),
                 "get(size_t"));
}

} // namespace
} // namespace allocfn::test
