// The writer, and the other things that are made from the list of facts.

#include "Config/Shipped.h"
#include "Format/Keys.h"
#include "Format/ProfileParser.h"
#include "Format/ProfileWriter.h"
#include "Support/Shell.h"
#include "Support/TestModule.h"

#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;

namespace allocfn::test {
namespace {

using detail::Entry;
using detail::Profile;

std::shared_ptr<const Profile> parsed(const std::string &Text) {
  auto P = detail::parseProfile(Text, "p", detail::Shipped.LibraryNames,

                                detail::shippedPrecedents());
  check(P.takeError());
  return *P;
}

auto fieldsOf(const detail::When &W) {
  return std::tuple(W.Arch, W.Vendor, W.OS, W.Env, W.SizeBits);
}

auto fieldsOf(const detail::TargetFacts &T) {
  return std::tuple(T.IntBits, T.LongBits, T.SizeBits, T.Heap.has_value(),
                    T.Heap ? T.Heap->Number : std::nullopt);
}

std::string prototypeOf(const Entry &E) {
  return E.Type.spell([](detail::CType T) {
    return std::to_string(static_cast<int>(T.Kind)) + (T.Signed ? "s" : "u") +
           std::to_string(T.Bits);
  });
}

void expectSameFunctions(const Entry &A, const Entry &B) {
  EXPECT_EQ(A.Declaration, B.Declaration);
  EXPECT_EQ(A.ParameterNames, B.ParameterNames);
  EXPECT_EQ(A.Symbols, B.Symbols);
  EXPECT_EQ(A.Patterns, B.Patterns);
  EXPECT_EQ(A.IsHook, B.IsHook);
  EXPECT_EQ(A.FileNamesFrees, B.FileNamesFrees);
  EXPECT_EQ(fieldsOf(A.Applies), fieldsOf(B.Applies));
  EXPECT_EQ(prototypeOf(A), prototypeOf(B));
}

void expectSameFacts(const Entry &A, const Entry &B) {
  SCOPED_TRACE(A.Declaration.str());
#define FACT(Type, Member, Key, ...) EXPECT_TRUE(A.Member == B.Member) << Key;
#include "Table/HeapFacts.def"
}

void expectSameProfile(const Profile &A, const Profile &B) {
  EXPECT_EQ(A.Description, B.Description);
  EXPECT_EQ(fieldsOf(A.Applies), fieldsOf(B.Applies));
  EXPECT_EQ(A.Use, B.Use);
  EXPECT_EQ(A.Disable, B.Disable);
  EXPECT_EQ(A.Suggested, B.Suggested);
  EXPECT_EQ(A.Freestanding, B.Freestanding);
  EXPECT_EQ(fieldsOf(A.Target), fieldsOf(B.Target));
  ASSERT_EQ(A.Entries.size(), B.Entries.size());
  for (auto [X, Y] : zip(A.Entries, B.Entries)) {
    expectSameFunctions(X, Y);
    expectSameFacts(X, Y);
  }
  ASSERT_EQ(A.Alignments.size(), B.Alignments.size());
  for (auto [X, Y] : zip(A.Alignments, B.Alignments))
    EXPECT_TRUE(X.Applies == Y.Applies && X.Bytes == Y.Bytes);
  ASSERT_EQ(A.SizeQueries.size(), B.SizeQueries.size());
  for (auto [X, Y] : zip(A.SizeQueries, B.SizeQueries)) {
    EXPECT_EQ(X.Block, Y.Block);
    EXPECT_EQ(X.Function.Families, Y.Function.Families);
    expectSameFunctions(X.Function, Y.Function);
  }
}

TEST(Writer, TheFactsOfEveryShippedEntryReadBackTheSame) {
  size_t Count = 0;
  for (const Profile &Library : detail::Shipped.Libraries) {
    for (Entry E : Library.Entries) {
      E.Applies = {};
      E.inferVariant();
      // The declaration may use a type that its file defines.
      if (!E.Patterns.empty() || errorToBool(checkWritable(E)))
        continue;
      Profile Alone;
      Alone.Entries = E;
      auto Read = parsed(writeProfile(Alone));
      expectSameFacts(E, Read->Entries.front());
      ++Count;
    }
  }
  EXPECT_GT(Count, 1000U);
}

TEST(GeneratedTables, EqualTheParsedYaml) {
  for (auto [Folder, Table] :
       {std::pair("config/targets", detail::Shipped.Targets),
        std::pair("config/libraries", detail::Shipped.Libraries)}) {
    std::vector<std::string> Paths = sourceFiles(Folder);
    ASSERT_EQ(Paths.size(), Table.size());
    for (const std::string &Path : Paths) {
      SCOPED_TRACE(Path);
      const auto *Generated = find_if(Table, [&](const Profile &P) {
        return P.Name == sys::path::stem(Path);
      });
      ASSERT_NE(Generated, Table.end());
      auto Read = parsed(readFile(Path));
      // The generator fills in `hosted` where the entry leaves it to the
      // symbol.
      std::vector<Entry> Entries = Generated->Entries;
      for (auto [Row, Written] : zip(Entries, Read->Entries)) {
        for (StringRef Symbol : Row.Symbols)
          EXPECT_EQ(isHosted(Row, Symbol), isHosted(Written, Symbol));
        if (!Written.Hosted)
          Row.Hosted.reset();
      }
      Profile Unsettled = *Generated;
      Unsettled.Entries = Entries;
      expectSameProfile(Unsettled, *Read);
    }
  }
}

TEST(Writer, WritesAHookAndRefusesOneThatIsDeclaredAsAFunction) {
  std::string Text = R"(format: 1
functions:
  - declare: void *(*get)(size_t n)
    kind: alloc
    family: f
  - declare: void *(*get)(size_t n)
    symbols: [config+16, "struct.(anonymous namespace)::Hooks+0"]
    kind: alloc
    family: f
)";
  auto P = parsed(Text);
  EXPECT_EQ(writeProfile(*P), Text);
  Entry E = P->Entries.back();
  check(detail::checkWritable(E));
  E.Declaration = "void *get(size_t n)";
  EXPECT_TRUE(contains(llvm::toString(detail::checkWritable(E)), "pointer"));
}

TEST(Writer, WritesOnlyWhatTheReaderWouldNotAssume) {
  std::string Text = R"(format: 1
functions:
  - declare: void *get(size_t n, int m, char *s)
    kind: alloc
    family: malloc+16
    only-if: (m & 0x10) == 0
    size: (n + 1) * (m * 2) + strnlen(s, n << 1)
  - declare: int32_t address(void *p)
    symbols: ["\x01a b", "null"]
    kind: alloc
    family: ["x, y"]
    result: return
  - declare: void *grow(void **p, void *none, size_t n)
    kind: realloc
    family: a
    result: p
    releases: deref(p)
    releases-family: b
    min-size: n
    copies: (none)
    accessible: false
    on-zero-size: frees
  - declare: void span(sret out, void *a, void *b)
    kind: alloc
    family: a
    result: out
    touches: [a, b]
  - declare: void rewind(void *mark)
    kind: free-some
    family: a
    touches: []
  - declare: void put(void *p)
    kind: free
    family: [a, b]
    releases: p
    hosted: false
    assumed: "It is seen to hold: free"
)";
  EXPECT_EQ(writeProfile(*parsed(Text)), Text);
}

TEST(Writer, NotesBecomeComments) {
  auto P = parsed("format: 1\nfamily: f\nfunctions:\n"
                  "- {declare: void *a(), kind: alloc}\n"
                  "- {declare: void *b(), kind: alloc}");
  EXPECT_EQ(writeProfile(*P, "Top", {{{"one\ntwo: 2"}, true}, {{"b"}, true}}),
            R"(# Top
format: 1
functions: []
  # one\0Atwo: 2
  # - declare: void *a()
  #   kind: alloc
  #   family: f

  # b
  # - declare: void *b()
  #   kind: alloc
  #   family: f
)");
}

TEST(Writer, SaysWhyAnEntryCannotBeWritten) {
  auto P = parsed("format: 1\nfunctions: [{declare: void *a(), kind: alloc, "
                  "family: f}]");
  Entry E = P->Entries.front();
  EXPECT_EQ(llvm::toString(checkWritable(E)), "");
  E.ReleasesOnFailure = true;
  EXPECT_EQ(llvm::toString(checkWritable(E)),
            "'releases-on-failure' contradicts 'kind: alloc'");
  E.ReleasesOnFailure = false;
  for (StringRef Name : {"a\nb", "a\xFF", "\xEF\xB7\x90"}) {
    E.Symbols = Name;
    EXPECT_NE(llvm::toString(checkWritable(E)), "") << Name.str();
  }
}

TEST(Keys, TheSchemaAndTheManualHaveEveryKey) {
  json::Value Schema =
      cantFail(json::parse(readFile(sourcePath("config/profile.schema.json"))));
  const json::Object *File = Schema.getAsObject();
  std::string Manual = readFile(sourcePath("docs/profiles.md"));
  for (auto [Described, Keys] :
       {std::pair(File, detail::fileKeys()),
        std::pair(File->getObject("definitions")->getObject("entry"),
                  detail::entryKeys())}) {
    std::set<StringRef> InSchema;
    for (const auto &Property : *Described->getObject("properties"))
      InSchema.insert(Property.first);
    EXPECT_EQ(InSchema, std::set<StringRef>(Keys.begin(), Keys.end()));
    for (StringRef Key : Keys)
      EXPECT_TRUE(StringRef(Manual).contains("| `" + Key.str() + "`") ||
                  StringRef(Manual).contains(", `" + Key.str() + "`"))
          << Key.str();
  }
}

} // namespace
} // namespace allocfn::test
