// The assumption that a function with both `malloc` and `alloc_size` is what it
// says. A header's attributes are its author's word, and no proof.

#ifndef ALLOCFN_INFER_DECLARED_H
#define ALLOCFN_INFER_DECLARED_H

#include "Infer/Summary/Program.h"

namespace allocfn::infer {

/// Gives an entry to each such function whose body is not in the program.
void assumeDeclarations(summary::Program &Whole);

/// Does the same for \p D, which nothing else has shown to be an allocator,
/// unless its body contradicts the attributes. Returns true if it does.
bool assumeAsDeclared(summary::Definition &D, summary::Program &Whole);

} // namespace allocfn::infer

#endif
