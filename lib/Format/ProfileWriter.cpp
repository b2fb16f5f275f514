#include "Format/ProfileWriter.h"

#include "Format/ProfileParser.h"
#include "Support/Text.h"
#include "Table/FactSpeller.h"

#include "llvm/ADT/StringExtras.h"

#include <yaml-cpp/emitter.h>

using namespace llvm;

namespace allocfn::detail {
namespace {

/// Returns true if every YAML reader takes \p Name for a string, as it does
/// `_Znwm` and `malloc+16`.
bool needsNoQuotes(StringRef Name) {
  constexpr StringRef Keywords[] = {"null", "true", "false", "yes",
                                    "no",   "on",   "off"};
  auto [Word, Suffix] = Name.ltrim('_').split('+');
  return !Word.empty() && isAlpha(Word.front()) &&
         all_of(Word, [](char C) { return isAlnum(C) || C == '_'; }) &&
         all_of(Suffix, isAlnum) && !is_contained(Keywords, Name.lower());
}

/// Emits one YAML map. Each member leaves out a key that has no value.
class MapWriter {
public:
  MapWriter() { Out << YAML::BeginMap; }

  void text(StringRef Key, StringRef Value) {
    if (!Value.empty())
      key(Key) << Value.str();
  }

  void flag(StringRef Key, bool Value) { key(Key) << Value; }

  void list(StringRef Key, Names Values) {
    if (!Values.empty())
      sequence(Key, Values);
  }

  /// The reader takes a lone name that holds a comma or a space for a mistake.
  void nameOrList(StringRef Key, Names Values) {
    if (Values.size() != 1 || Values[0].find_first_of(", ") != StringRef::npos)
      return list(Key, Values);
    key(Key);
    name(Values[0]);
  }

  void fact(const SpelledFact &Fact) {
    if (const auto *Flag = std::get_if<bool>(&Fact.Value))
      flag(Fact.Key, *Flag);
    else if (const auto *Text = std::get_if<std::string>(&Fact.Value))
      text(Fact.Key, *Text);
    else if (const auto *Name = std::get_if<StringRef>(&Fact.Value))
      nameOrList(Fact.Key, *Name);
    else if (const auto *List = std::get_if<Names>(&Fact.Value))
      nameOrList(Fact.Key, *List);
    else if (const auto *Set =
                 std::get_if<std::vector<std::string>>(&Fact.Value))
      sequence(Fact.Key, *Set);
  }

  std::string finish() {
    Out << YAML::EndMap;
    return Out.c_str();
  }

private:
  YAML::Emitter &key(StringRef Key) {
    return Out << YAML::Key << Key.str() << YAML::Value;
  }

  template <typename Range> void sequence(StringRef Key, const Range &Values) {
    constexpr size_t LongestLine = 80;
    bool IsLong = Values.size() > 1 && join(Values, ", ").size() > LongestLine;
    key(Key) << (IsLong ? YAML::Block : YAML::Flow) << YAML::BeginSeq;
    for (StringRef Value : Values)
      name(Value);
    Out << YAML::EndSeq;
  }

  void name(StringRef Name) {
    if (!needsNoQuotes(Name))
      Out << YAML::DoubleQuoted;
    if (printable(Name) != Name)
      Out << YAML::EscapeNonAscii;
    Out << Name.str();
  }

  YAML::Emitter Out;
};

bool mustWrite(const SpelledFact &Fact, const Entry &E,
               const std::optional<Declaration> &D) {
  if (Fact.Key == "result" && E.Result && E.Result->Where == Place::In::Return)
    return D && D->mayReturnStatus();
  return Fact.Key == "kind" || !Fact.IsDefault;
}

std::string entryText(const Entry &E) {
  assert(E.Patterns.empty() && E.Applies.isAlways() && "cannot be written");
  std::optional<Declaration> D = tryParse(E.Declaration);
  MapWriter Map;
  Map.text("declare", E.Declaration);
  if (!D || !isIdentifier(D->Name) || E.Symbols != Names(D->Name))
    Map.list("symbols", E.Symbols);
  for (const SpelledFact &Fact :
       spellFacts(E, D ? Names(D->ParameterNames) : E.ParameterNames))
    if (mustWrite(Fact, E, D))
      Map.fact(Fact);
  return Map.finish();
}

/// The emitter cannot put an entry into a comment, or a comment on a line of
/// its own, so each entry is emitted alone and then set in its place.
std::string listElement(StringRef Map, const EntryNote &Note) {
  std::string Text;
  if (!Note.Section.empty())
    Text += "\n  # == " + Note.Section.str() + " ==\n";
  if (!Note.Comments.empty())
    Text += "\n";
  for (const std::string &Comment : Note.Comments)
    Text += "  # " + printable(Comment) + "\n";
  const char *Marker = "- ";
  for (StringRef Line : split(Map, '\n')) {
    Text +=
        (Twine(Note.CommentedOut ? "  # " : "  ") + Marker + Line + "\n").str();
    Marker = "  ";
  }
  return Text;
}

} // namespace

std::optional<Declaration> tryParse(StringRef Text) {
  TypeScope Types;
  try {
    return parseDeclaration(Text, Types);
  } catch (const SyntaxError &) {
    return std::nullopt;
  }
}

std::string writeEntries(ArrayRef<Entry> Entries, ArrayRef<EntryNote> Notes) {
  assert(Notes.empty() || Notes.size() == Entries.size());
  std::string Text;
  for (size_t I = 0; I < Entries.size(); ++I)
    Text += listElement(entryText(Entries[I]),
                        Notes.empty() ? EntryNote() : Notes[I]);
  // No empty line stands above the first entry.
  return StringRef(Text).ltrim('\n').str();
}

std::string writeProfile(const Profile &P, StringRef Heading,
                         ArrayRef<EntryNote> Notes) {
  std::string Text;
  if (!Heading.empty())
    for (StringRef Line : split(Heading, '\n'))
      Text += "# " + printable(Line) + "\n";
  bool IsEmpty =
      size_t(count_if(Notes, std::mem_fn(&EntryNote::CommentedOut))) ==
      P.Entries.size();
  Text += IsEmpty ? "format: 1\nfunctions: []\n" : "format: 1\nfunctions:\n";
  return Text + writeEntries(P.Entries, Notes);
}

Error checkWritable(const Entry &E) {
  Profile Alone;
  Alone.Entries = E;
  Expected<std::shared_ptr<const Profile>> Read =
      parseProfile(writeProfile(Alone), "", {});
  if (!Read) {
    std::string Faults = llvm::toString(Read.takeError());
    return makeError(
        StringRef(Faults).split("error: ").second.split('\n').first);
  }
  // The emitter replaces bytes that are not Unicode characters.
  const Entry &Copy = (*Read)->Entries.front();
  if (Copy.IsHook != E.IsHook)
    return makeError("a hook, and only a hook, is declared as a pointer");
  if ((!E.Symbols.empty() && Copy.Symbols != E.Symbols) ||
      Copy.Families != E.Families || Copy.ReleasesFamily != E.ReleasesFamily)
    return makeError("its name, or its family's, is not Unicode text");
  return Error::success();
}

} // namespace allocfn::detail
