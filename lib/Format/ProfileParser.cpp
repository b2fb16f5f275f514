#include "Format/ProfileParser.h"

#include "Format/EntryReader.h"
#include "Format/FactReader.h"
#include "Format/Keys.h"
#include "Format/Like.h"
#include "Format/Limits.h"
#include "Format/TargetReader.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace allocfn::detail {

using Shape = YamlNode::Shape;

std::string unknownLibraryMessage(StringRef Name, Names Libraries) {
  std::string Hint = didYouMean(Name, Libraries);
  return "unknown library " + inQuotes(Name) +
         (Hint.empty() ? expectedOneOf(Name, Libraries) : Hint);
}

/// A later format may mean anything by its other keys, so this comes first.
static bool isNewerFormat(const YamlNode &Root, Diagnostics &Diags) {
  Diagnostics Ignored;
  const YamlNode *Format = Fields(Root, "", {}, Ignored).node("format");
  APInt Number;
  if (!Format || StringRef(Format->Text).getAsInteger(10, Number) ||
      Number.ule(1))
    return false;
  Diags.error(Format->At, "format " + inQuotes(Format->Text) +
                              " is newer than this allocfn, which reads "
                              "format 1; upgrade allocfn");
  return true;
}

static void readTypes(const Fields &File, TypeScope &Types) {
  const YamlNode *Node = File.node("types");
  if (!Node)
    return;
  if (Node->Kind == Shape::Null) {
    File.error("types", "'types' has no value; expected a map such as "
                        "{gfp_t: unsigned}");
    return;
  }
  Fields Map(*Node, "'types'", {}, File.diagnostics());
  SmallVector<StringRef, 8> Defined;
  for (StringRef Name : Map.keys()) {
    try {
      if (std::optional<StringRef> Text = Map.text(Name, "a C type")) {
        Types.define(Name, *Text);
        Defined.push_back(Name);
      }
    } catch (const SyntaxError &Fault) {
      Map.error(Name, Fault.Message);
    }
  }
  for (StringRef Name : Defined) {
    try {
      Types.resolve(Name);
    } catch (const SyntaxError &Fault) {
      Map.error(Name, Fault.Message);
    }
  }
}

/// Returns a text that is equal for entries that fit the same calls.
static std::string shapeOf(const Entry &E) {
  std::string Text = E.Type.spell([](CType Type) {
    return utostr(static_cast<unsigned>(Type.Kind)) + ":" + utostr(Type.Bits);
  });
  const When &W = E.Applies;
  for (Names List : {W.Arch, W.Vendor, W.OS, W.Env})
    Text += ";" + join(List, ",");
  for (unsigned Bits : W.SizeBits)
    Text += "," + utostr(Bits);
  if (const std::optional<Condition> &Test = E.OnlyIf)
    Text += ";" + utostr(Test->Parameter) + "&" +
            utostr(Test->Mask.value_or(0)) + (Test->IfZero ? "==" : "!=") +
            utostr(Test->Value);
  return Text + (E.IsHook ? ";hook\n" : "\n");
}

static ArrayRef<YamlNode> elementsOf(const Fields &File, StringRef Key) {
  const YamlNode *List = File.node(Key);
  if (List && List->Kind == Shape::List)
    return List->Children;
  if (List)
    File.error(Key, inQuotes(Key) + " must be a list of entries, each starting "
                                    "with '- ', or []");
  return {};
}

static ArrayRef<SizeQuery> readSizeQueries(const EntryContext &In) {
  SmallVector<SizeQuery, 0> Queries;
  for (const YamlNode &Node : elementsOf(In.File, "size-queries"))
    if (std::optional<SizeQuery> Query = readSizeQuery(Node, In))
      Queries.push_back(*Query);
  return In.Memory.save(Queries);
}

static ArrayRef<DefaultAlignment> readAlignments(const EntryContext &In) {
  SmallVector<DefaultAlignment, 0> All;
  for (const YamlNode &Node : elementsOf(In.File, "default-alignments")) {
    Fields Map(Node, "an alignment", {"when", "bytes"}, In.File.diagnostics());
    std::optional<unsigned> Bytes = Map.number("bytes", 1, 4096);
    if (!Map.has("bytes") || (Bytes && !isPowerOf2_32(*Bytes)))
      Map.error("bytes", "'bytes' must be a power of two");
    All.push_back({readWhen(Map, WhenOf::Entry, In.Memory), Bytes.value_or(1)});
  }
  return In.Memory.save(All);
}

/// Finds the keys of one entry that bear on the others, wherever they stand.
static void surveyEntries(EntryContext &In) {
  const YamlNode *List = In.File.node("functions");
  if (!List)
    return;
  // readEntries reports the faults.
  Diagnostics Ignored;
  for (const YamlNode &Node : List->Children) {
    Fields Map(Node, "", {}, Ignored);
    In.Defaults.FileNamesFrees |= Map.has("emit") || Map.has("freed-by");
    if (!Map.has("releases-variants"))
      continue;
    for (const Item &Family : Map.names("family"))
      In.FamiliesWithVariants.insert(Family.Text);
    if (!Map.has("family") && !Map.has("like"))
      for (StringRef Family : In.Defaults.Families)
        In.FamiliesWithVariants.insert(Family);
  }
}

static bool hasLike(const YamlNode &Node) {
  Diagnostics Ignored;
  return Fields(Node, "", {}, Ignored).has("like");
}

static ArrayRef<Entry> readEntries(const EntryContext &In,
                                   const Precedents &Earlier) {
  ArrayRef<YamlNode> Nodes = elementsOf(In.File, "functions");
  SmallVector<Entry, 0> Entries;
  Entries.reserve(Nodes.size());
  StringMap<unsigned> Lines;
  auto Add = [&](const Entry &E, Position At) {
    std::string Shape = shapeOf(E);
    for (StringRef Symbol : concat<const StringRef>(E.Symbols, E.Patterns)) {
      auto [First, New] = Lines.try_emplace(Shape + Symbol.str(), At.Line);
      if (!New)
        In.File.diagnostics().error(
            At, "duplicate entry: " + inQuotes(Symbol) +
                    " is declared twice with this prototype" +
                    (E.OnlyIf ? " and 'only-if'" : "") + ", first at line " +
                    Twine(First->second));
    }
    Entries.push_back(E);
  };
  size_t Borrowed = 0;
  for (const YamlNode &Node : Nodes) {
    if (!hasLike(Node)) {
      if (std::optional<Entry> E = readEntry(Node, In))
        Add(*E, Node.At);
      continue;
    }
    SmallVector<Entry, 1> Like = readLike(Node, In, Entries, Earlier);
    for (const Entry &E : Like)
      Add(E, Node.At);
    Borrowed += std::max<size_t>(Like.size(), 1);
    if (Borrowed > limits::LikeEntries) {
      In.File.diagnostics().error(
          Node.At, "'like' makes too many entries: the limit is " +
                       Twine(limits::LikeEntries));
      break;
    }
  }
  return In.Memory.save(Entries);
}

static void readFile(const Fields &File, Names Libraries, Precedents Earlier,
                     Profile &P, Arena &Memory) {
  if (!File.has("format"))
    File.error("format", "the profile needs 'format: 1'");
  std::optional<StringRef> Format = File.text("format", "1");
  if (Format && *Format != "1")
    File.error("format", "'format' must be 1, not " + inQuotes(*Format));

  if (std::optional<StringRef> Text = File.text("description", "one line"))
    P.Description = Memory.save(printable(*Text));
  P.Applies = readWhen(File, WhenOf::File, Memory);
  SmallVector<Item, 2> Use = File.names("use");
  for (const auto &[Name, At] : Use)
    if (!is_contained(Libraries, Name))
      File.diagnostics().error(At, unknownLibraryMessage(Name, Libraries));
  P.Use = Memory.saveNames(Use);
  SmallVector<Item, 2> Disable = File.names("disable");
  for (const auto &[Name, At] : Disable)
    if (Name.count('*') == 1 && Name.front() != '*')
      File.diagnostics().error(At, "'disable' takes whole symbols, and " +
                                       inQuotes(Name) +
                                       " looks like a pattern");
  P.Disable = Memory.saveNames(Disable);
  P.Freestanding = File.boolean("freestanding").value_or(false);
  P.Suggested = File.boolean("suggested").value_or(true);
  P.Target = readTargetFacts(File);
  TypeScope Types;
  readTypes(File, Types);
  EntryContext In{File, {}, Types, Memory, {}};
  In.Defaults.Source = P.Name;
  readFacts(File, nullptr, Memory, In.Defaults);
  surveyEntries(In);
  Earlier.ask(P.Use);
  P.Entries = readEntries(In, Earlier);
  P.SizeQueries = readSizeQueries(In);
  P.Alignments = readAlignments(In);
}

/// \p Root is nothing after a fault in the YAML itself.
static std::shared_ptr<const Profile>
readProfile(const std::optional<YamlNode> &Root, StringRef Name,
            Names Libraries, const Precedents &Earlier, Diagnostics &Diags) {
  struct Owner {
    Arena Memory;
    Profile Value;
  };
  auto Owned = std::make_shared<Owner>();
  Owned->Value.Name = Owned->Memory.save(Name);
  if (Root && !isNewerFormat(*Root, Diags)) {
    Fields File(*Root, "a profile", fileKeys(), Diags);
    if (File.isSound())
      readFile(File, Libraries, Earlier, Owned->Value, Owned->Memory);
  }
  return {Owned, &Owned->Value};
}

Expected<std::shared_ptr<const Profile>>
parseProfile(StringRef Text, StringRef Name, Names Libraries,
             const Precedents &Earlier) {
  Diagnostics Diags;
  std::shared_ptr<const Profile> P =
      readProfile(readYaml(Text, Diags), Name, Libraries, Earlier, Diags);
  if (Error Faults = Diags.take(Name))
    return Faults;
  return P;
}

Expected<std::shared_ptr<const Profile>>
makeLikeProfile(StringRef Symbol, StringRef Existing,
                const Precedents &Earlier) {
  if (Symbol.trim().empty() || Existing.trim().empty())
    return makeError("a name cannot be empty");
  auto Text = [](StringRef Value) {
    return YamlNode{Shape::Scalar, false, true, false, {}, Value.str(), {}};
  };
  auto Group = [](Shape Kind, std::vector<YamlNode> Children) {
    return YamlNode{Kind, false, false, false, {}, "", std::move(Children)};
  };
  YamlNode Like =
      Group(Shape::Map, {Text("symbols"), Group(Shape::List, {Text(Symbol)}),
                         Text("like"), Text(Existing)});
  YamlNode Root =
      Group(Shape::Map, {Text("format"), Text("1"), Text("functions"),
                         Group(Shape::List, {Like})});
  Diagnostics Diags;
  std::shared_ptr<const Profile> P =
      readProfile(Root, "like " + printable(Existing), {}, Earlier, Diags);
  if (Diags.count() != 0)
    return makeError(Diags.firstMessage());
  return P;
}

/// Stops just past the size limit, since a pipe or device may never end.
static Error readUpToLimit(sys::fs::file_t File, std::string &Text) {
  char Chunk[16384];
  while (Text.size() <= limits::FileBytes) {
    Expected<size_t> Count = sys::fs::readNativeFile(File, Chunk);
    if (!Count || *Count == 0)
      return Count.takeError();
    Text.append(Chunk, *Count);
  }
  return Error::success();
}

Expected<std::shared_ptr<const Profile>>
loadProfile(StringRef Path, Names Libraries, const Precedents &Earlier) {
  std::string Text;
  Expected<sys::fs::file_t> File = sys::fs::openNativeFileForRead(Path);
  Error Fault = File ? readUpToLimit(*File, Text) : File.takeError();
  if (File)
    (void)sys::fs::closeFile(*File);
  if (Fault)
    return makeError(printable(Path) + ": error: cannot read the profile: " +
                     llvm::toString(std::move(Fault)));
  return parseProfile(Text, Path, Libraries, Earlier);
}

} // namespace allocfn::detail
