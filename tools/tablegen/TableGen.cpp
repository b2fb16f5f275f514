// Turns the profiles under config/ into constant C++ tables, so that a broken
// profile fails the build and start-up parses no YAML.
//
//   allocfn-tablegen OUTPUT.cpp config/targets/*.yaml config/libraries/*.yaml

#include "Format/ProfileParser.h"
#include "Support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <map>
#include <set>

using namespace llvm;
using namespace allocfn;
using namespace allocfn::detail;

namespace {

using ProfileMap = std::map<StringRef, std::shared_ptr<const Profile>>;

/// Each `spell` returns the C++ initializer of its argument.
class Writer {
public:
  explicit Writer(raw_ostream &Out) : Out(Out) {}

  void write(const ProfileMap &Targets, const ProfileMap &Libraries) {
    Out << "// Generated from config/ by allocfn-tablegen.\n"
           "#include \"Config/Shipped.h\"\n"
           "namespace allocfn::detail {\n"
           "using llvm::StringRef;\n"
           "struct AnyEnum {\n"
           "  unsigned Value;\n"
           "  template <typename Enum>\n"
           "  constexpr operator Enum() const { return Enum(Value); }\n"
           "};\n";
    for (const auto &Library : Libraries) {
      for (const Entry &E : Library.second->Entries) {
        if (E.Hosted.value_or(false)) {
          HostedSymbols.insert(E.Symbols.begin(), E.Symbols.end());
          HostedFamilies.insert(E.Families.front());
        }
      }
    }
    std::string TargetTable = profiles(Targets);
    std::string LibraryTable = profiles(Libraries);
    std::string Tables = braces(TargetTable, LibraryTable,
                                list("StringRef", make_first_range(Libraries)),
                                index(Symbols), index(Patterns), index(Hooks),
                                list("StringRef", HostedFamilies));
    Out << "constexpr ShippedTables Shipped = " << Tables << ";\n}\n";
  }

private:
  using SymbolIndex = std::multimap<StringRef, std::string>;

  static std::string spell(std::string Code) { return Code; }
  static std::string spell(bool Value) { return Value ? "true" : "false"; }
  static std::string spell(unsigned Value) { return utostr(Value) + "U"; }
  static std::string spell(uint64_t Value) { return utostr(Value) + "ULL"; }

  static std::string spell(StringRef Text) {
    std::string Literal;
    raw_string_ostream(Literal).write_escaped(Text);
    return "{\"" + Literal + "\", " + utostr(Text.size()) + "}";
  }

  template <typename Enum, typename = std::enable_if_t<std::is_enum_v<Enum>>>
  static std::string spell(Enum Value) {
    return "AnyEnum{" + utostr(static_cast<unsigned>(Value)) + "}";
  }

  template <typename T> std::string spell(const std::optional<T> &Value) {
    return Value ? spell(*Value) : "std::nullopt";
  }

  template <typename... T> std::string braces(const T &...Members) {
    return "{" + join(std::vector<std::string>{spell(Members)...}, ", ") + "}";
  }

  /// Defines an array, unless an equal one exists, and returns its name.
  template <typename Range>
  std::string list(StringRef Type, const Range &Values) {
    std::string Body;
    for (const auto &Value : Values)
      Body += "\n  " + spell(Value) + ",";
    if (Body.empty())
      return "{}";
    auto [Array, New] =
        Arrays.try_emplace(Type.str() + Body, "A" + utostr(Arrays.size()));
    if (New)
      Out << "constexpr " << Type << " " << Array->second << "[] = {" << Body
          << "};\n";
    return Array->second;
  }

  std::string spell(Names Values) { return list("StringRef", Values); }
  std::string spell(ArrayRef<CType> Values) { return list("CType", Values); }
  std::string spell(ArrayRef<Step> Values) { return list("Step", Values); }

  std::string spell(CType T) {
    return braces(T.Kind, T.Signed, unsigned{T.Bits});
  }
  std::string spell(Step S) { return braces(S.Operation, S.Value); }
  std::string spell(Place P) { return "Place" + braces(P.Where, P.Index); }
  std::string spell(ParameterSet S) { return "ParameterSet" + braces(S.Bits); }
  std::string spell(CopySource S) { return braces(S.Where, S.Index); }
  std::string spell(const Condition &C) {
    return "Condition" + braces(C.Parameter, C.Mask, C.IfZero, C.Value);
  }
  std::string spell(AddressSpace Space) {
    return "AddressSpace" + braces(Space.Number);
  }
  std::string spell(const When &W) {
    return braces(W.Arch, W.Vendor, W.OS, W.Env, list("unsigned", W.SizeBits));
  }
  std::string spell(const Prototype &P) {
    return braces(P.Result, P.Parameters, P.ReturnsStruct, P.Variadic);
  }

  /// Settles now what a query would search for, where the symbols agree.
  std::optional<bool> hosted(const Entry &E) const {
    if (E.Hosted || E.IsHook)
      return E.Hosted;
    size_t Count = count_if(HostedSymbols, [&](StringRef Name) {
      return is_contained(E.Symbols, Name) ||
             any_of(E.Patterns,
                    [&](StringRef P) { return fitsPattern(Name, P); });
    });
    if (Count == 0 || (Count == E.Symbols.size() && E.Patterns.empty()))
      return Count > 0;
    return std::nullopt;
  }

  std::string spell(const Entry &E) {
    HeapFacts Facts = E;
    Facts.Hosted = hosted(E);
    std::vector<std::string> Members;
#define FACT(Type, Member, ...) Members.push_back(spell(Facts.Member));
#include "Table/HeapFacts.def"
    return braces("{" + join(Members, ", ") + "}", Source, E.Declaration,
                  E.ParameterNames, E.Symbols, E.Patterns, E.Applies, E.Type,
                  E.IsHook, E.Like, E.FileNamesFrees);
  }

  std::string spell(const SizeQuery &Q) { return braces(Q.Function, Q.Block); }

  std::string spell(const DefaultAlignment &A) {
    return braces(A.Applies, A.Bytes);
  }

  std::string entries(const Profile &P) {
    std::string Array = list("Entry", P.Entries);
    for (const Entry &E : P.Entries) {
      std::string Address = Array + " + " + itostr(&E - P.Entries.begin());
      for (StringRef Symbol : E.Symbols)
        (E.IsHook ? Hooks : Symbols).emplace(Symbol, Address);
      for (StringRef Pattern : E.Patterns)
        Patterns.emplace(Pattern, Address);
    }
    return Array;
  }

  std::string profiles(const ProfileMap &All) {
    std::vector<std::string> Rows;
    for (const auto &[Name, P] : All) {
      Source = Name;
      const TargetFacts &T = P->Target;
      Rows.push_back(braces(
          Name, P->Description, P->Applies, P->Use, P->Disable, P->Freestanding,
          braces(T.IntBits, T.LongBits, T.SizeBits, T.Heap), entries(*P),
          list("SizeQuery", P->SizeQueries), P->Suggested,
          list("DefaultAlignment", P->Alignments)));
    }
    return list("Profile", Rows);
  }

  std::string index(const SymbolIndex &All) {
    std::vector<std::string> Rows;
    for (const auto &[Name, Address] : All)
      Rows.push_back(braces(Name, Address));
    return list("ShippedSymbol", Rows);
  }

  raw_ostream &Out;
  StringRef Source;
  std::map<std::string, std::string> Arrays;
  SymbolIndex Symbols;
  SymbolIndex Patterns;
  SymbolIndex Hooks;
  std::set<StringRef> HostedSymbols;
  std::set<StringRef> HostedFamilies;
};

bool isTarget(StringRef Path) {
  return sys::path::filename(sys::path::parent_path(Path)) == "targets";
}

class Loader {
public:
  explicit Loader(Names LibraryNames) : LibraryNames(LibraryNames) {}

  /// Returns true if any file has loaded. Unless \p Again, skips those that
  /// had.
  bool loadRound(Names Paths, bool Again) {
    Faults.clear();
    bool Progress = false;
    for (StringRef Path : Paths) {
      ProfileMap &Loaded = isTarget(Path) ? Targets : Libraries;
      if (!Again && Loaded.count(sys::path::stem(Path)) != 0)
        continue;
      if (Expected<std::shared_ptr<const Profile>> P = load(Path)) {
        Loaded[sys::path::stem(Path)] = *P;
        Progress = true;
      } else {
        Faults += llvm::toString(P.takeError()) + "\n";
      }
    }
    return Progress;
  }

  ProfileMap Targets;
  ProfileMap Libraries;
  /// Those of the last round.
  std::string Faults;

private:
  Expected<std::shared_ptr<const Profile>> load(StringRef Path) const {
    Precedents Earlier;
    for (const auto &Target : Targets)
      Earlier.Targets.push_back(Target.second.get());
    for (const auto &[Name, Library] : Libraries)
      if (Name != sys::path::stem(Path))
        Earlier.Libraries.push_back(Library.get());
    Expected<std::shared_ptr<const Profile>> P =
        loadProfile(Path, LibraryNames, Earlier);
    if (P && (isTarget(Path) ? !(*P)->Entries.empty()
                             : !(*P)->Applies.isAlways() || !(*P)->Use.empty()))
      return makeError(Path + ": error: 'functions' belongs in a library, and "
                              "'when' and 'use' in a target");
    return P;
  }

  Names LibraryNames;
};

} // namespace

int main(int Argc, char **Argv) {
  if (Argc < 3) {
    errs() << "usage: allocfn-tablegen OUTPUT.cpp PROFILE.yaml...\n";
    return 2;
  }
  std::vector<StringRef> Paths(Argv + 2, Argv + Argc);
  std::vector<StringRef> LibraryNames;
  for (StringRef Path : Paths)
    if (!isTarget(Path))
      LibraryNames.push_back(sys::path::stem(Path));

  // `like` may name an entry of any library. So load what can be loaded until
  // there is no more, and then load each file again beside all the others.
  Loader Files(LibraryNames);
  while (Files.loadRound(Paths, /*Again=*/false)) {
  }
  Files.loadRound(Paths, /*Again=*/true);
  if (!Files.Faults.empty()) {
    errs() << Files.Faults;
    return 1;
  }

  std::error_code Fault;
  raw_fd_ostream Out(Argv[1], Fault);
  if (Fault) {
    errs() << Argv[1] << ": error: " << Fault.message() << "\n";
    return 1;
  }
  Writer(Out).write(Files.Targets, Files.Libraries);
  return 0;
}
