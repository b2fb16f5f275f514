// Where the program stores pointers: every store and initializer, by the
// variable or struct field that it sets.

#ifndef ALLOCFN_SUMMARY_SLOTINDEX_H
#define ALLOCFN_SUMMARY_SLOTINDEX_H

#include "Recognizer/FindSlots.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

namespace allocfn::summary {

/// The names under which one address is indexed. Each may be empty.
struct SlotNames {
  explicit SlotNames(const detail::FoundSlots &Found);

  std::string InVariable;
  /// The innermost struct's, which all copies of that struct share.
  std::string InStruct;
  const llvm::GlobalVariable *Variable;

  const std::string &mostSpecific() const {
    return InVariable.empty() ? InStruct : InVariable;
  }
};

class SlotIndex {
public:
  void add(const llvm::Module &M);

  llvm::ArrayRef<const llvm::Value *> valuesIn(llvm::StringRef Slot) const;

  /// Returns true if the index has everything that can be put in a variable of
  /// this name: nothing else can reach it, and its address is never taken.
  bool isClosed(const llvm::GlobalVariable &Variable) const {
    return Closed.lookup(Variable.getName()) &&
           (!Variable.isDeclaration() || External.contains(Variable.getName()));
  }

private:
  void addValue(const llvm::Value &Stored, const llvm::Value &Address,
                uint64_t Offset, const llvm::DataLayout &Layout);
  void addPointer(const llvm::Value &Stored, const SlotNames &Names);

  llvm::StringMap<llvm::SmallSetVector<const llvm::Value *, 2>> Values;
  llvm::StringMap<bool> Closed;
  /// The variables that are defined for other modules too.
  llvm::StringSet<> External;
};

} // namespace allocfn::summary

#endif
