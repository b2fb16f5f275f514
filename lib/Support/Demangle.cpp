#include "Support/Demangle.h"

#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

#include <cstdlib>

using namespace llvm;

namespace allocfn::detail {

/// Counts what may refer to an earlier part of a C++ symbol, such as `S2_`.
static size_t countBackReferences(StringRef Symbol) {
  size_t Count = 0;
  for (size_t I = 1; I < Symbol.size(); ++I) {
    char Before = Symbol[I - 1];
    Count += Symbol[I] == '_' &&
             (isDigit(Before) || (Before >= 'A' && Before <= 'Z'));
  }
  return Count;
}

/// Returns a C++ function's name without its scope and types, or else \p
/// Symbol.
static std::string baseName(const std::string &Symbol) {
  ItaniumPartialDemangler Parsed;
  if (Parsed.partialDemangle(Symbol.c_str()))
    return Symbol;
  size_t Size = 0;
  std::unique_ptr<char, void (*)(void *)> Name(
      Parsed.getFunctionBaseName(nullptr, &Size), std::free);
  return Name ? "...::" + std::string(Name.get()) + "(...)" : Symbol;
}

/// Returns \p Name as it is if its angle brackets do not pair up.
static std::string withoutTemplateArguments(StringRef Name) {
  std::string Short;
  size_t Depth = 0;
  for (StringRef Rest = Name; !Rest.empty();) {
    StringRef Token = Rest.take_front();
    for (StringRef Operator : {"operator<", "operator<<", "operator>",
                               "operator>>", "operator<=>", "operator->"})
      if (Rest.take_front(Operator.size()) == Operator)
        Token = Operator;
    Rest = Rest.drop_front(Token.size());
    if (Depth == 0)
      Short += Token == "<" ? "<...>" : Token;
    if (Token == "<")
      ++Depth;
    else if (Token == ">" && Depth-- == 0)
      return Name.str();
  }
  return Depth == 0 ? Short : Name.str();
}

std::string readableName(StringRef Symbol) {
  // The demangler is recursive, and each back reference can double its output.
  constexpr size_t LongestSymbol = 4096, MostBackReferences = 40;
  constexpr size_t LongestName = 200;
  if (Symbol.size() > LongestSymbol)
    return printable(Symbol);
  if (countBackReferences(Symbol) > MostBackReferences)
    return printable(baseName(Symbol.str()));
  std::string Name = demangle(Symbol.str());
  return printable(Name.size() > LongestName ? withoutTemplateArguments(Name)
                                             : Name);
}

std::string readableSlot(StringRef Spelling) {
  StringRef Name = Spelling.rsplit('+').first;
  return readableName(Name) + printable(Spelling.drop_front(Name.size()));
}

} // namespace allocfn::detail
