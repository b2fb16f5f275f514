// Symbols as people write them.

#ifndef ALLOCFN_SUPPORT_DEMANGLE_H
#define ALLOCFN_SUPPORT_DEMANGLE_H

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace allocfn::detail {

/// Returns \p Symbol demangled and printable. A very long name has `<...>` for
/// its template arguments. A symbol that is not mangled stays as it is.
std::string readableName(llvm::StringRef Symbol);

/// Returns a demangled \p Name with \p Instead for each list of template
/// arguments, or as it is if its angle brackets do not pair up.
std::string withoutTemplateArguments(llvm::StringRef Name,
                                     llvm::StringRef Instead = "");

/// Returns a slot's spelling with its variable demangled.
std::string readableSlot(llvm::StringRef Spelling);

/// Returns the type that a `_ZTS` symbol names, and any other name as it is.
std::string readableType(llvm::StringRef Symbol);

/// Returns the instances of the class \p Template that \p Symbol mentions, such
/// as `Stack<Node>` for `Stack` and the symbol of `Stack<Node>::pop()`.
std::vector<std::string> instancesIn(llvm::StringRef Symbol,
                                     llvm::StringRef Template);

/// Returns true if \p Symbol has the Itanium mangling of something in `std`, or
/// in a namespace that starts with `__`.
bool isMangledInReservedNamespace(llvm::StringRef Symbol);

/// Returns false if \p Readable, a demangled name, was shortened or
/// may mean another type in another source file.
bool namesOneType(llvm::StringRef Readable);

} // namespace allocfn::detail

#endif
