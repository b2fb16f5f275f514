// C++ functions by the names that people use for them: `Pool::get` for each of
// `Node *Pool<Node>::get(unsigned long)` and its like.

#ifndef ALLOCFN_INFER_REPORT_PLAINNAMES_H
#define ALLOCFN_INFER_REPORT_PLAINNAMES_H

#include "Infer/IR/DebugTypes.h"
#include "Infer/IR/Modules.h"

#include "llvm/ADT/StringSet.h"

namespace allocfn::infer {

/// Returns a demangled name without its parameters and what follows them.
StringRef withoutParameters(StringRef Readable);

/// These return the qualified name, without result, parameters, ABI tags and
/// template arguments. It is printable.
std::string plainNameOf(StringRef Symbol);
std::string plainNameOf(const Function &F);

/// Returns true for an instance of a template, or a member of one.
bool isInstance(const Function &F);

/// Returns true for the destructor that a virtual `delete` calls.
bool isDeletingDestructor(const Function &F);

/// Returns true for `std`, and for a namespace that starts with `__`.
bool isInReservedNamespace(StringRef Symbol);

/// What the headers of the C++ library define in `std` or a reserved namespace,
/// and only their own code refers to.
class LibraryInternals {
public:
  explicit LibraryInternals(const Modules &Code);

  bool contains(StringRef Symbol) const {
    return Defined.contains(Symbol) && !UsedByProgram.contains(Symbol);
  }

private:
  StringSet<> Defined, UsedByProgram;
};

} // namespace allocfn::infer

#endif
