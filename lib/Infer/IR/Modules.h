// Private copies of the user's modules, in SSA form, and the ids of their
// functions and instructions.
//
// After loading nothing changes, so any number of threads may read any module.
// They must create no type or constant, which would write to its context.

#ifndef ALLOCFN_INFER_IR_MODULES_H
#define ALLOCFN_INFER_IR_MODULES_H

#include "Infer/IR/Ids.h"
#include "Infer/IR/Location.h"
#include "Infer/IR/Meter.h"
#include "Infer/IR/Reduce.h"
#include "allocfn/Recognizer.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"

#include <deque>

namespace allocfn::infer {

class Modules {
public:
  Modules(std::vector<ReducedModule> Reduced, const Config &C, unsigned Threads,
          std::function<void(StringRef)> OnProgress = {});

  /// One line for each module that could not be read, and is left out.
  std::vector<std::string> Errors;

  size_t size() const { return Units.size(); }
  auto all() const {
    return map_range(Units, [](const Unit &U) -> Module & { return *U.M; });
  }
  /// Calls \p Work with each module and its index, on several threads. No two
  /// of them work in one LLVMContext at once, so it may change the module.
  void forEach(function_ref<void(Module &, size_t)> Work) const;

  /// These return, in order, what passes \p Test. All threads test.
  std::vector<const Function *>
  functionsWhere(function_ref<bool(const Function &)> Test) const;
  std::vector<const Instruction *>
  instructionsWhere(function_ref<bool(const Instruction &)> Test) const;

  const Recognizer &recognizerFor(const Module &M) const {
    return *UnitOf.lookup(&M)->R;
  }
  const Locator &locatorFor(const Module &M) const {
    return *UnitOf.lookup(&M)->Locations;
  }
  /// Returns what a load or a store accesses.
  LocationPath pathOf(const Instruction &Access) const {
    return locatorFor(*Access.getModule()).pathOf(Access);
  }

  /// Returns the body that \p Declared had a copy of, or null.
  const Function *originalOf(const Value &Declared) const {
    return Originals.lookup(&Declared);
  }

  FunctionId idOf(const Function &F) const { return Ids.lookup(&F); }
  InstructionId idOf(const Instruction &I) const;
  const Function &operator[](FunctionId Id) const { return *numbered(Id).F; }
  const Instruction &operator[](InstructionId Id) const {
    return *numbered(Id.Function).Instructions[Id.Index];
  }
  const Instruction *find(MaybeInstruction Id) const {
    return Id ? &(*this)[*Id] : nullptr;
  }

  const unsigned Threads;
  mutable Meter Progress;

private:
  struct Unit {
    /// Small modules share one.
    std::shared_ptr<LLVMContext> Context;
    std::unique_ptr<Module> M;
    const Recognizer *R = nullptr;
    std::unique_ptr<Locator> Locations;
  };
  struct NumberedFunction {
    const Function *F = nullptr;
    std::vector<const Instruction *> Instructions;
    /// Their indices, sorted by address. A hash map would take far more room.
    std::vector<uint32_t> ByAddress;
  };

  const NumberedFunction &numbered(FunctionId Id) const {
    return Functions[static_cast<size_t>(Id)];
  }
  void useMemoryIntrinsics();
  void locate();
  void number(const Function &F);

  StringMap<Recognizer> ByPlatform;
  PathIndex HeadPointers;
  std::deque<Unit> Units;
  /// Where each run of units that may share a context starts, and then the end.
  std::vector<size_t> Runs;
  DenseMap<const Module *, const Unit *> UnitOf;
  std::vector<NumberedFunction> Functions;
  DenseMap<const Function *, FunctionId> Ids;
  DenseMap<const Value *, const Function *> Originals;
};

} // namespace allocfn::infer

#endif
