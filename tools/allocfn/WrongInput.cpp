#include "WrongInput.h"

#include "Support/Compat.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/MachOUniversal.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace allocfn::tool {
namespace {

struct TextFormat {
  /// In lower case, between bars.
  const char *Extensions;
  /// A regular expression for a line that gives the format away, or null.
  const char *Line;
  const char *Description;
};

constexpr TextFormat TextFormats[] = {
    {"c|cc|cp|cpp|cxx|c++|cppm|h|hh|hpp|hxx|inc|i|ii|m|mm|cu",
     "^[ \t]*(# *(include|define|pragma|if)|(typedef|static|extern|struct|"
     "class|namespace|template|unsigned|int|char|void)[ <*].*[;{)]\r?$)",
     "C or C++ source; compile it with clang -c -flto, and give the object, or "
     "use -p"},
    {"rs", nullptr, "Rust source; compile it with rustc --emit=llvm-bc"},
    {"f|for|f90|f95|f03|f08", nullptr,
     "Fortran source; compile it with flang -c -flto, and give the object"},
    {"s|asm", nullptr,
     "assembly; compile its source with clang -c -flto, and give the object"},
    {"yaml|yml", "^format: ", "YAML; a profile goes after --config"},
    {"", "^(GROUP|INPUT) *\\(",
     "a linker script; give the objects or archives that it names"},
};

} // namespace

StringRef describeText(StringRef Path, StringRef Text) {
  constexpr size_t BytesSearched = 8192;
  StringRef Start = Text.take_front(BytesSearched);
  auto HasLine = [&](const char *Line) {
    return Line && Regex(Line, Regex::Newline).match(Start);
  };
  std::string Extension = sys::path::extension(Path).substr(1).lower();
  // A compiler's test may quote IR in a string.
  if (Extension == "ll" ||
      (HasLine("^(; ModuleID|source_filename =|(define|declare) .*@)") &&
       !HasLine("^#include")))
    return "";
  if (sys::path::filename(Path) == "compile_commands.json" ||
      (compat::startsWith(Start.ltrim(), "[") &&
       Text.contains("\"directory\"")))
    return "a compilation database; it goes after -p";
  for (const TextFormat &Format : TextFormats)
    if (!Extension.empty() &&
        is_contained(split(Format.Extensions, '|'), Extension))
      return Format.Description;
  for (const TextFormat &Format : TextFormats)
    if (HasLine(Format.Line))
      return Format.Description;
  return "";
}

/// Returns " (x86_64, arm64)", or nothing if the file is damaged.
static std::string architecturesOf(MemoryBufferRef File) {
  auto Binary = expectedToOptional(object::MachOUniversalBinary::create(File));
  if (!Binary)
    return "";
  SmallVector<std::string, 2> Names;
  for (const auto &Slice : (*Binary)->objects())
    Names.push_back(Slice.getArchFlagName());
  return " (" + join(Names, ", ") + ")";
}

std::string explainLack(Lack Why, MemoryBufferRef File) {
  switch (Why) {
  case Lack::NativeCode:
    return "the object holds no bitcode; compile it with clang and -flto, "
           "-fembed-bitcode or -emit-llvm";
  case Lack::Linked:
    return "the program or shared library is linked, and holds no bitcode; "
           "give its objects, compiled with clang and -flto";
  case Lack::Rust:
    return "the object holds no bitcode; compile it with rustc -C "
           "embed-bitcode=yes";
  case Lack::Universal:
    return "it is a universal Mach-O file" + architecturesOf(File) +
           "; take one architecture out with lipo -thin ARCH";
  case Lack::GccLto:
    return "the object holds GCC's own intermediate code, and no bitcode; "
           "compile it with clang";
  }
  llvm_unreachable("not a Lack");
}

std::string adviceOnMembers(Lack Why) {
  if (Why == Lack::GccLto)
    return "it has members with GCC's own intermediate code; compile them with "
           "clang";
  if (Why == Lack::Rust)
    return "it has members from rustc; compile them with -C embed-bitcode=yes";
  if (Why == Lack::Universal)
    return "it has universal Mach-O members; build it for one architecture";
  return "compile its members with clang and -flto or -fembed-bitcode";
}

} // namespace allocfn::tool
