// Reads the structs that an access goes through from its TBAA tag. Optimized IR
// addresses a field by a plain offset, and only this tag still names the
// struct.

#ifndef ALLOCFN_RECOGNIZER_ACCESSPATH_H
#define ALLOCFN_RECOGNIZER_ACCESSPATH_H

#include "Table/Slot.h"

#include "llvm/IR/Instruction.h"

namespace allocfn::detail {

struct TaggedField {
  /// The struct's name in C, its `_ZTS` symbol in C++, or nothing.
  llvm::StringRef Type;
  uint64_t Offset;
};

/// Returns the accessed field in each struct that holds it, outermost first.
llvm::SmallVector<TaggedField, 4> fieldsInTag(const llvm::Instruction &Access);

/// Returns the name of the accessed type, or nothing.
llvm::StringRef typeInTag(const llvm::Instruction &Access);

/// Returns the accessed field as a slot of each struct that holds it, outermost
/// first. The name is empty where the tag has none that IR would give the type:
/// for a struct with only a typedef name in C, and for a template.
llvm::SmallVector<Slot, 4> readAccessPath(const llvm::Instruction &Access);

} // namespace allocfn::detail

#endif
