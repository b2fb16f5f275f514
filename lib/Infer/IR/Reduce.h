// Cuts each module down to what inference needs of it, before the next is read.
// That is its functions of which no earlier module has a copy, normalized, and
// the little debug information that a report shows. So memory grows with the
// program's distinct functions, and not with its files.
//
// Modules are reduced side by side, and so one may keep a function that the one
// before it has too. Such a copy is dropped when the module is loaded. The
// result is the same either way.

#ifndef ALLOCFN_INFER_IR_REDUCE_H
#define ALLOCFN_INFER_IR_REDUCE_H

#include "Infer/IR/DebugInfo.h"
#include "allocfn/Config.h"

#include "llvm/IR/ValueHandle.h"

#include <unordered_map>

namespace allocfn::infer {

struct ReducedModule {
  std::string Name, Bitcode;
  /// The positions of the functions that another module has too: the inline
  /// ones, and those of an included source file.
  std::vector<uint32_t> InlineCopies = {}, IncludedCopies = {};
  /// For each inline function that is dropped, its position and the index of
  /// the module that has the same code.
  std::vector<std::pair<uint32_t, uint32_t>> Originals = {};

  /// The declarations that stand for dropped copies, each with that index.
  using Dropped = std::vector<std::pair<WeakVH, uint32_t>>;

  /// Reads the bitcode, and settles the copies.
  Expected<std::unique_ptr<Module>> load(LLVMContext &Context,
                                         Dropped &Copies) const;
};

class Reducer {
public:
  Reducer(const Config &C, FieldsOf Named) : C(C), Named(Named) {}

  /// Returns the bytes for add. It leaves \p M of no use.
  std::string reduce(Module &M) const;
  void add(StringRef Reduced, StringRef Name);

  std::vector<ReducedModule> Kept;

private:
  struct Original {
    uint32_t Module, Position;
  };

  const Config &C;
  FieldsOf Named;
  /// By FunctionKey::Code.
  std::unordered_map<uint64_t, Original> Originals;
};

} // namespace allocfn::infer

#endif
