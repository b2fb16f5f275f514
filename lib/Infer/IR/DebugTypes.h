// Small questions about the types and scopes in debug information.

#ifndef ALLOCFN_INFER_IR_DEBUGTYPES_H
#define ALLOCFN_INFER_IR_DEBUGTYPES_H

#include "Infer/IR/Ids.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DebugInfoMetadata.h"

namespace allocfn::infer {

/// The verifier allows a cycle of types.
constexpr unsigned MostTypeDepth = 32;

bool isAddressType(const DIType &T);

/// Looks through qualifiers and typedefs. Null stands for `void`.
const DIType *underlyingType(const DIType *T);

/// Returns true if \p Written is surely passed as one argument.
bool isScalarType(const DIType *Written);

/// Returns \p Inner and the functions, classes and namespaces around it.
SmallSetVector<const DIScope *, 4> scopesOf(const DIScope &Inner);

/// Returns the qualified name without template arguments. It is printable.
std::string plainNameOf(const DIScope &Scope);

} // namespace allocfn::infer

#endif
