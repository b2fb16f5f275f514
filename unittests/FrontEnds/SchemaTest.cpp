// Holds config/profile.schema.json against the profiles and against the loader,
// which is the authority on the format.

#include "Support/Shell.h"
#include "Support/TestModule.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <yaml-cpp/yaml.h>

#include <set>

using namespace llvm;

namespace allocfn::test {
namespace {

/// Gives scalars the types that an editor gives them, by YAML 1.2's rules.
json::Value toJson(const YAML::Node &Node) {
  if (Node.IsMap()) {
    json::Object Map;
    for (const auto &Pair : Node)
      Map[Pair.first.Scalar()] = toJson(Pair.second);
    return Map;
  }
  if (Node.IsSequence()) {
    json::Array List;
    for (const auto &Element : Node)
      List.push_back(toJson(Element));
    return List;
  }
  if (Node.IsNull())
    return nullptr;
  bool Unquoted = Node.Tag() == "?";
  StringRef Text = Node.Scalar();
  if (int64_t Number = 0; Unquoted && !Text.getAsInteger(0, Number))
    return Number;
  if (Unquoted && (Text == "true" || Text == "false"))
    return Text == "true";
  return Text.str();
}

/// Expects the validator and the loader both to accept, or both to refuse, each
/// profile. The validator first checks the schema itself.
void expectValidity(const std::vector<std::string> &Profiles, bool Valid) {
  REQUIRE("command -v jsonschema", "jsonschema");
  Shell Folder;
  std::string Command = "jsonschema --output pretty";
  for (size_t I = 0; I < Profiles.size(); ++I) {
    Folder.write(utostr(I), formatv("{0}", toJson(YAML::Load(Profiles[I]))));
    Command += " -i " + utostr(I);
  }
  Outcome Result =
      Folder.run(Command + " \"$SOURCE/config/profile.schema.json\"");
  for (size_t I = 0; I < Profiles.size(); ++I) {
    SCOPED_TRACE(Profiles[I].substr(0, 200));
    EXPECT_TRUE(contains(
        Result.Out + Result.Err,
        formatv("[{0}]===({1})", Valid ? "SUCCESS" : "ValidationError", I)
            .str()));
    std::string Faults = toString(Config().addText(Profiles[I], "test.yaml"));
    EXPECT_EQ(Faults.empty(), Valid) << Faults;
  }
}

std::string file(const std::string &Keys) { return "format: 1\n" + Keys; }

std::string entry(const std::string &Keys) {
  return file("family: f\nfunctions: [{declare: 'void *f(void *p, int n)', " +
              Keys + "}]");
}

TEST(Schema, AcceptsEveryShippedProfile) {
  std::vector<std::string> Profiles = {
      readFile(sourcePath("unittests/Inputs/arena.yaml")),
      readFile(sourcePath("unittests/Conformance/rules/pool.yaml"))};
  for (const char *Folder : {"config/targets", "config/libraries"})
    for (const std::string &Path : sourceFiles(Folder))
      Profiles.push_back(readFile(Path));
  expectValidity(Profiles, true);
}

TEST(Schema, AcceptsShortFormsAndEdgeValues) {
  expectValidity(
      {file(""), file("use: glib\ndisable: free"),
       file("use: []\ndisable: []\nfunctions: []\nwhen: {}"),
       file("target: {int: 8, size_t: 128, address-space: 16777215}"),
       file("functions: [{declare: void *f(), kind: alloc, family: f}]"),
       entry("kind: alloc, size: 16, align: 0x10, family: [f]"),
       entry("kind: alloc, symbols: g, symbol-patterns: 'h*'"),
       entry("kind: alloc, when: {os: linux, size_t: [32, 64]}"),
       entry("kind: alloc, touches: []"), entry("kind: alloc, touches: p"),
       entry("kind: free-some"), entry("kind: free-some, releases: p"),
       entry("kind: free, family: [f, g], releases-on-failure: false")},
      true);
}

// The other bad profiles are faulty as YAML or in their C, which a schema does
// not see.
TEST(Schema, RefusesBadProfilesOfTheWrongShape) {
  std::vector<std::string> Profiles;
  for (const char *Name : {"comma_in_flow_map", "misspelled_key",
                           "newer_format", "unknown_library"})
    Profiles.push_back(readFile(
        sourcePath(formatv("unittests/Inputs/bad-profiles/{0}.yaml", Name))));
  expectValidity(Profiles, false);
}

TEST(Schema, RefusesWrongValuesAndMissingKeys) {
  expectValidity({"use: glib",
                  "[]",
                  file("color: red"),
                  file("description:"),
                  file("freestanding: 1"),
                  file("functions: {}"),
                  file("family: []"),
                  file("disable: [[free]]"),
                  file("types: {id: [int]}"),
                  file("when: {size_t: 64}"),
                  file("when: {os: linux-gnu}"),
                  file("when: {os: [linux, '*bsd']}"),
                  file("when: {arch: []}"),
                  file("target: {short: 16}"),
                  file("target: {int: 7}"),
                  file("target: {long: 129}"),
                  file("target: {address-space: all}"),
                  file("functions: [{declare: void *f(), kind: alloc}]"),
                  file("functions: [{kind: alloc, family: f}]"),
                  file("default-alignments: [{bytes: 24}]"),
                  file("size-queries: [{family: f}]"),
                  entry("kind: free, free-operands: n"),
                  entry("size: n"),
                  entry("kind: new"),
                  entry("kind: alloc, size: [n]"),
                  entry("kind: alloc, size: -1"),
                  entry("kind: alloc, local: yes"),
                  entry("kind: alloc, symbols: []"),
                  entry("kind: alloc, symbol-patterns: '*f'"),
                  entry("kind: alloc, symbol-patterns: ['f*g*']"),
                  entry("kind: alloc, when: {int: 32}"),
                  entry("kind: alloc, when: {size_t: wide}")},
                 false);
}

TEST(Schema, RefusesKeysThatContradictEachOther) {
  expectValidity(
      {entry("kind: alloc, family: [f, g]"),
       entry("kind: alloc, releases: p"),
       entry("kind: free, contents: zeroed"),
       entry("kind: free, zeroed-if: n"),
       entry("kind: free, result: return"),
       entry("kind: free, min-size: n"),
       entry("kind: free, copies: p"),
       entry("kind: free, accessible: false"),
       entry("kind: alloc, size: n, min-size: n"),
       entry("kind: alloc, on-zero-size: frees"),
       entry("kind: alloc, emit: always"),
       entry("kind: free, freed-by: g"),
       entry("kind: free, variant: v"),
       entry("kind: alloc, releases-variants: v"),
       entry("kind: free, implied-align: up-to-size"),
       entry("kind: free, emit: always, local: true"),
       entry("kind: alloc, releases-family: g"),
       entry("kind: free, releases-on-failure: true"),
       entry("kind: free-all, pool: p, size: n"),
       entry("kind: free-all, pool: p, align: n"),
       entry("kind: free-some, size: n"),
       entry("kind: free-some, contents: zeroed"),
       entry("kind: free-all, pool: p, releases: p"),
       entry("kind: alloc, contents: zeroed, zeroed-if: n"),
       entry("kind: alloc, lifetime: counted, removable: true"),
       entry("kind: realloc, releases-on-failure: true, removable: true")},
      false);
}

/// Returns the part of the schema at a path such as "properties/when", after
/// following any `$ref`.
json::Object schemaAt(StringRef Path) {
  Expected<json::Value> Root =
      json::parse(readFile(sourcePath("config/profile.schema.json")));
  check(Root.takeError());
  const json::Object *Part = Root->getAsObject();
  for (StringRef Key : split(Path, '/'))
    if (Part && !Key.empty())
      Part = Part->getObject(Key);
  if (!Part)
    throw std::runtime_error("the schema has no " + Path.str());
  return Part->get("$ref") ? schemaAt(field(*Part, "$ref").substr(1)) : *Part;
}

/// Returns the words that the loader offers in place of a wrong one.
std::set<std::string> offeredFor(const std::string &Profile) {
  std::string Faults = toString(Config().addText(Profile, "test.yaml"));
  StringRef List = StringRef(Faults).split("(expected one of: ").second;
  std::set<std::string> Offered;
  for (StringRef Word : split(List.split(')').first, ", "))
    Offered.insert(Word.str());
  return Offered;
}

const std::string EntryPath = "definitions/entry";

TEST(Schema, HasTheLoadersKeysAndDescribesEach) {
  const std::pair<std::string, std::string> Maps[] = {
      {"", file("zzzzzz: 1")},
      {"properties/when", file("when: {zzzzzz: 1}")},
      {"properties/target", file("target: {zzzzzz: 1}")},
      {"properties/size-queries/items", file("size-queries: [{zzzzzz: 1}]")},
      {"properties/default-alignments/items",
       file("default-alignments: [{zzzzzz: 1}]")},
      {EntryPath, entry("kind: alloc, zzzzzz: 1")},
      {"definitions/entry-when", entry("kind: alloc, when: {zzzzzz: 1}")}};
  for (const auto &[Path, Profile] : Maps) {
    std::set<std::string> Keys;
    for (const auto &Property : schemaAt(Path + "/properties")) {
      std::string Key = Property.first.str();
      Keys.insert(Key);
      EXPECT_TRUE(schemaAt(formatv("{0}/properties/{1}", Path, Key).str())
                      .getString("description"))
          << Key;
    }
    EXPECT_EQ(Keys, offeredFor(Profile)) << Path;
  }
}

TEST(Schema, HasTheLoadersWordsAndLibraries) {
  const std::pair<std::string, std::string> Enums[] = {
      {"definitions/library", file("use: zzzzzz")},
      {"properties/on-failure", file("on-failure: zzzzzz")},
      {"properties/lifetime", file("lifetime: zzzzzz")},
      {EntryPath + "/properties/kind", entry("kind: zzzzzz")},
      {EntryPath + "/properties/emit", entry("kind: free, emit: zzzzzz")},
      {EntryPath + "/properties/implied-align",
       entry("kind: alloc, implied-align: zzzzzz")},
      {EntryPath + "/properties/contents",
       entry("kind: alloc, contents: zzzzzz")},
      {EntryPath + "/properties/on-zero-size",
       entry("kind: realloc, on-zero-size: zzzzzz")},
      {EntryPath + "/properties/on-failure",
       entry("kind: alloc, on-failure: zzzzzz")},
      {EntryPath + "/properties/lifetime",
       entry("kind: alloc, lifetime: zzzzzz")}};
  for (const auto &[Path, Profile] : Enums) {
    json::Path::Root Root;
    std::vector<std::string> List;
    ASSERT_TRUE(fromJSON(schemaAt(Path)["enum"], List, Root)) << Path;
    EXPECT_EQ(std::set(List.begin(), List.end()), offeredFor(Profile))
        << "update " << Path << " in config/profile.schema.json";
  }
}

} // namespace
} // namespace allocfn::test
