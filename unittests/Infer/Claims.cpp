#include "Infer/Claims.h"

#include "Support/Shell.h"

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/StringExtras.h"

#include <stdexcept>

using namespace llvm;

namespace allocfn::test {
namespace {

/// Wide enough that no formula of the wrappers' arguments overflows.
APInt wide(uint64_t Bits, bool IsSigned = false) {
  return {512, Bits, IsSigned};
}

/// Evaluates C's expressions by precedence climbing.
class Evaluator {
public:
  using Arguments = function_ref<std::optional<APInt>(unsigned)>;

  /// \p Argument gives the value of an integer, and the length of a string. It
  /// gives nothing for an argument that has no such value.
  Evaluator(StringRef Text, Arguments Argument)
      : Rest(Text), Argument(Argument) {}

  Evaluated run() {
    APInt Number = binary(0);
    expect(Rest.empty());
    return {Number.trunc(64).getZExtValue(), IsValid, Number == 0};
  }

private:
  void expect(bool Holds) const {
    if (!Holds)
      throw std::runtime_error("cannot evaluate '" + Rest.str() + "'");
  }

  bool take(StringRef Token) {
    Rest = Rest.ltrim();
    return Rest.consume_front(Token);
  }

  /// Every operand and step must be a value of size_t.
  APInt checked(APInt Number) {
    IsValid &= Number.isIntN(64);
    return Number;
  }

  APInt binary(unsigned Level) {
    static constexpr StringRef Operators[] = {"&", "==", "!=", "<<", "+", "*"};
    if (Level == std::size(Operators))
      return checked(primary());
    APInt Left = binary(Level + 1);
    while (take(Operators[Level]))
      Left = checked(apply(Operators[Level].front(), Left, binary(Level + 1)));
    return Left;
  }

  static APInt apply(char Operator, const APInt &Left, const APInt &Right) {
    switch (Operator) {
    case '&':
      return Left & Right;
    case '=':
      return wide(Left == Right);
    case '!':
      return wide(Left != Right);
    case '+':
      return Left + Right;
    case '<':
      return Left << Right.getLimitedValue(64);
    default:
      return Left * Right;
    }
  }

  APInt primary() {
    if (take("(") || take("strlen(") || take("strnlen(")) {
      APInt Inner = binary(0);
      if (take(","))
        Inner = APIntOps::umin(Inner, binary(0));
      expect(take(")"));
      return Inner;
    }
    bool IsArgument = take("arg");
    uint64_t Number = 0;
    expect(!Rest.consumeInteger(0, Number));
    if (!IsArgument)
      return wide(Number);
    if (std::optional<APInt> Value = Argument(Number))
      return *Value;
    IsValid = false;
    return wide(0);
  }

  StringRef Rest;
  Arguments Argument;
  bool IsValid = true;
};

} // namespace

std::optional<Layout> layoutOf(StringRef Family) {
  static const std::map<StringRef, Allocator> Origins = {
      {"malloc", FromMalloc},
      {"heap", FromHeap},
      {"flagged", FromFlagged},
      {"arena", FromArena},
      {"_Znwm", FromNew}};
  auto [Name, Suffix] = Family.split('+');
  unsigned Offset = 0;
  if (!Origins.count(Name) || (!Suffix.empty() && !to_integer(Suffix, Offset)))
    return std::nullopt;
  return Layout{Origins.at(Name), Offset};
}

std::vector<std::string> familiesOf(const json::Object &Entry) {
  std::vector<std::string> Families;
  for (const json::Value &Family : *Entry.getArray("families"))
    if (auto Name = Family.getAsString())
      Families.push_back(Name->str());
  return Families;
}

Claims::Claims(const json::Object &Entry, const Wrapper &Subject)
    : Families(familiesOf(Entry)), Parameters(Subject.Parameters),
      MIsNarrow(Subject.TypeOfM != "size_t") {
  constexpr StringRef NoFacts[] = {"source",   "symbol",          "symbols",
                                   "declare",  "symbol-patterns", "families",
                                   "prototype"};
  for (const auto &Field : Entry) {
    std::string Key = Field.first.str(), Text = field(Entry, Key);
    bool IsSilent = Key == "accessible" ? Text == "true" : Text == "false";
    IsSilent |= Text == "[]" && Key != "touches";
    if (!IsSilent && Text != "null" && Text != "unknown" &&
        !is_contained(NoFacts, Key))
      Facts[Key] = Text;
  }
  std::string Declaration = field(Entry, "declare");
  SmallVector<StringRef, 8> Declared;
  StringRef(Declaration).split('(').second.split(Declared, ',');
  for (StringRef Parameter : Declared)
    IsSigned.push_back(Parameter.trim().take_front(3) == "int" ||
                       Parameter.contains("ssize_t"));
}

const std::string &Claims::operator[](const std::string &Key) const {
  static const std::string Nothing;
  auto Found = Facts.find(Key);
  return Found == Facts.end() ? Nothing : Found->second;
}

std::optional<Role> Claims::parameter(const std::string &Key) const {
  StringRef Text = (*this)[Key];
  unsigned Index = 0;
  if (!Text.consume_front("arg") || !to_integer(Text, Index))
    return std::nullopt;
  return Parameters.at(Index);
}

bool Claims::mayTouch(Role Parameter) const {
  size_t Index = find(Parameters, Parameter) - Parameters.begin();
  return !has("touches") || parameter("releases") == Parameter ||
         parameter("result") == Parameter || parameter("pool") == Parameter ||
         StringRef((*this)["touches"]).contains("\"arg" + utostr(Index) + "\"");
}

std::optional<Evaluated> Claims::evaluate(const std::string &Key,
                                          const Observation &Call) const {
  if (!has(Key))
    return std::nullopt;
  bool IsCondition = Key == "only-if" || Key == "zeroed-if";
  auto Integer = [&](unsigned Index, uint64_t Bits, bool IsNarrow) {
    if (!IsSigned.at(Index))
      return wide(IsNarrow ? uint32_t(Bits) : Bits);
    return wide(IsNarrow ? int32_t(Bits) : int64_t(Bits), true);
  };
  auto Pointer = [&](bool IsSet) {
    return IsCondition ? std::optional(wide(IsSet)) : std::nullopt;
  };
  auto Argument = [&](unsigned Index) -> std::optional<APInt> {
    switch (Parameters.at(Index)) {
    case SizeN:
      return Integer(Index, Call.N, false);
    case SizeM:
      return Integer(Index, Call.M, MIsNarrow);
    case FlagBits:
      return wide(Call.Flags);
    case AlignTo:
      return wide(Call.Align);
    case SourceText:
      if (!IsCondition && Call.TextLength >= 0)
        return wide(Call.TextLength);
      return Pointer(Call.TextLength >= 0);
    case OldBlock:
      return Pointer(Call.OldSize >= 0);
    default:
      return Pointer(true);
    }
  };
  return Evaluator((*this)[Key], Argument).run();
}

std::vector<std::string> Claims::releasedFamilies() const {
  if (!has("releases"))
    return {};
  return has("releases-family") ? std::vector{(*this)["releases-family"]}
                                : Families;
}

std::string Claims::text() const {
  std::vector<std::string> Pairs;
  Pairs.reserve(Facts.size());
  for (const auto &[Key, Text] : Facts)
    Pairs.push_back(Key + ": " + Text);
  return "{" + join(Pairs, ", ") + "}";
}

} // namespace allocfn::test
