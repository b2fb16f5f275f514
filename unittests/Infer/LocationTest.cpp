// Which accesses are to one location, within a module and across modules.

#include "Infer/Loaded.h"

namespace allocfn::test {
namespace {

using namespace infer;

/// Returns a function that loads %v from field 0 of its parameter.
std::string reader(const std::string &Name, const std::string &Type) {
  return "define i8* @" + Name + "(" + Type + "* %p) {\n %a = getelementptr " +
         Type + ", " + Type +
         "* %p, i64 0, i32 0\n %v = load i8*, i8** %a\n ret i8* %v\n}\n";
}

bool readTheSame(ArrayRef<std::string> Sources, StringRef A, StringRef B) {
  Loaded P(Sources);
  const Instruction &Second = P.instruction(B, "v");
  LocationPath Path = P.Code.pathOf(P.instruction(A, "v"));
  bool Result = mayAlias(Path, P.Code.pathOf(Second));
  EXPECT_EQ(
      is_contained(P.Whole.Index.aliasing(Path).Loads, P.Code.idOf(Second)),
      Result);
  return Result;
}

TEST(Location, AStaticBelongsToItsModule) {
  auto Unit = [](const std::string &Linkage, const std::string &Name) {
    return "@head = " + Linkage + " global i8* null\ndefine i8* @" + Name +
           "() {\n %v = load i8*, i8** @head\n ret i8* %v\n}\n";
  };
  EXPECT_FALSE(
      readTheSame({Unit("internal", "a"), Unit("internal", "b")}, "a", "b"));
  EXPECT_TRUE(readTheSame({Unit("weak", "a"), Unit("weak", "b")}, "a", "b"));
}

TEST(Location, AFieldIsSharedByAllModules) {
  std::string Type = "%struct.list = type { i8* }\n";
  EXPECT_TRUE(readTheSame(
      {Type + reader("a", "%struct.list"), Type + reader("b", "%struct.list")},
      "a", "b"));
}

TEST(Location, EachInstanceOfATemplateIsItsOwnType) {
  const char *PopNode = "_ZN5StackI4NodeE3popEv",
             *TopNode = "_ZN5StackI4NodeE3topEv",
             *PopJob = "_ZN5StackI3JobE3popEv";
  std::string One = "%struct.Stack = type { i8* }\n";
  std::string Two = One + "%struct.Stack.0 = type { i8* }\n";
  std::vector<std::string> Sources{One + reader(PopNode, "%struct.Stack"),
                                   Two + reader(PopJob, "%struct.Stack") +
                                       reader(TopNode, "%struct.Stack.0")};
  EXPECT_FALSE(readTheSame(Sources, PopNode, PopJob));
  EXPECT_TRUE(readTheSame(Sources, PopNode, TopNode));
}

TEST(Location, TwoMembersOfOneTypeDifferButAPointerMayBeEither) {
  auto Member = [](const std::string &Name, const std::string &Index) {
    return "define i8* @" + Name +
           "(%struct.two* %p) {\n %a = getelementptr %struct.two, %struct.two* "
           "%p, i64 0, i32 " +
           Index + ", i32 0\n %v = load i8*, i8** %a\n ret i8* %v\n}\n";
  };
  std::string IR = "%struct.list = type { i8* }\n%struct.two = type { "
                   "%struct.list, %struct.list }\n" +
                   Member("a", "0") + Member("b", "1") +
                   reader("any", "%struct.list");
  EXPECT_FALSE(readTheSame({IR}, "a", "b"));
  EXPECT_TRUE(readTheSame({IR}, "any", "b"));
  EXPECT_TRUE(readTheSame({IR}, "b", "any"));
}

} // namespace
} // namespace allocfn::test
