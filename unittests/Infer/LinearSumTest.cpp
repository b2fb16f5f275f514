// Arithmetic as sums, and the two walks.

#include "Infer/IR/LinearSum.h"
#include "Infer/IR/Walk.h"
#include "Infer/Loaded.h"

namespace allocfn::test {
namespace {

using namespace infer;

std::string computing(const std::string &Body) {
  return "define i64 @f(i64 %x, i64 %a) {\n" + Body + "\n ret i64 %r\n}\n";
}

TEST(LinearSum, EverySpellingOfRoundingUpIsOneRounding) {
  for (const char *Body : {"%s = add i64 %x, 15\n %r = and i64 %s, -16",
                           "%t = add i64 %x, %a\n %s = sub i64 %t, 1\n %m = "
                           "sub i64 0, %a\n %r = and i64 %s, %m",
                           "%l = add i64 %a, -1\n %s = add i64 %l, %x\n %m = "
                           "xor i64 %l, -1\n %r = and i64 %m, %s",
                           "%s = add i64 %x, %a\n %n = xor i64 %a, -1\n %m = "
                           "add i64 %n, 1\n %r = and i64 %s, %m"}) {
    Loaded P{computing(Body)};
    Rounding Found = valueOf(matchRounding(P.instruction("f", "r")));
    EXPECT_TRUE(Found.Keeps == Rounding::Part::Multiple) << Body;
    EXPECT_TRUE(Found.roundsUp()) << Body;
  }
}

TEST(LinearSum, TooSmallAnAdditionRoundsDown) {
  Loaded P{computing("%s = add i64 %x, 14\n %r = and i64 %s, -16")};
  EXPECT_FALSE(valueOf(matchRounding(P.instruction("f", "r"))).roundsUp());
}

TEST(LinearSum, PaddingIsARemainderOnEitherSideOfItsMask) {
  for (std::string Operands : {"%n, %m", "%m, %n"}) {
    Loaded P{computing(
        "%n = sub i64 0, %x\n %m = add i64 %a, -1\n %r = and i64 " + Operands)};
    Rounding Found = valueOf(matchRounding(P.instruction("f", "r")));
    EXPECT_TRUE(Found.Keeps == Rounding::Part::Remainder);
    EXPECT_EQ(Found.Alignment.Factors.count(P["f"].F->getArg(1)), 1U);
  }
}

TEST(LinearSum, TermsCancel) {
  Loaded P{computing(
      "%d = shl i64 %x, 1\n %e = sub i64 %d, %x\n %r = sub i64 %e, 1")};
  EXPECT_EQ(beforeAdding(-1, P.instruction("f", "r")), P["f"].F->getArg(0));
  EXPECT_EQ(beforeAdding(1, P.instruction("f", "r")), nullptr);
}

TEST(Walk, LooksThroughWhatItIsToldToAndStopsAtItsLimit) {
  Loaded P{computing("%s = add i64 %x, 1\n %c = icmp eq i64 %x, 0\n %r = "
                     "select i1 %c, i64 %s, i64 %a")};
  const Function &F = *P["f"].F;
  EXPECT_TRUE(resultsOf(F).count(&P.instruction("f", "s")));
  BackwardWalk Back(Through::Arithmetic);
  Back.followResultsOf(F);
  EXPECT_TRUE(Back.sources().count(F.getArg(0)));
  auto FollowAll = [](const Use &) { return Next::Follow; };
  EXPECT_TRUE(walkUses(*F.getArg(0), FollowAll, 5));
  EXPECT_FALSE(walkUses(*F.getArg(0), FollowAll, 4));
}

} // namespace
} // namespace allocfn::test
