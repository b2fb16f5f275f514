#include "Modules.h"

#include "Copies.h"
#include "Input.h"
#include "Output.h"
#include "Recompile.h"
#include "Support/Text.h"
#include "Worker.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <deque>
#include <set>

using namespace llvm;

namespace allocfn::tool {
namespace {

using detail::printable;

/// A worker's records besides those of the subcommand, which are letters.
enum InputRecord : char {
  /// The index of the input that follows.
  InputIndex = '#',
  /// None. That input is from a folder, and holds no bitcode.
  NoBitcode = '-',
  /// The two halves of a UnitIdentity, before the records of its module.
  UnitKey = '=',
  UnitDigest = '~',
};

bool isCompiled(StringRef Path) {
  file_magic Magic;
  // What cannot be opened is reported if it has the name of an input.
  if (identify_magic(Path, Magic))
    return is_contained(split(".bc .o .a", ' '), sys::path::extension(Path));
  return Magic == file_magic::bitcode || Magic == file_magic::archive ||
         Magic == file_magic::elf_relocatable ||
         Magic == file_magic::macho_object ||
         Magic == file_magic::coff_object || Magic == file_magic::wasm_object;
}

/// Returns the path from the current folder, if the file is below it.
std::string shortName(StringRef File) {
  SmallString<128> Path;
  SmallString<128> Here;
  if (sys::fs::real_path(File, Path))
    Path = File;
  StringRef Name = Path;
  if (!sys::fs::real_path(".", Here))
    Name.consume_front((Here + "/").str());
  return Name.str();
}

class ModuleLoop {
public:
  ModuleLoop(const Options &Opts, ModuleWork Work, RecordReceiver Receive)
      : Opts(Opts), Work(Work), Receive(Receive) {}

  Status run() {
    addDatabases();
    for (const std::string &Path : Opts.Inputs) {
      if (Path != "-" && sys::fs::is_directory(Path))
        addFolder(Path);
      else
        add(Path, {});
    }
    if (!Names.empty() &&
        forEachInput(
            Names, Sources.size(), Opts.Jobs,
            [&](size_t Index, Report &Findings) { work(Index, Findings); },
            [&](char Tag, StringRef Data) { receive(Tag, Data); }) != Done)
      Result = Unreadable;
    finish();
    return Result;
  }

private:
  struct SearchedFolder {
    std::string Path;
    size_t Files = 0;
    size_t WithoutBitcode = 0;
  };

  /// A file that the user has named has neither.
  struct Origin {
    const Source *ToCompile = nullptr;
    SearchedFolder *FoundIn = nullptr;
  };

  void add(std::string Name, Origin From) {
    Names.push_back(std::move(Name));
    Origins.push_back(From);
  }

  void fail(const Twine &Message) {
    printError(Message);
    Result = Unreadable;
  }

  void addDatabases() {
    std::vector<BuildCommand> Commands;
    for (const std::string &Path : Opts.Databases)
      if (readDatabase(Path, Commands) != Done)
        Result = Unreadable;
    if (Commands.empty())
      return;
    Sources = findSources(Commands);
    if (Sources.empty())
      return fail("the compilation database has no C or C++ source");
    Expected<std::string> Found = findClang();
    if (!Found)
      return fail(llvm::toString(Found.takeError()));
    Clang = *Found;
    StringMap<unsigned> Builds;
    for (const Source &Unit : Sources) {
      std::string Name = shortName(Unit.File);
      if (unsigned Count = ++Builds[Name]; Count > 1)
        Name += "(" + utostr(Count) + ")";
      add(Name, {&Unit, nullptr});
    }
  }

  void addFolder(const std::string &Root) {
    std::set<std::string> Files;
    std::vector<std::string> Unlisted = {Root};
    while (!Unlisted.empty()) {
      std::string Folder = std::move(Unlisted.back());
      Unlisted.pop_back();
      std::error_code Fault;
      for (sys::fs::directory_iterator Next(Folder, Fault, false), End;
           !Fault && Next != End; Next.increment(Fault)) {
        const std::string &Path = Next->path();
        // A link to a folder may lead in a circle.
        if (sys::fs::get_file_type(Path, /*Follow=*/false) ==
            sys::fs::file_type::directory_file)
          Unlisted.push_back(Path);
        else if (sys::fs::is_regular_file(Path) &&
                 (sys::path::extension(Path) == ".ll" || isCompiled(Path)))
          Files.insert(Path);
      }
      if (Fault)
        fail(printable(Folder) + ": " + Fault.message());
    }
    Folders.push_back({Root, Files.size(), 0});
    for (const std::string &Path : Files)
      add(Path, {nullptr, &Folders.back()});
  }

  void work(size_t Index, Report &Findings) const {
    const std::string &Name = Names[Index];
    auto Visit = [&](Module &M) {
      UnitIdentity Unit = identifyUnit(M);
      Findings.add(UnitKey, Unit.Key);
      Findings.add(UnitDigest, Unit.Digest);
      Work(M, Findings);
    };
    Findings.add(InputIndex, utostr(Index));
    if (const Source *Unit = Origins[Index].ToCompile) {
      Expected<std::string> Bitcode = recompile(Clang, *Unit);
      if (!Bitcode)
        return Findings.error(
            printable(Name + ": " + llvm::toString(Bitcode.takeError())));
      return readModules({*Bitcode, Name}, Opts.Target, Findings, Visit);
    }
    if (Origins[Index].FoundIn && isNativeCode(Name))
      return Findings.add(NoBitcode, "");
    readModules(Name, Opts.Target, Findings, Visit);
  }

  void receive(char Tag, StringRef Data) {
    if (Tag == InputIndex)
      Data.getAsInteger(10, Current);
    else if (Tag == NoBitcode)
      ++Origins[Current].FoundIn->WithoutBitcode;
    else if (Tag == UnitKey)
      Key = Data.str();
    else if (Tag == UnitDigest)
      startUnit(Data);
    else if (!InCopy)
      Receive(Tag, Data);
  }

  void startUnit(StringRef Digest) {
    auto [First, IsNew] = Units.try_emplace(Key, Digest.str());
    // The reader of JSON may work on any one of the files that it has named.
    const Origin &From = Origins[Current];
    InCopy = !IsNew && (!Opts.Json || From.ToCompile || From.FoundIn);
    if (InCopy && First->second != Digest)
      Variants.push_back(Current);
  }

  void finish() {
    for (const SearchedFolder &Folder : Folders) {
      if (Folder.WithoutBitcode == Folder.Files)
        fail(printable(Folder.Path) +
             ": there is no bitcode below this directory; use -p with the "
             "build's compile_commands.json");
      else if (Folder.WithoutBitcode > 0)
        printWarning(printable(Folder.Path) + ": " +
                     Twine(Folder.WithoutBitcode) + " of " +
                     Twine(Folder.Files) +
                     " objects and archives hold no bitcode and were skipped");
    }
    if (!Variants.empty())
      printWarning("skipped " + Twine(Variants.size()) +
                   " of the modules, such as " +
                   printable(Names[Variants.front()]) +
                   ", for having the source and symbols of an earlier one, "
                   "although the code differs");
  }

  const Options &Opts;
  ModuleWork Work;
  RecordReceiver Receive;
  Status Result = Done;

  std::string Clang;
  std::vector<Source> Sources;
  std::deque<SearchedFolder> Folders;
  /// One of each for an input.
  std::vector<std::string> Names;
  std::vector<Origin> Origins;

  /// Of the records that are being received.
  size_t Current = 0;
  std::string Key;
  bool InCopy = false;
  /// The digest of the first module of each key.
  StringMap<std::string> Units;
  /// The inputs with a copy whose code is not that of the first.
  std::vector<size_t> Variants;
};

} // namespace

Status forEachModule(const Options &Opts, ModuleWork Work,
                     RecordReceiver Receive) {
  leaveVerifyingToUs();
  return ModuleLoop(Opts, Work, Receive).run();
}

} // namespace allocfn::tool
