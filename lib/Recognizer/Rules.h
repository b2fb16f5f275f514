// The state of a Recognizer, and the rules that it applies to a call.

#ifndef ALLOCFN_RECOGNIZER_RULES_H
#define ALLOCFN_RECOGNIZER_RULES_H

#include "Recognizer/Site.h"
#include "allocfn/Explanation.h"

namespace allocfn::detail {

class Rules {
public:
  Rules(const llvm::Triple &Triple, const llvm::DataLayout &Layout,
        const Config &C);

  // The table refers to the selection.
  Rules(const Rules &) = delete;
  Rules &operator=(const Rules &) = delete;

  const SymbolTable &table() const { return Table; }
  unsigned sizeBits() const { return Target.sizeBits(); }
  bool isFreestanding() const { return InUse.isFreestanding(); }

  Site site(const llvm::CallBase *Call, const llvm::GlobalValue *Called) const {
    return {Call, Called, Table, Target};
  }

  /// These return the facts if the verdict is \p Least or a later one.
  std::optional<HeapFunction> function(const Site &S, Verdict Least) const;
  std::optional<HeapCall> call(const Site &S, Verdict Least) const;

  HeapCall bind(const HeapFunction &Found, const llvm::CallBase &Call) const {
    return {Found, Call, sizeBits()};
  }

  Explanation explain(const Site &S) const;
  std::vector<HeapFunction> entries() const;

private:
  /// Sets \p Found once an entry, or the attributes, are known to fit.
  Verdict judge(const Site &S, HeapFunction &Found) const;

  /// Finds what describes the callee. Returns false if nothing fits it.
  bool describe(const Site &S, HeapFunction &Found) const;

  bool fits(const Entry &E, const Site &S) const;

  /// Returns a shipped entry that fits, for a site that none in use does.
  const Entry *findDormant(const Site &S) const;

  std::string explainMismatch(const Site &S, const HeapFunction &Found) const;

  Selection InUse;
  Abi Target;
  SymbolTable Table;
};

} // namespace allocfn::detail

#endif
