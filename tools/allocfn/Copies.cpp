#include "Copies.h"

#include "Support/Compat.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <map>

using namespace llvm;

namespace allocfn::tool {
namespace {

/// A digest of one function's or variable's contents. It leaves out what
/// differs between a static and a shared build, and the names that the compiler
/// numbers.
class ContentDigest {
public:
  explicit ContentDigest(const GlobalValue &Global) {
    addName(Global);
    if (const auto *F = dyn_cast<Function>(&Global))
      addBody(*F);
    else
      for (const Value *Initializer : Global.operand_values())
        addValue(*Initializer);
    Digest = xxHash64(Text);
    Text = std::string();
    Numbers.shrink_and_clear();
  }

  uint64_t Digest = 0;
  /// The statics that it refers to.
  SmallSetVector<const GlobalValue *, 4> Statics;

private:
  void add(uint64_t Number) { Text += utostr(Number) + ' '; }

  void addName(const GlobalValue &Global) {
    if (!Global.hasPrivateLinkage())
      Text += Global.getName();
  }

  void addBody(const Function &F) {
    auto Number = [&](const Value &V) {
      Numbers.try_emplace(&V, Numbers.size());
    };
    for (const Argument &Parameter : F.args())
      Number(Parameter);
    for (const BasicBlock &Block : F)
      Number(Block);
    for (const Instruction &I : instructions(F))
      Number(I);
    for (const Instruction &I : instructions(F)) {
      add(I.getOpcode());
      add(I.getType()->getScalarSizeInBits());
      if (const auto *Comparison = dyn_cast<CmpInst>(&I))
        add(Comparison->getPredicate());
      for (const Value *Operand : I.operand_values())
        addValue(*Operand);
    }
  }

  void addValue(const Value &V) {
    add(V.getValueID());
    if (const auto *Global = dyn_cast<GlobalValue>(&V)) {
      addName(*Global);
      if (Global->hasLocalLinkage())
        Statics.insert(Global);
    } else if (const auto *Integer = dyn_cast<ConstantInt>(&V)) {
      add(Integer->getLimitedValue());
    } else if (const auto *Whole = dyn_cast<Constant>(&V)) {
      for (const Value *Part : Whole->operand_values())
        addValue(*Part);
    } else {
      add(Numbers.lookup(&V));
    }
  }

  std::string Text;
  DenseMap<const Value *, unsigned> Numbers;
};

std::string pathOf(const DIScope &Scope) {
  SmallString<128> Path;
  if (!sys::path::is_absolute(Scope.getFilename()))
    Path = Scope.getDirectory();
  sys::path::append(Path, Scope.getFilename());
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return Path.str().str();
}

std::string sourceOf(const Module &M) {
  auto Units = M.debug_compile_units();
  return hasSingleElement(Units) ? pathOf(**Units.begin())
                                 : M.getSourceFileName();
}

} // namespace

UnitIdentity identifyUnit(const Module &M) {
  // A sum does not depend on the order.
  uint64_t Symbols = 0;
  uint64_t Code = 0;
  for (const GlobalValue &Global : M.global_values()) {
    if (Global.isDeclaration())
      continue;
    Code += ContentDigest(Global).Digest;
    if (!Global.isDiscardableIfUnused() && !Global.hasAppendingLinkage())
      Symbols += xxHash64(Global.getName());
  }
  std::string Source = sourceOf(M);
  // Many a main.c defines just main, so a relative name is not enough.
  bool IsSure = sys::path::is_absolute(Source) && Symbols != 0;
  return {join_items(' ', Source, Triple(M.getTargetTriple()).str(),
                     utostr(Symbols), IsSure ? "" : utostr(Code)),
          utostr(Code)};
}

std::vector<FunctionIdentity> identifyFunctions(const Module &M) {
  std::map<const GlobalValue *, ContentDigest> Digests;
  std::vector<FunctionIdentity> Found;
  for (const Function &F : M) {
    const DISubprogram *Place = F.getSubprogram();
    if (F.isDeclaration() || !F.hasExternalLinkage() || !Place ||
        !Place->getUnit())
      continue;
    uint64_t Code = 0;
    SetVector<const GlobalValue *> Reached;
    Reached.insert(&F);
    for (size_t I = 0; I < Reached.size(); ++I) {
      const ContentDigest &Next =
          Digests.try_emplace(Reached[I], *Reached[I]).first->second;
      Code += Next.Digest;
      Reached.insert(Next.Statics.begin(), Next.Statics.end());
    }
    std::string File = pathOf(*Place);
    Found.push_back(
        {F.getName(),
         join_items(' ', File, utostr(Place->getLine()), utostr(Code)),
         File == pathOf(*Place->getUnit())});
  }
  return Found;
}

} // namespace allocfn::tool
