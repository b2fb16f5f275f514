// Private copies of the user's modules, in SSA form, linked by name.

#ifndef ALLOCFN_INFER_PROGRAM_H
#define ALLOCFN_INFER_PROGRAM_H

#include "Analysis/Infer/Summary.h"
#include "allocfn/Recognizer.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"

#include <deque>

namespace allocfn::infer {

/// A function with a body that the linker will not replace by a different one.
struct Definition {
  const llvm::Function *F = nullptr;
  unsigned SizeBits = 0;
  /// The configuration or its own attributes have a say about its symbol.
  bool IsKnown = false;
  /// These two are empty until it has been analysed.
  std::optional<Behaviour> Does;
  std::optional<Wrapper> Is;
};

class Program {
public:
  llvm::Error add(const llvm::Module &Original, const Config &C);

  std::deque<Definition> &definitions() { return Definitions; }
  const std::deque<Definition> &definitions() const { return Definitions; }

  /// Returns true if \p Name also stands for something that is no Definition
  /// of that name.
  bool isOpaqueSymbol(llvm::StringRef Name) const;

  /// Each returns null where nothing is known.
  Definition *calleeOf(const llvm::CallBase &Call) const;
  const Effect *effectOf(const llvm::CallBase &Call) const;
  const Behaviour *behaviourOf(const llvm::CallBase &Call) const;

  /// Return true if LLVM knows the callee as a function of the C library.
  bool callsLibrary(const llvm::CallBase &Call) const;
  bool callsStrlen(const llvm::CallBase &Call) const;

  bool neverReturns(const llvm::CallBase &Call) const;
  bool mayReset(const llvm::CallBase &Call) const;

private:
  void identifyCalls(const llvm::Module &M, const Recognizer &R);
  void addDefinitions(const llvm::Module &M, const Recognizer &R);
  void learnLibrary(llvm::Module &M);

  std::deque<llvm::LLVMContext> Contexts;
  std::vector<std::unique_ptr<llvm::Module>> Modules;
  std::deque<Definition> Definitions;
  llvm::DenseMap<const llvm::Function *, Definition *> ByFunction;
  /// Null for a name that has definitions which need not be equivalent.
  llvm::StringMap<Definition *> ByExternalName;
  llvm::StringSet<> ExternalNames;
  llvm::StringSet<> OpaqueStatics;
  llvm::DenseMap<const llvm::CallBase *, Effect> Identified;
  llvm::DenseSet<const llvm::Function *> Library;
  llvm::DenseSet<const llvm::Function *> Strlen;
};

} // namespace allocfn::infer

#endif
