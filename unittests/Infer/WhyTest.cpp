// How `allocfn infer` explains itself: `--why`, and the summary that it ends
// with.

#include "Support/Shell.h"
#include "Support/TestModule.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace allocfn::test {
namespace {

class Why : public testing::Test {
protected:
  void SetUp() override { REQUIRE_LLVM_TOOL("clang"); }

  void compile(const std::string &File, const std::string &Flags = "-g") const {
    Here.output("clang -w -c -emit-llvm -fno-discard-value-names " + Flags +
                " " + File);
  }
  void compileCases(const std::string &Flags = "-g") const {
    Here.output("cp \"$INPUTS/why.c\" .");
    compile("why.c", Flags);
  }
  void compileText(const std::string &File, const std::string &Text) const {
    Here.write(File, Text);
    compile(File);
  }

  std::string why(const std::string &Name,
                  const std::string &Options = "") const {
    return Here.output("allocfn infer " + Options + " --why '" + Name +
                       "' *.bc");
  }

  /// Makes a profile of the entry in \p Answer, as a user would.
  void paste(StringRef Answer) const {
    Here.write("draft.yaml",
               "format: 1\nfunctions:\n" +
                   Answer.substr(Answer.find("  - declare")).str());
  }

  Shell Here;
};

TEST_F(Why, GivesEachCauseAtItsLineAndADraftThatLoads) {
  compileCases();
  std::string Source = readFile(Here.path("why.c"));
  unsigned Number = 0;
  unsigned Checked = 0;
  for (StringRef Line : split(Source, '\n')) {
    ++Number;
    auto [Name, Text] = Line.split(" // why ").second.split(": ");
    if (Name.empty())
      continue;
    std::string Answer = why(Name.str());
    std::string Position = "why.c:" + utostr(Number) + ": ";
    EXPECT_TRUE(any_of(split(Answer, '\n'),
                       [&, Text = Text](StringRef Said) {
                         return Said.contains(Position) && Said.contains(Text);
                       }))
        << Position << Text.str() << "\n"
        << Answer;
    paste(Answer);
    EXPECT_EQ(Here.run("allocfn lint draft.yaml").Err, "") << Answer;
    ++Checked;
  }
  EXPECT_GT(Checked, 20U);
}

TEST_F(Why, SaysWhetherAnEntryIsProvedOrAssumed) {
  compileCases();
  EXPECT_TRUE(contains(why("proved"), "'proved' is an entry: it is proved."));
  EXPECT_TRUE(contains(why("proved"), "size: n"));
  for (const char *Name : {"hooked", "get_hook"}) {
    std::string Answer = why(Name);
    EXPECT_TRUE(contains(Answer, "is an entry only with --assume"));
    EXPECT_TRUE(contains(Answer, "is seen to hold 'malloc', and may hold"));
    EXPECT_TRUE(contains(Answer, "rests on this: Whatever is in get_hook"));
  }
}

TEST_F(Why, LeavesAloneWhatHasAnEntryOrNoBody) {
  compileCases();
  EXPECT_TRUE(contains(why("malloc"), "already has an entry"));
  EXPECT_FALSE(contains(why("malloc"), "declare"));
  EXPECT_TRUE(contains(why("elsewhere"), "has no body among the inputs"));
  Here.write("off.yaml", "format: 1\ndisable: proved\n");
  EXPECT_TRUE(contains(why("proved", "--config off.yaml"), "is not inferred"));
}

TEST_F(Why, ADraftIsAssumedUntilItsKeyIsDeleted) {
  compileCases();
  for (auto [Root, Wrapper] : {std::pair{"detach", "detach_twice"},
                               std::pair{"struct.methods+8", "by_unset"}}) {
    paste(why(Root));
    EXPECT_TRUE(contains(why(Root, "--config draft.yaml"), "already has an"));
    EXPECT_TRUE(contains(why(Wrapper, "--config draft.yaml"),
                         "is an entry, and is assumed"));
    Here.output("sed -i /assumed:/d draft.yaml");
    EXPECT_TRUE(contains(why(Wrapper, "--config draft.yaml"), "it is proved"));
  }
}

TEST_F(Why, SaysHowToGetLines) {
  compileCases();
  EXPECT_FALSE(contains(why("cached"), "-g"));
  compileCases("");
  EXPECT_TRUE(contains(why("cached"), "why.c: 'cached' stores"));
  EXPECT_TRUE(contains(why("cached"), "compile with -g"));
}

TEST_F(Why, ShowsStaticsThatDisagree) {
  std::string Use = "void *use(void) __attribute__((weak));\n"
                    "void *use(void) { return get(); }\n";
  compileText("a.c", "#include <stdlib.h>\n"
                     "static void *get(void) { return malloc(1); }\n" +
                         Use);
  compileText("b.c", "static void *get(void) { return \"\"; }\n" + Use);
  std::string Answer = why("get");
  EXPECT_TRUE(contains(Answer, "is not an entry"));
  EXPECT_TRUE(contains(Answer, "disagree (a.c:2, b.c:1)"));
  EXPECT_TRUE(contains(Answer, "b.c:1: 'get' may return static storage"));
  EXPECT_TRUE(contains(Answer, "local: true"));
}

TEST_F(Why, TakesDemangledNames) {
  compileText("a.cpp", "namespace ns { struct Box { char *make(int) const;\n"
                       "char *make(char *, long); };\n"
                       "char *Box::make(int n) const { return new char[n]; }\n"
                       "char *Box::make(char *p, long) { return p; }\n"
                       "template <class T> T *remake() { return new T; }\n"
                       "template int *remake<int>(); }\n");
  auto Count = [&](const std::string &Name) {
    return StringRef(why(Name)).count("- declare");
  };
  for (const char *Name : {"ns::Box::make", "Box::make", "make"})
    EXPECT_EQ(Count(Name), 2U) << Name;
  for (const char *Name :
       {"_ZNK2ns3Box4makeEi", "ns::Box::make(int) const", "make(int)",
        "Box::make(char *, long)", "ns::remake<int>", "remake"})
    EXPECT_EQ(Count(Name), 1U) << Name;
  paste(why("make(char*,long)"));
  EXPECT_EQ(Here.run("allocfn lint draft.yaml").Status, 0);
}

TEST_F(Why, FindsATemplatesMemberAndAnswersOnceForInstancesThatAgree) {
  Here.write("a.cpp", R"(#include <stdlib.h>
    void *Last;
    template <size_t N> struct Pool {
      void *get() { return Last = malloc(N); }
      void put(void *p) { free(p); }
    };
    template struct Pool<80>;
    template struct Pool<104>;
    template <> void *Pool<1>::get() { return this; })");
  for (const char *Flags : {"-g", ""}) {
    compile("a.cpp", Flags);
    std::string Answer = why("Pool::get");
    EXPECT_EQ(StringRef(Answer).count("is not an entry"), 2U) << Answer;
    EXPECT_TRUE(contains(Answer, "For 2 instances of 'Pool::get'"));
    EXPECT_TRUE(
        contains(Answer, "_ZN4PoolILm104EE3getEv, _ZN4PoolILm80EE3get"));
    EXPECT_EQ(StringRef(why("put")).count("- declare"), 1U);
    EXPECT_TRUE(contains(why("Pool<80>::get"), "[_ZN4PoolILm80EE3getEv]"));
    EXPECT_FALSE(contains(why("Pool<80>::get"), "104"));
  }
  EXPECT_TRUE(contains(Here.run("allocfn infer --why 'Pool<9>::get' a.bc").Err,
                       "'Pool::get' shows every instance"));
}

TEST_F(Why, BlamesNeitherAPointerToItselfNorAPlaceholder) {
  compileText("a.c", R"(#include <stdlib.h>
    struct node { struct node *self; } *last;
    void init(struct node *n) {
      n->self = n;
      last = n;
    }
    struct node *make(void) { struct node *n = malloc(8); init(n); return n; }
    static void *a_unset(size_t n) { return 0; }
    static void *b_shared(size_t n) { return n ? malloc(n) : &last; }
    void *(*hook)(size_t) = a_unset;
    void *use(void) { hook = b_shared; return hook(1); })");
  EXPECT_TRUE(contains(why("make"), "a.c:5: 'init' stores"));
  EXPECT_TRUE(contains(why("hook"), "'b_shared' may return static storage"));
  EXPECT_FALSE(contains(why("hook"), "a.c:8:"));
}

TEST_F(Why, LooksThroughAHelperThatOnlyAddsAnOffset) {
  compileText("a.c", R"(char *cursor;
    int gap(void);
    char *after(char *start) { return start + gap(); }
    char *prepare(int n, char *start) { return after(start); }
    char *get(int n) { return prepare(n, cursor); })");
  EXPECT_TRUE(contains(why("get"), "a pointer that it loads from 'cursor'"));
  EXPECT_FALSE(contains(why("get"), "its parameter"));
}

TEST_F(Why, GivesTheEvidenceForARootAndTheReasonAgainstOne) {
  compileText("a.c", R"(#include <string.h>
    struct heap { char *next, *kept; };
    void *fresh(struct heap *h, size_t n) { char *p = h->next; h->next += n; return p; }
    void *once(struct heap *h, size_t n) {
      if (!h->kept) h->kept = fresh(h, n);
      return h->kept;
    }
    #define USE(F) memset(F(h, n), 0, n);
    void use(struct heap *h, size_t n) {
      USE(fresh) USE(fresh) USE(fresh) USE(once) USE(once) USE(once)
    })");
  EXPECT_TRUE(contains(why("fresh"), "# Evidence: 3 of 4 callers use it at"));
  EXPECT_TRUE(contains(why("once"), "'once' is used like an allocator, but is "
                                    "not assumed to be one: it "));
}

TEST_F(Why, SaysWhyAnAssumptionIsRefused) {
  // Each comment gives a name, and what is said of it at that line.
  Here.output("cp \"$INPUTS/refused.c\" .");
  compile("refused.c");
  std::string Source = readFile(Here.path("refused.c"));
  unsigned Number = 0;
  unsigned Checked = 0;
  for (StringRef Line : split(Source, '\n')) {
    ++Number;
    auto [Name, Text] = Line.split(" // why ").second.split(": ");
    if (Name.empty())
      continue;
    EXPECT_TRUE(contains(why(Name.str(), "--assume"),
                         "refused.c:" + utostr(Number) + ": '" + Name.str() +
                             "' is not assumed to " + Text.str()));
    ++Checked;
  }
  EXPECT_EQ(Checked, StringRef(Source).count("// why "));
  EXPECT_TRUE(contains(why("replaced"), "may release its parameter 'old'"));
  EXPECT_FALSE(contains(why("plain_box"), "is not assumed"));
}

TEST_F(Why, AnswersForAnAliasAsForItsBody) {
  compileText("a.ll", R"(target triple = "x86_64-unknown-linux-gnu"
    @other = alias i8* (i64), i8* (i64)* @get
    @loose = weak alias i8* (i64), i8* (i64)* @get
    declare i8* @malloc(i64)
    define i8* @get(i64 %n) {
      %p = call i8* @malloc(i64 %n)
      ret i8* %p
    })");
  EXPECT_TRUE(contains(why("other"), "'other' is an entry: it is proved."));
  EXPECT_TRUE(contains(why("other"), "is an alias of 'get'"));
  EXPECT_TRUE(contains(why("loose"), "may be replaced by the linker"));
}

TEST_F(Why, NamesFieldsAndDraftsAnOutParameter) {
  compileText("a.c", R"(#include <stdlib.h>
    typedef struct { int count; struct { char *text; } body; } Note;
    char *text_of(Note *n) { return n->body.text; }
    int fill(void **out, Note *n) {
      int status = posix_memalign(out, 8, 8);
      n->body.text = *out;
      return status;
    })");
  EXPECT_TRUE(contains(why("text_of"), "(the field 'text')"));
  EXPECT_TRUE(contains(why("fill"), "kind: alloc"));
  EXPECT_TRUE(contains(why("fill"), "result: out"));
}

TEST_F(Why, AnUnknownNameIsAnErrorThatSuggestsOthers) {
  compileCases();
  Outcome Typo = Here.run("allocfn infer --why detahc why.bc");
  EXPECT_EQ(Typo.Status, 2);
  EXPECT_EQ(Typo.Out, "");
  EXPECT_TRUE(contains(Typo.Err, "did you mean 'detach'?"));
  EXPECT_TRUE(contains(Here.run("allocfn infer --why twice why.bc").Err,
                       "'detach_twice'"));
  EXPECT_EQ(Here.run("allocfn infer --why '' why.bc").Status, 2);
  EXPECT_EQ(Here.run("allocfn infer --why add --why weak why.bc").Status, 2);
}

using InferSummary = Why;

TEST_F(InferSummary, CountsSitesWithAndWithoutAssumptions) {
  compileText("a.c", R"(#include <stdlib.h>
    void *(*hook)(size_t) = malloc;
    void *get(size_t n) { return malloc(n); }
    void use(void) { free(get(1)); get(2); hook(3); hook(4); hook(5); })");
  Outcome Proved = Here.run("allocfn infer a.bc");
  EXPECT_EQ(Proved.Err,
            "This profile covers 2 allocation sites and 1 free (without it, 1 "
            "and 1).\nWith --assume it would cover 5 allocation sites and 1 "
            "free.\n");
  EXPECT_FALSE(contains(Proved.Out, "assumed"));
  Outcome Assumed = Here.run("allocfn infer --assume a.bc");
  EXPECT_TRUE(contains(Assumed.Err, "covers 5 allocation sites"));
  EXPECT_TRUE(contains(Assumed.Err, "3 allocation sites and 0 frees are ass"));
  EXPECT_TRUE(contains(Assumed.Out, "# An entry with 'assumed' is not proved"));
  Here.write("a.yaml", Assumed.Out);
  EXPECT_EQ(Here.run("allocfn lint a.yaml").Status, 0);
}

TEST_F(InferSummary, NamesAShippedLibraryThatTheProgramDefines) {
  auto AdviceWith = [&](const std::string &Size) {
    compileText("a.c", "void *pvPortMalloc(" + Size +
                           " n) { return \"\"; }\n"
                           "void vPortFree(void *p) {}\n");
    return Here.run("allocfn infer a.bc").Err;
  };
  EXPECT_FALSE(contains(AdviceWith("short"), "freertos"));
  EXPECT_TRUE(contains(AdviceWith("__SIZE_TYPE__"), "add --use freertos"));
  EXPECT_TRUE(contains(why("pvPortMalloc"), "add --use freertos"));
  EXPECT_FALSE(
      contains(Here.run("allocfn infer --use freertos a.bc").Err, "--use"));
}

TEST_F(InferSummary, WarnsOfAFunctionThatIsGivenTwice) {
  compileText("a.c", "void f(void) {}\nint main(void) {}\n");
  compileText("b.c", "void f(void) {}\nint main(void) {}\n");
  EXPECT_FALSE(contains(Here.run("allocfn infer a.bc a.bc").Err, "warning"));
  EXPECT_TRUE(contains(Here.run("allocfn infer a.bc b.bc").Err,
                       "several bodies for 1 function, such as 'f'"));
}

TEST_F(InferSummary, RanksLikelyAllocatorsAndNothingThatLooksUp) {
  compileText("a.c", R"(#include <stdlib.h>
    #include <string.h>
    struct buf { char *text, *name; };
    char *detach(struct buf *b) { char *t = b->text; b->text = 0; return t; }
    char *finish(struct buf *b) { return detach(b); }
    char *name_of(struct buf *b) { return b->name; }
    char *intern(struct buf *b, char *s) {
      if (b->name) return b->name;
      char *copy = strdup(s);
      return b->name = copy;
    }
    void **next(void ***at) { void **item = *at; *at = *item; return item; }
    struct buf *find(struct buf *);
    char *look_up(struct buf *b) { b->name = 0; return find(b)->text; }
    void *outside(size_t);
    void use(struct buf *b, size_t n) {
      free(finish(b)); finish(b); detach(b);
      free(next((void ***)b)); free(look_up(b));
      memset(outside(n), 0, n); memset(outside(n), 0, n); outside(1);
      free(name_of(b)); name_of(b); name_of(b); name_of(b);
      intern(b, "a"); intern(b, "b"); intern(b, "c"); intern(b, "d");
    })");
  std::string Err = Here.run("allocfn infer a.bc").Err;
  EXPECT_TRUE(contains(Err, "--assume would add nothing"));
  EXPECT_EQ(StringRef(Err).split("drafts one:\n").second,
            "     3 calls  outside: 2 used at the size given, 2 written first\n"
            "     4 calls  detach: 1 freed\n");
}

TEST_F(InferSummary, DoesNotRankAFunctionThatMovesACursor) {
  compileText("a.c", R"(#include <string.h>
    char *put_length(char *at, size_t n), *obtain(char *heap, size_t n);
    void add(char *to, const char *text, size_t n, size_t m) {
      char *p = put_length(to, n);
      memcpy(p, text, n);
      p = put_length(p + n + 8, m);
      memcpy(p, text, m);
      memcpy(obtain(to, n), text, n);
      memcpy(obtain(to, m), text, m);
    })");
  std::string Advice = Here.run("allocfn infer a.bc").Err;
  EXPECT_TRUE(contains(Advice, "obtain"));
  EXPECT_FALSE(contains(Advice, "put_length"));
}

TEST_F(InferSummary, JudgesAllStaticsOfANameInAnyOrderOfFiles) {
  std::string Start = "void free(void *);\nstatic void *take(void **at) { ";
  compileText("a.c", Start + "void *p = *at; *at = 0; return p; }\n"
                             "void a(void **at) { free(take(at)); }");
  compileText("b.c", Start + "return at; }\n"
                             "void b(void **at) { take(at); }");
  EXPECT_TRUE(contains(Here.run("allocfn infer a.bc").Err, "call  take"));
  for (std::string Files : {"a.bc b.bc", "b.bc a.bc"})
    EXPECT_FALSE(contains(Here.run("allocfn infer " + Files).Err, "take"));
}

} // namespace
} // namespace allocfn::test
