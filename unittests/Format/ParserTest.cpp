// What the profile loader accepts, and what it says of the rest.

#include "Format/Limits.h"
#include "Format/ProfileParser.h"
#include "Format/ProfileWriter.h"
#include "Format/YamlSize.h"
#include "Support/TestModule.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace allocfn::test {
namespace {

std::string entry(const std::string &Declaration,
                  const std::string &Keys = "kind: alloc") {
  std::string Text = "family: f\nfunctions:\n- declare: |\n    " + Declaration;
  for (StringRef Line : split(Keys, ';'))
    Text += "\n  " + Line.trim().str();
  return Text + "\n";
}

std::string repeat(StringRef Text, size_t Times) {
  std::string All;
  while (Times-- > 0)
    All += Text;
  return All;
}

/// Returns the first entry's prototype in short: an integer is s or u, and then
/// its bits or its C name; * is void *, T* any other pointer.
std::string prototypeOf(const std::string &Text) {
  auto P = detail::parseProfile(Text, "test.yaml", {});
  if (!P)
    return llvm::toString(P.takeError());
  return (*P)->Entries.front().Type.spell([](detail::CType T) {
    const char *Names[] = {"void", "float", "double", "any", "",   "int",
                           "long", "size",  "ptrint", "*",   "T*", "ptr"};
    return std::string(T.isInteger() ? T.Signed ? "s" : "u" : "") +
           Names[static_cast<int>(T.Kind)] + (T.Bits ? utostr(T.Bits) : "");
  });
}

TEST(Parser, ReadsDeclarationsAsHeadersWriteThem) {
  const std::pair<const char *, const char *> Cases[] = {
      {"extern void *f (size_t __size) __attribute__((malloc, alloc_size(1)));",
       "* (usize)"},
      {"static inline const char*const f(void)", "* ()"},
      {"extern \"C\" [[nodiscard]] struct x *f(enum e, union u **) noexcept;",
       "T* (sint, T*)"},
      {"__declspec(dllimport) void * __cdecl f(unsigned __int64 /* n */)",
       "* (u64)"},
      {"void *f(long unsigned int a,\n    short, signed char, long long) // x",
       "* (ulong, s16, s8, s64)"},
      {"void *f(unsigned, bool, uint8_t, int64_t, i24, ssize_t, uintptr_t)",
       "* (uint, u1, u8, s64, u24, ssize, uptrint)"},
      {"FILE *f(char *__restrict, unsigned char *, char b[16], char *v[], ...)",
       "T* (*, T*, *, T*, ...)"},
      {"void *(f)(int (*less)(const void *, const void *), void (*)(void))",
       "* (ptr, ptr)"},
      {"ptr f(any timeout, float, double, const std::nothrow_t &, void *ptr)",
       "ptr (any, float, double, T*, *)"},
      {"void *_Nullable GET(size_t\xC2\xA0n) throw()", "* (usize)"}};
  for (auto [Declaration, Expected] : Cases)
    EXPECT_EQ(prototypeOf("format: 1\n" + entry(Declaration)), Expected)
        << Declaration;
}

TEST(Parser, TypesMayReferToEachOtherInAnyOrder) {
  EXPECT_EQ(prototypeOf("format: 1\ntypes: {text: gchar *, gchar: char, fn: "
                        "void (*)(int), id: uint16_t}\n" +
                        entry("{id, text} f(const text, fn, id *, enum id)",
                              "kind: alloc; result: return.1")),
            "{ u16, * } (*, ptr, T*, u16)");
}

TEST(Parser, NamesTheMacroInADeclaration) {
  const std::pair<const char *, const char *> Cases[] = {
      {"API void *f(size_t)", "API"},
      {"API thing *f(size_t)", "API"},
      {"API struct thing *f(size_t)", "API"},
      {"API(void *) f(size_t)", "API"},
      {"void *WINAPI f(size_t)", "WINAPI"},
      {"void FAR *f(size_t)", "FAR"},
      {"void *ALLOC_SIZE(1) f(size_t)", "ALLOC_SIZE"},
      {"void *__alloc_size(1) f(size_t)", "__alloc_size"},
      {"void *f(size_t n) __THROW", "__THROW"},
      {"void *f(size_t n) __alloc_size(1);", "__alloc_size"},
      {"void *GET(size_t n) __wur;", "__wur"},
      {"void *f(_In_ size_t n)", "_In_"},
      {"void *f(size_t n UNUSED)", "UNUSED"},
      {"void *f(const void __user *p)", "__user"},
      {"void *f(void *RESTRICT p)", "RESTRICT"}};
  for (auto [Declaration, Macro] : Cases)
    EXPECT_TRUE(contains(errorsOf(entry(Declaration)),
                         "'" + std::string(Macro) + "' looks like a macro"))
        << Declaration;
}

TEST(Parser, RefusesEntriesThatContradictThemselves) {
  const char *Get = "void *get(size_t n, int flags, char *s)";
  const char *Put = "void put(void *p)";
  const char *Grow = "void *grow(void **p, size_t n)";
  const std::tuple<const char *, const char *, const char *> Cases[] = {
      {Get, "size: n", "needs a 'kind'"},
      {Get, "kind: allocate", "alloc, realloc, free, free-all"},
      {Get, "kind:", "alloc, realloc, free, free-all"},
      {Get, "kind: alloc; local: yes", "true or false"},
      {Get, "kind: alloc; releases: s", "contradicts"},
      {Get, "kind: alloc; releases-on-failure: true", "contradicts"},
      {Get, "kind: alloc; family: [a, b]", "only a free"},
      {Get, "kind: alloc; on-failure: returns-nonzero", "does not fit"},
      {Get, "kind: alloc; contents: zeroed; zeroed-if: n", "contradicts"},
      {Get, "kind: alloc; result: n", "not a pointer"},
      {Get, "kind: alloc; result: return.0", "no field 0"},
      {Get, "kind: alloc; size: s", "not an integer"},
      {Get, "kind: alloc; size: n - 1", "found '-'"},
      {Get, "kind: alloc; size: 010", "octal"},
      {Get, "kind: alloc; size: 99999999999999999999", "64 bits"},
      {Get, "kind: alloc; size: sizeof(n)", "strlen"},
      {Get, "kind: alloc; size: strlen(n)", "not a pointer"},
      {Get, "kind: alloc; size: PAGE_SIZE", "macro"},
      {Get, "kind: alloc; only-if: flags & 1 == 0", "parentheses"},
      {Get, "kind: alloc; only-if: flags == ZERO", "a number"},
      {Get, "kind: alloc; only-if: (flags & 6) == 1", "never equal"},
      {"void *f(int8_t x)", "kind: alloc; only-if: x == 256", "does not fit"},
      {"void *f(int8_t x)", "kind: alloc; only-if: x == -129", "does not fit"},
      {"void *f(void *x)", "kind: alloc; only-if: x == 1", "0 or null"},
      {Get, "kind: alloc; only-if: flags & 0", "mask"},
      {Get, "kind: alloc; only-if: s & 1", "not an integer"},
      {Get, "kind: alloc; symbols: []", "at least one"},
      {Get, "kind: alloc; symbols: [a, a]", "twice"},
      {Get, "kind: alloc; symbols: [\"\\01_a\"]", "control character"},
      {Get, "kind: alloc; symbols: a, b", "one name"},
      {Get, "kind: alloc; symbols: [a b]", "one name"},
      {Get, "kind: alloc; size: n // 8", "found '/'"},
      {"int get(handle *out)", "kind: alloc", "status"},
      {Get, "kind: alloc; symbol-patterns: [\"*a\"]", "prefix"},
      {Get, "kind: alloc; symbol-patterns: [a*b*]", "exactly one"},
      {Get, "kind: alloc; lifetime: counted; removable: true", "counted"},
      {Get, "kind: alloc; size: n; min-size: n", "contradicts 'size'"},
      {Get, "kind: alloc; on-zero-size: frees", "contradicts"},
      {Get, "kind: alloc; releases-family: g", "contradicts"},
      {Get, "kind: alloc; copies: s; contents: zeroed", "contradicts"},
      {Get, "kind: alloc; copies: s; zeroed-if: n", "contradicts"},
      {Get, "kind: alloc; copies: nothing", "not a parameter"},
      {Get, "kind: alloc; colour: aligned", "unknown key"},
      {Get, "kind: alloc; only-if: (n == 0", "expected ')'"},
      {Get, "kind: alloc; only-if: n)", "expected the end"},
      {Put, "kind: free; min-size: 1", "contradicts"},
      {Put, "kind: free; copies: p", "contradicts"},
      {Put, "kind: free; accessible: false", "contradicts"},
      {Grow, "kind: realloc; releases-family: [a, b]", "one name"},
      {Get, "kind: free-some; size: n", "contradicts"},
      {Get, "kind: free-some; pool: s; releases: s", "cannot be both"},
      {Get, "kind: alloc; touches: [n]", "'n' is not a pointer"},
      {Get, "kind: alloc; touches: [s, t]", "'t' is not a parameter"},
      {Get, "kind: alloc; touches:", "has no value"},
      {"void get(int n, sret out)", "kind: alloc", "only for the first"},
      {"void get(sret out)", "kind: alloc", "'result' must name"},
      {"void put(sret out)", "kind: free", "has 0 pointer parameters"},
      {"void put(sret out)", "kind: free; releases: out", "only receives"},
      {Get, "kind: free-all", "needs 'pool'"},
      {Put, "kind: alloc", "no address"},
      {Put, "kind: free; contents: zeroed", "contradicts"},
      {Put, "kind: free; on-failure: returns-null", "does not fit"},
      {Put, "kind: free; pool: p", "both"},
      {Grow, "kind: realloc; releases: deref(p); removable: true", "deref"},
      {Grow, "kind: realloc; result: p", "deref"},
      {"int get(void **out)", "kind: alloc", "'result'"},
      {"{size_t, void *} get()", "kind: alloc", "return.0"},
      {"void *operator new[](size_t)", "kind: alloc", "'symbols'"},
      {"void *get(size_t) __asm__(\"x\")", "kind: alloc", "'symbols'"},
      {"void *get(size_t n, size_t n)", "kind: alloc", "two parameters"},
      {"void *get(struct big b)", "kind: alloc", "'any'"},
      {"void *get(short long n)", "kind: alloc", "no C type"},
      {"void *get(size_t, void)", "kind: alloc", "'void'"},
      {"void *get(size_t n", "kind: alloc", "expected ')'"}};
  for (auto [Declaration, Keys, Expected] : Cases)
    EXPECT_TRUE(contains(errorsOf(entry(Declaration, Keys)), Expected)) << Keys;
}

TEST(Parser, RefusesWhatYamlWouldSilentlyDropOrMisread) {
  const std::pair<const char *, const char *> Cases[] = {
      {"family: !windows", "tag"},
      {"family: &pool", "anchor"},
      {"when: {os: *linux}", "quotes"},
      {"<<: {use: glib}", "merge"},
      {"family:pool", "space must follow"},
      {"family: null", "no value"},
      {"use: [glib]\n...\nuse: [apr]", "document"},
      {"functions:\n\t- kind: free", "tabs"},
      {"functions:\n  kind: free", "must be a list"},
      {"description: 'open\n", "quote"},
      {"disable: malloc, free", "one name"},
      {"disable: [pool_*]", "pattern"},
      {"when: {vendor: Apple}", "'apple'"},
      {"target: {int: 016}", "number"},
      {"target: {address-space: all}", "or any"},
      {"when: {os: Linux}", "'linux'"},
      {"when: {os: macosx14}", "'macosx'"},
      {"when: {os: []}", "fits no target"},
      {"when: {size_t: 64}", "unknown key"},
      {"types: {a: b, b: a}", "by itself"},
      {"types: {size_t: int}", "built in"},
      {"functions: [{declare: void put(void *), kind: free}]", "'family'"}};
  for (auto [Yaml, Expected] : Cases)
    EXPECT_TRUE(contains(errorsOf(Yaml), Expected)) << Yaml;
  for (const char *Text : {"", "# nothing\n", ",", "{format: 1},", "use: glib"})
    EXPECT_NE(llvm::toString(Config().addText(Text, "p")), "") << Text;
}

TEST(Parser, ReportsAllErrorsInOrderAndLikeACompiler) {
  EXPECT_EQ(errorsOf("family: f\n"
                     "functions:\n"
                     "  - declare: void *pool_calloc(size_t count)\n"
                     "    size: cnt\n"
                     "    kind: alloc\n"
                     "    local:\n"
                     "\n"
                     "use: [gnta]\n"),
            "test.yaml:5:11: error: 'cnt' is not a parameter of pool_calloc; "
            "did you mean 'count'?\n"
            "test.yaml:7:5: error: 'local' has no value; expected true or "
            "false\n"
            "test.yaml:9:7: error: unknown library 'gnta'; did you mean "
            "'gnat'?");
}

TEST(Parser, AFileReadsTheSameHoweverItIsSaved) {
  std::string Clean =
      "# pool\nformat: 1\n" + entry("void *f(int)", "kind: \"alloc\"");
  auto EndLinesWith = [&](StringRef End) {
    return join(split(Clean, '\n'), End);
  };
  std::string Wide = "\xFF\xFE";
  for (char C : EndLinesWith("\r\n"))
    Wide += {C, '\0'};
  for (const std::string &Text :
       {EndLinesWith("\r\n"), EndLinesWith("\r"), EndLinesWith("  \n\n"),
        "\xEF\xBB\xBF" + Clean, Wide, "---\n" + Clean + "...\n",
        "# caf\xE9\n" + Clean, StringRef(Clean).rtrim().str(),
        std::string(R"x({"format": 1, "functions": [{"declare": "void *f(int)",
                        "kind": "alloc", "family": "f"}]})x")})
    EXPECT_EQ(prototypeOf(Text), "* (sint)") << Text;
}

TEST(Parser, ALeadingBangNegatesACondition) {
  auto Read = [](const std::string &Text) {
    auto P = detail::parseProfile(Text, "test.yaml", {});
    check(P.takeError());
    return detail::writeProfile(**P);
  };
  auto With = [](const std::string &Line) {
    return "format: 1\n" + entry("void *f(int x)") + "  " + Line + "\n";
  };
  const std::pair<std::string, std::string> Cases[] = {
      {"! (x & 2)", "(x & 2) == 0"},
      {"!(x & 2)", "(x & 2) == 0"},
      {"!(x&2)", "(x & 2) == 0"},
      {"'!(x & 2)'", "(x & 2) == 0"},
      {"! \"x & 2\"", "(x & 2) == 0"},
      {"!x", "x == 0"},
      {"# why\n    ! x", "x == 0"},
      {"\"!x\"", "x == 0"},
      {"'!!x'", "x != 0"},
      {"!(x == 0)", "x != 0"},
      {"!(x == -1)", "x != -1"},
      {"!((x & 6) != 2)", "(x & 0x6) == 0x2"},
      {"!((x & 2) == 0)", "x & 2"},
      {"'x & 2'", "x & 2"}};
  for (std::string Key : {"zeroed-if: ", "only-if: "})
    for (const auto &[Written, Meant] : Cases)
      EXPECT_EQ(Read(With(Key + Written)), Read(With(Key + Meant))) << Written;

  std::string Wide = "\xFE\xFF";
  for (char C : "# \xE9\n" + With("only-if: ! x"))
    Wide += {'\0', C};
  EXPECT_EQ(Read(Wide), Read(With("only-if: x == 0")));
  // Elsewhere it keeps the meaning that YAML gives it, which is none.
  EXPECT_EQ(Read(With("size: ! x")), Read(With("size: x")));
}

TEST(Parser, ALoneCarriageReturnEndsAComment) {
  auto P =
      detail::parseProfile("format: 1\n# why\rfreestanding: true\n", "p", {});
  check(P.takeError());
  EXPECT_TRUE((*P)->Freestanding);
  EXPECT_EQ(errorsOf("# a stray\rone in a comment\nuse: glib\n"), "");
}

TEST(Parser, ACarriageReturnBeforePlainWordsIsASpace) {
  for (const char *Text : {"# a\r b\nuse: glib\n", "# see\rhttp://a.example\n",
                           "description: a\rb\n", "use: [glib,\rapr]\n"})
    EXPECT_EQ(errorsOf(Text), "") << Text;
  // Lines that were appended to a file with the line ends of old Macs.
  EXPECT_EQ(prototypeOf("# c\rformat: 1\rfamily: f\rfunctions:\r- declare: >-\r"
                        "    void *f(int)\r\n  kind: alloc\n"),
            "* (sint)");
}

TEST(Parser, ReadsEachOfYamlsEncodings) {
  auto Family = [](const auto &Text, bool BigEndian) {
    constexpr size_t Width = sizeof(Text[0]);
    std::string Bytes;
    for (uint32_t Unit : Text)
      for (size_t I = 0; I < Width; ++I)
        Bytes += static_cast<char>(Unit >> 8 * (BigEndian ? Width - 1 - I : I));
    auto P = detail::parseProfile(Bytes, "p", {});
    check(P.takeError());
    return (*P)->Entries.front().Families.front().str();
  };
  // U+010D has the byte of a CR, and U+1F600 needs two units of UTF-16.
#define PROFILE                                                                \
  "\uFEFFformat: 1\r\nfamily: \u010D\U0001F600\r\n"                            \
  "functions: [{declare: void *f(), kind: alloc}]"
  for (bool BigEndian : {false, true}) {
    for (size_t Start : {0, 1}) {
      EXPECT_EQ(Family(std::u16string(u"" PROFILE).substr(Start), BigEndian),
                "\u010D\U0001F600");
      EXPECT_EQ(Family(std::u32string(U"" PROFILE).substr(Start), BigEndian),
                "\u010D\U0001F600");
    }
  }
#undef PROFILE
}

TEST(Parser, ANameMaySetItsDirectionButHoldsNoOtherControl) {
  for (const char *Escape : {"\\u061C", "\\u200F"})
    EXPECT_EQ(errorsOf(std::string("family: \"a") + Escape + "\""), "");
  for (const char *Escape : {"\\e", "\\u200B", "\\u2028"})
    EXPECT_TRUE(contains(errorsOf(std::string("family: \"a") + Escape + "\""),
                         "control"));
}

TEST(Parser, AnAnchorOnAListHasNoEffect) {
  EXPECT_EQ(errorsOf("use: &libraries [glib]"), "");
}

TEST(Parser, LoadsTenThousandEntries) {
  std::string Text = "family: f\nfunctions:\n";
  for (int I = 0; I < 10000; ++I)
    Text += "  - {declare: \"void *get" + itostr(I) +
            "(size_t a, size_t b)\", kind: alloc, size: a * b}\n";
  TestModule T(calling("declare i8* @get9999(i64, i64)",
                       "call i8* @get9999(i64 3, i64 8)"),
               profile(Text));
  EXPECT_EQ(T.heap().constantSize(), 24U);
}

TEST(Parser, AcceptsInputUpToEachLimitAndRefusesItBeyond) {
  namespace limits = detail::limits;
  auto Nested = [](unsigned Depth) {
    return entry("void *f(size_t n)",
                 "kind: alloc; size: " + std::string(Depth, '(') + "n" +
                     std::string(Depth, ')'));
  };
  EXPECT_EQ(errorsOf(Nested(limits::Depth)), "");
  auto Wide = [](size_t Count) {
    return entry("void *f(" + join(std::vector<StringRef>(Count, "int"), ",") +
                 ")");
  };
  EXPECT_EQ(errorsOf(Wide(limits::Parameters)), "");

  std::string Types = "types:\n  t99: int\n";
  for (int I = 0; I < 99; ++I)
    Types += "  t" + itostr(I) + ": t" + itostr(I + 1) + "\n";
  for (const std::string &Text :
       {Nested(limits::Depth + 1), Nested(limits::TextBytes),
        Wide(limits::Parameters + 1), Types,
        "#" + std::string(limits::FileBytes, ' '),
        "use: " + std::string(limits::YamlDepth + 1, '['),
        "use: " + std::string(5 << 20, '['),
        "use: [" + std::string(5 << 20, ','),
        "use: [" + repeat("a,", limits::YamlValues) + "]",
        "description: |\n  \"\nuse: &a [" + repeat(" &a", 2 << 20),
        "use:\n" + repeat("- a\n", limits::YamlValues)})
    EXPECT_TRUE(contains(errorsOf(Text), "limit")) << Text.substr(0, 80);
}

TEST(Parser, PunctuationWithinTextCountsTowardsNoLimit) {
  // Only the measure is taken of the large texts: yaml-cpp would be slow.
  for (size_t Times : {size_t{1}, detail::limits::YamlValues}) {
    std::string Noise = repeat("[{,:", Times);
    for (const std::string &Text :
         {"# " + Noise + "\ndescription: a", "description: a # " + Noise,
          "description: 'it''s " + Noise + "'",
          "description: \"\\\" " + Noise + "\"", "description: a" + Noise + "b",
          "description: a\n  " + Noise + "b", "description: >\n\n " + Noise}) {
      EXPECT_EQ(detail::measureYaml(Text).Values, 2U) << Text.substr(0, 40);
      if (Times == 1) {
        EXPECT_EQ(errorsOf(Text), "");
      }
    }
  }
  EXPECT_EQ(errorsOf("use: [ #" + std::string(600'000, '[') + "\n]"), "");
}

} // namespace
} // namespace allocfn::test
