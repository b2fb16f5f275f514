// The explorer on one function, and the solver on several, by what they print.

#include "Infer/Loaded.h"
#include "Infer/Summary/Program.h"
#include "Infer/Summary/State.h"

namespace allocfn::test {
namespace {

using namespace infer;

const std::string Libc = "declare i8* @malloc(i64) nounwind\n"
                         "declare i8* @realloc(i8*, i64) nounwind\n"
                         "declare void @free(i8*) nounwind\n"
                         "declare void @abort() noreturn nounwind\n";

template <typename T> std::string printed(const T &Value) {
  std::string Text;
  raw_string_ostream(Text) << Value;
  return Text;
}

/// Explores @f alone: no callee has a summary, but for the table's.
std::string explore(const std::string &IR) {
  Loaded P{Libc + IR};
  PointerOrigins Origins(P["f"], P.Whole);
  TrackedObjects Tracked(Origins, TrackedObjects::Table::General,
                         TrackedObjects::Tests::All);
  CaseTable Table{Tracked.Inputs, valueOf(explorePaths(Origins, Tracked)), {}};
  EXPECT_TRUE(isWellFormed(Table));
  return printed(Table);
}

TEST(Explorer, FollowsAFailureToItsEnd) {
  EXPECT_EQ(explore(R"(define i8* @f(i64 %n) {
      %p = call i8* @malloc(i64 %n)
      %bad = icmp eq i8* %p, null
      br i1 %bad, label %stop, label %done
    stop:
      call void @abort()
      unreachable
    done:
      ret i8* %p
    })"),
            "#0 is arg0\n"
            "returns #1 [#1 new malloc size arg0]\n"
            "terminates failed\n");
}

TEST(Explorer, RecordsATestOfAFlagAsACondition) {
  EXPECT_EQ(explore(R"(define void @f(i8* %p, i32 %flags) {
      %bit = and i32 %flags, 4
      %set = icmp ne i32 %bit, 0
      br i1 %set, label %release, label %done
    release:
      call void @free(i8* %p)
      br label %done
    done:
      ret void
    })"),
            "#0 is arg0\n#1 is a test of arg1\n"
            "returns ? [#1 == 0]\n"
            "returns ? [#0 released to malloc] [#1 != 0]\n");
}

TEST(Explorer, WidensAPointerThatMovesInALoop) {
  EXPECT_TRUE(contains(explore(R"(define i8* @f(i8* %end) {
    start:
      %p = call i8* @malloc(i64 64)
      br label %loop
    loop:
      %at = phi i8* [%p, %start], [%next, %loop]
      %next = getelementptr i8, i8* %at, i64 1
      %more = icmp ult i8* %next, %end
      br i1 %more, label %loop, label %done
    done:
      ret i8* %at
    })"),
                       "new f+offset varying"));
}

TEST(Explorer, ABlockThatIsStoredEscapes) {
  EXPECT_TRUE(contains(explore(R"(@kept = global i8* null
    define i8* @f() {
      %p = call i8* @malloc(i64 8)
      store i8* %p, i8** @kept
      ret i8* %p
    })"),
                       "returns #0 [#0 new malloc size 8 escaped]"));
}

TEST(Summary, ACaseThatNamesAMissingObjectIsNotWellFormed) {
  CaseTable Table;
  Table.Cases.emplace_back();
  EXPECT_TRUE(isWellFormed(Table));
  Table.Cases.back().Result = AbstractValue::address(0);
  EXPECT_FALSE(isWellFormed(Table));
}

TEST(Solver, RestatesACalleeFromAnotherModule) {
  Loaded P{
      "declare i8* @inner(i64)\ndefine i8* @outer(i8* %unused, i64 %n) {\n"
      " %m = shl i64 %n, 2\n %p = call i8* @inner(i64 %m)\n ret i8* %p\n}\n",
      Libc + "define i8* @inner(i64 %n) {\n %p = call i8* @malloc(i64 %n)\n "
             "ret i8* %p\n}\n"};
  solve(P.Whole);
  EXPECT_TRUE(
      contains(printed(*P["outer"].Summary), "new malloc size arg1 * 4]"));
}

TEST(Solver, AHookHasTheCasesOfAllItsTargets) {
  Loaded P{Libc + R"(@hook = internal global i8* (i64)* @malloc
    define i8* @padded(i64 %n) {
      %m = add i64 %n, 8
      %p = call i8* @malloc(i64 %m)
      ret i8* %p
    }
    define void @pad() {
      store i8* (i64)* @padded, i8* (i64)** @hook
      ret void
    }
    define i8* @f() {
      %h = load i8* (i64)*, i8* (i64)** @hook
      %p = call i8* %h(i64 16)
      ret i8* %p
    })"};
  solve(P.Whole);
  EXPECT_TRUE(contains(printed(*P["f"].Summary), "size 16]"));
  EXPECT_TRUE(contains(printed(*P["f"].Summary), "size 24]"));
}

TEST(Solver, LooksAnAssumptionUpAndLeavesTheIRAlone) {
  Loaded P{R"(@spare = global i8* null
    define void @put(i8* %p) {
      store i8* %p, i8** @spare
      ret void
    }
    define void @outer(i8* %p) {
      call void @put(i8* %p)
      ret void
    }
    define void @unrelated() {
      ret void
    })"};
  solve(P.Whole);
  EXPECT_EQ(printed(P["outer"].Summary->General), "");
  std::string Before = print(*P["put"].F->getParent());
  const Summary *Unrelated = P["unrelated"].Summary.get();

  Release How;
  How.Facts.Kind = Kind::Free;
  How.Facts.Families = P.Whole.Memory.names(StringRef("cells"));
  Assumption Made;
  Made.Sentence = "spare is a free list.";
  Made.Puts.emplace_back(InstructionId{P["put"].Id, 0}, How);
  P.Whole.assume(Made);
  solve(P.Whole);
  EXPECT_TRUE(
      contains(printed(*P["outer"].Summary), "released to cells assumed"));
  EXPECT_EQ(P["outer"].RestsOn, Made.Sentence);
  EXPECT_EQ(P["unrelated"].Summary.get(), Unrelated);
  EXPECT_EQ(print(*P["put"].F->getParent()), Before);
}

} // namespace
} // namespace allocfn::test
