#include "Parameters.h"

#include "Support/Text.h"

#include "llvm/ADT/StringExtras.h"

#include <cstdlib>

using namespace llvm;

namespace allocfn::plugin {

static Error applyParameter(StringRef Parameter, Config &C) {
  auto [Key, Value] = Parameter.split('=');
  Key = Key.trim();
  Value = Value.trim();
  if (Parameter == "freestanding") {
    C.setFreestanding(true);
    return Error::success();
  }
  if (Key == "config" && !Value.empty())
    return C.addFile(Value);
  if (Key != "use" || Value.empty())
    return detail::makeError(
        "bad parameter " + detail::inQuotes(Parameter) +
        "; expected use=LIB, config=FILE or freestanding, separated by ';'; "
        "ALLOCFN_OPTIONS may also have trace and explain");
  for (StringRef Library : split(Value, ','))
    if (Error Fault = C.use(Library.trim()))
      return Fault;
  return Error::success();
}

Error applyParameters(StringRef Parameters, Config &C) {
  Error All = Error::success();
  for (StringRef Parameter : split(Parameters, ';'))
    if (!Parameter.trim().empty())
      All = joinErrors(std::move(All), applyParameter(Parameter.trim(), C));
  return All;
}

Environment readEnvironment() {
  Environment Read;
  const char *Variable = std::getenv("ALLOCFN_OPTIONS");
  for (StringRef Parameter : split(Variable ? Variable : "", ';')) {
    if (Parameter.trim() == "trace")
      Read.Trace = true;
    else if (Parameter.trim() == "explain")
      Read.Explain = true;
    else
      Read.Parameters += Parameter.str() + ";";
  }
  return Read;
}

} // namespace allocfn::plugin
