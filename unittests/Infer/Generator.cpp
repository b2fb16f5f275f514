#include "Infer/Generator.h"

#include "Infer/Grammar.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <random>

using namespace llvm;

namespace allocfn::test {
namespace {

class Generator {
public:
  explicit Generator(unsigned Seed) : Random(Seed) {
    // So that there is always an earlier wrapper to call.
    add({"plain", 1, "void *", "alloc", "return malloc(n);"});
    add({"realloc", 1, "void *", "realloc", "return realloc(p, n);"});
    add({"ring", 1, "void *", "ring",
         "void **b = checked(malloc(8)); return *b = b;"});
    add({"free", 1, "void", "free", "free(p);"});
    add({"out-parameter", 1, "int", "out", "return !(*out = malloc(n));"});
    add({"cxx-alloc", 1, "void *", "cxx_alloc", "return or_throw(malloc(n));",
         Language::Cxx});
    add({"cxx-realloc", 1, "void *", "cxx_realloc", "return realloc(p, n);",
         Language::Cxx});
    add(*find_if(wrapperShapes(),
                 [](const Shape &Form) { return Form.Counting; }));
  }

  std::vector<Wrapper> run(unsigned Count) {
    // Dealt like cards, so that a small program lacks no shape.
    std::vector<Shape> Deck;
    for (const Shape &Form : wrapperShapes())
      Deck.insert(Deck.end(), Form.Weight, Form);
    while (Program.size() < Count) {
      shuffle(Deck);
      for (const Shape &Form : Deck)
        add(Form);
    }
    Program.resize(Count);
    return Program;
  }

private:
  /// std::shuffle differs between standard libraries.
  template <typename T> void shuffle(std::vector<T> &Items) {
    for (size_t I = Items.size(); I > 1; --I)
      std::swap(Items[I - 1], Items[Random() % I]);
  }

  const Alternative &pick(const std::vector<Alternative> &Choices) {
    unsigned Total = 0;
    for (const Alternative &Choice : Choices)
      Total += Choice.Weight;
    unsigned Left = Random() % Total;
    const Alternative *Chosen = Choices.data();
    for (; Left >= Chosen->Weight; ++Chosen)
      Left -= Chosen->Weight;
    return *Chosen;
  }

  void add(const Shape &Form) {
    Wrapper W;
    W.Name = "w" + utostr(Program.size());
    W.ShapeName = Form.Name;
    W.ResultType = Form.ResultType;
    W.TypeOfM = pick({{3, "size_t"}, "int", "unsigned"}).Text;
    W.WrittenIn = Form.WrittenIn;
    Chosen = {{"Self", W.Name}};
    if (Form.Counting) {
      W.Prelude = expand(Form.Counting, W);
      W.CountedBy = W.Name;
    }
    W.Body = expand(Form.Body, W);
    W.Parameters = parametersUsedBy(W.Body);
    shuffle(W.Parameters);
    ByJob[Form.Job].push_back(Program.size());
    Program.push_back(std::move(W));
  }

  std::string expand(StringRef Text, Wrapper &W) {
    std::string Result;
    while (!Text.empty()) {
      auto [Literal, Rest] = Text.split('$');
      StringRef Rule =
          Rest.take_while([](char C) { return isAlpha(C) || C == '_'; });
      Result += Literal;
      if (!Rule.empty())
        Result += expandRule(Rule, W);
      Text = Rest.drop_front(Rule.size());
    }
    return Result;
  }

  std::string expandRule(StringRef Rule, Wrapper &W) {
    if (Rule.consume_front("call_"))
      return callEarlier(ByJob.at(Rule.str()), W);
    if (auto Found = Chosen.find(Rule.str()); Found != Chosen.end())
      return Found->second;
    std::string Text = expand(pick(grammarRules().at(Rule.str())).Text, W);
    if (toLower(Rule.front()) != Rule.front())
      Chosen[Rule.str()] = Text;
    return Text;
  }

  std::string callEarlier(const std::vector<unsigned> &Candidates, Wrapper &W) {
    unsigned Index = Candidates[Random() % Candidates.size()];
    W.Callees.push_back(Index);
    if (!Program[Index].CountedBy.empty())
      W.CountedBy = Program[Index].CountedBy;
    std::vector<std::string> Arguments;
    Arguments.reserve(Program[Index].Parameters.size());
    for (Role Parameter : Program[Index].Parameters) {
      // Only the callers of an "out" wrapper have a `slot` to pass.
      bool PassesOn =
          Parameter == OutSlot && Program[Index].ResultType != "int";
      std::string Name = parameterName(Parameter);
      Arguments.push_back(PassesOn ? Name : expandRule("pass_" + Name, W));
    }
    return Program[Index].Name + "(" + join(Arguments, ", ") + ")";
  }

  std::mt19937 Random;
  std::vector<Wrapper> Program;
  std::map<std::string, std::vector<unsigned>> ByJob;
  /// The text of the rules that are chosen once for each wrapper.
  std::map<std::string, std::string> Chosen;
};

} // namespace

std::vector<Wrapper> generateWrappers(unsigned Seed, unsigned Count) {
  return Generator(Seed).run(Count);
}

} // namespace allocfn::test
