#include "Database.h"

#include "Output.h"
#include "Support/Compat.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace allocfn::tool {
namespace {

using detail::makeError;
using detail::printable;

/// Splits as a POSIX shell does, and expands nothing. LLVM's tokenizer would
/// drop the backslashes that a shell keeps inside quotes.
Expected<CommandLine> splitCommand(StringRef Text) {
  CommandLine Words;
  bool InWord = false;
  char Quote = 0;
  for (size_t I = 0; I < Text.size(); ++I) {
    char C = Text[I];
    if (!Quote && isSpace(C)) {
      InWord = false;
      continue;
    }
    if (!std::exchange(InWord, true))
      Words.emplace_back();
    if (C == '\\' && I + 1 < Text.size() && Quote != '\'' &&
        (!Quote || StringRef("\"\\$`").contains(Text[I + 1])))
      Words.back() += Text[++I];
    else if (Quote && C == Quote)
      Quote = 0;
    else if (!Quote && (C == '"' || C == '\''))
      Quote = C;
    else
      Words.back() += C;
  }
  if (Quote)
    return makeError("its \"command\" has a quote that is not closed");
  return Words;
}

Expected<CommandLine> wordsOf(const json::Object &Entry) {
  if (const json::Value *Arguments = Entry.get("arguments")) {
    CommandLine Words;
    json::Path::Root Unused;
    if (!fromJSON(*Arguments, Words, Unused))
      return makeError("its \"arguments\" are not a list of strings");
    return Words;
  }
  if (auto Command = Entry.getString("command"))
    return splitCommand(*Command);
  return makeError("it has neither \"arguments\" nor a \"command\"");
}

/// Keeps `..`, which may lead out of a symbolic link.
std::string resolve(StringRef Folder, StringRef Path) {
  SmallString<128> Whole(sys::path::is_absolute(Path) ? "" : Folder);
  sys::path::append(Whole, Path);
  sys::path::remove_dots(Whole);
  return Whole.str().str();
}

Expected<BuildCommand> readEntry(const json::Value &Value, StringRef Home) {
  const json::Object *Entry = Value.getAsObject();
  if (!Entry)
    return makeError("it is not an object");
  auto Folder = Entry->getString("directory");
  auto File = Entry->getString("file");
  if (!Folder || !File)
    return makeError("it needs the strings \"directory\" and \"file\"");
  Expected<CommandLine> Words = wordsOf(*Entry);
  if (!Words)
    return Words.takeError();
  if (Words->empty())
    return makeError("its command is empty");
  BuildCommand Command;
  Command.Folder = resolve(Home, *Folder);
  Command.File = resolve(Command.Folder, *File);
  Command.Words = std::move(*Words);
  return Command;
}

/// LLVM's parser recurses without a limit.
bool nestsTooDeeply(StringRef Text) {
  constexpr int MostLevels = 64;
  int Level = 0;
  bool InString = false;
  for (size_t I = 0; I < Text.size() && Level <= MostLevels; ++I) {
    char C = Text[I];
    if (C == '\\')
      ++I;
    else if (C == '"')
      InString = !InString;
    else if (!InString && (C == '[' || C == '{'))
      ++Level;
    else if (!InString && (C == ']' || C == '}'))
      --Level;
  }
  return Level > MostLevels;
}

Expected<json::Value> parseDatabase(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return makeError(File.getError().message() +
                     "; get one with cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, "
                     "meson setup, or bear -- make");
  StringRef Text = (*File)->getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  if (nestsTooDeeply(Text))
    return makeError("it nests far deeper than a compilation database");
  Expected<json::Value> Parsed = json::parse(Text);
  if (!Parsed)
    return makeError("invalid JSON: " + llvm::toString(Parsed.takeError()));
  if (!Parsed->getAsArray())
    return makeError("a compilation database is a JSON list");
  if (Parsed->getAsArray()->empty())
    return makeError("it lists no command; bear records only what is rebuilt, "
                     "so clean the build first");
  return Parsed;
}

/// A response file, and those that it names, are relative to the command's
/// folder. Returns to \p Here.
void expandAll(MutableArrayRef<BuildCommand> Commands, StringRef Here) {
  auto IsResponseFile = [](StringRef Word) {
    return compat::startsWith(Word, "@");
  };
  std::vector<std::string> Missing;
  for (BuildCommand &Command : Commands) {
    if (none_of(Command.Words, IsResponseFile) ||
        sys::fs::set_current_path(Command.Folder))
      continue;
    Command.Words = expandResponseFiles(Command.Words);
    auto Left = find_if(Command.Words, IsResponseFile);
    if (Left != Command.Words.end())
      Missing.push_back(resolve(Command.Folder, Left->substr(1)));
  }
  if (std::error_code Fault = sys::fs::set_current_path(Here))
    printWarning("cannot return to " + printable(Here) + ": " +
                 Fault.message());
  // CMake names some that only the build writes, and that most sources can do
  // without.
  if (!Missing.empty())
    printWarning("cannot read the response file of " + Twine(Missing.size()) +
                 " of the commands, such as " + printable(Missing.front()) +
                 "; going on without those flags");
}

} // namespace

Status readDatabase(StringRef Path, std::vector<BuildCommand> &Commands) {
  SmallString<128> Name(Path);
  if (sys::fs::is_directory(Name))
    sys::path::append(Name, "compile_commands.json");
  auto Complain = [&](const Twine &Where, Error Fault) {
    printError(printable(Name) + Where + ": " +
               printable(llvm::toString(std::move(Fault))));
    return Unreadable;
  };
  SmallString<128> Here;
  if (std::error_code Fault = sys::fs::current_path(Here))
    return Complain("", errorCodeToError(Fault));
  Expected<json::Value> Entries = parseDatabase(Name);
  if (!Entries)
    return Complain("", Entries.takeError());

  std::string Home = resolve(Here, sys::path::parent_path(Name));
  size_t Before = Commands.size();
  size_t Number = 0;
  Status Result = Done;
  for (const json::Value &Entry : *Entries->getAsArray()) {
    ++Number;
    if (Expected<BuildCommand> Command = readEntry(Entry, Home))
      Commands.push_back(std::move(*Command));
    else
      Result = Complain(": entry " + Twine(Number), Command.takeError());
  }
  expandAll(MutableArrayRef<BuildCommand>(Commands).drop_front(Before), Here);
  return Result;
}

} // namespace allocfn::tool
