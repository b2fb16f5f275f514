// The state of a Recognizer, and the rules that it applies to a call.

#ifndef ALLOCFN_RECOGNIZER_RULES_H
#define ALLOCFN_RECOGNIZER_RULES_H

#include "Recognizer/ResolvedCall.h"
#include "Recognizer/Verdicts.h"
#include "allocfn/Recognizer.h"

namespace allocfn::detail {

class Rules {
public:
  Rules(const llvm::Triple &Triple, const llvm::DataLayout &Layout,
        const Config &C);

  // Table holds a reference to InUse.
  Rules(const Rules &) = delete;
  Rules &operator=(const Rules &) = delete;

  static const Rules &of(const Recognizer &R) { return *R.Impl; }

  const SymbolTable &table() const { return Table; }
  const Abi &abi() const { return Target; }
  unsigned sizeBits() const { return Target.sizeBits(); }
  bool isFreestanding() const { return InUse.isFreestanding(); }
  bool isWholeProgram() const { return InUse.isWholeProgram(); }

  FilteredName filterNameOf(const llvm::GlobalValue *Called) const {
    return Called ? Table.filter(Called->getName()) : FilteredName();
  }

  ResolvedCall resolve(const llvm::CallBase *Call,
                       const llvm::GlobalValue *Called,
                       const FilteredName &Name) const {
    return {Call, Called, Name, Table, Target};
  }

  ResolvedCall resolve(const llvm::CallBase *Call,
                       const llvm::GlobalValue *Called) const {
    return resolve(Call, Called, filterNameOf(Called));
  }

  /// For a call whose callee is no global. Its symbol is a slot that the callee
  /// was loaded from, if one has an entry.
  ResolvedCall resolveHook(const llvm::CallBase &Call) const;

  /// These return the facts if the query \p Asked accepts the verdict.
  std::optional<HeapFunction> function(const ResolvedCall &Site,
                                       Query Asked) const;
  std::optional<HeapCall> call(const ResolvedCall &Site, Query Asked) const;

  HeapCall bind(const HeapFunction &Found, const llvm::CallBase &Call) const {
    return {Found, Call, sizeBits(), Target.defaultAlignment()};
  }

  Explanation explain(const ResolvedCall &Site) const;

  /// Only Everything has the hooks, and each case.
  enum class Listed : uint8_t { OneForEachFunction, Everything };
  std::vector<HeapFunction> entries(Listed Which) const;

  /// Returns what Recognizer::candidates does. \p Site has no call.
  std::vector<HeapFunction> candidates(const ResolvedCall &Site) const;

  /// Returns true if the callee has exactly the prototype of \p E.
  bool fits(const Entry &E, const ResolvedCall &Site) const;

private:
  /// Sets \p Found once an entry, or the attributes, are known to fit. Sets \p
  /// Dormant if the verdict is NotEnabled because that entry's library is off,
  /// or because it is for other targets.
  Verdict judge(const ResolvedCall &Site, HeapFunction &Found,
                const Entry *&Dormant) const;

  static HeapFunction fromAttributes(const ResolvedCall &Site);

  /// Finds the entry or attributes of the callee. Returns false if none fits.
  bool describe(const ResolvedCall &Site, HeapFunction &Found) const;

  /// Returns the entry of highest precedence that fits, or null.
  const Entry *findEntry(const ResolvedCall &Site) const;

  /// Returns true if the attributes describe a callee that its entries decline.
  bool attributesTakeOver(const ResolvedCall &Site) const;

  /// For a call that no entry in use fits: returns an entry that does, from a
  /// shipped library that is off and may be suggested, or null.
  const Entry *findDormant(const ResolvedCall &Site) const;
  /// The same for an indirect call, by the slots of its callee.
  const Entry *findDormantHook(const ResolvedCall &Site) const;

  /// For an entry of a library that is off: returns true if that library
  /// belongs to particular systems, and the triple names another.
  bool isForOtherSystems(const Entry &E) const;

  /// Like findDormant, for an entry whose `when` does not fit this target.
  const Entry *findForeign(const ResolvedCall &Site) const;

  /// Returns true if \p E does not describe a static that has its symbol.
  bool refusesStatic(const Entry &E, const ResolvedCall &Site) const {
    return Site.declinesLinkage(E) && !InUse.isWholeProgram();
  }

  std::string explainMismatch(const ResolvedCall &Site,
                              const HeapFunction &Found) const;

  ActiveProfiles InUse;
  Abi Target;
  SymbolTable Table;
};

} // namespace allocfn::detail

#endif
