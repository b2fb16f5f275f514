#include "Format/Keys.h"

#include "Table/HeapFacts.h"

using namespace llvm;

namespace allocfn::detail {
namespace {

struct FactKey {
  StringRef Name;
  StringRef Syntax;
  KeyScope Scope;
};

constexpr FactKey FactKeys[] = {
#define FACT(Type, Member, Key, Default, Syntax, Kinds, Scope)                 \
  {Key, #Syntax, KeyScope::Scope},
#include "Table/HeapFacts.def"
};

} // namespace

KeyList fileKeys() {
  KeyList Keys = {"format",  "description",  "when",   "use",
                  "disable", "freestanding", "target", "types"};
  for (const FactKey &Key : FactKeys)
    if (Key.Scope == KeyScope::File)
      Keys.push_back(Key.Name);
  Keys.append({"functions", "size-queries", "default-alignments", "suggested"});
  return Keys;
}

KeyList entryKeys() {
  KeyList Keys = {"declare", "symbols", "symbol-patterns", "when", "like"};
  for (const FactKey &Key : FactKeys)
    Keys.push_back(Key.Name);
  return Keys;
}

KeyList conditionKeys() {
  KeyList Keys;
  for (const FactKey &Key : FactKeys)
    if (Key.Syntax == "Condition")
      Keys.push_back(Key.Name);
  return Keys;
}

} // namespace allocfn::detail
