// Where each module calls, and where it loads and stores each location. It
// holds ids and no pointer into IR, so it does not keep a module alive.

#ifndef ALLOCFN_INFER_INDEX_INDEX_H
#define ALLOCFN_INFER_INDEX_INDEX_H

#include "Infer/IR/Linker.h"
#include "Infer/IR/Memo.h"

#include <map>
#include <set>

namespace allocfn::infer {

struct Accesses {
  /// Of pointers and integers.
  std::vector<InstructionId> Loads, Stores;
  /// The pointers, other than null and variables, that constants put there.
  /// Each is a function, or else is unknown.
  std::vector<std::optional<FunctionId>> Constants;
};

struct ModuleIndex {
  struct Call {
    InstructionId At;
    /// The analysed body that it reaches, in any module.
    std::optional<FunctionId> Callee;
  };
  /// In order, without those of intrinsics.
  std::vector<Call> Calls;
  /// The analysed bodies, in any module, that it refers to but for a call.
  std::vector<FunctionId> AddressTaken;
  std::map<LocationPath, Accesses> Memory;
  /// For each variable: whether this module sets it only by the stores and
  /// constants above, and lets no other code reach it.
  std::vector<std::pair<Location, bool>> Variables;
};

/// Looks things up in the indices of all modules, in the program's order.
class ProgramIndex {
public:
  ProgramIndex(const Modules &Code, const Linker &Link);

  std::vector<ModuleIndex> ByModule;

  ArrayRef<ModuleIndex::Call> callsIn(FunctionId Caller) const;
  ArrayRef<InstructionId> callsOf(FunctionId Callee) const;
  bool hasAddressTaken(FunctionId F) const { return AddressTaken.count(F); }

  /// Returns the accesses that may be to the same memory as \p Path.
  const Accesses &aliasing(const LocationPath &Path) const;
  /// Returns those that have \p Where among their locations.
  const Accesses &within(const Location &Where) const {
    return aliasing({Where});
  }

  /// Returns true if the index has all that can be put in this variable.
  bool isClosed(const Location &Variable) const;

private:
  void mergeCalls();
  void mergeMemory();
  Accesses findAliasing(const LocationPath &Path) const;

  std::map<FunctionId, ArrayRef<ModuleIndex::Call>> ByCaller;
  std::map<FunctionId, std::vector<InstructionId>> ByCallee;
  std::map<Location,
           std::vector<const std::pair<const LocationPath, Accesses> *>>
      ByLocation;
  std::map<Location, bool> Closed;
  std::set<FunctionId> AddressTaken;
  /// Each user of a location may ask for it, and need only its first accesses.
  mutable Memo<LocationPath, Accesses> Aliasing;
};

} // namespace allocfn::infer

#endif
