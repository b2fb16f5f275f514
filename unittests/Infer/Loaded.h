// Some modules of IR as inference holds them, for tests of its parts.

#ifndef ALLOCFN_UNITTESTS_INFER_LOADED_H
#define ALLOCFN_UNITTESTS_INFER_LOADED_H

#include "Infer/Summary/Program.h"
#include "Support/TestModule.h"

#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/ValueSymbolTable.h"

namespace allocfn::test {

struct Loaded {
  explicit Loaded(llvm::ArrayRef<std::string> Sources)
      : Code(bitcodeOf(Sources), Config(), 1), Whole(Code) {}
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
  static std::vector<std::unique_ptr<llvm::MemoryBuffer>>
  bitcodeOf(llvm::ArrayRef<std::string> Sources) {
    std::vector<std::unique_ptr<llvm::MemoryBuffer>> All;
    for (const std::string &IR : Sources) {
      std::string Bytes;
      llvm::raw_string_ostream Stream(Bytes);
      llvm::WriteBitcodeToFile(*TestModule(IR).M, Stream);
      All.push_back(llvm::MemoryBuffer::getMemBufferCopy(Bytes));
    }
    return All;
  }
};

} // namespace allocfn::test

#endif
