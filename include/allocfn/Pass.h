// What the pass manager asks of a pass, besides `run`. LLVM's own base class
// for that changes its name between versions.

#ifndef ALLOCFN_PASS_H
#define ALLOCFN_PASS_H

#include "llvm/IR/PassManager.h"
#include "llvm/Support/TypeName.h"
#include "llvm/Support/raw_ostream.h"

namespace allocfn::detail {

/// A \p Required pass runs on an `optnone` function too.
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility)
template <typename Pass, bool Required = true> struct PassBase {
  static llvm::StringRef name() { return llvm::getTypeName<Pass>(); }
  static bool isRequired() { return Required; }

  template <typename Names>
  void printPipeline(llvm::raw_ostream &Out, Names NameInPipeline) const {
    Out << NameInPipeline(name());
  }
};

} // namespace allocfn::detail

#endif
