// `allocfn list`: the entries in force for a target, or the shipped libraries.

#include "Commands.h"
#include "EntryJson.h"
#include "Output.h"
#include "Support/Compat.h"
#include "Support/Text.h"
#include "allocfn/Describe.h"

#include "llvm/IR/DataLayout.h"

using namespace llvm;

namespace allocfn::tool {

using Row = std::vector<StringRef>;

static void printRows(const Row &Columns, const std::vector<Row> &Rows) {
  std::vector<std::vector<std::string>> Table;
  Table.emplace_back(Columns.begin(), Columns.end());
  for (const Row &Values : Rows)
    transform(Values, std::back_inserter(Table.emplace_back()),
              detail::printable);
  printTable(Table);
}

/// Returns the symbols whose blocks \p Release must not be given, although it
/// takes their family.
static json::Array forbiddenAllocators(const HeapFunction &Release,
                                       ArrayRef<HeapFunction> Entries) {
  json::Array Symbols;
  SmallVector<StringRef, 2> Families = Release.families();
  if (!Release.releasesFamily().empty())
    Families = {Release.releasesFamily()};
  for (const HeapFunction &E : Entries)
    if (E.resultPlace() && is_contained(Families, E.family()) &&
        !Release.mayRelease(E) && !is_contained(Symbols, jsonText(E.symbol())))
      Symbols.push_back(jsonText(E.symbol()));
  return Symbols;
}

Status listEntries(const Options &Opts) {
  Config C = Opts.Configuration;
  if (Opts.All)
    for (const Library &L : shippedLibraries())
      cantFail(C.use(L.Name));
  Triple Target(Opts.Target.empty() ? sys::getDefaultTargetTriple()
                                    : Opts.Target);
  Recognizer R(Target, DataLayout(""), C);
  const Row Columns = {"source", "symbol", "kind", "family", "declare"};
  std::vector<Row> Rows;
  std::vector<HeapFunction> Entries = R.allEntries();
  for (const HeapFunction &E : Entries) {
    if (Opts.Json)
      printJsonLine(outs(), [&](json::OStream &Json) {
        EntryJson Fields(E);
        Fields.set("symbol", jsonText(E.symbol()));
        Fields.set("hook", E.isHook() ? jsonText(E.symbol()) : nullptr);
        Fields.set("prototype", describePrototype(R, E));
        bool TakesAll = Fields.get("releases-variants").getAsArray()->empty();
        Fields.set("never-releases",
                   TakesAll ? json::Array() : forbiddenAllocators(E, Entries));
        Fields.write(Json, Columns);
      });
    else
      Rows.push_back({E.source(), E.symbol(), toString(E.kind()), E.family(),
                      E.declaration()});
  }
  if (!Opts.Json)
    printRows(Columns, Rows);
  return Done;
}

Status listLibraries(const Options &Opts) {
  std::vector<Row> Rows;
  for (const Library &L : shippedLibraries()) {
    if (Opts.Json)
      printJsonLine(outs(), [&](json::OStream &Json) {
        Json.attribute("name", L.Name);
        Json.attribute("description", L.Description);
      });
    else
      Rows.push_back({L.Name, L.Description});
  }
  if (!Opts.Json)
    printRows({"name", "description"}, Rows);
  return Done;
}

} // namespace allocfn::tool
