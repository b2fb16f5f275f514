// A data extension for CodeQL's C and C++ library. A section is one of its
// predicates, and positions are strings that count from 0.

#include "Export/Formats.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;

namespace allocfn::detail {

static constexpr const char *AllocationModel = "allocationFunctionModel";
static constexpr const char *DeallocationModel = "deallocationFunctionModel";

static std::string yamlString(StringRef Text) {
  return "\"" + yaml::escape(Text, /*EscapePrintable=*/false) + "\"";
}

/// Adds the rows that name \p F and end in \p Columns. Without `this`, a symbol
/// does not say whether its scope is a namespace or a class, so there is a row
/// for each. Only one of them can match.
static void addRows(const SourceFunction &F, const char *Predicate,
                    const std::string &Columns, Rendered &Result) {
  auto Add = [&](StringRef Namespace, StringRef Class) {
    Result.Lines.emplace_back(Predicate, "      - [" + yamlString(Namespace) +
                                             ", " + yamlString(Class) +
                                             ", False, " + yamlString(F.Name) +
                                             ", " + Columns + "]\n");
  };
  StringRef Scope = F.Scope;
  if (!F.HasThis)
    Add(Scope, "");
  if (auto [Namespace, Class] = Scope.rsplit("::"); !Class.empty())
    Add(Namespace, Class);
  else if (!Scope.empty())
    Add("", Scope);
}

Rendered renderForCodeQL(const SourceFunction &F, const Ownership &Model) {
  const HeapFunction &Facts = F.Facts;
  Rendered Result;
  if (Facts.kind() != Kind::Alloc)
    Result.Loss = Model.whyNoRelease(Facts);
  if (Result.Loss.empty() && Facts.resultPlace())
    Result.Loss = Model.whyNoBlock(Facts);
  if (!Result.Loss.empty())
    return Result;

  const std::string None = yamlString("");
  auto Column = [&](unsigned I) { return yamlString(utostr(F.position(I))); };
  std::string Released = None;
  if (std::optional<Place> Old = Facts.releasedPlace()) {
    Released = Column(Old->Index);
    addRows(F, DeallocationModel, Released, Result);
  }
  if (!Facts.resultPlace())
    return Result;

  SmallVector<unsigned, 2> Factors = sizeFactors(Facts);
  std::string Size = None, Multiplier = None;
  if (Factors.size() == 2)
    Multiplier = Column(Factors.front());
  if (Factors.size() == 1 || Factors.size() == 2)
    Size = Column(Factors.back());
  else if (!Facts.sizeFormula().empty())
    Result.Loss = "its size";
  const char *MustBeFreed = Model.whyNoLeak(Facts).empty() ? "True" : "False";
  addRows(F, AllocationModel,
          Size + ", " + Multiplier + ", " + Released + ", " + MustBeFreed,
          Result);
  return Result;
}

std::string codeQLFile(const Sections &All) {
  std::string Text = "extensions:\n";
  for (const char *Predicate : {AllocationModel, DeallocationModel}) {
    Text += "  - addsTo:\n      pack: codeql/cpp-all\n      extensible: ";
    Text += Predicate;
    auto Rows = All.find(Predicate);
    Text +=
        Rows == All.end() ? "\n    data: []\n" : "\n    data:\n" + Rows->second;
  }
  return Text;
}

} // namespace allocfn::detail
