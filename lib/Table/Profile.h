// What a profile and its entries are. These are plain aggregates of references,
// so one form serves the generated constant tables and users' files.

#ifndef ALLOCFN_TABLE_PROFILE_H
#define ALLOCFN_TABLE_PROFILE_H

#include "Support/Pattern.h"
#include "Table/HeapFacts.h"
#include "Table/Prototype.h"

#include "llvm/ADT/STLExtras.h"

#include <optional>

namespace allocfn::detail {

/// The targets that a file or an entry applies to. An empty list fits all.
struct When {
  Names Arch;
  Names Vendor;
  Names OS;
  Names Env;
  llvm::ArrayRef<unsigned> SizeBits;

  bool operator==(const When &Other) const {
    return Arch == Other.Arch && Vendor == Other.Vendor && OS == Other.OS &&
           Env == Other.Env && SizeBits == Other.SizeBits;
  }

  bool fitsWidth(unsigned Bits) const {
    return SizeBits.empty() || llvm::is_contained(SizeBits, Bits);
  }

  bool isAlways() const {
    return Arch.empty() && Vendor.empty() && OS.empty() && Env.empty() &&
           SizeBits.empty();
  }
};

/// A function's facts, and which functions they are true of.
struct Entry : HeapFacts {
  llvm::StringRef Source;
  llvm::StringRef Declaration;
  /// As the declaration has them. Empty where a parameter has no name.
  Names ParameterNames;
  Names Symbols;
  Names Patterns;
  When Applies;
  Prototype Type;
  /// The declaration is of a function pointer, and each symbol is the spelling
  /// of a Slot.
  bool IsHook = false;
  /// The symbol under `like`. What it lends is in the other members already.
  llvm::StringRef Like;
  /// Its file has `emit` or `freed-by` somewhere, so emitFree takes from that
  /// file only the frees that those keys name.
  bool FileNamesFrees = false;
};

/// A function that returns the usable size of a block, and does nothing else.
struct SizeQuery {
  /// Of its facts, only the families mean anything.
  Entry Function;
  /// The parameter that is the block.
  unsigned Block = 0;
};

/// The address space of `void *`.
struct AddressSpace {
  /// Nothing stands for any.
  std::optional<unsigned> Number;
};

struct TargetFacts {
  std::optional<unsigned> IntBits;
  std::optional<unsigned> LongBits;
  std::optional<unsigned> SizeBits;
  std::optional<AddressSpace> Heap;
};

/// The most that `malloc` and `operator new` align a block to unasked.
struct DefaultAlignment {
  When Applies;
  unsigned Bytes = 1;
};

struct Profile {
  llvm::StringRef Name;
  llvm::StringRef Description;
  When Applies;
  Names Use;
  Names Disable;
  bool Freestanding = false;
  TargetFacts Target;
  llvm::ArrayRef<Entry> Entries;
  llvm::ArrayRef<SizeQuery> SizeQueries;
  /// If false, a call of one of its functions is no near miss while it is off.
  bool Suggested = true;
  /// The last that fits the target holds.
  llvm::ArrayRef<DefaultAlignment> Alignments;
};

} // namespace allocfn::detail

#endif
