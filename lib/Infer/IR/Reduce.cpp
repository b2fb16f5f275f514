#include "Infer/IR/Reduce.h"

#include "Infer/IR/Copies.h"
#include "Infer/IR/Instances.h"
#include "Infer/IR/Normalize.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"

#include <cstring>

namespace allocfn::infer {

static std::vector<Function *> definitionsIn(Module &M) {
  std::vector<Function *> All;
  for (Function &F : M)
    if (!F.isDeclaration())
      All.push_back(&F);
  return All;
}

// The bytes are the number of keys, the keys, and the bitcode. They never leave
// the program that has made them.

std::string Reducer::reduce(Module &M) const {
  std::vector<Function *> Copies;
  DenseMap<const Function *, FunctionKey> Keys;
  bool HasInline = false;
  for (auto [F, Key] : keysOf(M)) {
    bool IsInline = Key.From == FunctionKey::Origin::Inline;
    HasInline |= IsInline;
    if (IsInline && Originals.count(Key.Code))
      Copies.push_back(F);
    else
      Keys[F] = Key;
  }
  std::vector<Function *> Own = definitionsIn(M);
  SmallPtrSet<Function *, 16> IsCopy(Copies.begin(), Copies.end());
  erase_if(Own, [&](Function *F) { return IsCopy.contains(F); });

  // These three read the copies too.
  InstanceFinder Instances(M);
  DebugInfoTrimmer Trimmer(M, Own, Named);
  normalizeAll(Own, Recognizer(M, C));
  Instances.record(M, Own);
  if (HasInline)
    dropBodies(M, Copies);
  Trimmer.finish();

  std::vector<FunctionKey> Listed;
  for (uint32_t Position = 0; Position < Own.size(); ++Position)
    if (auto Key = Keys.find(Own[Position]); Key != Keys.end())
      Listed.push_back({Key->second.Code, Position, Key->second.From});
  uint64_t Count = Listed.size();
  std::string Bytes;
  raw_string_ostream Stream(Bytes);
  Stream.write(reinterpret_cast<const char *>(&Count), sizeof Count);
  Stream.write(reinterpret_cast<const char *>(Listed.data()),
               Count * sizeof(FunctionKey));
  WriteBitcodeToFile(M, Stream);
  return Bytes;
}

/// Takes a T from the start of \p Bytes, or a zero if they are too few.
template <typename T> static T take(StringRef &Bytes) {
  T Value{};
  if (Bytes.size() >= sizeof Value)
    std::memcpy(&Value, Bytes.data(), sizeof Value);
  Bytes = Bytes.substr(sizeof Value);
  return Value;
}

void Reducer::add(StringRef Reduced, StringRef Name) {
  auto Number = static_cast<uint32_t>(Kept.size());
  Kept.push_back({Name.str(), ""});
  for (auto Left = take<uint64_t>(Reduced); Left && !Reduced.empty(); --Left) {
    auto Key = take<FunctionKey>(Reduced);
    Original Copy{Number, Key.Position};
    auto [First, IsNew] = Originals.try_emplace(Key.Code, Copy);
    if (IsNew)
      continue;
    if (Key.From == FunctionKey::Origin::MainFile)
      std::swap(Copy, First->second);
    ReducedModule &In = Kept[Copy.Module];
    (Key.From == FunctionKey::Origin::Inline ? In.InlineCopies
                                             : In.IncludedCopies)
        .push_back(Copy.Position);
  }
  Kept.back().Bitcode = Reduced.str();
}

Expected<std::unique_ptr<Module>>
ReducedModule::load(LLVMContext &Context) const {
  Expected<std::unique_ptr<Module>> M =
      parseBitcodeFile({Bitcode, Name}, Context);
  if (!M)
    return M;
  std::vector<Function *> Own = definitionsIn(**M), Copies;
  // Inference follows no call of a symbol with two ordinary bodies.
  for (uint32_t Position : IncludedCopies)
    Own[Position]->setLinkage(GlobalValue::WeakODRLinkage);
  for (uint32_t Position : InlineCopies)
    Copies.push_back(Own[Position]);
  if (!Copies.empty())
    dropBodies(**M, Copies);
  return M;
}

} // namespace allocfn::infer
