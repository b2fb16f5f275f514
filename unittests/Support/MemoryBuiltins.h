// LLVM's own answers about a call, which tests and benchmarks compare with.
// They are templates so that each LLVM compiles only its own branch.

#ifndef ALLOCFN_UNITTESTS_MEMORYBUILTINS_H
#define ALLOCFN_UNITTESTS_MEMORYBUILTINS_H

#include "Support/Compat.h"

#include "llvm/Analysis/MemoryBuiltins.h"

namespace allocfn::test {

template <typename Call>
bool llvmFrees(const Call &C, const llvm::TargetLibraryInfo &Info) {
  if constexpr (compat::LLVMMajor >= 15)
    return getFreedOperand(&C, &Info) != nullptr;
  else
    return isFreeCall(&C, &Info) != nullptr;
}

template <typename Call>
bool llvmReallocates(const Call &C,
                     [[maybe_unused]] const llvm::TargetLibraryInfo &Info) {
  if constexpr (compat::LLVMMajor >= 16)
    return getReallocatedOperand(&C) != nullptr;
  else if constexpr (compat::LLVMMajor == 15)
    return getReallocatedOperand(&C, &Info) != nullptr;
  else
    return isReallocLikeFn(&C, &Info);
}

template <typename Call>
llvm::StringRef
llvmFamily([[maybe_unused]] const Call &C,
           [[maybe_unused]] const llvm::TargetLibraryInfo &Info) {
  if constexpr (compat::LLVMMajor >= 15)
    if (auto Family = getAllocationFamily(&C, &Info))
      return *Family;
  return "";
}

} // namespace allocfn::test

#endif
