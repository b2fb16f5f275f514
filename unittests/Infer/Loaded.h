// Some modules of IR as inference holds them, for tests of its parts.

#ifndef ALLOCFN_UNITTESTS_INFER_LOADED_H
#define ALLOCFN_UNITTESTS_INFER_LOADED_H

#include "Infer/Summary/Program.h"
#include "Support/TestModule.h"

#include "llvm/IR/ValueSymbolTable.h"

namespace allocfn::test {

struct Loaded {
  explicit Loaded(llvm::ArrayRef<std::string> Sources)
      : Code(reduced(Sources), Config(), 1), Whole(Code) {}
  Loaded(std::initializer_list<std::string> Sources)
      : Loaded(llvm::ArrayRef<std::string>(Sources)) {}

  /// Returns the first body of that name.
  infer::Definition &operator[](llvm::StringRef Name) {
    for (infer::Definition &D : Whole.definitions())
      if (D.F && D.F->getName() == Name)
        return D;
    throw std::runtime_error("no function " + Name.str());
  }

  const llvm::Instruction &instruction(llvm::StringRef Function,
                                       llvm::StringRef Name) {
    return *llvm::cast<llvm::Instruction>(
        (*this)[Function].F->getValueSymbolTable()->lookup(Name));
  }

  infer::Modules Code;
  infer::Program Whole;

private:
  static std::vector<infer::ReducedModule>
  reduced(llvm::ArrayRef<std::string> Sources) {
    Config Default;
    infer::Reducer All(Default, infer::FieldsOf::Calls);
    for (const std::string &IR : Sources)
      All.add(All.reduce(*TestModule(IR).M), "");
    return std::move(All.Kept);
  }
};

} // namespace allocfn::test

#endif
