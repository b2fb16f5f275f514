// cmake/CheckLayers.cmake, on a scratch tree with the layers Low, Mid and Top.

#include "Support/Shell.h"
#include "Support/TestModule.h"

namespace allocfn::test {
namespace {

/// Checks a tree whose only file, \p Name in lib/Mid, includes \p Header.
Outcome checkLayers(const std::string &Name, const std::string &Header) {
  Shell Here;
  Here.output("mkdir -p lib/Low lib/Mid lib/Top");
  Here.write("lib/Mid/" + Name, "#include " + Header + "\n");
  return Here.run(R"("$CMAKE" -DROOT="$PWD" '-DLAYERS=Low;Mid;Top' \
                     -P "$SOURCE/cmake/CheckLayers.cmake")");
}

TEST(Layers, MayIncludeThemselvesAndEarlierOnes) {
  for (const char *Header :
       {"\"Low/A.h\"", "\"Mid/A.h\"", "\"allocfn/Low.h\"", "<llvm/IR/Top.h>"}) {
    Outcome Result = checkLayers("A.cpp", Header);
    EXPECT_EQ(Result.Status, 0) << Result.Err;
  }
}

TEST(Layers, MayNotIncludeALaterOneHoweverItIsSpelled) {
  for (const std::string Name : {"A.cpp", "A.h"}) {
    for (const char *Header : {"\"Top/A.h\"", "<Top/A.h>", "\"../Top/A.h\"",
                               "\"Top/A.def\"", "\"allocfn/Top.h\""}) {
      Outcome Result = checkLayers(Name, Header);
      EXPECT_NE(Result.Status, 0) << Header;
      EXPECT_TRUE(
          contains(Result.Err, "lib/Mid/" + Name + " may not use lib/Top"));
    }
  }
}

} // namespace
} // namespace allocfn::test
