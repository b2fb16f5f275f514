#include "Recompile.h"

#include "Support/Compat.h"
#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <cstring>
#include <sys/wait.h>

using namespace llvm;

namespace allocfn::tool {
namespace {

CommandLine bitcodeCommand(const std::string &Clang, const Source &Unit) {
  bool IsCxx = compat::endsWith(Unit.Language, "++");
  CommandLine Words = {Clang};
  // The default of GCC, and of clang from 16 on.
  if (IsCxx)
    Words.emplace_back("-std=gnu++17");
  append_range(Words, Unit.Flags);
  // Unlike -w, -Wno-everything also covers the warnings that clang takes for
  // errors and GCC does not. Even -O0 has a pass that inlines `always_inline`.
  Words.insert(Words.end(), {"-w", "-Wno-everything", "-fno-crash-diagnostics",
                             "-g", "-O0", "-Xclang", "-disable-llvm-passes"});
  // With these a virtual call names its class.
  if (IsCxx)
    Words.insert(Words.end(), {"-Xclang", "-fwhole-program-vtables", "-Xclang",
                               "-flto-unit"});
  Words.insert(Words.end(),
               {"-c", "-emit-llvm", "-o", "-", "-x", Unit.Language, Unit.File});
  return Words;
}

/// Returns true if \p Quoted is the flag, or the name or value of one that
/// tunes the language or the machine. A macro or a target must not go that
/// easily.
bool namesFlag(StringRef Quoted, StringRef Flag) {
  if (Quoted == Flag)
    return compat::startsWith(Flag, "-");
  StringRef Name = Flag.split('=').first;
  StringRef Value = Flag.split('=').second;
  bool Tunes = compat::startsWith(Name, "-f") ||
               compat::startsWith(Name, "-m") || Name == "-std" ||
               Name == "--std";
  return Tunes && ((!Value.empty() && Quoted == Value) ||
                   Quoted.ltrim('-').rtrim('=') == Name.ltrim('-'));
}

/// Removes the flags that clang has refused, as it does GCC's own. Returns
/// false if there is none.
bool dropRefusedFlags(StringRef Messages, CommandLine &Flags) {
  std::vector<StringRef> Quoted;
  for (StringRef Line : split(Messages, '\n')) {
    auto [Place, Text] = Line.split("error: ");
    // An error in the source has a line and a column.
    if (Place.count(':') > 1)
      continue;
    // The rest says what the flag does not go with, or suggests another.
    for (StringRef End :
         {"; did you mean", " not allowed with", " allowed with"})
      Text = Text.split(End).first;
    SmallVector<StringRef, 8> Parts;
    Text.split(Parts, '\'');
    for (size_t I = 1; I < Parts.size(); I += 2)
      Quoted.push_back(Parts[I]);
  }
  size_t Before = Flags.size();
  erase_if(Flags, [&](StringRef Flag) {
    return any_of(Quoted,
                  [&](StringRef Text) { return namesFlag(Text, Flag); });
  });
  return Flags.size() < Before;
}

/// GCC has headers that clang lacks, such as omp.h and quadmath.h. Its others
/// do not all suit clang, so its folder is added only for a source that misses
/// one. Returns false if that does not apply.
bool addGccHeaders(const std::string &Clang, StringRef Messages,
                   CommandLine &Flags) {
  auto [Header, Rest] = Messages.split("fatal error: '").second.split('\'');
  if (!compat::startsWith(Rest, " file not found"))
    return false;
  CommandLine Question = {Clang, "-print-file-name=include/" + Header.str()};
  append_range(Question, Flags);
  Expected<Captured> Answer = capture(Question);
  if (!Answer) {
    consumeError(Answer.takeError());
    return false;
  }
  StringRef Folder = StringRef(Answer->Out).rtrim();
  if (!sys::path::is_absolute(Folder) || !Folder.consume_back(Header))
    return false;
  std::string Flag = "-idirafter" + Folder.str();
  if (is_contained(Flags, Flag))
    return false;
  Flags.push_back(Flag);
  return true;
}

std::string firstError(const Captured &Run) {
  if (WIFSIGNALED(Run.WaitStatus))
    return std::string("clang was ended by a signal: ") +
           strsignal(WTERMSIG(Run.WaitStatus));
  for (StringRef Line : split(Run.Err, '\n'))
    if (Line.contains("error: "))
      return Line.str();
  return "clang ended with status " + itostr(WEXITSTATUS(Run.WaitStatus));
}

} // namespace

Expected<std::string> recompile(const std::string &Clang, Source Unit) {
  if (std::error_code Fault = sys::fs::set_current_path(Unit.Folder))
    return createFileError(Unit.Folder, Fault);
  if (!sys::fs::exists(Unit.File))
    return detail::makeError(
        "there is no such file; if the build makes it, build first");
  for (;;) {
    Expected<Captured> Run = capture(bitcodeCommand(Clang, Unit));
    if (!Run)
      return Run.takeError();
    if (Run->WaitStatus == 0)
      return std::move(Run->Out);
    if (!dropRefusedFlags(Run->Err, Unit.Flags) &&
        !addGccHeaders(Clang, Run->Err, Unit.Flags))
      return detail::makeError("does not compile: " + firstError(*Run));
  }
}

} // namespace allocfn::tool
