// Keeps the address of a struct's first field in a copied body.
//
// LLVM simplifies as it inlines, and drops a getelementptr that adds nothing.
// But only that shows the struct, so the copy of `hooks->allocate(n)` would be
// no call of a hook. While this object lives, such an instruction's first index
// is a zero that LLVM cannot see: the address of a weak symbol.

#ifndef ALLOCFN_INLINE_FIRSTFIELDS_H
#define ALLOCFN_INLINE_FIRSTFIELDS_H

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Module.h"

namespace allocfn::detail {

class FirstFieldKeeper {
public:
  explicit FirstFieldKeeper(llvm::Module &M);
  /// Puts the zeros back, in the copies too.
  ~FirstFieldKeeper();
  FirstFieldKeeper(const FirstFieldKeeper &) = delete;
  FirstFieldKeeper &operator=(const FirstFieldKeeper &) = delete;

  /// Call this before \p F is inlined.
  void keepIn(llvm::Function &F);

private:
  llvm::GlobalVariable *Zero;
  llvm::SmallPtrSet<const llvm::Function *, 16> Done;
};

} // namespace allocfn::detail

#endif
