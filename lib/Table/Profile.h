// What a profile and its entries are. These are plain aggregates of references,
// so one form serves the generated constant tables and users' files.

#ifndef ALLOCFN_TABLE_PROFILE_H
#define ALLOCFN_TABLE_PROFILE_H

#include "Table/Prototype.h"
#include "allocfn/Facts.h"

#include <optional>

namespace allocfn::detail {

using Names = llvm::ArrayRef<llvm::StringRef>;

/// The targets that a file or an entry applies to. An empty list fits all.
struct When {
  Names Arch;
  Names Vendor;
  Names OS;
  Names Env;
  llvm::ArrayRef<unsigned> SizeBits;

  bool isAlways() const {
    return Arch.empty() && Vendor.empty() && OS.empty() && Env.empty() &&
           SizeBits.empty();
  }
};

/// `(Parameter & Mask) == 0`, or `!= 0`.
struct Condition {
  unsigned Parameter = 0;
  std::optional<uint64_t> Mask;
  bool IfZero = false;
};

/// tools/tablegen writes the members in this order.
struct Entry {
  llvm::StringRef Source;
  llvm::StringRef Declaration;
  Names Symbols;
  Names Patterns;
  When Applies;
  Prototype Type;
  Kind What = Kind::Alloc;
  /// Its own first. Empty where unknown.
  Names Families;
  llvm::ArrayRef<Step> Size;
  llvm::ArrayRef<Step> Alignment;
  Contents Holds = Contents::Unknown;
  std::optional<Condition> ZeroedIf;
  std::optional<Condition> OnlyIf;
  std::optional<Place> Result;
  std::optional<Place> Releases;
  std::optional<unsigned> Pool;
  OnFailure Failure = OnFailure::Unknown;
  Lifetime Lives = Lifetime::Manual;
  /// Where this is not said, the symbol decides.
  std::optional<bool> Hosted;
  bool ReleasesOnFailure = false;
  bool Local = false;
  bool Removable = false;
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

struct Profile {
  llvm::StringRef Name;
  llvm::StringRef Description;
  When Applies;
  Names Use;
  Names Disable;
  bool Freestanding = false;
  TargetFacts Target;
  llvm::ArrayRef<Entry> Entries;
};

/// Returns true if \p Name fits \p Pattern, which holds exactly one `*`.
inline bool fitsPattern(llvm::StringRef Name, llvm::StringRef Pattern) {
  size_t Star = Pattern.find('*');
  return Name.consume_back(Pattern.drop_front(Star + 1)) &&
         Name.consume_front(Pattern.take_front(Star));
}

} // namespace allocfn::detail

#endif
