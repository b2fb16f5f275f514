#include "Format/FactReader.h"

#include "Format/Expression.h"
#include "Support/Text.h"
#include "Table/Words.h"

using namespace llvm;

namespace allocfn::detail {
namespace {

/// Has one member for each syntax in HeapFacts.def.
class FactReader {
public:
  FactReader(const Fields &Map, const Declaration *D, Arena &Memory)
      : Map(Map), D(D), Memory(Memory) {}

  template <typename Enum> void readWord(StringRef Key, Enum &Value) {
    Value = Map.word<Enum>(Key, wordsOf(Value)).value_or(Value);
  }

  template <typename Bool> void readFlag(StringRef Key, Bool &Value) {
    if (std::optional<bool> Flag = Map.boolean(Key))
      Value = *Flag;
  }

  void readName(StringRef Key, StringRef &Value) {
    SmallVector<Item, 2> Items = Map.someNames(Key);
    if (Items.size() > 1)
      Map.error(Key, inQuotes(Key) + " must be one name");
    else if (!Items.empty())
      Value = Memory.save(Items.front().Text);
  }

  void readNameList(StringRef Key, Names &Value) {
    Value = Memory.saveNames(Map.someNames(Key));
  }

  void readSentence(StringRef Key, StringRef &Value) {
    std::optional<StringRef> Text = Map.text(Key, "a sentence");
    if (!Text)
      return;
    if (Text->equals_insensitive("false"))
      Map.error(Key, inQuotes(Key) + " takes a sentence; delete the key if it "
                                     "does not apply");
    Value = Memory.save(oneLine(*Text));
  }

  void readFormula(StringRef Key, Formula &Value) {
    if (auto Steps =
            parse(Key, "an expression such as 'count * size'", parseFormula))
      Value = Memory.save(*Steps);
  }

  void readCondition(StringRef Key, std::optional<Condition> &Value) {
    Value = parse(Key, "a condition such as 'flags & 0x8'", parseCondition);
    if (Value && Map.node(Key)->Negated)
      Value->IfZero = !Value->IfZero;
  }

  void readResultPlace(StringRef Key, std::optional<Place> &Value) {
    Value = parse(Key, "return, return.N or a parameter", parseResultPlace);
  }

  void readReleasedPlace(StringRef Key, std::optional<Place> &Value) {
    Value = parse(Key, "a parameter or deref(parameter)", parseReleasedPlace);
  }

  void readCopySource(StringRef Key, CopySource &Value) {
    Value = parse(Key, "a parameter, none or unknown", parseCopySource)
                .value_or(Value);
  }

  void readParameter(StringRef Key, std::optional<unsigned> &Value) {
    Value = parse(Key, "a parameter", parseParameterName);
  }

  void readPointerSet(StringRef Key, std::optional<ParameterSet> &Value) {
    if (!D)
      return;
    Value.emplace();
    for (const auto &[Name, At] : Map.names(Key)) {
      try {
        Lexer Tokens(Name, Lexer::Of::Expression);
        unsigned Index = D->takePointer(Tokens, Key);
        Tokens.expectEnd();
        if (Index >= ParameterSet::Capacity)
          fail(inQuotes(Key) + " can name only the first " +
               Twine(ParameterSet::Capacity) + " parameters; leave it out");
        Value->insert(Index);
      } catch (const SyntaxError &Fault) {
        Map.diagnostics().error(At, Fault.Message);
      }
    }
  }

private:
  template <typename T>
  std::optional<T> parse(StringRef Key, const char *Expected,
                         T (*Parse)(Lexer &, const Declaration &)) {
    std::optional<StringRef> Text = D ? Map.text(Key, Expected) : std::nullopt;
    if (!Text)
      return std::nullopt;
    try {
      Lexer Tokens(*Text, Lexer::Of::Expression);
      T Value = Parse(Tokens, *D);
      Tokens.expectEnd();
      return Value;
    } catch (const SyntaxError &Fault) {
      Map.error(Key, Fault.Message);
      return std::nullopt;
    }
  }

  const Fields &Map;
  const Declaration *D;
  Arena &Memory;
};

} // namespace

void readFacts(const Fields &Map, const Declaration *D, Arena &Memory,
               HeapFacts &Facts) {
  FactReader Reader(Map, D, Memory);
#define FACT(Type, Member, Key, Default, Syntax, ...)                          \
  if (Map.has(Key))                                                            \
    Reader.read##Syntax(Key, Facts.Member);
#include "Table/HeapFacts.def"
}

} // namespace allocfn::detail
