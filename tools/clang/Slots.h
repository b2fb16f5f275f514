// The slots that a callee is loaded from, as the syntax tree shows them.

#ifndef ALLOCFN_CLANG_SLOTS_H
#define ALLOCFN_CLANG_SLOTS_H

#include "Table/Slot.h"

#include "clang/AST/DeclCXX.h"
#include "clang/CodeGen/ModuleBuilder.h"

namespace allocfn::analyzer {

struct CalleeSlots {
  /// The most specific first.
  llvm::SmallVector<detail::Slot, 2> Slots;
  /// The slot in a variable, if there is one, is in a `static`.
  bool InStaticVariable = false;
};

CalleeSlots slotsOfPointer(const clang::Expr &Callee, clang::ASTContext &AST,
                           clang::CodeGenerator &Generator);

CalleeSlots slotsOfVirtual(const clang::CXXMethodDecl &Method);

} // namespace allocfn::analyzer

#endif
