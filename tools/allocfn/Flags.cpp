// A flag is kept only if it is of a kind that bears on the meaning. So
// launchers, outputs, depfiles, warnings, and options unknown here all go, with
// their values.

#include "Flags.h"

#include "Output.h"
#include "Support/Compat.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

#include <set>

using namespace llvm;

namespace allocfn::tool {
namespace {

// Each list has a space between its words.

/// The value is joined to these, or is the next word.
constexpr StringLiteral KeptWithValue =
    "-D -U -I -F -imacros -isystem -iquote -idirafter -isysroot -iprefix "
    "-iwithprefix -iwithprefixbefore -iframework -cxx-isystem --sysroot "
    "--define-macro --include-directory -target";
constexpr StringLiteral KeptPrefixes =
    "-f -m -std --std -ansi -trigraphs -pthread -undef -nostdinc -nostdlibinc "
    "--target= --gcc-toolchain= --gcc-install-dir=";

/// The exceptions among those, which write files, load code, instrument, change
/// how clang reports, or are for a later step.
constexpr StringLiteral DroppedPrefixes =
    "-fsave- -foptimization-record -ftime- -fproc-stat -fcrash- -fdump- "
    "-fstack-usage -fmodules -fmodule-output -fpch- -fplugin -fpass-plugin "
    "-fsanitize -fprofile -fcs-profile -fauto-profile -fcoverage "
    "-ftest-coverage -finstrument- -fxray- -fmemory-profile -flto -fthin "
    "-ffat-lto -fembed-bitcode -fwhole-program -fvirtual-function-elimination "
    "-fdebug- -ffile-prefix-map -ffile-compilation-dir -fdiagnostics- -fcolor- "
    "-fmessage-length -fsyntax-only -foffload -fopenmp-targets -framework "
    "-filelist -force_load -mthread-model -meabi";

bool isIn(StringRef List, StringRef Word) {
  return is_contained(split(List, ' '), Word);
}

bool startsWithOneOf(StringRef List, StringRef Word) {
  return any_of(split(List, ' '), [&](StringRef Prefix) {
    return compat::startsWith(Word, Prefix);
  });
}

/// Opens the flags that are passed on to the front end, and removes those that
/// are for other programs.
CommandLine unwrap(ArrayRef<std::string> Words) {
  CommandLine Plain;
  for (size_t I = 0; I < Words.size(); ++I) {
    StringRef Word = Words[I];
    if (Word.consume_front("-Wp,")) {
      for (StringRef Part : split(Word, ','))
        Plain.push_back(Part.str());
    } else if (Word == "-mllvm" || compat::startsWith(Word, "-X")) {
      if (++I < Words.size() && isIn("-Xclang -Xpreprocessor", Word))
        Plain.push_back(Words[I]);
    } else {
      Plain.push_back(Word.str());
    }
  }
  return Plain;
}

/// Returns the value of the last \p Option, joined or not.
StringRef lastValue(ArrayRef<std::string> Words, StringRef Option) {
  StringRef Value;
  for (size_t I = 0; I < Words.size(); ++I)
    if (StringRef Word = Words[I]; Word.consume_front(Option))
      Value = Word.empty() && I + 1 < Words.size() ? Words[++I] : Word;
  return Value;
}

struct Driver {
  /// What follows the compiler, and so any launcher.
  ArrayRef<std::string> Arguments;
  StringRef Program;
  /// Of a cross compiler, or empty.
  StringRef Target;
  bool IsCxx = false;
};

Driver findDriver(ArrayRef<std::string> Words) {
  static const Regex Name(
      R"(^((.*)-)?(cc|gcc|clang|(c|g|clang)\+\+)(-[^-]+)*(\.exe)?$)");
  for (size_t I = 0; I < Words.size() && !compat::startsWith(Words[I], "-");
       ++I) {
    SmallVector<StringRef, 8> Parts;
    if (!Name.match(sys::path::filename(Words[I]), &Parts))
      continue;
    bool IsTarget = Triple(Parts[2]).getArch() != Triple::UnknownArch;
    return {Words.drop_front(I + 1), Words[I], IsTarget ? Parts[2] : "",
            !Parts[4].empty()};
  }
  return {Words.drop_front(), Words.front(), "", false};
}

/// Returns nothing for a language that is not known here.
StringRef languageOf(const BuildCommand &Command, const Driver &Compiler) {
  // An -x speaks only of the files after it.
  ArrayRef<std::string> Before = Compiler.Arguments;
  while (!Before.empty() && sys::path::filename(Before.back()) !=
                                sys::path::filename(Command.File))
    Before = Before.drop_back();
  StringRef Named =
      lastValue(Before.empty() ? Compiler.Arguments : Before, "-x");
  // Other compilers have options such as -xHost.
  if (startsWithOneOf("c objective-c assembler f77 f95", Named))
    return Named;
  StringRef Extension = sys::path::extension(Command.File);
  if (isIn(".c .i", Extension))
    return Compiler.IsCxx ? "c++" : "c";
  if (isIn(".C .cc .cp .cpp .CPP .cxx .c++ .ii", Extension))
    return "c++";
  if (isIn(".m .mm", Extension))
    return Extension == ".m" ? "objective-c" : "objective-c++";
  return isIn(".h .H .hh .hpp .hxx", Extension) ? "c-header" : "";
}

/// The header behind each precompiled one, by the name of that file.
using HeaderSources = StringMap<std::string>;

/// Returns what to include for \p Name, which may be precompiled or exist only
/// in that form. No precompiled header fits our clang and our flags.
std::string headerFor(StringRef Name, StringRef Folder,
                      const HeaderSources &Headers) {
  if (!Name.consume_back(".pch"))
    Name.consume_back(".gch");
  if (sys::fs::exists(sys::path::is_absolute(Name)
                          ? Name.str()
                          : (Folder + "/" + Name).str()))
    return Name.str();
  std::string Known = Headers.lookup(sys::path::filename(Name));
  return Known.empty() ? Name.str() : Known;
}

/// Clang finds the headers of a cross toolchain for Linux, and not those for
/// bare metal.
void addTarget(const Driver &Compiler, CommandLine &Flags) {
  Flags.push_back("--target=" + Compiler.Target.str());
  if (ErrorOr<std::string> Path = sys::findProgramByName(Compiler.Program))
    for (const char *Below : {"/../", "/../lib/"})
      Flags.push_back(("-idirafter" + sys::path::parent_path(*Path) + Below +
                       Compiler.Target + "/include")
                          .str());
}

CommandLine keptFlags(const BuildCommand &Command, const Driver &Compiler,
                      const HeaderSources &Headers) {
  CommandLine Flags;
  if (!Compiler.Target.empty())
    addTarget(Compiler, Flags);
  CommandLine Words = unwrap(Compiler.Arguments);
  std::set<std::string> Included;
  auto Include = [&](StringRef Name) {
    std::string Header = headerFor(Name, Command.Folder, Headers);
    // Clang's driver would look for a precompiled one next to it.
    if (Included.insert(Header).second)
      Flags.insert(Flags.end(), {"-Xclang", "-include", "-Xclang", Header});
  };
  for (size_t I = 0; I < Words.size(); ++I) {
    StringRef Word = Words[I];
    if (isIn("-include --include -include-pch", Word)) {
      if (++I < Words.size())
        Include(Words[I]);
    } else if (Word.consume_front("--include=") ||
               Word.consume_front("-include")) {
      Include(Word);
    } else if (isIn(KeptWithValue, Word)) {
      if (++I < Words.size())
        Flags.insert(Flags.end(), {Word.str(), Words[I]});
    } else if (startsWithOneOf(KeptWithValue, Word) ||
               (startsWithOneOf(KeptPrefixes, Word) &&
                !startsWithOneOf(DroppedPrefixes, Word))) {
      Flags.push_back(Word.str());
    }
  }
  return Flags;
}

/// libtool compiles each source with and without these.
bool isForPic(StringRef Flag) {
  return isIn("-fPIC -fpic -fPIE -fpie -DPIC", Flag);
}

} // namespace

std::vector<Source> findSources(ArrayRef<BuildCommand> Commands) {
  HeaderSources Headers;
  for (const BuildCommand &Command : Commands) {
    StringRef Output = lastValue(Command.Words, "-o");
    if (isIn(".pch .gch", sys::path::extension(Output)))
      Headers[sys::path::stem(Output)] = Command.File;
  }

  std::vector<Source> Sources;
  std::set<CommandLine> Seen;
  std::set<StringRef> Foreign;
  for (const BuildCommand &Command : Commands) {
    Driver Compiler = findDriver(Command.Words);
    StringRef Language = languageOf(Command, Compiler);
    if (!isIn("c c++ objective-c objective-c++", Language)) {
      if (!compat::endsWith(Language, "-header"))
        Foreign.insert(Command.File);
      continue;
    }
    Source Next{Command.Folder, Command.File, Language.str(),
                keptFlags(Command, Compiler, Headers)};
    CommandLine Key = Next.Flags;
    erase_if(Key, isForPic);
    Key.insert(Key.end(), {Next.Folder, Next.File, Next.Language});
    if (Seen.insert(std::move(Key)).second)
      Sources.push_back(std::move(Next));
  }
  if (!Foreign.empty())
    printWarning("skipped " + Twine(Foreign.size()) +
                 " of the sources for not being C or C++, such as " +
                 detail::printable(*Foreign.begin()));
  // A parallel build is recorded in a new order each time.
  sort(Sources, [](const Source &A, const Source &B) {
    return std::tie(A.File, A.Folder, A.Flags) <
           std::tie(B.File, B.Folder, B.Flags);
  });
  return Sources;
}

} // namespace allocfn::tool
