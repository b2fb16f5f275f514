#include "Support/Digest.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace allocfn::detail {
namespace {

struct Digester {
  Digest &Result;
  SmallVector<uint64_t, 256> Words = {};
  /// Local values and constants are numbered in the order of first mention.
  DenseMap<const Value *, unsigned> Numbers{0};

  void addValue(const Value &V) {
    auto [Known, IsNew] = Numbers.try_emplace(&V, Numbers.size());
    Words.push_back((uint64_t{Known->second} << CHAR_BIT) | V.getValueID());
    if (!IsNew)
      return;
    if (const auto *Global = dyn_cast<GlobalValue>(&V)) {
      if (!Global->hasPrivateLinkage())
        Words.push_back(xxHash64(Global->getName()));
      if (Global->hasLocalLinkage() ||
          (isa<Function>(Global) && Global->isWeakForLinker() &&
           !Global->isDeclaration()))
        Result.Needs.push_back(Global);
    } else if (const auto *Integer = dyn_cast<ConstantInt>(&V)) {
      Words.push_back(Integer->getLimitedValue());
    } else if (const auto *Parameter = dyn_cast<Argument>(&V)) {
      Words.push_back(Parameter->getArgNo());
    } else if (const auto *Whole = dyn_cast<Constant>(&V)) {
      for (const Value *Part : Whole->operand_values())
        addValue(*Part);
    }
  }

  void addBody(const Function &F) {
    Numbers.reserve(F.getInstructionCount());
    for (const BasicBlock &Block : F) {
      addValue(Block);
      for (const Instruction &I : Block) {
        addValue(I);
        Words.push_back(I.getType()->getScalarSizeInBits());
        if (const auto *Comparison = dyn_cast<CmpInst>(&I))
          Words.push_back(Comparison->getPredicate());
        for (const Value *Operand : I.operand_values())
          addValue(*Operand);
      }
    }
  }
};

} // namespace

Digest::Digest(const GlobalValue &Global) {
  Digester Work{*this};
  Work.addValue(Global);
  Needs.clear();
  if (const auto *F = dyn_cast<Function>(&Global))
    Work.addBody(*F);
  else
    for (const Value *Initializer : Global.operand_values())
      Work.addValue(*Initializer);
  Code = hash_combine_range(Work.Words.begin(), Work.Words.end());
}

} // namespace allocfn::detail
