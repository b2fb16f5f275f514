// Profiles as Cppcheck and CodeQL get them.

#include "allocfn/Export.h"
#include "Support/Compat.h"
#include "Support/Shell.h"
#include "Support/TestModule.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace allocfn::test {
namespace {

Exported exportedAs(ExportFormat Format, const std::string &Entries) {
  Config C;
  cantFail(C.addText("format: 1\nfamily: pool\nfunctions:\n" + Entries, "p"));
  return exportEntries(C, Triple("x86_64-unknown-linux-gnu"), Format);
}

const std::string EachKind = R"yaml(
- {declare: "void *get(int tag, size_t n)", kind: alloc, size: n, contents: uninitialized}
- {declare: "void *many(size_t a, size_t b)", kind: alloc, size: a * b}
- {declare: "void *grow(void *p, size_t n)", kind: realloc, size: n, on-failure: returns-null}
- {declare: "void put(int tag, void *p)", kind: free}
- {declare: "char *copy(const char *s)", kind: alloc, family: malloc, size: strlen(s) + 1}
- {declare: "void *gc(size_t n)", kind: alloc, lifetime: collected, size: n}
- {declare: "void *take(void *self, size_t n)", symbols: _ZN1a1b4Pool4takeEm, kind: alloc, size: n}
- {declare: "void drop(void *p)", symbols: _ZN1a4dropEPv, kind: free}
)yaml";

TEST(Export, CodeQLGetsTheColumnsOfItsOwnModels) {
  Exported Result = exportedAs(ExportFormat::CodeQL, EachKind);
  EXPECT_EQ(Result.Text, R"(extensions:
  - addsTo:
      pack: codeql/cpp-all
      extensible: allocationFunctionModel
    data:
      - ["a::b", "Pool", False, "take", "0", "", "", True]
      - ["", "", False, "copy", "", "", "", True]
      - ["", "", False, "gc", "0", "", "", False]
      - ["", "", False, "get", "1", "", "", True]
      - ["", "", False, "grow", "1", "", "0", True]
      - ["", "", False, "many", "1", "0", "", True]
  - addsTo:
      pack: codeql/cpp-all
      extensible: deallocationFunctionModel
    data:
      - ["a", "", False, "drop", "0"]
      - ["", "a", False, "drop", "0"]
      - ["", "", False, "grow", "0"]
      - ["", "", False, "put", "1"]
)");
  EXPECT_EQ(join(Result.LeftOut, "\n"),
            "copy: only its size, for which the format has no form");
}

TEST(Export, ListsEachEntryThatNeitherFormatCanHold) {
  const std::pair<std::string, std::string> Cases[] = {
      {"declare: void *(*f)(size_t), kind: alloc", "function pointer"},
      {"declare: void *f(size_t), symbol-patterns: f*, kind: alloc",
       "patterns"},
      {"declare: void *f(int a), only-if: a, kind: alloc", "conditions"},
      {"declare: int f(void **p), result: p, kind: alloc", "not its result"},
      {"declare: void *f(size_t), family: _Znwm, kind: alloc", "cannot pair"},
      {"declare: void f(void **p), releases: deref(p), kind: free", "address"},
      {"declare: void f(void *), lifetime: counted, kind: free", "outlive"},
      {"declare: void f(), kind: free-all", "does not name"},
      {"declare: void f(void *), symbols: _ZN1A1fEv, kind: free", "'this'"},
      {"declare: void f(void *), symbols: _ZN1AD0Ev, kind: free", "plain name"},
      {"declare: void *f(), symbols: _Z1fIiEPvv, kind: alloc", "plain name"},
      {"declare: 'void *f(long, long)', symbols: _Z1f4Pair, kind: alloc",
       "parameters"},
      {"declare: void f(void *), symbols: _Z1fPv, kind: free}\n"
       "- {declare: 'void f(int, void *)', symbols: _Z1fiPv, kind: free",
       "another function"}};
  for (ExportFormat Format : {ExportFormat::Cppcheck, ExportFormat::CodeQL}) {
    std::string Empty = exportedAs(Format, "  []").Text;
    for (const auto &[Entry, Why] : Cases) {
      Exported Result = exportedAs(Format, "- {" + Entry + "}");
      EXPECT_EQ(Result.Text, Empty) << Entry;
      EXPECT_TRUE(contains(join(Result.LeftOut, "\n"), Why)) << Entry;
    }
  }
}

TEST(Export, EscapesNames) {
  const std::string Entry =
      R"(- {declare: void *f(), symbols: 'a<&"\b', kind: alloc})";
  EXPECT_TRUE(contains(exportedAs(ExportFormat::Cppcheck, Entry).Text,
                       R"(>a&lt;&amp;&quot;\b<)"));
  EXPECT_TRUE(
      contains(exportedAs(ExportFormat::CodeQL, Entry).Text, R"("a<&\"\\b")"));
}

TEST(Export, CppcheckFindsTheBugsAndNothingElse) {
  REQUIRE("command -v cppcheck", "cppcheck");
  Shell Here;
  Here.write("p.yaml", "format: 1\nfamily: pool\nfunctions:" + EachKind + R"(
- {declare: void *side(), kind: alloc, family: side}
- {declare: void either(void *), kind: free, family: [side, pool]}
- {declare: void *checked(int *error), kind: alloc, touches: [error]}
)");
  Here.write("a.cpp", R"(#include <stdlib.h>
void leak() { void *p = get(0, 8); }
void twice(void *p) { put(0, p); put(0, p); }
void mismatch() { void *p = get(0, 8); free(p); }
void bounds() { char *p = (char *)many(2, 4); p[8] = 0; put(0, p); }
void scoped(void *p) { a::drop(p); a::drop(p); }
void method(a::b::Pool &from) { void *p = from.take(8); }
void grown() { void *p = grow(0, 8); }
void libc() { char *p = copy("a"); free(p); }
void collected() { void *p = gc(8); }
void merged() { void *p = side(), *q = get(0, 8); either(p); either(q); }
void failed() { int e; void *p = checked(&e); if (e) return; put(0, p); }
)");
  const std::string Check = "cppcheck -q --template='{line} {id}' a.cpp ";
  EXPECT_EQ(Here.output(Check + "2>&1"), "");
  Outcome Written = Here.run("allocfn export --to cppcheck p.yaml >p.cfg");
  EXPECT_EQ(Written.Status, 0);
  EXPECT_TRUE(contains(Written.Err, "left out gc: its lifetime"));
  EXPECT_EQ(Here.output(Check + "--library=p.cfg 2>&1 | sort -u"),
            "2 memleak\n3 doubleFree\n4 mismatchAllocDealloc\n"
            "5 arrayIndexOutOfBounds\n6 doubleFree\n7 memleak\n8 memleak\n");
}

TEST(Export, CommandNeedsAFormatAndValidProfiles) {
  Shell Here;
  const std::string Pool = " \"$SOURCE/examples/pool.yaml\"";
  EXPECT_EQ(Here.run("allocfn export" + Pool).Status, 2);
  EXPECT_TRUE(contains(Here.run("allocfn export --to codeqll" + Pool).Err,
                       "did you mean 'codeql'"));
  EXPECT_EQ(Here.run("allocfn export --to codeql").Status, 2);
  Outcome Missing = Here.run("allocfn export --to codeql no.yaml" + Pool);
  EXPECT_EQ(Missing.Status, 1);
  EXPECT_EQ(Missing.Out, "");
  EXPECT_TRUE(contains(Here.output("allocfn export --to codeql --use glib"),
                       "\"g_strdup\""));
}

} // namespace
} // namespace allocfn::test
