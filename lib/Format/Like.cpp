#include "Format/Like.h"

#include "Format/Declaration.h"
#include "Format/Keys.h"
#include "Format/Limits.h"
#include "Support/Text.h"
#include "Table/FactSpeller.h"
#include "Table/Words.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace allocfn::detail {
namespace {

/// Stands before the name of a parameter that the new declaration lacks.
constexpr char Lacking = '\1';

/// Returns the name in \p D of each parameter of \p From. That is its own name,
/// or else that of the only integer or pointer that is left over on both sides.
/// Position is no guide: aligned allocators differ in the order of two sizes.
std::vector<std::string> matchParameters(const Entry &From,
                                         const Declaration &D) {
  auto LeftOver = [](ArrayRef<CType> Types, Names Mine, Names Others,
                     CType Sort) {
    SmallVector<unsigned, 2> Found;
    for (unsigned I = 0; I < Types.size(); ++I)
      if (Types[I].isPointer() == Sort.isPointer() &&
          Types[I].isInteger() == Sort.isInteger() &&
          (Mine[I].empty() || !is_contained(Others, Mine[I])))
        Found.push_back(I);
    return Found;
  };
  Names Old = From.ParameterNames;
  Names New = D.ParameterNames;
  std::vector<std::string> Matched;
  for (unsigned I = 0; I < Old.size(); ++I) {
    CType Sort = From.Type.Parameters[I];
    SmallVector<unsigned, 2> Free = LeftOver(D.Parameters, New, Old, Sort);
    if (!Old[I].empty() && is_contained(New, Old[I]))
      Matched.push_back(Old[I].str());
    else if (Free.size() == 1 &&
             LeftOver(From.Type.Parameters, Old, New, Sort).size() == 1)
      Matched.push_back(parameterName(New, Free.front()));
    else
      Matched.push_back(Lacking + parameterName(Old, I));
  }
  return Matched;
}

/// Keeps the models that \p Test is true of, unless there are none.
void prefer(std::vector<Model> &Models,
            function_ref<bool(const Entry &)> Test) {
  if (any_of(Models, [&](const Model &M) { return Test(M.Facts); }))
    erase_if(Models, [&](const Model &M) { return !Test(M.Facts); });
}

bool fitsKind(StringRef Key, Kind Value) {
  HeapFacts Facts;
  Facts.Kind = Value;
  return none_of(spellFacts(Facts), [&](const SpelledFact &Fact) {
    return Fact.Key == Key && !Fact.FitsKind;
  });
}

class LikeReader {
public:
  LikeReader(const YamlNode &Node, const EntryContext &In)
      : Node(Node), In(In),
        Map(Node, "an entry", entryKeys(), In.File.diagnostics()) {}

  /// Returns false after a fault.
  bool readOwnKeys(ArrayRef<Entry> Own, const Precedents &Earlier) {
    std::optional<StringRef> Name =
        Map.isSound() ? Map.text("like", "a symbol") : std::nullopt;
    if (!Name)
      return false;
    Symbol = *Name;
    if (!Map.has("symbols") && !Map.has("symbol-patterns") &&
        !Map.has("declare"))
      Map.error("like", "'like' needs 'symbols': the functions that are like " +
                            inQuotes(Symbol));
    OwnKind = Map.word<Kind>("kind", wordsOf(Kind{}));
    if (Map.has("declare"))
      Declared = readDeclaration(Map, In.Types);
    Expected<std::vector<Model>> Found = findModels(Symbol, Own, Earlier);
    if (!Found) {
      Map.error("like", llvm::toString(Found.takeError()));
      return false;
    }
    Models = std::move(*Found);
    return true;
  }

  SmallVector<Entry, 1> readEntries() {
    chooseModels();
    SmallVector<Entry, 1> Result;
    for (const Model &From : Models) {
      size_t Before = Map.diagnostics().count();
      YamlNode Whole = merge(From);
      if (Map.diagnostics().count() != Before)
        return {};
      std::optional<Entry> E = readEntry(Whole, In, &From.Facts);
      if (!E)
        return {};
      E->Like = In.Memory.save(Symbol);
      if (!add(*E, From.Facts, Result))
        return {};
      // The caller reports this.
      if (Result.size() > limits::LikeEntries)
        break;
    }
    return Result;
  }

private:
  /// A key that tells the models apart leaves only the most fitting ones.
  void chooseModels() {
    if (Declared)
      prefer(Models, [&](const Entry &E) {
        return E.Type == Prototype{Declared->Result, Declared->Parameters,
                                   Declared->ReturnsStruct, Declared->Variadic};
      });
    if (Map.has("when"))
      prefer(Models, [](const Entry &E) { return E.Applies.isAlways(); });
    if (OwnKind)
      prefer(Models, [&](const Entry &E) { return E.Kind == *OwnKind; });
    if (Map.has("only-if"))
      prefer(Models, [](const Entry &E) { return !E.OnlyIf; });
  }

  /// Overriding keys may have made two models fit the same calls. Of several
  /// cases that were given one condition, the first stays.
  bool add(const Entry &E, const Entry &From,
           SmallVectorImpl<Entry> &Entries) const {
    bool IsLaterCase =
        Map.has("only-if") && !(From.OnlyIf == Models.front().Facts.OnlyIf);
    // An entry for some targets may have differed only in what is not borrowed.
    if (Entries.size() == 1 && Entries[0].Applies.isAlways() &&
        Entries[0].Type == E.Type &&
        static_cast<const HeapFacts &>(Entries[0]) == E)
      return true;
    const Entry *Twin = find_if(Entries, [&](const Entry &Other) {
      return Other.Type == E.Type && Other.Applies == E.Applies &&
             Other.OnlyIf == E.OnlyIf;
    });
    if (Twin == Entries.end()) {
      Entries.push_back(E);
    } else if (!(static_cast<const HeapFacts &>(*Twin) == E) && !IsLaterCase) {
      Map.error("like", inQuotes(Symbol) +
                            " has several entries with different facts, and "
                            "the other keys here do not say which is meant");
      return false;
    }
    return true;
  }

  /// Returns true if a key of the entry's own leaves no room for \p Key.
  bool isDisplaced(StringRef Key, const Entry &From) const {
    auto Says = [&](StringRef Own, StringRef Word) {
      return Map.has(Own) && StringRef(Map.node(Own)->Text).trim() == Word;
    };
    bool IsAlloc = OwnKind.value_or(From.Kind) == Kind::Alloc;
    bool Copies = IsAlloc && Map.has("copies") && !Says("copies", "none") &&
                  !Says("copies", "unknown");
    if (Key == "size" || Key == "min-size")
      return Map.has("size") || Map.has("min-size");
    if (Key == "contents")
      return Copies ||
             (Map.has("zeroed-if") && From.Contents == Contents::Zeroed);
    if (Key == "zeroed-if")
      return Copies || Map.has("contents");
    if (Key == "copies")
      return IsAlloc && (Map.has("zeroed-if") ||
                         (Map.has("contents") && !Says("contents", "unknown")));
    if (Key == "variant")
      return Map.has("align") && From.Alignment.empty();
    // A new declaration must show by itself that its result is no status.
    return Key == "result" && Declared && From.Result &&
           From.Result->Where == Place::In::Return;
  }

  bool borrows(const SpelledFact &Fact, const Model &From) const {
    StringRef Key = Fact.Key;
    if (Map.has(Key) || isDisplaced(Key, From.Facts) ||
        !fitsKind(Key, OwnKind.value_or(From.Facts.Kind)))
      return false;
    // These license changes to the program. Only an exception to this file's
    // own default carries over.
    if (Key == "removable" || Key == "movable" || Key == "hosted")
      return !From.File && In.File.has(Key) && Fact.Value == FactValue(false);
    if (Key == "other-effects" || Key == "touches" || Key == "implied-align" ||
        Key == "emit")
      return false;
    // Keep what rules out the family's usual free, or changes its operands.
    if (Key == "freed-by")
      return From.Facts.FreedBy == Names(NoFree);
    if (Key == "free-operands")
      return !Fact.IsDefault && From.Facts.allocates();
    // An entry of this file has had the file's defaults already.
    if (Fact.Scope == KeyScope::File && In.File.has(Key))
      return !From.File;
    return Key == "kind" || !Fact.IsDefault;
  }

  YamlNode scalar(StringRef Text) const {
    YamlNode Value;
    Value.Kind = YamlNode::Shape::Scalar;
    Value.Quoted = true;
    Value.At = Map.node("like")->At;
    Value.Text = Text.str();
    return Value;
  }

  YamlNode valueOf(const SpelledFact &Fact) const {
    if (const auto *Flag = std::get_if<bool>(&Fact.Value))
      return scalar(*Flag ? "true" : "false");
    if (const auto *Text = std::get_if<std::string>(&Fact.Value)) {
      StringRef Name = StringRef(*Text).split(Lacking).second.take_while(
          [](char C) { return isAlnum(C) || C == '_'; });
      if (!Name.empty())
        Map.error("declare", inQuotes(Fact.Key) + " of " + inQuotes(Symbol) +
                                 " reads its parameter " + inQuotes(Name) +
                                 "; give a parameter that name, or give " +
                                 inQuotes(Fact.Key) + " here");
      return scalar(*Text);
    }
    YamlNode List = scalar("");
    List.Kind = YamlNode::Shape::List;
    const auto *One = std::get_if<StringRef>(&Fact.Value);
    for (StringRef Name : One ? Names(*One) : std::get<Names>(Fact.Value))
      List.Children.push_back(scalar(Name));
    return List;
  }

  YamlNode merge(const Model &From) const {
    YamlNode Whole = Node;
    Whole.Children.clear();
    for (size_t I = 0; I + 1 < Node.Children.size(); I += 2) {
      // A key may be meant for some cases: `contents` for a realloc, and not
      // for the free that it is at size 0.
      auto Fits = [&](const Model &M) {
        return fitsKind(Node.Children[I].Text, M.Facts.Kind);
      };
      if (OwnKind || Fits(From) || none_of(Models, Fits))
        append_range(Whole.Children,
                     ArrayRef<YamlNode>(Node.Children).slice(I, 2));
    }
    std::vector<std::string> Matched;
    if (Declared)
      Matched = matchParameters(From.Facts, *Declared);
    SmallVector<StringRef, 4> Renamed(Matched.begin(), Matched.end());
    HeapFacts Facts = From.Facts;
    // The further families are those that the model releases.
    if (OwnKind == Kind::Alloc)
      Facts.Families = Facts.Families.take_front();
    for (const SpelledFact &Fact : spellFacts(
             Facts, Declared ? Names(Renamed) : From.Facts.ParameterNames))
      if (borrows(Fact, From)) {
        Whole.Children.push_back(scalar(Fact.Key));
        Whole.Children.push_back(valueOf(Fact));
      }
    return Whole;
  }

  const YamlNode &Node;
  const EntryContext &In;
  Fields Map;
  StringRef Symbol;
  std::optional<Kind> OwnKind;
  std::optional<Declaration> Declared;
  std::vector<Model> Models;
};

} // namespace

SmallVector<Entry, 1> readLike(const YamlNode &Node, const EntryContext &In,
                               ArrayRef<Entry> Own, const Precedents &Earlier) {
  size_t Before = In.File.diagnostics().count();
  LikeReader Reader(Node, In);
  if (!Reader.readOwnKeys(Own, Earlier) ||
      In.File.diagnostics().count() != Before)
    return {};
  return Reader.readEntries();
}

} // namespace allocfn::detail
