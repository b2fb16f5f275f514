// Finds the slots that an address denotes. One address often has several names.
// With `struct config { int flags; struct methods m; } current;`, the address
// of the second pointer in `current.m` is, from the most specific name down:
//
//   current+16   struct.config+16   struct.methods+8
//
// The names come from the offset to a global, from that global's type, from the
// types in field accesses (unoptimized IR), and from TBAA (optimized IR).
// VirtualCalls.h finds those of a virtual method.

#ifndef ALLOCFN_RECOGNIZER_FINDSLOTS_H
#define ALLOCFN_RECOGNIZER_FINDSLOTS_H

#include "Recognizer/TypeLayout.h"
#include "Table/Slot.h"

#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/InstrTypes.h"

namespace allocfn::detail {

struct FoundSlots {
  /// Most specific first: the variable's, then those of the structs from the
  /// outermost in. Empty if the IR does not show the slot.
  llvm::SmallVector<Slot, 4> Slots;
  /// The variable of the first slot, or null if that is a struct's. It tells
  /// apart the statics of one name in several modules.
  const llvm::GlobalVariable *Variable = nullptr;
};

/// Returns true if \p V gives this thread's copy of the variable in operand 0.
bool isThreadLocalAddress(const llvm::Value &V);

/// Whether the names of IR types count. See mayHaveMergedTypes.
enum class TypeNames : uint8_t { Trusted, Ignored };

/// Returns the slots of a pointer that is kept at \p Offset bytes after \p
/// Address. With a global as the address, this names a part of its initializer.
FoundSlots slotsAt(const llvm::Value &Address, const llvm::DataLayout &Layout,
                   uint64_t Offset = 0);

/// Returns the slots that a load or store accesses. Unlike slotsAt, this reads
/// TBAA too. Any other instruction has none.
FoundSlots slotsAccessedBy(const llvm::Instruction &Access,
                           TypeNames Types = TypeNames::Trusted,
                           Layouts Mode = Layouts::Computed);

/// Returns the slots that \p Pointer was loaded from on every path. It looks
/// through casts, phis, selects, and a local variable that is set only once.
FoundSlots slotsLoadedInto(const llvm::Value &Pointer,
                           TypeNames Types = TypeNames::Trusted,
                           Layouts Mode = Layouts::Computed);

inline FoundSlots slotsOfCallee(const llvm::CallBase &Call,
                                TypeNames Types = TypeNames::Trusted) {
  return slotsLoadedInto(*Call.getCalledOperand(), Types);
}

/// Returns true if \p M shows that it was linked from several modules. Linking
/// gives all structs of one layout the name of the first, but leaves TBAA
/// alone.
bool mayHaveMergedTypes(const llvm::Module &M);

} // namespace allocfn::detail

#endif
