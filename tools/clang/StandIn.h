// Gives a call another callee: one with no body, and with the `ownership`
// attributes that the analyzer's malloc checker reads. An attribute on the real
// callee would not do, since a hook has none, and a case holds for some calls.

#ifndef ALLOCFN_CLANG_STANDIN_H
#define ALLOCFN_CLANG_STANDIN_H

#include "Model.h"

namespace allocfn::analyzer {

clang::FunctionDecl *makeStandIn(clang::CallExpr &Call, const Model &M,
                                 clang::ASTContext &AST);

void redirect(clang::CallExpr &Call, clang::FunctionDecl &StandIn);

} // namespace allocfn::analyzer

#endif
