// The form of an inferred profile, which a person must be able to review.

#include "Support/Shell.h"
#include "Support/TestModule.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace allocfn::test {
namespace {

class Review : public testing::Test {
protected:
  void SetUp() override { REQUIRE_LLVM_TOOL("clang"); }

  /// Also checks that the profile loads, and that each entry fits its function.
  std::string profileOf(const std::string &File, const std::string &Source,
                        const std::string &Flags = "-g") const {
    Here.write(File, Source);
    std::string Profile =
        Here.output("clang -w -c -emit-llvm " + Flags + " " + File +
                    " -o a.bc\nallocfn infer --assume a.bc | tee a.yaml");
    EXPECT_EQ(Here.run("allocfn lint a.yaml").Err, "");
    EXPECT_FALSE(contains(calls(), "prototype-mismatch"));
    return Profile;
  }

  std::string calls() const {
    return Here.output("allocfn scan --config a.yaml a.bc");
  }

  Shell Here;
};

TEST_F(Review, RootsComeFirstAndProvedEntriesLast) {
  std::string Profile = profileOf("a.c", R"(#include <stdlib.h>
    void *(*z_hook)(size_t) = malloc;
    void *a_proved(size_t n) { return malloc(n); }
    void *b_assumed(size_t n) { return z_hook(n); })");
  size_t Last = 0;
  for (const char *Next : {"== Roots", "(*z_hook)(", "== Entries that rest",
                           "*b_assumed(", "== Proved", "*a_proved("}) {
    Last = Profile.find(Next, Last);
    ASSERT_NE(Last, std::string::npos) << Next << "\n" << Profile;
  }
}

TEST_F(Review, InstancesShareAnEntryOnlyWhereTheyAgree) {
  for (const char *Flags : {"-g", ""}) {
    std::string Profile = profileOf("a.cpp", R"(#include <stdlib.h>
      template <class T> struct Pool {
        T *bytes(size_t n) { return (T *)malloc(n); }
        T *one() { return (T *)malloc(sizeof(T)); }
      };
      template <> char *Pool<char>::bytes(size_t) { static char c; return &c; }
      void use() {
        Pool<int>().bytes(1), Pool<float>().bytes(2), Pool<char>().bytes(3);
        Pool<int>().one(), Pool<float>().one(), Pool<double>().one();
      })",
                                    Flags);
    EXPECT_EQ(StringRef(Profile).count("- declare"), 3U) << Profile;
    EXPECT_TRUE(contains(Profile, "2 instances of Pool::bytes"));
    // With typed pointers, only `ptr` fits both results.
    EXPECT_TRUE(contains(Profile, "declare: void *Pool::bytes(") ||
                contains(Profile, "declare: ptr Pool::bytes("));
    EXPECT_TRUE(contains(Profile, "2 instances of Pool::one"));
    EXPECT_FALSE(contains(Profile, "_ZN4PoolIcE5bytesEm"));
    EXPECT_TRUE(contains(calls(), "\n5 recognized"));
  }
}

TEST_F(Review, LeavesOutWhatOnlyTheStandardLibraryCalls) {
  std::string Profile = profileOf("a.cpp", R"(#include <stdlib.h>
    namespace std {
    inline void *inner(size_t n) { return malloc(n); }
    inline void *outer(size_t n) { return inner(n); }
    inline void *stored(size_t n) { return inner(n); }
    void *own_definition(size_t n) { return malloc(n); }
    }
    namespace __detail { inline void *deep(size_t n) { return malloc(n); } }
    namespace stdx { inline void *near(size_t n) { return malloc(n); } }
    namespace std { inline void all() { __detail::deep(1), stdx::near(1); } }
    auto Table = std::stored;
    void use() { std::outer(1), std::all(); })");
  for (const char *Kept :
       {"std::outer(", "std::stored(", "own_definition(", "stdx::near("})
    EXPECT_TRUE(contains(Profile, Kept));
  for (const char *Left : {"std::inner(", "deep("})
    EXPECT_FALSE(contains(Profile, Left));
  EXPECT_TRUE(contains(Here.output("allocfn infer --why inner a.bc"),
                       "only the standard library calls it"));
}

TEST_F(Review, HasTheNamesAndTypesOfTheSource) {
  std::string Profile = profileOf("a.c", R"(#include <stdlib.h>
    typedef struct state State;
    typedef unsigned char byte;
    struct pair { long a, b; };
    struct methods { int flags; void *(*obtain)(size_t); };
    State *make(const State *owner, int count, byte tag) { return malloc(count); }
    char *cast(int count) { return malloc((unsigned)count); }
    void *split(short first, struct pair p, size_t last) { return malloc(last); }
    void *odd(size_t null, long double x, void (*f)(void)) { return malloc(null); }
    void set(struct methods *m) { m->obtain = malloc; }
    void use(struct methods *m) {
      make(0, 1, 2), cast(1), split(0, (struct pair){0}, 1), odd(1, 0, 0);
      m->obtain(8);
    })");
  for (const char *Part :
       {"State *make(const State *owner, int count, unsigned char tag)",
        // As an `int`, a negative count would have no size.
        "char *cast(uint32_t count)", "void *split(short first, ",
        ", size_t last)", "void *odd(size_t arg0, ", "void *(*obtain)("})
    EXPECT_TRUE(contains(Profile, Part));
}

TEST_F(Review, AWrapperOfManyRootsNamesThemInPlaceOfTheirSentences) {
  std::string Source = "#include <stdlib.h>\n";
  std::string Choice;
  for (char Name = 'a'; Name < 'h'; ++Name) {
    Source += std::string("void *(*hook_") + Name + ")(size_t) = malloc;\n";
    Choice += "n == " + itostr(Name) + " ? hook_" + Name + "(n) : ";
  }
  std::string Profile =
      profileOf("a.c", Source + "void *all(size_t n) { return " + Choice +
                           "0; }\nvoid *more(size_t n) { return all(n); }");
  EXPECT_EQ(StringRef(Profile).count("behaves as malloc"), 7U) << Profile;
  StringRef Named =
      StringRef(Profile).split("assumed: All that is assumed of ").second;
  EXPECT_EQ(Named.split('\n').first.count("hook_"), 7U) << Profile;
  EXPECT_TRUE(contains(Profile, "assumed: All that is assumed of all.\n"));
}

TEST_F(Review, ARootThatTakesFromAFreeListHasTheFamilyOfItsFree) {
  // It also takes from the middle of the list, which no proof follows.
  std::string Profile = profileOf("a.c", R"(#include <stdlib.h>
    struct room { struct room *next; size_t bytes; };
    static struct room *rooms;
    struct room *get(size_t bytes) {
      struct room *r, *before = NULL;
      for (r = rooms; r && r->bytes < bytes; r = r->next) before = r;
      if (!r) { if (!(r = malloc(sizeof *r + bytes))) abort(); r->bytes = bytes; }
      else if (before) before->next = r->next;
      else rooms = r->next;
      return r;
    }
    void put(struct room *r) { r->next = rooms; rooms = r; }
    void a(struct room **to) { struct room *r = get(8); r->next = 0; *to = r; }
    void b(struct room **to) { struct room *r = get(9); r->next = *to; *to = r; })");
  EXPECT_TRUE(contains(Profile, "get hands out memory that is not in use"));
  EXPECT_TRUE(contains(Profile, "kind: alloc\n    family: malloc\n"));
  EXPECT_TRUE(contains(Profile, "kind: free\n    family: malloc\n"));
}

TEST_F(Review, TheCopiesOfARootInAHeaderShareOneEntry) {
  Here.write("get.h", R"(#include <stdlib.h>
    void *by_size(size_t), *by_page(size_t);
    struct point { long x, y; };
    static inline void *get(size_t n) { return n < 99 ? by_size(n) : by_page(n); }
    #define USE(name) \
      void name(struct point **to) { (*to = get(sizeof **to))->y = 1; })");
  Here.write("a.c", "#include \"get.h\"\nUSE(a) USE(b) USE(c)\n");
  Here.write("b.c", "#include \"get.h\"\nUSE(d) USE(e) USE(f)\n");
  Here.write("c.c", "#include \"get.h\"\nUSE(g)\n");
  Outcome Run = Here.run("clang -g -c -emit-llvm a.c b.c c.c\n"
                         "allocfn infer --assume a.bc b.bc c.bc");
  EXPECT_TRUE(
      contains(Run.Out, "*get(size_t n)\n    kind: alloc\n    family: get\n"));
  EXPECT_TRUE(contains(Run.Out, "void g("));
  EXPECT_FALSE(contains(Run.Err, "left out"));
}

TEST_F(Review, TheCopiesOfAPoolInAHeaderShareNoEntry) {
  Here.write("pool.h", R"(#include <stddef.h>
    struct point { long x, y; };
    static char store[4096];
    static size_t used;
    static inline void *get(size_t n) { used += n; return store + used - n; }
    static inline void put(void *p, size_t n) {
      if ((char *)p + n == store + used) used = (char *)p - store;
    }
    #define USE(name) \
      void name(struct point **to) { (*to = get(sizeof **to))->y = 1; })");
  Here.write("a.c", "#include \"pool.h\"\nUSE(a) USE(b) USE(c)\n"
                    "void end(void) { struct point *p = get(sizeof *p); p->x = "
                    "1; put(p, sizeof *p); }\n");
  Here.write("b.c", "#include \"pool.h\"\n"
                    "void other(void *p) { put(p, 1); }\n");
  Here.output("clang -g -c -emit-llvm a.c b.c");
  EXPECT_TRUE(contains(Here.output("allocfn infer --assume a.bc"), "put("));
  EXPECT_FALSE(
      contains(Here.output("allocfn infer --assume a.bc b.bc"), "put("));
}

} // namespace
} // namespace allocfn::test
