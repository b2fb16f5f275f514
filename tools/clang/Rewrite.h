// Puts stand-ins into a translation unit, wherever it calls an entry or takes
// the address of one.

#ifndef ALLOCFN_CLANG_REWRITE_H
#define ALLOCFN_CLANG_REWRITE_H

#include "Model.h"

#include "llvm/ADT/DenseSet.h"

namespace allocfn::analyzer {

struct StandIns {
  llvm::DenseMap<const clang::Decl *, Model> Models;
  /// The calls that now name a stand-in, and those of them whose real callee is
  /// declared in a system header.
  llvm::DenseSet<const clang::Stmt *> Calls, LibraryCalls;
};

/// With \p Explain, it makes a remark on each entry that is left out.
StandIns placeStandIns(clang::ASTContext &AST, Lookup &Entries, bool Explain);

} // namespace allocfn::analyzer

#endif
