#include "Format/FreeKeys.h"

#include "Format/Lexer.h"
#include "Support/Text.h"
#include "Table/FactSpeller.h"

#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace allocfn::detail {

static void checkFreedBy(const Fields &Map, const Entry &E) {
  size_t OwnNames = E.Symbols.size() + E.Patterns.size();
  if (E.FreedBy.size() > 1 && E.FreedBy.size() != OwnNames) {
    Map.error("freed-by", "'freed-by' must name one free, or one for each "
                          "symbol and pattern");
    return;
  }
  if (E.FreedBy.size() > 1 && is_contained(E.FreedBy, NoFree))
    Map.error("freed-by", "'none' must stand alone; give that symbol an entry "
                          "of its own");
  for (size_t I = 0; I < E.FreedBy.size(); ++I) {
    size_t Stars = E.FreedBy[I].count('*');
    // The symbols come first, and a single name serves them too.
    bool ServesSymbol = I < E.Symbols.size();
    if (Stars > (ServesSymbol ? 0 : 1))
      Map.error("freed-by", inQuotes(E.FreedBy[I]) +
                                " may have a '*' only for the one in a pattern "
                                "under 'symbol-patterns'");
  }
}

/// Returns what is wrong with `Name=Value` in \p E, or nothing.
static std::string operandFault(const Entry &E, StringRef Name,
                                StringRef Value) {
  uint64_t Number = 0;
  bool IsNumber = !Value.getAsInteger(0, Number);
  bool IsString = Value == "\"\"";
  if (!isIdentifier(Name) || !(IsNumber || IsString || isIdentifier(Value)))
    return "must be PARAMETER=VALUE, where the value is a parameter of the "
           "allocator, a number or \"\"";
  if (E.allocates())
    return IsNumber || IsString || findParameter(E.ParameterNames, Value)
               ? ""
               : "reads no parameter of this allocator";

  std::optional<unsigned> Index = findParameter(E.ParameterNames, Name);
  if (!Index)
    return "sets no parameter of this free";
  if (E.Releases && E.Releases->Index == *Index)
    return "sets the parameter that gets the block";
  CType Type = E.Type.Parameters[*Index];
  if (Type.Kind == CType::Base::StructReturn)
    return "sets the parameter that gets the result";
  if (IsString && !Type.isPointer())
    return "passes a string for what is no pointer";
  if (IsNumber && Number != 0 && Type.isPointer())
    return "passes a number other than 0 for a pointer";
  return "";
}

static void checkOperands(const Fields &Map, const Entry &E) {
  StringSet<> Seen;
  for (StringRef Operand : E.FreeOperands) {
    auto [Name, Value] = Operand.split('=');
    std::string Fault = operandFault(E, Name, Value);
    if (Fault.empty() && !Seen.insert(Name).second)
      Fault = "sets a parameter for the second time";
    if (!Fault.empty())
      Map.error("free-operands", inQuotes(Operand) + " " + Fault);
  }
}

void checkFreeKeys(const Fields &Map, const Entry &E, const Entry *Model) {
  if (E.Emitted == Emitted::Always && E.Local)
    Map.error("emit", "'emit: always' contradicts 'local: true', since a "
                      "static function cannot be declared; write 'if-present' "
                      "or 'unless-inlined'");
  checkFreedBy(Map, E);
  // What is borrowed was checked in the model. If it reads a parameter that
  // the new declaration lacks, emitFree declines.
  if (!Model || !E.allocates() || Model->FreeOperands != E.FreeOperands)
    checkOperands(Map, E);
}

} // namespace allocfn::detail
