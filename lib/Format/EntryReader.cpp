#include "Format/EntryReader.h"

#include "Format/FactReader.h"
#include "Format/FreeKeys.h"
#include "Format/Keys.h"
#include "Format/TargetReader.h"
#include "Support/Text.h"
#include "Table/FactSpeller.h"
#include "Table/Failure.h"
#include "Table/Slot.h"
#include "Table/Words.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace allocfn::detail {

namespace {

class EntryReader {
public:
  EntryReader(const Fields &Map, const EntryContext &In, const Entry *Model)
      : E(In.Defaults), Map(Map), Model(Model), Types(In.Types),
        Memory(In.Memory), FamiliesWithVariants(In.FamiliesWithVariants) {}

  Entry readEntry() {
    size_t Before = Map.diagnostics().count();
    if (!Map.has("kind"))
      Map.error("kind", "the entry needs a 'kind' (one of: " +
                            join(wordsOf(Kind{}), ", ") + ")");
    if (!readKeys() || !hasValidKind())
      return E;
    // After an error above, most other checks would only repeat it.
    bool Clean = Map.diagnostics().count() == Before;
    checkKeysFitKind();
    if (!Clean)
      return E;
    if (E.allocates())
      completeResult();
    if (E.releasesOneBlock() || E.Releases)
      completeReleases();
    checkFailure();
    checkContradictions();
    checkFreeKeys(Map, E, Model);
    completeVariant();
    if (!Map.has("copies"))
      E.Copies = E.defaultCopies();
    return E;
  }

  SizeQuery readSizeQuery() {
    if (!readKeys())
      return {};
    std::optional<StringRef> Name = Map.text("block", "a parameter");
    SmallVector<unsigned, 2> Blocks;
    for (unsigned I = 0; I < D.Parameters.size(); ++I)
      if (D.Parameters[I].isPointer() &&
          (!Name || D.ParameterNames[I] == *Name))
        Blocks.push_back(I);
    if (Blocks.size() != 1)
      Map.error("block", "'block' must name one pointer parameter");
    if (E.IsHook)
      Map.error("declare", "a size query cannot be a hook");
    if (D.ReturnsStruct || !D.Result.front().isInteger())
      Map.error("declare", D.Name + " returns no size");
    return {E, Blocks.empty() ? 0 : Blocks.front()};
  }

private:
  /// Reads each key by itself. Returns false if there is no valid declaration.
  bool readKeys() {
    E.Applies = readWhen(Map, WhenOf::Entry, Memory);
    if (Model && !Map.has("when"))
      borrowWhen();
    bool Declared = readPrototype();
    readFacts(Map, Declared ? &D : nullptr, Memory, E);
    if (Declared)
      readSymbols();
    return Declared;
  }

  bool hasValidKind() const {
    const YamlNode *Word = Map.node("kind");
    return Word && StringRef(Word->Text).trim() == toString(E.Kind);
  }

  void borrowWhen() {
    const When &W = Model->Applies;
    E.Applies = {Memory.saveNames(W.Arch), Memory.saveNames(W.Vendor),
                 Memory.saveNames(W.OS), Memory.saveNames(W.Env),
                 Memory.save(to_vector<2>(W.SizeBits))};
  }

  void borrowDeclaration() {
    D.Name = printable(Map.node("like")->Text);
    append_range(D.Result, Model->Type.Result);
    append_range(D.Parameters, Model->Type.Parameters);
    append_range(D.ParameterNames, Model->ParameterNames);
    D.ReturnsStruct = Model->Type.ReturnsStruct;
    D.Variadic = Model->Type.Variadic;
    D.IsPointer = Model->IsHook;
    E.Declaration = Memory.save(Model->Declaration);
  }

  bool readPrototype() {
    if (Model && !Map.has("declare")) {
      borrowDeclaration();
    } else if (std::optional<Declaration> Own = readDeclaration(Map, Types)) {
      D = std::move(*Own);
      E.Declaration =
          Memory.save(oneLine(StringRef(Map.node("declare")->Text).trim()));
    } else {
      return false;
    }
    E.ParameterNames = Memory.saveNames(D.ParameterNames);
    E.Type = {Memory.save(D.Result), Memory.save(D.Parameters), D.ReturnsStruct,
              D.Variadic};
    E.IsHook = D.IsPointer;
    // A borrowed key may speak of a parameter that has no name.
    if (Model)
      for (unsigned I = 0; I < D.ParameterNames.size(); ++I)
        D.ParameterNames[I] = Memory.save(parameterName(E.ParameterNames, I));
    return true;
  }

  void readSymbols() {
    SmallVector<Item, 2> Symbols = Map.someNames("symbols");
    SmallVector<Item, 2> Patterns = Map.someNames("symbol-patterns");
    for (const auto &[Pattern, At] : Patterns)
      if (Pattern.count('*') != 1 || Pattern.front() == '*')
        Map.diagnostics().error(At, "the pattern " + inQuotes(Pattern) +
                                        " must have exactly one '*', after a "
                                        "non-empty prefix");
    if (!Map.has("symbols") && !Map.has("symbol-patterns")) {
      if (!isIdentifier(D.Name))
        Map.error("declare", inQuotes(D.Name) + " is mangled in IR; give that "
                                                "name under 'symbols'");
      Symbols.push_back({D.Name, {}});
    }
    E.Symbols = Memory.saveNames(Symbols);
    E.Patterns = Memory.saveNames(Patterns);
    if (E.IsHook)
      readSlots(Symbols);
  }

  /// Replaces a hook's symbols with the spelling that a query looks up.
  void readSlots(ArrayRef<Item> Symbols) {
    if (Map.has("symbol-patterns"))
      Map.error("symbol-patterns",
                "a hook takes no patterns; list its slots under 'symbols'");
    SmallVector<StringRef, 2> Spelled;
    for (const auto &[Text, At] : Symbols) {
      if (Expected<Slot> Parsed = Slot::parse(Text))
        Spelled.push_back(Memory.save(Parsed->spell().str()));
      else
        Map.diagnostics().error(At, llvm::toString(Parsed.takeError()));
    }
    E.Symbols = Memory.save(Spelled);
  }

  /// Returns true for a flag at its default, which any kind of entry may have.
  template <typename T> static bool isDefaultFlag(T Value, T Default) {
    return std::is_same_v<T, bool> && Value == Default;
  }

  void checkKeysFitKind() {
    auto Check = [&](StringRef Key, KeyKinds Kinds, bool Harmless) {
      if (!E.isAmong(Kinds) && !Harmless && Map.has(Key))
        Map.error(Key, inQuotes(Key) +
                           " contradicts 'kind: " + toString(E.Kind) + "'");
    };
    const HeapFacts Defaults;
#define FACT(Type, Member, Key, Default, Syntax, Kinds, ...)                   \
  Check(Key, KeyKinds::Kinds, isDefaultFlag(E.Member, Defaults.Member));
#include "Table/HeapFacts.def"
    if (E.Kind == Kind::Alloc && E.Families.size() > 1)
      Map.error("family", "a block has one 'family'; only a free or a realloc "
                          "may list several");
    if (E.Kind == Kind::FreeAll && !Map.has("pool") && !D.Parameters.empty())
      Map.error("kind", "a free-all needs 'pool': the parameter whose blocks "
                        "it releases");
  }

  void completeResult() {
    Place At = E.Result.value_or(Place{Place::In::Return, 0});
    E.Result = At;
    if (At.Where == Place::In::Pointee) {
      if (E.Pool == At.Index)
        Map.error("pool", "one parameter cannot be both 'pool' and 'result'");
      return;
    }
    StringRef Key = Map.has("result") ? "result" : "declare";
    CType Type = D.Result[At.Index];
    if (D.ReturnsStruct && At.Where == Place::In::Return)
      Map.error(Key, D.Name + " returns a struct; say which field is the "
                              "pointer, as in 'result: return.0'");
    else if (!Type.mayBeAddress())
      Map.error(Key, "what " + D.Name +
                         " returns is no address; 'result' must name the "
                         "field or parameter that gets the new pointer");
    else if (!Map.has("result") && D.mayReturnStatus())
      Map.error(Key, "the integer that " + D.Name +
                         " returns may be a status or an address; say with "
                         "'result' where the new pointer goes");
  }

  void completeReleases() {
    if (!E.Releases) {
      auto IsPointer = [](CType Type) {
        return Type.isPointer() && Type.Kind != CType::Base::StructReturn;
      };
      auto Pointers = count_if(D.Parameters, IsPointer);
      if (Pointers != 1) {
        Map.error("declare", D.Name + " has " + Twine(Pointers) +
                                 " pointer parameters; say with 'releases' "
                                 "which parameter is freed");
        return;
      }
      auto Index = find_if(D.Parameters, IsPointer) - D.Parameters.begin();
      E.Releases = Place{Place::In::Argument, static_cast<unsigned>(Index)};
    }
    if (E.Pool == E.Releases->Index)
      Map.error("pool", "one parameter cannot be both 'pool' and what the call "
                        "'releases'; a pool's reset is 'kind: free-all'");
    if (E.Result && E.Result->Where == Place::In::Pointee &&
        E.Releases->Where == Place::In::Argument &&
        E.Result->Index == E.Releases->Index)
      Map.error("result", "the new pointer cannot be stored in the block that "
                          "is freed; write 'releases: deref(...)'");
  }

  bool canSignalFailure() const {
    switch (failureSign(E.OnFailure).Where) {
    case FailureSign::In::Nothing:
      return true;
    case FailureSign::In::Pointer:
      return E.allocates();
    case FailureSign::In::Status:
      bool ReturnsBlock = E.Result && E.Result->Where != Place::In::Pointee;
      return !ReturnsBlock && !D.ReturnsStruct && D.Result[0].isInteger();
    }
    return false;
  }

  void checkFailure() {
    if (canSignalFailure())
      return;
    // A file's default is meant for its allocators, not for its frees.
    if (!E.allocates() && !Map.has("on-failure")) {
      E.OnFailure = OnFailure::Unknown;
      return;
    }
    Map.error("on-failure",
              "'on-failure: " + toString(E.OnFailure) + "' does not fit " +
                  D.Name +
                  ": a status needs an integer result that is not the new "
                  "pointer, and a null or marked pointer needs an allocator");
  }

  void checkContradictions() {
    bool ReleasesFirst = E.Releases && E.Releases->Index == 0;
    if (E.Type.returnsInMemory() && (ReleasesFirst || E.Pool == 0U))
      Map.error(ReleasesFirst ? "releases" : "pool",
                "an 'sret' parameter only receives the result");
    if (!E.Size.empty() && !E.MinSize.empty())
      Map.error("min-size", "'min-size' contradicts 'size', which says that "
                            "the block has no more bytes");
    bool CopiesSomething = E.Copies.Where == CopySource::From::Argument ||
                           E.Copies.Where == CopySource::From::Pointee;
    if (E.Kind == Kind::Alloc && CopiesSomething &&
        (E.Contents != Contents::Unknown || E.ZeroedIf))
      Map.error("copies", Twine("'copies' contradicts ") +
                              (E.ZeroedIf ? "'zeroed-if'" : "'contents'") +
                              ", which describes every byte of a new block");
    if (E.ZeroedIf && E.Contents == Contents::Zeroed)
      Map.error("zeroed-if", "'zeroed-if' contradicts 'contents: zeroed', "
                             "which would hold where the condition is false");
    auto Exclude = [&](bool Present, StringRef What) {
      if (E.Removable && Present)
        Map.error("removable",
                  "'removable: true' contradicts " + inQuotes(What));
    };
    Exclude(E.Releases && E.Releases->Where == Place::In::Pointee, "deref");
    Exclude(E.ReleasesOnFailure, "releases-on-failure");
    Exclude(E.Lifetime == Lifetime::Counted, "lifetime: counted");
  }

  void completeVariant() {
    // An aligning model has had its variant settled, and has lent it.
    bool IsSettled =
        Map.has("variant") || (Model && !Model->Alignment.empty()) ||
        (!E.Families.empty() && FamiliesWithVariants.count(E.Families.front()));
    if (!IsSettled)
      E.inferVariant();
  }

  Entry E;
  const Fields &Map;
  /// The entry that `like` names, or null.
  const Entry *Model;
  TypeScope &Types;
  Arena &Memory;
  const StringSet<> &FamiliesWithVariants;
  Declaration D;
};

template <typename T>
std::optional<T> readElement(const YamlNode &Node, const EntryContext &In,
                             ArrayRef<StringRef> Keys, T (EntryReader::*Read)(),
                             const Entry *Model = nullptr) {
  Diagnostics &Diags = In.File.diagnostics();
  size_t Before = Diags.count();
  Fields Map(Node, "an entry", Keys, Diags);
  if (!Map.isSound())
    return std::nullopt;
  T Value = (EntryReader(Map, In, Model).*Read)();
  if (!Map.has("family") && !In.File.has("family"))
    Map.error("family", "the entry needs a 'family', here or for the whole "
                        "file: the name shared by an allocator and its free");
  if (Diags.count() != Before)
    return std::nullopt;
  return Value;
}

} // namespace

std::optional<Entry> readEntry(const YamlNode &Node, const EntryContext &In,
                               const Entry *Model) {
  return readElement(Node, In, entryKeys(), &EntryReader::readEntry, Model);
}

std::optional<Declaration> readDeclaration(const Fields &Map,
                                           TypeScope &Types) {
  constexpr const char *Example =
      "a C declaration such as 'void *pool_alloc(size_t size)'";
  if (!Map.has("declare"))
    Map.error("declare", Twine("the entry needs 'declare': ") + Example);
  try {
    if (std::optional<StringRef> Text = Map.text("declare", Example))
      return parseDeclaration(*Text, Types);
  } catch (const SyntaxError &Fault) {
    Map.error("declare", Fault.Message);
  }
  return std::nullopt;
}

std::optional<SizeQuery> readSizeQuery(const YamlNode &Node,
                                       const EntryContext &In) {
  return readElement(Node, In,
                     {"declare", "symbols", "when", "family", "block"},
                     &EntryReader::readSizeQuery);
}

} // namespace allocfn::detail
