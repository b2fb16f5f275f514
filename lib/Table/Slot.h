// The name of a place that holds a function pointer. A hook's entry lists
// these, spelled out, as its symbols:
//
//   xmlMalloc                 a variable
//   sqlite3Config+32          the pointer 32 bytes into a variable
//   struct.internal_hooks+8   the pointer 8 bytes into any struct of that name
//   ns::Pool->vtable+16       the method 16 bytes into that class's vtable
//
// Offsets are in bytes because optimized IR keeps those, and no field numbers.

#ifndef ALLOCFN_TABLE_SLOT_H
#define ALLOCFN_TABLE_SLOT_H

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <tuple>

namespace allocfn::detail {

/// Returns `ns::Hooks` for `_ZTSN2ns5HooksE`, and a C name as it is. Returns
/// nothing for a template's instance and the like. LLVM's demangler would
/// allocate.
llvm::SmallString<64> plainTypeName(llvm::StringRef Symbol);

struct Slot {
  enum class In : uint8_t { Variable, Struct, VTable };

  In Where = In::Variable;
  /// A variable's name in IR, or a struct's name in the source. A class with a
  /// vtable has its type identifier if plainTypeName cannot read that.
  llvm::SmallString<64> Name;
  uint64_t Offset = 0;

  /// Returns nothing for a name that a profile could not tell from a struct's.
  static std::optional<Slot> inVariable(llvm::StringRef Name, uint64_t Offset);

  /// \p TypeName is the name of a type in IR, such as clang's
  /// `struct.hooks.12` or Zig's `mem.Allocator.VTable`. Returns nothing for a
  /// union, and for a type without a name of its own.
  static std::optional<Slot> inType(llvm::StringRef TypeName, uint64_t Offset);

  /// \p TypeId is a string from `!type` metadata. Returns nothing unless that
  /// is a class's.
  static std::optional<Slot> inVTable(llvm::StringRef TypeId, uint64_t Offset);

  /// Reads what spell() writes, and the other ways to write the same slot.
  static llvm::Expected<Slot> parse(llvm::StringRef Text);

  /// Equal slots, and no others, have the same spelling.
  llvm::SmallString<96> spell() const;

  bool operator==(const Slot &Other) const { return key() == Other.key(); }
  bool operator!=(const Slot &Other) const { return key() != Other.key(); }
  bool operator<(const Slot &Other) const { return key() < Other.key(); }

private:
  std::tuple<In, llvm::StringRef, uint64_t> key() const {
    return {Where, Name, Offset};
  }
};

} // namespace allocfn::detail

#endif
