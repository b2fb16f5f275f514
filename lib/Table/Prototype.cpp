#include "Table/Prototype.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace allocfn::detail {

std::string Prototype::spell(function_ref<std::string(CType)> Spell) const {
  auto List = [&](ArrayRef<CType> Types, bool Open) {
    SmallVector<std::string, 4> Names;
    for (CType Type : Types)
      Names.push_back(Spell(Type));
    if (Open)
      Names.emplace_back("...");
    return join(Names, ", ");
  };
  std::string Text = List(Result, false);
  if (ReturnsStruct)
    Text = "{ " + Text + " }";
  return Text + " (" + List(Parameters, Variadic) + ")";
}

} // namespace allocfn::detail
