// What a program puts in a location where the index does not show that:
//
//   set(&table->get, f);
//   atomic_exchange(&get, f);
//   const struct table padded = {'a', f};
//
// Clang gives a constant with padding or a union a type without a name, so it
// is known as a `struct table` only by its layout.

#ifndef ALLOCFN_INFER_SUMMARY_HOOKSTORES_H
#define ALLOCFN_INFER_SUMMARY_HOOKSTORES_H

#include "Infer/Summary/Program.h"

#include "llvm/IR/Constants.h"

namespace allocfn::infer {

class HiddenStores {
public:
  explicit HiddenStores(const Program &Whole);

  /// Returns what setters and atomic exchanges put in \p Where, and the aliases
  /// that it starts with.
  ArrayRef<const Value *> to(const Location &Where) const;

  /// Returns the functions that unnamed constants have in \p Field, if they are
  /// laid out as its struct is in \p In. Some may be of another struct.
  SmallVector<const Function *, 2> inTablesLike(const Location &Field,
                                                const Module &In) const;

private:
  void add(const Value &Stored, const Value &Address, uint64_t Offset,
           const Module &In);
  void addInstruction(const Instruction &I);
  void addInitializer(const GlobalVariable &Variable);

  const Program &Whole;
  std::map<Location, std::vector<const Value *>> ByLocation;
  /// By the offsets of a struct's pointers and its size, and by the offset.
  std::map<std::pair<std::vector<uint64_t>, uint64_t>,
           SmallVector<const Function *, 2>>
      ByLayout;
  mutable std::map<const Module *, StringMap<StructType *>> StructsIn;
};

/// Returns the pointer that \p Stored is, also where an atomic operation takes
/// it as an integer; or null.
const Value *pointerIn(const Value &Stored);

} // namespace allocfn::infer

#endif
