// Reads C's type names, and keeps those that a profile defines under `types`.

#ifndef ALLOCFN_FORMAT_TYPES_H
#define ALLOCFN_FORMAT_TYPES_H

#include "Format/Lexer.h"
#include "Table/Profile.h"

#include "llvm/ADT/StringMap.h"

#include <optional>

namespace allocfn::detail {

/// A type with what C knows of it and IR does not.
struct WrittenType {
  /// Nothing for a type that can only be pointed to, such as a struct.
  std::optional<CType> Known;
  llvm::StringRef Name;
  /// `void` or plain `char`.
  bool IsByte = false;
  bool PointsToPointer = false;

  WrittenType pointer() const;

  /// Returns the type of a parameter or result, or fails.
  CType byValue() const;
};

class TypeScope {
public:
  /// Both strings must outlive the scope. Definitions may come in any order.
  void define(llvm::StringRef Name, llvm::StringRef Text);

  /// Parses the definition of \p Name, once.
  WrittenType resolve(llvm::StringRef Name);

  /// Reads a type, up to the name that it declares.
  WrittenType parse(Lexer &Tokens);

private:
  WrittenType parseBase(Lexer &Tokens);

  struct Definition {
    llvm::StringRef Text;
    std::optional<WrittenType> Type;
    bool Resolving = false;
  };
  llvm::StringMap<Definition> Definitions;
  unsigned Depth = 0;
};

/// Skips qualifiers, storage classes and attributes: nothing that IR shows.
void skipQualifiers(Lexer &Tokens);

/// Fails on a word that has no place in a declaration.
[[noreturn]] void failOnMacro(llvm::StringRef Word);

} // namespace allocfn::detail

#endif
