// The words of each enum in Facts.h, in the order of its values.

#ifndef ALLOCFN_TABLE_WORDS_H
#define ALLOCFN_TABLE_WORDS_H

#include "llvm/ADT/StringRef.h"

namespace allocfn::detail {

inline constexpr llvm::StringRef KindWords[] = {"alloc", "realloc", "free",
                                                "free-all"};

inline constexpr llvm::StringRef ContentsWords[] = {"unknown", "uninitialized",
                                                    "zeroed"};

inline constexpr llvm::StringRef OnFailureWords[] = {
    "unknown",           "returns-null",         "does-not-return",
    "returns-nonzero",   "returns-negative",     "returns-zero",
    "returns-minus-one", "returns-error-pointer"};

inline constexpr llvm::StringRef LifetimeWords[] = {
    "unknown", "manual", "collected", "counted", "arena"};

} // namespace allocfn::detail

#endif
