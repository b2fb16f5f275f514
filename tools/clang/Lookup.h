// Finds the entry of a call in Clang's syntax tree.
//
// An entry speaks of IR: a symbol or a slot, and an exact prototype. So Clang's
// own code generator lowers the callee's declaration into a scratch module, and
// the recognizer judges a call of that, with the same constant arguments.

#ifndef ALLOCFN_CLANG_LOOKUP_H
#define ALLOCFN_CLANG_LOOKUP_H

#include "Slots.h"
#include "allocfn/Recognizer.h"

#include "clang/AST/ExprCXX.h"
#include "clang/Basic/CodeGenOptions.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/IR/LLVMContext.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace allocfn::analyzer {

/// A call whose symbol or slot has an entry that is not hosted.
struct ListedCall {
  /// As people write it.
  std::string Name;
  /// Absent if the recognizer declines the call, which Why then explains.
  std::optional<HeapCall> Heap;
  Explanation Why;
};

/// Returns the type of what \p Call calls, or null if that has no prototype.
/// C's `f()` counts as `f(void)` if the call has no argument.
const clang::FunctionProtoType *prototypeOf(const clang::CallExpr &Call);

/// Returns true if the parameters in IR are `this`, if any, and then those of
/// the source. A struct may become none, or several. \p Call has a prototype.
bool hasPlainArguments(const clang::CallExpr &Call);

class Lookup {
public:
  Lookup(clang::ASTContext &AST, const clang::Preprocessor &Source,
         const Config &C);

  const Recognizer &recognizer() const { return R; }

  /// The result is valid while this lives.
  std::optional<ListedCall> find(const clang::CallExpr &Call);

  /// Returns true if the symbol of \p Function has an entry that is not hosted.
  bool isListed(const clang::FunctionDecl &Function);

private:
  llvm::StringRef symbolOf(const clang::FunctionDecl &Function);
  llvm::Module &startModule(const clang::Preprocessor &Source);
  std::optional<ListedCall> findDirect(const clang::CallExpr &Call,
                                       const clang::FunctionDecl &Callee);
  std::optional<ListedCall> findHook(const clang::CallExpr &Call,
                                     const CalleeSlots &From);
  llvm::CallInst &lower(const clang::CallExpr &Call, llvm::FunctionCallee To);

  clang::ASTContext &AST;
  clang::CodeGenOptions Options;
  llvm::LLVMContext Context;
  std::unique_ptr<clang::CodeGenerator> Generator;
  llvm::Module &Scratch;
  Recognizer R;
  /// Holds the lowered calls.
  llvm::BasicBlock *Calls;
  /// Stands for any hook's variable that is `static`.
  llvm::GlobalVariable *StaticVariable;
};

} // namespace allocfn::analyzer

#endif
