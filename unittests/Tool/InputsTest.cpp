// Compilation databases and folders as inputs, and sources that are built
// twice.

#include "Support/Shell.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace allocfn::test {
namespace {

#define EXPECT_HAS(Text, Part)                                                 \
  EXPECT_NE((Text).find(Part), std::string::npos) << (Text)

/// `outer` is an allocator only if the call of `inner` in another file is
/// followed.
class Inputs : public testing::Test {
protected:
  void SetUp() override {
    REQUIRE_LLVM_TOOL("clang");
    Here.output("mkdir src build");
    Here.write(
        "src/inner.c",
        Malloc +
            "static void *deep(unsigned long n) { return malloc(n + EXTRA); }\n"
            "void *inner(unsigned long n) { return deep(n); }\n");
    Here.write("src/outer.c",
               "void *inner(unsigned long);\n"
               "void *outer(unsigned long n) { return inner(n); }\n");
  }

  /// Each is a file in src, and the command that precedes its name.
  void writeDatabase(ArrayRef<std::pair<std::string, std::string>> Entries) {
    json::Array List;
    for (const auto &[File, Command] : Entries)
      List.push_back(json::Object{{"directory", Here.path("build")},
                                  {"file", "../src/" + File},
                                  {"command", Command + " -c ../src/" + File}});
    Here.write("build/compile_commands.json",
               formatv("{0}", json::Value(std::move(List))).str());
  }

  /// Returns the callers of the heap calls.
  std::string scan(const std::string &Arguments) {
    std::string Callers;
    for (const json::Object &Call :
         jsonLines(Here.output("allocfn scan --json " + Arguments)))
      Callers += field(Call, "file") + ":" + field(Call, "function") + " ";
    return Callers;
  }

  const std::string Malloc = "void *malloc(__SIZE_TYPE__);\n";
  Shell Here;
};

TEST_F(Inputs, CommandsOfGccGiveAProfileAndNoFile) {
  Here.write("build/flags", "-DEXTRA=4\r\n@more\r\n");
  Here.write("build/more", "-MD -MF deps.d");
  writeDatabase(
      {{"inner.c", "env A=b ccache /usr/bin/gcc-12 @flags -O3 -Werror "
                   "-Wlogical-op -fipa-pta -march=none-such "
                   "-std=gnu99 -fsanitize=bounds-strict,address -flto=auto "
                   "-fplugin=./gcc.so "
                   "-aux-info protos -Xassembler -m32 -o inner.o"},
       {"outer.c", "cc -Wp,-MMD,outer.d --coverage -fprofile-generate "
                   "-save-temps -ftime-trace -gsplit-dwarf "
                   "-MJ entry.json -fsave-optimization-record "
                   "--serialize-diagnostics x.dia -o outer.o"}});
  std::string Before = Here.output("find . | sort");
  Outcome Result = Here.run("TMPDIR=$PWD allocfn infer -p build");
  EXPECT_EQ(Result.Status, 0) << Result.Err;
  EXPECT_HAS(Result.Out, "void *outer(");
  EXPECT_HAS(Result.Out, "n + 4");
  EXPECT_EQ(Here.output("find . | sort"), Before);
}

TEST_F(Inputs, ReadsBothFormsOfEntryAsPeopleSaveThem) {
  Here.output("mkdir 'src/a b'");
  Here.write("src/a b/text.h",
             Malloc + "void *get(void) { return malloc(sizeof TEXT); }\n");
  Here.write("src/one.c", "#include <text.h>\n");
  Here.write("src/two.c", "#include <text.h>\n");
  Here.write(
      "build/db.json",
      "\xEF\xBB\xBF[\r\n"
      R"({"directory": "../src", "file": "one.c", "command": "gcc -I a\\ b '-DTEXT=\"1\\n\"' -c one.c"},)"
      "\r\n"
      R"({"directory": "../src", "file": "two.c", "arguments": ["gcc", "-Ia b", "-D", "TEXT=\"1 3 5\"", "two.c"]}])"
      "\r\n");
  std::string Calls = Here.output("allocfn scan -p build/db.json");
  EXPECT_HAS(Calls, "alloc, 3 bytes");
  EXPECT_HAS(Calls, "alloc, 6 bytes");
}

TEST_F(Inputs, KeepsAlwaysInlineFunctionsAndTheClassesOfVirtualCalls) {
  // The driver makes this C++.
  Here.write("src/heap.c",
             "__attribute__((always_inline)) static inline void "
             "*quick(unsigned long n) { return operator new(n); }\n"
             "struct Heap { virtual void *get(unsigned long n); };\n"
             "void *Heap::get(unsigned long n) { return quick(n); }\n"
             "void *use(Heap &H) { register int n = 8; return H.get(n); }\n");
  writeDatabase({{"heap.c", "g++ -O2"}});
  std::string Profile = Here.output("allocfn infer --assume -p build");
  EXPECT_HAS(Profile, "quick");
  EXPECT_HAS(Profile, "Heap->vtable+0");
}

TEST_F(Inputs, TakesTheLanguageThatIsNamedBeforeTheSource) {
  Here.write("src/part.inc",
             Malloc + "void *new(void) { return malloc(1); }\n");
  Here.write("build/compile_commands.json",
             R"([{"directory": "../src", "file": "part.inc",
                  "command": "g++ -x c part.inc -x none other.o"}])");
  EXPECT_HAS(Here.output("allocfn infer -p build"), "void *new(");
}

TEST_F(Inputs, FindsAHeaderThatOnlyGccHas) {
  REQUIRE("test -f \"$(clang -print-file-name=include/quadmath.h)\"",
          "GCC's quadmath.h");
  Here.write("src/quad.c", "#include <quadmath.h>\n" + Malloc +
                               "void *get(void) { return malloc(1); }\n");
  Here.write("src/lost.c", "#include <quadmath.h>\n#include <none-such.h>\n");
  writeDatabase({{"quad.c", "gcc -fipa-pta"}, {"lost.c", "gcc"}});
  Outcome Result = Here.run("allocfn infer -p build");
  EXPECT_HAS(Result.Out, "void *get(");
  EXPECT_HAS(Result.Err, "'none-such.h' file not found");
}

TEST_F(Inputs, TakesTheTargetFromACrossCompilersName) {
  Here.write("src/a.c",
             Malloc + "void *f(void) { return malloc(sizeof(long)); }\n");
  writeDatabase({{"a.c", "distcc /opt/bin/arm-none-eabi-gcc -mcpu=cortex-m3 "
                         "-mthumb-interwork --specs=nano.specs"}});
  EXPECT_HAS(Here.output("allocfn scan -p build"), "alloc, 4 bytes");
}

TEST_F(Inputs, ReadsTheSourceOfAPrecompiledHeader) {
  Here.write("src/all.h", Malloc);
  Here.write("src/all.h.gch", "gpch, which clang cannot read");
  for (std::string Name : {"a", "b", "c"})
    Here.write("src/" + Name + ".cc",
               "void *" + Name + "() { return malloc(1); }\n");
  Here.output("sed -i 's/^/extern \"C\" /' src/all.h");
  writeDatabase({{"all.h", "g++ -o p/all.h.gch"},
                 {"a.cc", "g++ -Winvalid-pch -include ../src/all.h"},
                 {"b.cc", "g++ -Ip -fpch-preprocess -include all.h"},
                 {"c.cc", "clang++ -Xclang -include-pch -Xclang p/all.h.pch"}});
  EXPECT_EQ(scan("-p build"), "src/a.cc:_Z1av src/b.cc:_Z1bv src/c.cc:_Z1cv ");
}

TEST_F(Inputs, NamesWhatDoesNotCompileAndGoesOn) {
  Here.write("src/bad.c", "#include \"first.h\"\n#error second\n");
  writeDatabase({{"bad.c", "gcc -fipa-pta"},
                 {"absent.c", "gcc"},
                 {"inner.c", "gcc -DEXTRA=0"},
                 {"start.S", "gcc"},
                 {"solve.f90", "gfortran"}});
  Outcome Result = Here.run("allocfn infer -p build");
  EXPECT_EQ(Result.Status, 1);
  EXPECT_HAS(Result.Out, "void *inner(");
  EXPECT_HAS(Result.Err, "src/bad.c: does not compile: ");
  EXPECT_HAS(Result.Err, "'first.h' file not found");
  EXPECT_HAS(Result.Err, "absent.c: there is no such file");
  EXPECT_HAS(Result.Err, "skipped 2 of the sources");

  Result = Here.run("ALLOCFN_CLANG=./absent allocfn scan -p build");
  EXPECT_EQ(Result.Status, 1);
  EXPECT_HAS(Result.Err, "install the package clang-");
}

TEST_F(Inputs, SaysWhatIsWrongWithADatabase) {
  EXPECT_HAS(Here.run("allocfn infer -p src").Err, "bear -- make");
  const std::pair<std::string, const char *> Cases[] = {
      {"[\n{]", "invalid JSON: [2:"},
      {"{}", "is a JSON list"},
      {std::string(100'000, '['), "nests"},
      {"[]", "no command"},
      {"[1]", "entry 1: it is not an object"},
      {R"([{"file": "a.c", "command": "cc"}])", "\"directory\""},
      {R"([{"directory": ".", "file": "a.c"}])", "neither"},
      {R"([{"directory": ".", "file": "a.c", "arguments": []}])", "empty"},
      {R"([{"directory": ".", "file": "a.c", "arguments": "cc"}])", "strings"},
      {R"([{"directory": ".", "file": "a.c", "command": "cc 'a"}])", "quote"},
      {R"([{"directory": "gone", "file": "a.c", "command": "cc"}])", "gone'"}};
  for (const auto &[Text, Cause] : Cases) {
    Here.write("db.json", Text);
    Outcome Result = Here.run("allocfn infer -p db.json");
    EXPECT_EQ(Result.Status, 1) << Cause;
    EXPECT_HAS(Result.Err, Cause);
  }
}

TEST_F(Inputs, ASourceIsOneUnitForEachSetOfSymbols) {
  writeDatabase({{"inner.c", "gcc -DEXTRA=0 -o inner.o"},
                 {"inner.c", "gcc -DEXTRA=0 -fPIC -DPIC -o .libs/inner.o"},
                 {"inner.c", "gcc -DEXTRA=0 -Dlib_EXPORTS -fvisibility=hidden"},
                 {"inner.c", "gcc -DEXTRA=8 -Dinner=wide"},
                 {"outer.c", "gcc"}});
  EXPECT_EQ(scan("-p build"), "src/inner.c:deep src/inner.c(3):deep ");
  Outcome Result = Here.run("allocfn infer -p build");
  EXPECT_HAS(Result.Out, "void *outer(");
  EXPECT_HAS(Result.Out, "void *wide(");
  EXPECT_EQ(Result.Err.find("skipped"), std::string::npos) << Result.Err;

  writeDatabase({{"inner.c", "gcc -DEXTRA=0"}, {"inner.c", "gcc -DEXTRA=8"}});
  EXPECT_HAS(Here.run("allocfn infer -p build").Err, "the code differs");
}

TEST_F(Inputs, AnIncludedSourceIsNoSecondBodyUnlessItsCodeDiffers) {
  Here.write("src/a_test.c", "#include \"inner.c\"\nint main(void) {}\n");
  for (std::string Extra : {"0", "8"}) {
    writeDatabase({{"a_test.c", "gcc -DEXTRA=" + Extra},
                   {"inner.c", "gcc -DEXTRA=0"},
                   {"outer.c", "gcc"}});
    std::string Profile = Here.output("allocfn infer -p build");
    EXPECT_EQ(StringRef(Profile).contains("void *outer("), Extra == "0")
        << Profile;
  }
}

TEST_F(Inputs, AFolderStandsForTheBitcodeBelowIt) {
  Here.output(R"sh(
    cd build; mkdir .libs sub; ln -s .. sub/up; mkfifo pipe; echo text >notes
    clang -c -flto -DEXTRA=0 ../src/inner.c
    clang -c -flto -DEXTRA=0 -fPIC ../src/inner.c -o .libs/inner.o
    llvm-ar rc libinner.a inner.o
    clang -S -emit-llvm ../src/outer.c -o sub/outer.ll
    clang -c ../src/outer.c -o native.o)sh");
  Outcome Result = Here.run("allocfn infer build");
  EXPECT_EQ(Result.Status, 0);
  EXPECT_HAS(Result.Out, "void *outer(");
  EXPECT_HAS(Result.Err, "build: 1 of 5 objects and archives hold no bitcode");
  EXPECT_EQ(scan("build"), "build/.libs/inner.o:deep ");
  EXPECT_EQ(scan("build/inner.o build/libinner.a"),
            "build/inner.o:deep build/libinner.a(inner.o):deep ");

  Result = Here.run("allocfn infer src");
  EXPECT_EQ(Result.Status, 1);
  EXPECT_HAS(Result.Err, "src: there is no bitcode below");
}

TEST_F(Inputs, TwoSourcesOfOneNameAreNoCopies) {
  Here.write("src/main.c", Malloc + "int main(void) { return !malloc(1); }\n");
  Here.write("build/main.c",
             Malloc + "int main(void) { return !malloc(2); }\n");
  Here.output(
      "for d in src build; do (cd $d; clang -c -emit-llvm main.c); done");
  EXPECT_EQ(scan("."), "./build/main.bc:main ./src/main.bc:main ");
}

} // namespace
} // namespace allocfn::test
