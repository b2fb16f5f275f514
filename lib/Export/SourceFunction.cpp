#include "Export/SourceFunction.h"

#include "Recognizer/EntryView.h"
#include "Support/Demangle.h"
#include "Support/Text.h"

using namespace llvm;

namespace allocfn::detail {

/// Counts the parameters in \p List, which follows a demangled name's `(`.
static size_t countParameters(StringRef List) {
  size_t Count = !compat::startsWith(List, ")"), Depth = 0;
  for (char Next : List) {
    Depth += (Next == '(' || Next == '<') - (Next == ')' || Next == '>');
    Count += Next == ',' && Depth == 0;
  }
  return Count;
}

Expected<SourceFunction> SourceFunction::of(const HeapFunction &F) {
  if (F.isHook())
    return makeError("the format cannot name a function pointer");
  if (F.isPattern())
    return makeError("the format has no patterns");
  if (F.onlyIf())
    return makeError("the format has no conditions, and this case has one");
  const Prototype &Type = EntryView(F)->Type;
  if (Type.returnsInMemory())
    return makeError("it returns a struct in memory");

  StringRef Symbol = F.symbol();
  if (!compat::startsWith(Symbol, "_Z") && !compat::startsWith(Symbol, "?") &&
      !compat::startsWith(Symbol, "\01"))
    return SourceFunction{F, "", Symbol.str(), false};

  std::string Readable = readableName(Symbol);
  auto [Qualified, Parameters] = StringRef(Readable).split('(');
  size_t Colons = Qualified.rfind("::");
  StringRef Scope =
      Colons == StringRef::npos ? "" : Qualified.substr(0, Colons);
  StringRef Name = Qualified.substr(Scope.empty() ? 0 : Colons + 2);
  if (Parameters.empty() || Name.empty() || Name == "operator" ||
      Qualified.find_first_of(" <>[]{}~+-*/%^&|!=,") != StringRef::npos ||
      Scope.substr(Scope.rfind(':') + 1) == Name)
    return makeError("its symbol gives no plain name in the source");

  size_t Written = countParameters(Parameters) - Type.Variadic;
  bool HasThis = !Scope.empty() && Type.Parameters.size() == Written + 1 &&
                 Type.Parameters.front().isPointer();
  if (Type.Parameters.size() != Written + HasThis)
    return makeError("its parameters are not those of its symbol");
  std::optional<Place> Released = F.releasedPlace();
  if (HasThis && Released && Released->Index == 0)
    return makeError("it releases 'this'");
  return SourceFunction{F, Scope.str(), Name.str(), HasThis};
}

} // namespace allocfn::detail
