// `allocfn cc` and `allocfn c++`: clang with the tracer and a sanitizer, or
// with the analyzer's plugin.
//
// Only clang's driver knows whether its arguments compile, link or do neither.
// So it is asked first, with -###, and then gets the flags that its jobs need.

#include "Clang.h"
#include "Commands.h"
#include "Output.h"
#include "Support/Compat.h"
#include "Support/Text.h"
#include "allocfn/Recognizer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/Path.h"

#include <cstdlib>
#include <fcntl.h>

using namespace llvm;

namespace allocfn::tool {
namespace {

constexpr const char *CompilerUsage =
    R"(usage: allocfn cc  [--config FILE] [--use LIB[,LIB]] ARGUMENT...
       allocfn c++ [--config FILE] [--use LIB[,LIB]] ARGUMENT...

Runs clang on the arguments, with the tracer and AddressSanitizer, or with the
sanitizer that they name. With --analyze it tells Clang's static analyzer about
the profile instead. It serves as CC or CXX.
)";

bool hasPrefixed(ArrayRef<std::string> Words, StringRef Prefix) {
  return any_of(
      Words, [&](StringRef Word) { return compat::startsWith(Word, Prefix); });
}

bool hasAnyOf(ArrayRef<std::string> Words, ArrayRef<StringRef> Wanted) {
  return any_of(Words,
                [&](StringRef Word) { return is_contained(Wanted, Word); });
}

/// Returns where the plugins and the runtime are, relative to this program, so
/// that an installation may be moved.
std::string findLibraryFolder(const char *Argv0) {
  static int Anchor;
  std::string Program = sys::fs::getMainExecutable(Argv0, &Anchor);
  SmallString<128> Folder;
  for (const char *Relative : {"../lib", ALLOCFN_BIN_TO_LIB}) {
    Folder = sys::path::parent_path(Program);
    sys::path::append(Folder, Relative);
    sys::path::remove_dots(Folder, /*remove_dot_dot=*/true);
    if (sys::fs::exists(Folder + "/AllocFnPlugin.so"))
      break;
  }
  return Folder.str().str();
}

/// A build runs its compiler in folders below the one where the user named the
/// profile, so those above this one are searched too.
Expected<std::string> findProfile(StringRef Name) {
  if (Name == "-")
    return detail::makeError("a compiler's profile cannot be '-', since each "
                             "source reads it again; give --config a file");
  if (sys::path::is_absolute(Name))
    return Name.str();
  SmallString<128> Here;
  if (std::error_code Fault = sys::fs::real_path(".", Here))
    return createFileError(".", Fault);
  for (StringRef Folder = Here; !Folder.empty();
       Folder = sys::path::parent_path(Folder)) {
    SmallString<128> Path(Folder);
    sys::path::append(Path, Name);
    sys::path::remove_dots(Path);
    if (sys::fs::exists(Path))
      return Path.str().str();
  }
  return detail::makeError("the profile " + detail::inQuotes(Name) +
                           " is not in " + detail::printable(Here) +
                           " or a folder above it; give --config its absolute "
                           "path");
}

/// The plugins split their parameters at `;` and trim them. A file whose name
/// would not survive that is left open for clang.
std::string spellForPlugin(const std::string &Path) {
  if (!StringRef(Path).contains(';') && StringRef(Path).trim() == Path)
    return Path;
  return "/dev/fd/" + itostr(open(Path.c_str(), O_RDONLY));
}

bool hasVirtualSlot(const Config &C) {
  Recognizer R(Triple(sys::getDefaultTargetTriple()), DataLayout(""), C);
  return any_of(R.allEntries(), [](const HeapFunction &E) {
    return E.isHook() && E.symbol().contains("->vtable");
  });
}

class Wrapper {
public:
  explicit Wrapper(const char *Argv0) : Libraries(findLibraryFolder(Argv0)) {}

  /// Returns only if clang has not taken this process over.
  Status run(bool IsCxx, ArrayRef<const char *> Words) {
    if (Status Early = takeOptions(Words); Early != Done)
      return Early;
    Expected<std::string> Path = findClang();
    if (!Path)
      return fail(Path.takeError());
    Clang = {*Path};
    if (IsCxx)
      Clang.emplace_back("--driver-mode=g++");

    CommandLine Expanded = expandResponseFiles(Arguments);
    Analyzes = is_contained(Expanded, "--analyze");
    // A makefile that is written for GCC names GCC's warnings, often with
    // -Werror.
    Defaults = {"-Wno-unknown-warning-option"};
    if (!Analyzes && !hasPrefixed(Expanded, "-fsanitize="))
      Defaults.emplace_back("-fsanitize=address");
    // Clang would put each report's path only in a .plist in the current
    // folder.
    if (Analyzes && !hasPrefixed(Expanded, "-o") &&
        !hasPrefixed(Expanded, "--output"))
      Defaults.insert(Defaults.end(), {"--analyzer-output", "text"});
    if (Error Fault = askDriver())
      return fail(std::move(Fault));
    if (!FrontEnds.empty())
      if (Status Early = loadProfiles(); Early != Done)
        return Early;
    if (Error Fault = addCompileFlags())
      return fail(std::move(Fault));
    if (Error Fault = addLinkFlags())
      return fail(std::move(Fault));
    // ccache sets this for the programs that it runs.
    if (std::getenv("CCACHE_DISABLE") && onlyPreprocesses())
      return preprocessForCache();
    return fail(execute(command()));
  }

private:
  static Status fail(Error Fault) {
    printError(llvm::toString(std::move(Fault)));
    return Unreadable;
  }

  Status takeOptions(ArrayRef<const char *> Words) {
    for (size_t I = 0; I < Words.size(); ++I) {
      StringRef Word = Words[I];
      auto [Option, Value] = Word.split('=');
      bool ValueIsNext = Option == Word && I + 1 < Words.size();
      if (ValueIsNext)
        Value = Words[I + 1];
      // Clang has a --config too.
      if (Option != "--use" &&
          (Option != "--config" || compat::endsWith(Value, ".cfg"))) {
        Arguments.push_back(Word.str());
        continue;
      }
      if (Value.empty()) {
        printError(Option + " needs a value");
        return WrongUsage;
      }
      I += ValueIsNext;
      if (Option == "--config") {
        Profiles.push_back(Value.str());
        continue;
      }
      for (StringRef Library : split(Value, ',')) {
        if (Error Fault = Configuration.use(Library.trim())) {
          printError(llvm::toString(std::move(Fault)));
          return WrongUsage;
        }
        Parameters.push_back("use=" + Library.trim().str());
      }
    }
    return Done;
  }

  /// None of our flags may draw a warning, which -Werror would make an error.
  CommandLine command() const {
    CommandLine Words = Clang;
    auto AddQuietly = [&](const CommandLine &Flags) {
      if (Flags.empty())
        return;
      Words.emplace_back("--start-no-unused-arguments");
      append_range(Words, Flags);
      Words.emplace_back("--end-no-unused-arguments");
    };
    auto OptionsEnd = find(Arguments, "--");
    AddQuietly(Defaults);
    Words.insert(Words.end(), Arguments.begin(), OptionsEnd);
    AddQuietly(Overrides);
    Words.insert(Words.end(), OptionsEnd, Arguments.end());
    return Words;
  }

  /// Wrong arguments give no job. The real run then says what is wrong.
  Error askDriver() {
    // This flag goes to the linker alone, and does not by itself cause a link.
    std::string Mark = "-L" + Libraries;
    CommandLine Question = command();
    Question.insert(Question.begin() + 1, {"-###", "-Qunused-arguments", Mark});
    Expected<Captured> Answer = capture(Question);
    if (!Answer)
      return Answer.takeError();
    for (CommandLine &Job : parseJobs(Answer->Err)) {
      if (is_contained(Job, "-cc1"))
        FrontEnds.push_back(std::move(Job));
      else if (is_contained(Job, Mark))
        Link = std::move(Job);
    }
    return Error::success();
  }

  /// The plugin would report a bad profile once for each source, and not at all
  /// for a source that is only preprocessed.
  Status loadProfiles() {
    for (std::string &Profile : Profiles) {
      Expected<std::string> Path = findProfile(Profile);
      if (!Path)
        return fail(Path.takeError());
      Profile = *Path;
      if (Error Faults = Configuration.addFile(Profile)) {
        errs() << llvm::toString(std::move(Faults)) << "\n";
        return Unreadable;
      }
      Parameters.push_back("config=" + spellForPlugin(Profile));
      Overrides.insert(Overrides.end(),
                       {"-Xclang", "-fdepfile-entry=" + Profile});
    }
    return Done;
  }

  Error requireLibrary(StringRef Name, const Twine &Remedy) const {
    if (sys::fs::exists(Libraries + "/" + Name))
      return Error::success();
    return detail::makeError("there is no " + Name + " in " +
                             detail::printable(Libraries) + "; " + Remedy);
  }

  void setPluginOptions() const {
    CommandLine All;
    if (!Analyzes)
      All.emplace_back("trace");
    if (const char *Inherited = std::getenv("ALLOCFN_OPTIONS"))
      for (StringRef Parameter : split(Inherited, ';'))
        if (Parameter.trim() != "trace")
          All.push_back(Parameter.str());
    append_range(All, Parameters);
    setenv("ALLOCFN_OPTIONS", join(All, ";").c_str(), /*overwrite=*/1);
  }

  Error addCompileFlags() {
    if (FrontEnds.empty())
      return Error::success();
    setPluginOptions();
    if (Analyzes) {
      Overrides.push_back("-fplugin=" + Libraries + "/AllocFnClang.so");
      return requireLibrary("AllocFnClang.so",
                            "install the package libclang-22-dev, and build "
                            "allocfn again with LLVM 22");
    }
    Overrides.push_back("-fpass-plugin=" + Libraries + "/AllocFnPlugin.so");
    // The sanitizers record a block's stack by its frame pointers.
    Overrides.emplace_back("-fno-omit-frame-pointer");
    // An assembler source is only preprocessed here, and may have its own
    // lines.
    if (any_of(FrontEnds, [](const CommandLine &Job) {
          return !is_contained(Job, "-E") &&
                 !hasPrefixed(Job, "-debug-info-kind=");
        }))
      Overrides.emplace_back("-gline-tables-only");
    // With these a virtual call names its class. They would also let a linker
    // that gets bitcode assume that it sees every override.
    if (!Profiles.empty() && hasVirtualSlot(Configuration) &&
        none_of(FrontEnds, [](const CommandLine &Job) {
          return hasAnyOf(Job, {"-emit-llvm", "-emit-llvm-bc"});
        }))
      Overrides.insert(Overrides.end(), {"-Xclang", "-fwhole-program-vtables",
                                         "-Xclang", "-flto-unit"});
    return requireLibrary("AllocFnPlugin.so",
                          "build all of allocfn, with an LLVM that has a "
                          "shared libLLVM");
  }

  Error addLinkFlags() {
    if (Link.empty() || Analyzes)
      return Error::success();
    // The final link adds the runtimes, and must not find them here as well.
    if (hasAnyOf(Link, {"-r", "-i", "-Ur", "--relocatable"})) {
      Overrides.emplace_back("-fno-sanitize=all");
      if (!FrontEnds.empty())
        for (const std::string &Word : FrontEnds.front())
          if (compat::startsWith(Word, "-fsanitize"))
            Overrides.insert(Overrides.end(), {"-Xclang", Word});
      return Error::success();
    }
    for (StringRef Word : Link)
      if (compat::startsWith(sys::path::filename(Word), "libclang_rt.") &&
          sys::path::is_absolute(Word) && !sys::fs::exists(Word))
        return detail::makeError(
            "clang's runtime " + detail::printable(Word) +
            " is missing; install the package libclang-rt-" +
            Twine(compat::LLVMMajor) + "-dev");
    Overrides.insert(Overrides.end(), {"-L" + Libraries, "-lallocfn-trace"});
    // A shared library gets the sanitizer's symbols from its program.
    if (hasAnyOf(Link, {"-shared", "--shared"}) &&
        hasAnyOf(Link, {"--no-undefined", "-no-undefined", "defs", "-zdefs"}))
      Overrides.emplace_back("-Wl,--unresolved-symbols=ignore-all");
    return requireLibrary("liballocfn-trace-runtime.a",
                          "build all of allocfn, on Linux");
  }

  bool onlyPreprocesses() const {
    return FrontEnds.size() == 1 && is_contained(FrontEnds.front(), "-E") &&
           is_contained(Arguments, "-E") &&
           !hasAnyOf(FrontEnds.front(), {"-P", "-dM"});
  }

  /// ccache reuses an object while the preprocessed source and the files in its
  /// line markers stay the same. So each profile gets a marker, and its digest.
  Status preprocessForCache() const {
    Expected<Captured> Run = capture(command());
    if (!Run)
      return fail(Run.takeError());
    // Let clang itself fail, in its own way.
    if (Run->WaitStatus != 0)
      return fail(execute(command()));
    errs() << Run->Err;
    const CommandLine &Job = FrontEnds.front();
    StringRef Output = *std::next(find(Job, "-o"));
    std::error_code Fault;
    raw_fd_ostream Out(Output, Fault, sys::fs::OF_Append);
    if (Fault)
      return fail(createFileError(Output, Fault));
    Out << Run->Out;
    for (const std::string &Profile : Profiles)
      if (ErrorOr<MD5::MD5Result> Sum = sys::fs::md5_contents(Profile))
        Out << "# 1 \"" << Profile << "\"\n/* " << Sum->digest() << " */\n";
    return Done;
  }

  /// The folder of the plugins and the runtime.
  std::string Libraries;
  std::vector<std::string> Profiles;
  Config Configuration;
  /// For ALLOCFN_OPTIONS.
  std::vector<std::string> Parameters;
  bool Analyzes = false;

  /// The command has these four parts. A later flag wins over an earlier one.
  CommandLine Clang;
  CommandLine Defaults;
  CommandLine Arguments;
  CommandLine Overrides;

  /// The driver's jobs. Link is empty if there is none.
  std::vector<CommandLine> FrontEnds;
  CommandLine Link;
};

} // namespace

Status runCompiler(ArrayRef<const char *> Words) {
  if (Words.size() == 3 && StringRef(Words[2]) == "--help") {
    outs() << CompilerUsage;
    return Done;
  }
  return Wrapper(Words[0]).run(StringRef(Words[1]) == "c++",
                               Words.drop_front(2));
}

} // namespace allocfn::tool
