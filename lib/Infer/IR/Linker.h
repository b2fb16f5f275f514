// Which body a direct call reaches once the modules are linked by name, and
// which declarations are the C library's.

#ifndef ALLOCFN_INFER_IR_LINKER_H
#define ALLOCFN_INFER_IR_LINKER_H

#include "Infer/IR/Modules.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

namespace allocfn::infer {

/// Compares types that may be from two contexts.
bool isAlike(const FunctionType &A, const FunctionType &B);

/// Returns true for `operator new` and `operator delete`, as clang marks them.
bool isReplaceable(const Value &Callee);

class Linker {
public:
  explicit Linker(const Modules &Code);

  /// Returns true if inference reads the body of \p F: the linker will not
  /// replace it by a different one, and control enters it only from the top.
  bool isAnalysed(const Function &F) const { return Analysed.contains(&F); }

  /// Returns the analysed body that \p Call runs if it goes to \p Called, or
  /// null.
  const Function *bodyOf(const CallBase &Call, const Value &Called) const;
  const Function *bodyOf(const GlobalValue &Called) const;
  const Function *bodyOf(StringRef External) const {
    return ByExternalName.lookup(External);
  }

  /// Returns each module's declaration or definition of an external symbol.
  ArrayRef<const GlobalValue *> symbolsNamed(StringRef Name) const;

  /// Returns true if some module has a body, even a weak one, of that name.
  bool isDefined(StringRef Name) const { return Defined.contains(Name); }
  /// Returns true if \p Name also stands for something that is no analysed body
  /// of that name.
  bool isOpaqueSymbol(StringRef Name) const;
  /// Returns true if the configuration or its own attributes have a say about
  /// the symbol of \p F.
  bool isKnown(const Function &F) const;
  /// Returns true if the program may have its own version of \p Callee. One
  /// replaced `operator new` also changes the forms that pass on to it.
  bool isOverridden(const Value &Callee) const;

  /// Gives the C library's declarations the attributes that LLVM knows of. It
  /// adds `allockind` by name, so no call may be identified afterwards.
  void learnLibrary();
  bool callsLibrary(const CallBase &Call) const {
    return Library.contains(Call.getCalledFunction()) && !Call.isNoBuiltin();
  }
  bool takesCallback(const CallBase &Call) const {
    return Sorts.contains(Call.getCalledFunction());
  }
  /// Returns true if the C library is specified to keep the first argument.
  bool keepsFirstArgument(const CallBase &Call) const {
    return Keepers.contains(Call.getCalledFunction());
  }
  bool callsStrlen(const CallBase &Call) const {
    return Strlen.contains(Call.getCalledFunction()) && callsLibrary(Call);
  }

private:
  void add(const GlobalValue &Global);
  const Function *bodyInModule(const GlobalValue *Global) const;

  const Modules &Code;
  DenseSet<const Function *> Analysed, Library, Strlen, Sorts, Keepers;
  /// Null for a name that has definitions which need not be equivalent.
  StringMap<const Function *> ByExternalName;
  StringMap<SmallVector<const GlobalValue *, 1>> External;
  StringSet<> Defined, OpaqueStatics;
  bool ReplacesOperators = false;
};

} // namespace allocfn::infer

#endif
