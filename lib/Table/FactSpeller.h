// Turns facts back into the values that a profile gives them. The profile
// writer and the JSON share these, so the two cannot differ.

#ifndef ALLOCFN_TABLE_FACTSPELLER_H
#define ALLOCFN_TABLE_FACTSPELLER_H

#include "Table/HeapFacts.h"

#include <string>
#include <variant>
#include <vector>

namespace allocfn::detail {

/// The value of a key: nothing, a flag, a word or expression, a name, names,
/// or a list of parameters, which may be empty.
using FactValue =
    std::variant<std::monostate, bool, std::string, llvm::StringRef, Names,
                 std::vector<std::string>>;

struct SpelledFact {
  llvm::StringRef Key;
  FactValue Value;
  /// A reader would assume this value if the key were left out.
  bool IsDefault;
  /// An entry of this kind may have the key.
  bool FitsKind;
  KeyScope Scope;
};

/// Returns every fact, in the order of HeapFacts.def. A parameter that has no
/// name in \p Parameters is `argN`.
std::vector<SpelledFact> spellFacts(const HeapFacts &Facts,
                                    Names Parameters = {});

/// Returns the name of a parameter, or `argN` if it has none.
std::string parameterName(Names Parameters, unsigned Index);

/// The inverse of parameterName.
std::optional<unsigned> findParameter(Names Parameters, llvm::StringRef Name);

/// Returns \p Steps as an expression, or "" if there are none.
std::string spellFormula(Formula Steps, Names Parameters = {});

/// Returns what follows the operand of \p Test, such as " == 6".
std::string spellComparison(const Condition &Test);

} // namespace allocfn::detail

#endif
