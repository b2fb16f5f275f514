// `allocfn list`: the entries in force for a target, or the shipped libraries.

#include "Commands.h"
#include "Output.h"
#include "Support/Compat.h"
#include "Support/Text.h"
#include "allocfn/Recognizer.h"

#include "llvm/IR/DataLayout.h"

using namespace llvm;

namespace allocfn::tool {

using Row = std::vector<StringRef>;

/// Prints a table, or one JSON object a row with \p Columns as its keys.
static void printRows(const Row &Columns, const std::vector<Row> &Rows,
                      bool AsJson) {
  if (AsJson) {
    for (const Row &Values : Rows) {
      json::OStream Json(outs());
      Json.object([&] {
        for (auto [Key, Value] : zip(Columns, Values))
          Json.attribute(Key, jsonText(Value));
      });
      outs() << "\n";
    }
    return;
  }
  std::vector<std::vector<std::string>> Table;
  Table.emplace_back(Columns.begin(), Columns.end());
  for (const Row &Values : Rows)
    transform(Values, std::back_inserter(Table.emplace_back()),
              detail::printable);
  printTable(Table);
}

Status listEntries(const Options &Opts) {
  Config C = Opts.Configuration;
  if (Opts.All)
    for (const Library &L : shippedLibraries())
      cantFail(C.use(L.Name));
  Triple Target(Opts.Target.empty() ? sys::getDefaultTargetTriple()
                                    : Opts.Target);
  Recognizer R(Target, DataLayout(""), C);
  std::vector<Row> Rows;
  for (const HeapFunction &E : R.entries())
    Rows.push_back({E.source(), E.symbol(), toString(E.kind()), E.family(),
                    E.declaration()});
  printRows({"source", "symbol", "kind", "family", "declare"}, Rows, Opts.Json);
  return Done;
}

Status listLibraries(const Options &Opts) {
  std::vector<Row> Rows;
  for (const Library &L : shippedLibraries())
    Rows.push_back({L.Name, L.Description});
  printRows({"name", "description"}, Rows, Opts.Json);
  return Done;
}

} // namespace allocfn::tool
