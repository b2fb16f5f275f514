// The keys that a profile and an entry may have.

#ifndef ALLOCFN_FORMAT_KEYS_H
#define ALLOCFN_FORMAT_KEYS_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace allocfn::detail {

using KeyList = llvm::SmallVector<llvm::StringRef, 32>;

KeyList fileKeys();
KeyList entryKeys();

/// Returns the entry keys whose value is a condition.
KeyList conditionKeys();

} // namespace allocfn::detail

#endif
