// Symbols as people write them.

#ifndef ALLOCFN_SUPPORT_DEMANGLE_H
#define ALLOCFN_SUPPORT_DEMANGLE_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace allocfn::detail {

/// Returns \p Symbol demangled and printable. A very long name has `<...>` for
/// its template arguments. A symbol that is not mangled stays as it is.
std::string readableName(llvm::StringRef Symbol);

/// Returns a slot's spelling with its variable demangled.
std::string readableSlot(llvm::StringRef Spelling);

} // namespace allocfn::detail

#endif
