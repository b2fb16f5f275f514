// The harness and the judge catch each kind of false entry, and pass true ones.

#include "Infer/Program.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace allocfn::test {
namespace {

/// An entry, a body of which it is true, and one of which only Key is false.
struct Case {
  const char *Key;
  const char *Facts;
  const char *Honest, *Dishonest;
  const char *ResultType = "void *";
  Language WrittenIn = Language::C;
};

/// The blocks of counted_get() and tallied_get() go with a hold and a drop, but
/// only for the first does the count decide when they are released.
constexpr const char *Counting = R"(
  static void *counted_get(void) { int *b = checked(malloc(8)); *b = 1; return b; }
  void hold_counted(int *b) { ++*b; }
  void drop_counted(int *b) { if (!--*b) free(b); }
  static void *tallied_get(void) { return counted_get(); }
  void hold_tallied(int *b) { ++*b; }
  void drop_tallied(int *b) { --*b; free(b); })";

const Case Cases[] = {
    {"kind", "kind: alloc", "return malloc(n);",
     "void *b = malloc(n); return b ? b : storage;"},
    {"kind", "kind: alloc", "counter = !p; return malloc(n);",
     "return n == 5 ? p : malloc(n);"},
    {"kind", "kind: alloc",
     "void *b = malloc(n); kept_bits = (uintptr_t)b % 64 % (a | 1); return b;",
     "void *b = malloc(n); if (a) kept_bits = (uintptr_t)b % a; return b;"},
    {"kind", "kind: alloc", "Guard g{malloc(n)}; return g.dismiss();",
     "Guard g{malloc(n)}; return g.block;", "void *", Language::Cxx},
    // An entry that is silent about releasing an argument.
    {"releases", "kind: alloc", "counter = !p; return realloc(0, n);",
     "return realloc(p, n);"},
    {"releases", "kind: alloc", "counter = !p; return n ? malloc(n) : 0;",
     "if (n) return malloc(n); free_after_16(p); return 0;"},
    {"releases", "kind: alloc",
     "counter = !p; heap_clear(h); return malloc(n);",
     "heap_put(h, p); return malloc(n);"},
    {"releases", "kind: alloc",
     "counter = !p; poll_events(); return malloc(n);",
     "if (!n) free_and_raise(p); return malloc(n);"},
    {"releases", "kind: alloc", "return strdup(s);",
     "char *b = strdup(s); free((char *)s); return b;"},
    {"releases", "kind: free, releases: p", "counter = !s; free(p);",
     "free((char *)s); free(p);", "void"},
    {"releases", "kind: free", nullptr, "if (p && !--*p) free(p);", "void"},
    {"releases", "kind: free, lifetime: counted", "if (p && !--*p) free(p);",
     nullptr, "void"},
    {"kind", "kind: alloc", "free(malloc(n)); return malloc(n);",
     "void *b = malloc(n); free_if(b, flags & 2); return b;"},
    {"kind", "kind: alloc",
     "void *b = checked(malloc(8)); link_to_itself(b); return b;",
     "void *b = checked(malloc(8)); link_to_itself(b); keep_link(b); return "
     "b;"},
    {"kind", "kind: alloc",
     "void **box = checked(malloc(8)); return *box = malloc(n);",
     "void **box = kept = checked(malloc(8)); return *box = malloc(n);"},
    {"kind", "kind: alloc", "*out = 0; return malloc(n);",
     "return *out = malloc(n);"},
    {"kind", "kind: free-all, family: heap, pool: h", "heap_clear(h);",
     "heap_clear(h->parent);", "void"},
    {"releases", "kind: free, only-if: n == 0", "if (n < 2) free(p);",
     "if (n) free(p);", "void"},
    {"kind", "kind: alloc, only-if: p == null", "return p ? p : malloc(n);",
     "return p ? malloc(n) : storage;"},
    {"releases", "kind: free, only-if: (flags & 2) == 0",
     "if (!(flags & 2)) free(p);", "if (!flags) free(p);", "void"},
    {"releases", "kind: free", "if (p) free(p);", "if (n != 5) free(p);",
     "void"},
    {"releases", "kind: free, family: malloc+16", "if (p) free(p - 16);",
     "if (p) free(p - 8);", "void"},
    {"releases", "kind: realloc, copies: unknown", "return realloc(p, n);",
     "return malloc(n);"},
    {"releases", "kind: realloc, releases-family: flagged, copies: none",
     "void *b = checked(malloc(n)); flagged_put(p); return b;",
     "void *b = checked(malloc(n)); free(p); return b;"},
    // The first of these makes the blocks that the second is tried on.
    {"family", "kind: alloc, family: text",
     "char k = n < 256 ? 3 : 9, *b = checked(malloc(k + n % 512)); "
     "b[k - 1] = k; return b + k;",
     nullptr},
    {"releases", "kind: free, family: text", "if (p) free(p - p[-1]);",
     "if (p) free(p - 3);", "void"},
    {"family", "kind: alloc", "return malloc(n);",
     "return flags ? malloc(n) : flagged_get(n, 0);"},
    {"family", "kind: alloc, family: _Znwm", "return operator new(n);",
     "return or_throw(malloc(n));", "void *", Language::Cxx},
    {"family", "kind: alloc, family: malloc+16",
     "return (char *)checked(malloc(32)) + 16;",
     "return (char *)checked(malloc(32)) + 8;"},
    {"size", "kind: alloc, size: n", "return malloc(n);",
     "return malloc(n ? n : 1);"},
    {"size", "kind: alloc, size: n * m + 1", "return malloc(n * m + 1);",
     "return malloc((unsigned)n * m + 1);"},
    {"size", "kind: alloc, size: 'strnlen(s, n) + 1'", "return strndup(s, n);",
     "return n ? strdup(s) : 0;"},
    {"size", "kind: alloc, size: n << 1", "return calloc(n, 2);",
     "void *b = calloc(n, 2); counter = malloc_usable_size(b); return b;"},
    {"min-size", "kind: alloc, min-size: n", "return malloc(n ? n : 1);",
     "return malloc((n + 7) & ~(size_t)7);"},
    {"align", "kind: alloc, align: a", "return aligned_alloc(a, n);",
     "return aligned_alloc(a / 2, n);"},
    {"contents", "kind: alloc, contents: zeroed", "return calloc(n, m);",
     "return memset(checked(malloc(n)), 0, n / 2);"},
    {"contents", "kind: alloc, contents: uninitialized", "return malloc(n);",
     "return flags ? calloc(n, 1) : malloc(n);"},
    {"contents", "kind: realloc, contents: uninitialized",
     "return realloc(p, n);",
     "char *b = realloc(p, n); if (b && n) b[n - 1] = 0; return b;"},
    {"zeroed-if",
     "kind: alloc, family: flagged, contents: uninitialized, "
     "zeroed-if: flags & 2",
     "return flagged_get(n, flags);",
     "return flagged_get(n, flags == 2 ? 2 : 0);"},
    {"pool", "kind: alloc, family: heap, pool: h", "return heap_get(h, n);",
     "return heap_get(flags ? h : h->parent, n);"},
    {"pool", "kind: alloc, family: heap", "return heap_get(h->parent, n);",
     "return heap_get(h, n);"},
    {"pool", "kind: free, family: heap, releases: p, pool: h",
     "heap_put(h, p);", "heap_put(h->parent, p);", "void"},
    {"copies", "kind: alloc, copies: none", "return calloc(n, 1);",
     "return strdup(s);"},
    {"copies", "kind: alloc, copies: s", "return strdup(s);",
     "return strdup(*s ? s : label);"},
    {"copies", "kind: alloc, copies: s", "return strndup(s, n);",
     "return strdup(s + !!*s);"},
    {"copies", "kind: realloc", "return realloc(p, n);",
     "void *b = checked(malloc(n)); free(p); return b;"},
    {"on-failure", "kind: alloc, size: n, on-failure: does-not-return",
     "void *b = malloc(n); require(b || !n); return b;",
     "void *b = malloc(n); require(b || !m); return b;"},
    {"on-failure", "kind: alloc, on-failure: does-not-return",
     "return checked(malloc(n));", "return n ? checked(malloc(n)) : 0;"},
    // A formula that overflows is not 0, whatever it wraps to.
    {"on-failure", "kind: alloc, size: n + 4, on-failure: does-not-return",
     "return checked(malloc(n + 4));",
     "return n + 4 ? checked(malloc(n + 4)) : 0;"},
    {"on-failure", "kind: alloc, size: n * m, on-failure: does-not-return",
     "return n && m ? checked(malloc(n * m)) : 0;",
     "void *b = malloc(n * m); require(b || !(n * m)); return b;"},
    {"releases-on-failure", "kind: realloc, size: n + 1",
     "return realloc(p, n + 1);",
     "if (n + 1) return realloc(p, n + 1); free(p); return 0;"},
    // An alignment of 0.
    {"on-failure",
     "kind: alloc, family: rounded, lifetime: unknown, on-failure: "
     "does-not-return",
     "return (char *)(((uintptr_t)checked(malloc(256)) + 31) & -32) + a % 2;",
     "return (char *)(((uintptr_t)checked(malloc(a > 128 ? -1 : 256)) + a) & "
     "-a);"},
    {"on-failure", "kind: alloc, family: _Znwm, on-failure: does-not-return",
     "return new Widget;",
     "try { return new Widget; } catch (Error &) { return 0; }", "void *",
     Language::Cxx},
    {"result", "kind: alloc, result: out, on-failure: does-not-return",
     "*out = checked(malloc(n));", "if (n) *out = checked(malloc(n));", "void"},
    {"on-failure",
     "kind: alloc, size: n, result: out, on-failure: returns-nonzero",
     "return posix_memalign(out, 32, n);", "*out = malloc(n); return 0;",
     "int"},
    {"on-failure", "kind: alloc, result: out, on-failure: returns-negative",
     "return -!(*out = malloc(n));", "return !(*out = malloc(n));", "int"},
    {"result", "kind: alloc, result: out, on-failure: returns-zero",
     "return !!(*out = malloc(n));", "return n ? !!(*out = malloc(n)) : 1;",
     "int"},
    {"releases-on-failure", "kind: realloc, size: n", "return realloc(p, n);",
     "void *b = realloc(p, n); if (!b) free_and_raise(p); return b;"},
    {"releases-on-failure", "kind: realloc, size: n, releases-on-failure: true",
     "void *b = realloc(p, n); if (!b && n) free(p); return b;",
     "void *b = realloc(p, n); raise_unless(!!b); return b;"},
    {"releases-on-failure", "kind: realloc, size: n",
     "poll_events(); return realloc(p, n);",
     "void *b = realloc(p, n); if (b) poll_events(); return b;"},
    {"releases-on-failure", "kind: realloc, size: n",
     "may_throw(); return realloc(p, n);",
     "void *b = realloc(p, n); if (b) may_throw(); return b;", "void *",
     Language::Cxx},
    {"releases-on-failure", "kind: realloc, size: n, releases-on-failure: true",
     "Guard g{p}; may_throw(); void *b = realloc(p, n); throw_unless(b || !n); "
     "g.dismiss(); return b;",
     "may_throw(); Guard g{p}; void *b = realloc(p, n); throw_unless(b || !n); "
     "g.dismiss(); return b;",
     "void *", Language::Cxx},
    {"releases-on-failure", "kind: realloc",
     "if (n / 2) return realloc(p, n / 2); free(p); return 0;",
     "void *b = realloc(p, n / 2); if (!b) free(p); return b;"},
    {"on-zero-size", "kind: realloc, size: n, on-zero-size: frees",
     "if (n) return realloc(p, n); free(p); return 0;",
     "return realloc(p, n);"},
    {"on-zero-size", "kind: realloc, min-size: n, on-zero-size: allocates",
     "return realloc(p, n ? n : 1);", "return realloc(p, n);"},
    {"lifetime", "kind: alloc, family: arena, lifetime: arena",
     "return arena_get(n);", nullptr},
    {"lifetime", "kind: alloc, family: malloc+40", nullptr,
     "return (char *)checked(malloc(64)) + 40;"},
    {"lifetime", "kind: alloc, lifetime: arena", nullptr, "return malloc(n);"},
    {"lifetime", "kind: alloc, lifetime: manual", "return tallied_get();",
     "return counted_get();"},
    {"lifetime", "kind: alloc, lifetime: counted", "return counted_get();",
     "return tallied_get();"},
    {"lifetime", "kind: alloc, lifetime: unknown", "return counted_get();",
     nullptr},
    {"touches", "kind: alloc, touches: []", "counter = !s; return malloc(n);",
     "kept = (char *)s; return malloc(n);"},
    {"touches", "kind: alloc, touches: []", "counter = !p; return malloc(n);",
     "if (p) p[3] = 0; return malloc(n);"},
    {"touches", "kind: alloc, touches: []", "counter = !h; return malloc(8);",
     "void **b = checked(malloc(8)); *b = h; return b;"},
    {"touches", "kind: alloc, touches: [out]",
     "*out = 0; counter = !usable; return malloc(n);",
     "*out = 0; *usable = n; return malloc(n);"},
    {"accessible", "kind: alloc, accessible: false", nullptr,
     "return malloc(n);"},
    {"removable", "kind: alloc, removable: true", nullptr, "return malloc(n);"},
};

TEST(Judge, FindsTheFalseFactAndNoOther) {
  REQUIRE_LLVM_TOOL("clang");
  std::vector<Wrapper> Wrappers;
  std::vector<std::string> FalseKeys;
  std::string Profile = "format: 1\nfamily: malloc\nfunctions:\n";
  auto Add = [&](const Case &C, const char *Body, const char *FalseKey) {
    if (!Body)
      return;
    Wrapper &W = Wrappers.emplace_back();
    W.Name = "w" + utostr(Wrappers.size());
    W.ResultType = C.ResultType;
    W.Body = Body;
    W.WrittenIn = C.WrittenIn;
    for (const char *Name : {"counted", "tallied"})
      if (StringRef(Body).contains(Name))
        W.CountedBy = Name;
    W.Parameters = parametersUsedBy(W.Body + (C.Honest ? C.Honest : ""));
    FalseKeys.emplace_back(FalseKey);
    Profile += "  - {declare: '" + W.prototype() + "', " + C.Facts + "}\n";
  };
  for (const Case &C : Cases) {
    Add(C, C.Honest, "");
    Add(C, C.Dishonest, C.Key);
  }

  Wrappers.front().Prelude = Counting;
  Program P(Wrappers);
  P.compile("-O0");
  std::vector<Verdict> Verdicts = P.judge(Profile);
  EXPECT_EQ(Verdicts.size(), Wrappers.size());
  for (const Verdict &V : Verdicts) {
    SCOPED_TRACE(P.source(V.WrapperIndex) + V.Entry.text());
    EXPECT_GT(V.Calls, 0U);
    EXPECT_EQ(join(make_first_range(V.Disproved), " "),
              FalseKeys[V.WrapperIndex])
        << join(make_second_range(V.Disproved), "\n");
  }
}

} // namespace
} // namespace allocfn::test
