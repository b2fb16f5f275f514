// `allocfn scan`, `list` and `lint`, as a user runs them.

#include "Format/Keys.h"
#include "Support/Shell.h"
#include "Support/TestModule.h"

#include "llvm/Bitcode/LLVMBitCodes.h"
#include "llvm/Bitstream/BitstreamWriter.h"

#include <random>

using namespace llvm;

namespace allocfn::test {
namespace {

const std::string Mixed = " \"$SOURCE/examples/mixed.ll\"";
const std::string SourceInC =
    "void *malloc(__SIZE_TYPE__);\nvoid *get(void) { return malloc(24); }\n";

TEST(Scan, ShowsCallsNearMissesRemediesAndASummary) {
  std::string Out = Shell().output("allocfn scan" + Mixed);
  EXPECT_TRUE(contains(Out, "in hosted: calloc: alloc, 24 bytes, zeroed"));
  EXPECT_TRUE(contains(Out, "found i32 (i32)"));
  EXPECT_TRUE(contains(Out, "add --use gnat"));
  EXPECT_TRUE(contains(Out, "not matched [nobuiltin]"));
  EXPECT_TRUE(contains(Out, "\nmalloc  2  "));
  EXPECT_TRUE(
      contains(Out, "1 recognized, 1 identified but not matched, 2 near"));
}

TEST(Scan, AnEmptyFileIsAnError) {
  Outcome Result = Shell().run("echo >a.ll; allocfn scan a.ll");
  EXPECT_EQ(Result.Status, 1);
  EXPECT_TRUE(contains(Result.Err, "error: a.ll: the file is empty"));
}

TEST(Scan, ReadsAProfileFromStandardInputAndHintsAtThis) {
  Shell Here;
  Here.write("a.ll", calling("declare i8* @_ZN4Pool3getEm(i8*, i64)",
                             "call i8* @_ZN4Pool3getEm(i8* %p, i64 8)"));
  Here.write("a.yaml", "{format: 1, functions: [{declare: void *get(size_t n), "
                       "symbols: _ZN4Pool3getEm, kind: alloc, family: f}]}");
  EXPECT_TRUE(contains(Here.output("allocfn scan --config - a.ll <a.yaml"),
                       "must declare 'this'"));
  EXPECT_TRUE(
      contains(Here.run("allocfn scan --config - - <a.yaml").Err, "only once"));
}

TEST(Lint, NamesAMarkdownFence) {
  Shell Here;
  for (const char *Text :
       {"```yaml\nformat: 1\n```\n", " ~~~\r\n format: 1\r\n",
        "Here it is:\n\n```\nformat: 1\n```\n"}) {
    Here.write("a.yaml", Text);
    EXPECT_TRUE(contains(Here.run("allocfn lint a.yaml").Err, "Markdown fence"))
        << Text;
  }
}

TEST(Scan, NamesTheUsersEntriesThatNoInputDeclares) {
  Shell Here;
  Here.write("a.ll", "declare void @pool_free(i8*, i8*)");
  Here.write("arm.yaml", "format: 1\nwhen: {arch: arm}");
  std::string Out = Here.output("cp \"$SOURCE/examples/pool.yaml\" .\n"
                                "allocfn scan --config pool.yaml "
                                "--config arm.yaml a.ll" +
                                Mixed);
  EXPECT_TRUE(contains(Out, "pool.yaml: pool_calloc"));
  EXPECT_FALSE(contains(Out, "pool_free"));
  EXPECT_TRUE(contains(Out, "No entry of arm.yaml"));
}

TEST(Scan, AdvisesNoLibraryForAFunctionThatAnInputDefines) {
  Shell Here;
  std::string Call = "call void @bitmap_free(i8* %p)";
  std::string Body = " void @bitmap_free(i8* %p) { ret void }\n";
  Here.write("user.ll", calling("declare void @bitmap_free(i8*)", Call));
  Here.write("both.ll", calling("define internal" + Body, Call));
  Here.write("own.ll", "define" + Body);
  Here.write("static.ll", "define internal" + Body);
  Here.write("inline.ll", "define available_externally" + Body);
  for (std::string Scan : {"allocfn scan ", "allocfn scan --json "}) {
    for (const char *Files : {"both.ll", "user.ll own.ll", "own.ll user.ll"}) {
      std::string Out = Here.output(Scan + Files);
      EXPECT_TRUE(contains(Out, "is defined by the program"));
      EXPECT_FALSE(contains(Out, "linux-kernel"));
    }
    EXPECT_TRUE(contains(Here.output(Scan + "user.ll static.ll inline.ll"),
                         "add --use linux-kernel"));
  }
}

TEST(Scan, AdvisesALibraryForAnInlineFunctionOfItsHeader) {
  Shell Here;
  std::string Release =
      " void @_ZNSt3pmr25monotonic_buffer_resource7releaseEv(i8* %p)";
  Here.write("a.ll", calling("define linkonce_odr" + Release + " { ret void }",
                             "call" + Release));
  EXPECT_TRUE(contains(Here.output("allocfn scan a.ll"), "add --use cxx-pmr"));
}

TEST(Scan, JsonLeavesOutUnrelatedCallsUnlessAskedAndIntrinsicsAlways) {
  Shell Here;
  Here.write("a.ll", calling("declare void @other()\ndeclare void @llvm.trap()",
                             "call void @other()\ncall void @llvm.trap()\n"
                             "call void asm \"\", \"\"()"));
  EXPECT_EQ(Here.output("allocfn scan --json a.ll"), "");
  auto Calls = jsonLines(Here.output("allocfn scan --json --all - <a.ll"));
  ASSERT_EQ(Calls.size(), 2U);
  EXPECT_EQ(field(Calls[0], "callee"), "other");
  EXPECT_EQ(field(Calls[1], "callee"), "null");
  EXPECT_EQ(field(Calls[1], "verdict"), "indirect-call");
}

TEST(Scan, JsonHasEveryKeyOfTheEntry) {
  Shell Here;
  Here.write("a.ll", calling("declare i8* @calloc(i64, i64)",
                             "call i8* @calloc(i64 2, i64 3)"));
  std::string Line = Here.output("allocfn scan --json a.ll");
  EXPECT_TRUE(contains(
      Line,
      R"("kind":"alloc","family":"malloc","source":"libc","size":6,)"
      R"("align":null,"contents":"zeroed","result":"return",)"
      R"("releases":null,"on-failure":"returns-null","lifetime":"manual")"));
  EXPECT_TRUE(contains(Line, R"("families":["malloc"])"));
  EXPECT_TRUE(contains(Line, R"("hosted":true)"));
  json::Object Call = jsonLines(Line).at(0);
  EXPECT_EQ(field(Call, "size-formula"), "arg0 * arg1");
  json::Object Listed =
      jsonLines(
          Here.output("allocfn list --json | grep '\"symbol\":\"calloc\"'"))
          .at(0);
  EXPECT_EQ(field(Listed, "size"), "arg0 * arg1");
  const StringRef LeftOut[] = {"variant", "releases-variants", "implied-align",
                               "emit",    "freed-by",          "free-operands"};
  for (StringRef Key : detail::entryKeys())
    EXPECT_EQ(Call.get(Key) && Listed.get(Key), !is_contained(LeftOut, Key))
        << Key.str();
}

TEST(Scan, JsonTellsUnnamedFunctionsApart) {
  Shell Here;
  std::string Body = "() { call i8* @malloc(i64 1) ret void }\n";
  Here.write("a.ll", "declare i8* @malloc(i64)\ndefine void @0" + Body +
                         "define void @1" + Body + "define void @f" + Body);
  auto Calls = jsonLines(Here.output("allocfn scan --json a.ll"));
  EXPECT_EQ(field(Calls.at(0), "function-index"), "1");
  EXPECT_EQ(field(Calls.at(1), "function-index"), "2");
  EXPECT_EQ(field(Calls.at(2), "function-index"), "null");
}

TEST(Scan, OddNamesStayTextAndHugeSizesStayExact) {
  Shell Here;
  Here.write("a.ll", "\xEF\xBB\xBF"
                     "declare i8* @malloc(i64)\r\n"
                     "define void @\"a\\1B[2J\\22\\FF\\0A\"() {\r\n"
                     "  call i8* @malloc(i64 -1)\r\n  ret void\r\n}\r\n");
  std::string Json = Here.output("allocfn scan --json a.ll");
  EXPECT_EQ(field(jsonLines(Json).at(0), "function"),
            "a\x1B[2J\"\xEF\xBF\xBD\n");
  EXPECT_TRUE(contains(Json, "\"size\":18446744073709551615,"));
  EXPECT_TRUE(
      contains(Here.output("allocfn scan a.ll"), "in a\\1B[2J\"\\FF\\0A:"));
}

TEST(CommandLine, NoControlReachesTheTerminalInAnyFormat) {
  // DEL, a C1 control, and three kinds of bidirectional control.
  for (std::string Control : {"\x7F", "\u009B", "\u061C", "\u202E", "\u2066"}) {
    Shell Here;
    std::string Name = "\u00E9" + Control + "x";
    Here.write(Name,
               "source_filename = \"" + Name +
                   "\"\ndeclare i8* @malloc(i64)\ndefine i8* @\"" + Name +
                   "\"(i64 %\"" + Name +
                   "\") {\n %p = call i8* @malloc(i64 8)\n ret i8* %p\n}");
    Here.write(Name + ".yaml",
               "format: 1\nfunctions: [{like: free, symbols: f}]");
    json::Object Call =
        jsonLines(Here.output("allocfn scan --json " + Name)).at(0);
    EXPECT_EQ(field(Call, "function"), Name);
    EXPECT_EQ(field(Call, "file"), Name);
    Outcome All = Here.run("N=" + Name + R"(; set +e; exec 2>&1
        for json in '' --json; do
          allocfn scan $json --config $N.yaml $N $N.yaml $N.missing
          allocfn list $json --config $N.yaml | tail -1
        done
        allocfn infer $N; allocfn infer --why $N $N; allocfn lint $N
        for option in -$N --json=$N -j=$N --use=$N --target=$N --like=$N; do
          allocfn scan $option $N
        done)");
    EXPECT_FALSE(contains(All.Out, Control));
    EXPECT_TRUE(contains(All.Out, "\u00E9\\u"));
  }
}

TEST(Scan, FindsBitcodeInObjectsAndArchivesAndGivesSourceLocations) {
  REQUIRE_LLVM_TOOL("clang");
  Shell Here;
  Here.write("a.c", SourceInC);
  Outcome Result = Here.run("clang -g -c a.c -flto -o lto.o\n"
                            "clang -g -c a.c -fembed-bitcode -o embedded.o\n"
                            "clang -c a.c -o native.o\n"
                            "llvm-ar rc all.a lto.o native.o embedded.o\n"
                            "allocfn scan --json lto.o embedded.o all.a");
  EXPECT_EQ(Result.Status, 0);
  EXPECT_TRUE(contains(Result.Err, "all.a: 1 of 3 members hold no bitcode"));
  std::string Files;
  for (const json::Object &Call : jsonLines(Result.Out)) {
    Files += field(Call, "file") + " ";
    EXPECT_EQ(field(Call, "location"), "a.c:2:26");
  }
  EXPECT_EQ(Files, "lto.o embedded.o all.a(lto.o) all.a(embedded.o) ");
}

TEST(Scan, ReadsATruncatedArchiveUpToTheMemberThatIsCut) {
  REQUIRE_LLVM_TOOL("clang");
  Shell Here;
  Here.write("a.c", SourceInC);
  Outcome Result =
      Here.run("clang -g -c a.c -flto -o a.o && cp a.o b.o\n"
               "llvm-ar rc all.a a.o b.o && truncate -s -900 all.a\n"
               "allocfn scan --json all.a");
  EXPECT_NE(Result.Status, 0);
  EXPECT_TRUE(contains(Result.Err, "is truncated: it ends within b.o"));
  EXPECT_TRUE(contains(Result.Out, "all.a(a.o)"));
}

TEST(Scan, ReadsEachModuleThatALinkerHasJoined) {
  REQUIRE_LLVM_TOOL("clang");
  Shell Here;
  Here.write("a.c", SourceInC);
  EXPECT_TRUE(
      contains(Here.output("clang -c a.c -fembed-bitcode\n"
                           "clang -c a.c -fembed-bitcode -Dget=b -o b.o\n"
                           "ld -r a.o b.o -o both.o; allocfn scan both.o"),
               "2 recognized"));
}

TEST(Scan, ReadsJoinedBitcodeWithDarwinsWrappersOrPadding) {
  REQUIRE_LLVM_TOOL("llvm-as");
  Shell Here;
  Here.write("plain.ll",
             calling("declare i8* @malloc(i64)", "call i8* @malloc(i64 8)"));
  Here.output(R"(echo 'target triple = "arm64-apple-macosx"' |
                   cat - plain.ll | llvm-as -o wrapped
                 llvm-as plain.ll -o plain; head -c 12 /dev/zero >zeros)");
  auto Scan = [&](const std::string &Parts) {
    return Here.run("cat " + Parts + " | allocfn scan --json -");
  };
  for (const char *Parts : {"wrapped wrapped wrapped", "plain wrapped plain",
                            "wrapped zeros plain zeros plain zeros"}) {
    Outcome Result = Scan(Parts);
    EXPECT_EQ(Result.Status, 0) << Parts << Result.Err;
    EXPECT_EQ(jsonLines(Result.Out).size(), 3u) << Parts;
  }
  Outcome Result = Scan("wrapped plain.ll");
  EXPECT_EQ(Result.Status, 1);
  EXPECT_TRUE(contains(Result.Err, "bytes are something else"));
  EXPECT_EQ(jsonLines(Result.Out).size(), 1u);
}

TEST(Scan, PassesOverTheMembersOfARustLibraryThatAreNoCode) {
  REQUIRE_LLVM_TOOL("llvm-as");
  Outcome Result =
      Shell().run("llvm-as -o a.o" + Mixed +
                  "\necho rust | tee lib.rmeta lib.rmeta-link >a.dwo\n"
                  "llvm-ar rc a.rlib lib.rmeta lib.rmeta-link a.dwo a.o; "
                  "allocfn scan a.rlib");
  EXPECT_EQ(Result.Status, 0);
  EXPECT_EQ(Result.Err, "");
}

TEST(Scan, SaysWhatAnInputIsThatHoldsNoIR) {
  REQUIRE_LLVM_TOOL("clang");
  REQUIRE("gcc --version", "gcc");
  Shell Here;
  Here.write("a.c", SourceInC);
  Here.write("a.hpp", "class A;\n");
  Here.write("vector", "// A header.\n#include <stddef.h>\n");
  Here.write("terse", "void*get(void);\r\n");
  Here.write("quotes.cpp",
             "#include <a>\nauto *IR = R\"(\ndeclare void @f()\n)\";");
  Here.write("compile_commands.json", "[]");
  Here.write("other.json", R"([{"directory": "/", "file": "a.c"}])");
  Here.write("a.rs", "fn main() {}");
  Here.write("profile", "format: 1\n");
  Here.write("libc.so", "/* A script. */\nGROUP ( libc.so.6 )\n");
  Here.write("typo.ll", "#include <a.h>\n");
  Here.write("typo.s", "declare void @f()\nretrun\n");
  Here.output(R"(
      gcc -c -flto a.c -o slim.o; gcc -c -flto -ffat-lto-objects a.c -o fat.o
      gcc -shared -fPIC a.c -o a.so
      gcc -c a.c -o a.rcgu.o; llvm-ar rcS a.rlib a.rcgu.o
      for arch in x86_64 arm64; do
        clang -c -flto --target=$arch-apple-macosx11 a.c -o $arch.o
      done
      llvm-lipo -create x86_64.o arm64.o -output both.o
      llvm-ar rcS gcc.a slim.o; llvm-ar rcS --format=gnu mixed.a arm64.o fat.o)");
  const std::pair<std::string, const char *> Cases[] = {
      {"a.c", "C or C++ source"},
      {"a.hpp", "C or C++ source"},
      {"vector", "C or C++ source"},
      {"terse", "C or C++ source"},
      {"quotes.cpp", "C or C++ source"},
      {"- <a.c", "C or C++ source"},
      {"compile_commands.json", "compilation database"},
      {"other.json", "compilation database"},
      {"a.rs", "Rust source"},
      {"profile", "--config"},
      {"libc.so", "linker script"},
      {"typo.ll", "read as IR"},
      {"typo.s", "read as IR"},
      {"slim.o", "GCC's"},
      {"fat.o", "GCC's"},
      {"gcc.a", "GCC's"},
      {"a.so", "is linked"},
      {"a.rcgu.o", "embed-bitcode=yes"},
      {"a.rlib", "embed-bitcode=yes"},
      {"both.o", "universal Mach-O file (x86_64, arm64)"}};
  for (const auto &[File, Cause] : Cases) {
    Outcome Result = Here.run("allocfn scan " + File);
    EXPECT_EQ(Result.Status, 1) << File;
    EXPECT_TRUE(contains(Result.Err, Cause)) << File;
  }
  EXPECT_TRUE(contains(Here.output("allocfn scan mixed.a 2>&1"), "GCC's"));
}

TEST(Scan, NamesEachUnreadableFileAndItsCauseAndGoesOn) {
  REQUIRE_LLVM_TOOL("clang");
  Shell Here;
  Here.write("a.c", SourceInC);
  std::string Invalid = "define i32 @f() {\n %a = add i32 %b, 1\n"
                        " %b = add i32 1, 1\n ret i32 %a\n}\n";
  Here.write("invalid.ll", Invalid);
  // With this flag, LLVM's parser aborts on invalid IR.
  Here.write("aborts.ll", Invalid +
                              "!llvm.module.flags = !{!0}\n"
                              "!0 = !{i32 2, !\"Debug Info Version\", i32 3}");
  Here.output(
      "mkdir folder; clang -c a.c -o native.o; llvm-ar rc native.a native.o\n"
      "clang -c -emit-llvm a.c; head -c 500 a.bc >cut.bc");
  const std::pair<std::string, const char *> Cases[] = {
      {"missing.ll", "No such file"}, {"folder", "directory"},
      {"native.o", "no bitcode"},     {"native.a", "no bitcode"},
      {"cut.bc", "invalid bitcode"},  {"a.c", "a.c:1:1: expected"},
      {"invalid.ll", "dominate"},     {"aborts.ll", "dominate"}};
  for (const auto &[File, Cause] : Cases) {
    Outcome Result = Here.run("allocfn scan " + File + " a.bc");
    EXPECT_EQ(Result.Status, 1) << File;
    EXPECT_TRUE(contains(Result.Err, "error: " + File + ":"));
    EXPECT_TRUE(contains(Result.Err, Cause));
    EXPECT_TRUE(contains(Result.Out, "1 recognized"));
  }
}

TEST(Scan, SaysThatBitcodeIsFromANewerLLVM) {
  // The producer's name, and a module in a format that no reader knows yet.
  SmallVector<char, 0> Bytes;
  {
    BitstreamWriter Stream(Bytes);
    Stream.Emit(0xDEC04342, 32);
    Stream.EnterSubblock(bitc::IDENTIFICATION_BLOCK_ID, 5);
    StringRef Producer = "LLVM99.1.0";
    Stream.EmitRecord(bitc::IDENTIFICATION_CODE_STRING,
                      std::vector<unsigned>(Producer.begin(), Producer.end()));
    Stream.ExitBlock();
    Stream.EnterSubblock(bitc::MODULE_BLOCK_ID, 3);
    Stream.EmitRecord(bitc::MODULE_CODE_VERSION, std::vector<unsigned>{9});
    Stream.ExitBlock();
  }
  Shell Here;
  Here.write("new.bc", {Bytes.begin(), Bytes.end()});
  Outcome Result = Here.run("allocfn scan new.bc");
  EXPECT_EQ(Result.Status, 1);
  EXPECT_TRUE(contains(Result.Err, "new.bc: the bitcode is from LLVM 99"));
}

TEST(Scan, SurvivesDamagedBitcode) {
  REQUIRE_LLVM_TOOL("clang");
  Shell Here;
  Here.output("clang -g -c -emit-llvm \"$INPUTS/wrappers.c\" -o good.bc");
  std::string Good = readFile(Here.path("good.bc"));
  std::mt19937 Random(1);
  for (int I = 0; I < 100; ++I) {
    std::string Bytes = Good;
    Bytes[Random() % Bytes.size()] ^= static_cast<char>(1 + Random() % 255);
    Here.write("damaged" + std::to_string(I) + ".bc", Bytes);
  }
  Outcome Result = Here.run("allocfn scan --json damaged*.bc good.bc");
  EXPECT_EQ(Result.Status, 1);
  EXPECT_TRUE(contains(Result.Err, "error: damaged"));
  EXPECT_EQ(field(jsonLines(Result.Out).back(), "file"), "good.bc");
}

TEST(Scan, ShowsProgressOnATerminalAndNowhereElse) {
  REQUIRE("script -V", "util-linux's script");
  Shell Here;
  std::string Command = "allocfn scan mixed.ll mixed.ll mixed.ll";
  Here.output("cp" + Mixed + " .");
  EXPECT_EQ(Here.run(Command).Err, "");
  EXPECT_TRUE(contains(Here.output("script -qec '" + Command + "' /dev/null"),
                       "[2/3] mixed.ll"));
  EXPECT_TRUE(
      contains(Here.output("script -qec 'allocfn infer mixed.ll' /dev/null"),
               "looking for wrappers"));
}

TEST(CommandLine, WrongUsageEndsWithStatusTwo) {
  for (const char *Arguments :
       {"", "scna x", "scan", "lint", "infer", "list x", "scan --no-such x",
        "list --use gnta", "scan -j 0 x", "infer -j many x", "scan -j -1 x",
        "scan x -j"}) {
    Outcome Result = Shell().run(std::string("allocfn ") + Arguments);
    EXPECT_EQ(Result.Status, 2) << Arguments;
    EXPECT_NE(Result.Err, "") << Arguments;
  }
}

TEST(CommandLine, AValueMayLookLikeAnOption) {
  EXPECT_TRUE(contains(Shell().output("echo 'format: 1' >-j4\n"
                                      "allocfn scan --config -j4 -j2" +
                                      Mixed),
                       "1 recognized"));
}

TEST(CommandLine, OutputThatCannotBeWrittenIsAnError) {
  // The last worker starts after the first write has failed.
  for (const std::string &Command :
       {std::string("list"), "scan -j 1" + Mixed + Mixed}) {
    Outcome Result = Shell().run("allocfn " + Command + " >/dev/full");
    EXPECT_EQ(Result.Status, 1);
    EXPECT_TRUE(contains(Result.Err, "cannot write"));
    EXPECT_FALSE(contains(Result.Err, "mixed.ll"));
  }
}

TEST(CommandLine, AClosedStreamCostsOnlyItself) {
  Shell Here;
  for (std::string Command : {"allocfn scan", "allocfn infer"}) {
    Command += Mixed + Mixed;
    std::string Expected = Here.output(Command);
    for (const char *Streams : {" 2>&-", " <&-", " <&- 2>&-", " 2>/dev/full"})
      EXPECT_EQ(Here.output(Command + Streams), Expected) << Streams;
    EXPECT_TRUE(contains(Here.run(Command + " >&-").Err, "cannot write"));
  }
  EXPECT_EQ(Here.run("allocfn scan - <&-").Status, 1);
}

TEST(List, ShowsTheEntriesOfATargetAndTheLibraries) {
  std::string Entries = Shell().output(
      "allocfn list --json --target i686-w64-mingw32 --use glib");
  EXPECT_TRUE(contains(Entries,
                       R"({"source":"libc","symbol":"free","kind":"free",)"
                       R"("family":"malloc","declare":"void free()"));
  EXPECT_TRUE(contains(Entries, "\"_Znwj\""));
  EXPECT_TRUE(contains(Entries, "\"g_malloc\""));
  EXPECT_FALSE(contains(Entries, "\"posix_memalign\""));

  auto Libraries = jsonLines(Shell().output("allocfn list --libraries --json"));
  EXPECT_EQ(Libraries.size(), sourceFiles("config/libraries").size());
  for (const json::Object &Library : Libraries)
    EXPECT_NE(field(Library, "description"), "") << field(Library, "name");
}

TEST(List, JsonNamesThePairsThatALibraryForbids) {
  std::string Json =
      Shell().output("allocfn list --json --target x86_64-linux-gnu");
  StringMap<std::string> Forbidden;
  for (const json::Object &Entry : jsonLines(Json))
    Forbidden[field(Entry, "symbol")] = field(Entry, "never-releases");
  EXPECT_EQ(Forbidden["free"], "[]");
  EXPECT_TRUE(contains(Forbidden["free_sized"], "\"aligned_alloc\""));
  EXPECT_FALSE(contains(Forbidden["free_sized"], "\"malloc\""));
  EXPECT_FALSE(contains(Forbidden["free_sized"], "\"_Znwm\""));
  EXPECT_TRUE(contains(Forbidden["free_aligned_sized"], "\"malloc\""));
}

TEST(Lint, AcceptsEveryShippedProfileAndNamesAMissingOne) {
  EXPECT_EQ(
      Shell().output("n=0; for f in \"$SOURCE\"/config/*/*.yaml; do "
                     "cp \"$f\" copy$((n += 1)); done; allocfn lint copy*"),
      "");
  Outcome Result = Shell().run("allocfn lint missing.yaml .");
  EXPECT_EQ(Result.Status, 1);
  EXPECT_TRUE(contains(Result.Err, "missing.yaml: error: cannot read"));
  EXPECT_TRUE(contains(Result.Err, "directory"));
}

class BadProfile : public testing::TestWithParam<std::string> {};

// Each opens with "# error: line 7, naming 'word'" or "# error: any line, ...".
TEST_P(BadProfile, IsRefusedAtItsLineAndWithItsWord) {
  std::string Text = readFile(GetParam());
  auto [Where, Word] = StringRef(Text).split(", naming '");
  StringRef Line = Where.split("line ").second;
  Outcome Result = Shell().run("cp '" + GetParam() + "' p; allocfn lint p");
  EXPECT_EQ(Result.Status, 1);
  auto [Place, Message] = StringRef(Result.Err).split(" error: ");
  EXPECT_TRUE(contains(Place, Line.empty() ? "p:" : "p:" + Line.str() + ":"));
  EXPECT_TRUE(contains(Message.split('\n').first, Word.split('\'').first));
}

INSTANTIATE_TEST_SUITE_P(
    Lint, BadProfile,
    testing::ValuesIn(sourceFiles("unittests/Inputs/bad-profiles")),
    nameOfFile);

// A sanitized program runs neither under an address limit nor under Valgrind.

TEST(Unsanitized, InputPastALimitIsRefusedInLittleMemory) {
  Shell Here;
  Here.write("deep.yaml", "format: 1\nuse: " + std::string(5'000'000, '['));
  for (const char *File : {"deep.yaml", "/dev/zero"}) {
    Outcome Result =
        Here.run(std::string("ulimit -v 500000; allocfn lint ") + File);
    EXPECT_EQ(Result.Status, 1);
    EXPECT_TRUE(contains(Result.Err, "limit"));
  }
}

TEST(Unsanitized, ValgrindFindsNoLostBlockInAScanOrItsWorker) {
  REQUIRE("valgrind --version", "valgrind");
  // Some builds of libLLVM 17 make Valgrind take each input for uninitialized.
  Outcome Result =
      Shell().run("valgrind --undef-value-errors=no --leak-check=full "
                  "--show-leak-kinds=definite,indirect,possible "
                  "--num-callers=60 "
                  "--error-exitcode=9 allocfn scan --use glib --config "
                  "\"$SOURCE/examples/pool.yaml\"" +
                  Mixed);
  EXPECT_EQ(Result.Status, 0) << Result.Err;
  EXPECT_EQ(StringRef(Result.Err).count("HEAP SUMMARY"), 2U) << Result.Err;
  EXPECT_FALSE(contains(Result.Err, "allocfn::"));
}

} // namespace
} // namespace allocfn::test
