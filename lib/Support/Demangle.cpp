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

std::string withoutTemplateArguments(StringRef Name, StringRef Instead) {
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
      Short += Token == "<" ? Instead : Token;
    if (Token == "<")
      ++Depth;
    else if (Token == ">" && Depth-- == 0)
      return Name.str();
  }
  return Depth == 0 ? Short : Name.str();
}

static std::string fullName(StringRef Symbol) {
  // The demangler is recursive, and each back reference can double its output.
  constexpr size_t LongestSymbol = 4096, MostBackReferences = 40;
  if (Symbol.size() > LongestSymbol)
    return Symbol.str();
  return countBackReferences(Symbol) > MostBackReferences
             ? baseName(Symbol.str())
             : demangle(Symbol.str());
}

std::string readableName(StringRef Symbol) {
  constexpr size_t LongestName = 200;
  std::string Name = fullName(Symbol);
  return printable(Name.size() > LongestName
                       ? withoutTemplateArguments(Name, "<...>")
                       : Name);
}

std::string readableSlot(StringRef Spelling) {
  StringRef Name = Spelling.rsplit('+').first;
  return readableName(Name) + printable(Spelling.drop_front(Name.size()));
}

std::string readableType(StringRef Symbol) {
  if (Symbol.take_front(4) != "_ZTS")
    return Symbol.str();
  std::string Name = readableName(Symbol);
  StringRef Type = Name;
  return Type.consume_front("typeinfo name for ") && namesOneType(Type)
             ? Type.str()
             : Symbol.str();
}

std::vector<std::string> instancesIn(StringRef Symbol, StringRef Template) {
  std::vector<std::string> Found;
  if (Template.empty() || Symbol.take_front(2) != "_Z")
    return Found;
  std::string Name = fullName(Symbol);
  std::string Start = Template.str() + "<";
  for (size_t At = Name.find(Start); At != std::string::npos;
       At = Name.find(Start, At)) {
    size_t First = std::exchange(At, At + Start.size());
    if (First > 0 && !StringRef(" (<*&").contains(Name[First - 1]))
      continue;
    for (size_t Depth = 1; Depth > 0 && At < Name.size(); ++At)
      Depth += (Name[At] == '<') - (Name[At] == '>');
    Found.push_back(printable(Name.substr(First, At - First)));
  }
  return Found;
}

/// Reads the outermost scope from the mangling, since demangling is slow.
bool isMangledInReservedNamespace(StringRef Symbol) {
  if (!Symbol.consume_front("_Z"))
    return false;
  // A virtual table, or something that is local to a function.
  Symbol.consume_front("TV");
  Symbol = Symbol.ltrim('Z');
  bool IsNested = Symbol.consume_front("N");
  Symbol = Symbol.ltrim("rVKRO");
  // These stand for `std::` and for some of its classes.
  if (Symbol.consume_front("S"))
    return Symbol.find_first_of("tabsiod") == 0;
  return IsNested && Symbol.drop_while(isDigit).take_front(2) == "__";
}

bool namesOneType(StringRef Readable) {
  return !Readable.contains("<...>") &&
         !Readable.contains("(anonymous namespace)") &&
         !Readable.contains("_GLOBAL__N_");
}

} // namespace allocfn::detail
