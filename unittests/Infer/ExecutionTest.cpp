// Every fact that inference gives of a random wrapper holds when it is run.
//
// ALLOCFN_WRAPPERS sets how many wrappers are made, and ALLOCFN_SEED the seed
// of the first program. Each further program takes the next seed.
// ALLOCFN_TOOL is the full path of another `allocfn` whose inference to test.

#include "Infer/Generator.h"
#include "Infer/Grammar.h"
#include "Infer/Program.h"
#include "Support/Compat.h"

#include "llvm/ADT/StringExtras.h"

#include <iostream>
#include <set>

using namespace llvm;

namespace allocfn::test {
namespace {

constexpr unsigned WrappersInProgram = 400;

struct Floor {
  unsigned AtO0, AtO2;
};

/// The percentage of each shape's wrappers that must get a true entry in the
/// default run. Keep each just below the figure that the test prints. Many
/// wrappers are near misses, which must get none.
const std::map<std::string, Floor> Floors = {
    {"aligned", {70, 70}},
    {"builder", {40, 70}},
    {"by-operands", {40, 40}},
    {"counted", {100, 100}},
    {"counted-wrapper", {100, 100}},
    {"cxx-alloc", {60, 70}},
    {"cxx-free", {65, 65}},
    {"cxx-new", {100, 100}},
    {"cxx-realloc", {25, 35}},
    {"drop", {0, 0}},
    {"free", {35, 40}},
    {"header", {65, 65}},
    {"header-or-free", {35, 45}},
    {"header-realloc", {45, 45}},
    {"hook", {35, 35}},
    {"interrupted", {70, 70}},
    {"loop", {80, 80}},
    {"low-bits", {10, 10}},
    {"out-parameter", {50, 60}},
    {"out-without-status", {45, 100}},
    {"out-wrapper", {35, 55}},
    {"plain", {55, 55}},
    {"profile", {90, 90}},
    {"realloc", {55, 55}},
    {"replace", {85, 85}},
    {"ring", {100, 100}},
    {"ring-user", {20, 45}},
    // The proof needs an optimizer that turns `%` by a power of two into a
    // mask.
    {"rounded", {0, compat::LLVMMajor >= 22 ? 10U : 0U}},
    {"string", {75, 75}},
    {"tested-realloc", {65, 65}},
    {"tested-size", {100, 100}},
    {"usable-size", {50, 50}},
    {"varying-free", {45, 45}},
    {"varying-header", {80, 80}},
    {"wrapper", {50, 75}},
};

unsigned setting(const char *Name, unsigned Default) {
  const char *Text = std::getenv(Name);
  unsigned Number = Default;
  if (Text && !to_integer(Text, Number, 10))
    throw std::runtime_error(std::string(Name) + " must be a number");
  return Number;
}

struct Share {
  unsigned Part = 0, Whole = 0;

  unsigned percent() const { return Whole ? 100 * Part / Whole : 0; }
};

struct Totals {
  /// Wrappers that have a true entry and were called, by shape.
  std::map<std::string, Share> Described;
  /// Facts that are false, by key.
  std::map<std::string, Share> False;
  unsigned Calls = 0;
};

void print(const char *Title, const std::map<std::string, Share> &Shares) {
  std::cout << Title << ":\n";
  for (const auto &[Name, Count] : Shares)
    std::cout << "  " << Name << " " << Count.Part << " of " << Count.Whole
              << " (" << Count.percent() << "%)\n";
}

void testProgram(unsigned Seed, unsigned Count, const std::string &Level,
                 Totals &Sum) {
  Program P(generateWrappers(Seed, Count));
  P.compile(Level);
  std::set<unsigned> Described;
  for (const Verdict &V : P.judge(P.infer())) {
    Sum.Calls += V.Calls;
    if (V.Calls && V.Disproved.empty())
      Described.insert(V.WrapperIndex);
    for (const auto &[Key, Text] : V.Entry.facts())
      ++Sum.False[Key].Whole;
    for (const auto &[Key, Evidence] : V.Disproved) {
      ++Sum.False[Key].Part;
      ADD_FAILURE() << "False `" << Key << "` at " << Level << " with seed "
                    << Seed << ":\n"
                    << P.source(V.WrapperIndex) << V.Entry.text() << "\n"
                    << Evidence;
    }
  }
  for (unsigned I = 0; I < Count; ++I) {
    Share &OfShape = Sum.Described[P[I].ShapeName];
    OfShape.Part += Described.count(I);
    ++OfShape.Whole;
  }
}

/// Inference that said nothing would never be wrong.
void expectEnoughFacts(Totals &Sum, const std::string &Level) {
  for (const Shape &Form : wrapperShapes()) {
    ASSERT_TRUE(Floors.count(Form.Name)) << Form.Name << " has no floor";
    const Floor &Least = Floors.at(Form.Name);
    EXPECT_GE(Sum.Described[Form.Name].percent(),
              Level == "O0" ? Least.AtO0 : Least.AtO2)
        << "too few wrappers of the shape '" << Form.Name << "' have an entry";
  }
  for (const char *Key : {"size", "align", "contents", "on-failure", "releases",
                          "releases-on-failure", "lifetime"})
    EXPECT_GT(Sum.False[Key].Whole, 0U) << "no entry has `" << Key << "`";
}

class InferredFacts : public testing::TestWithParam<std::string> {};

TEST_P(InferredFacts, HoldWhenTheWrappersRun) {
  REQUIRE_LLVM_TOOL("clang");
  Totals Sum;
  unsigned Seed = setting("ALLOCFN_SEED", 1);
  unsigned Left = setting("ALLOCFN_WRAPPERS", WrappersInProgram);
  while (Left) {
    unsigned Count = std::min(Left, WrappersInProgram);
    testProgram(Seed++, Count, "-" + GetParam(), Sum);
    Left -= Count;
  }
  print("Wrappers with a true entry", Sum.Described);
  print("False facts", Sum.False);
  std::cout << "Calls: " << Sum.Calls << "\n";
  // Another sample of so few wrappers for each shape has other shares.
  if (!std::getenv("ALLOCFN_SEED") && !std::getenv("ALLOCFN_WRAPPERS"))
    expectEnoughFacts(Sum, GetParam());
}

INSTANTIATE_TEST_SUITE_P(Levels, InferredFacts, testing::Values("O0", "O2"),
                         [](const auto &Info) { return Info.param; });

} // namespace
} // namespace allocfn::test
