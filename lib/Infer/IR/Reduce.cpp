#include "Infer/IR/Reduce.h"

#include "Infer/IR/Copies.h"
#include "Infer/IR/Instances.h"
#include "Infer/IR/Normalize.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"

#include <cstring>

namespace allocfn::infer {

// The bytes are the number of keys, the keys, and the bitcode. They never leave
// the program that has made them.

std::string Reducer::reduce(Module &M) const {
  using Origin = FunctionKey::Origin;
  InstanceFinder Instances(M);
  DenseMap<const Function *, FunctionKey> Keys;
  bool HasInline = false;
  for (auto [F, Key] : keysOf(M, Instances)) {
    HasInline |= Key.From == Origin::Inline;
    if (Key.From == Origin::Inline && Originals.count(Key.Code))
      Key.From = Origin::Dropped;
    Keys[F] = Key;
  }
  std::vector<Function *> Own, Copies;
  for (Function &F : M)
    if (!F.isDeclaration())
      (Keys.lookup(&F).From == Origin::Dropped ? Copies : Own).push_back(&F);

  // These three read the copies too.
  DebugInfoTrimmer Trimmer(M, Own, Named);
  normalizeAll(Own, Recognizer(M, C));
  Instances.record(M, Own);
  if (HasInline)
    dropBodies(M, Copies);
  Trimmer.finish();

  std::vector<FunctionKey> Listed;
  uint32_t Position = 0;
  for (const Function &F : M) {
    if (auto Key = Keys.find(&F); Key != Keys.end())
      Listed.push_back({Key->second.Code, Position, Key->second.From});
    ++Position;
  }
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
    std::memcpy(&Value, Bytes.bytes_begin(), sizeof Value);
  Bytes = Bytes.substr(sizeof Value);
  return Value;
}

void Reducer::add(StringRef Reduced, StringRef Name) {
  using Origin = FunctionKey::Origin;
  auto Number = static_cast<uint32_t>(Kept.size());
  Kept.push_back({Name.str(), ""});
  for (auto Left = take<uint64_t>(Reduced); Left && !Reduced.empty(); --Left) {
    auto Key = take<FunctionKey>(Reduced);
    Original Copy{Number, Key.Position};
    auto First = Originals.find(Key.Code);
    if (First == Originals.end()) {
      if (Key.From != Origin::Dropped)
        Originals.emplace(Key.Code, Copy);
    } else if (Key.From == Origin::Inline || Key.From == Origin::Dropped) {
      Kept.back().Originals.emplace_back(Key.Position, First->second.Module);
      if (Key.From == Origin::Inline)
        Kept.back().InlineCopies.push_back(Key.Position);
    } else {
      if (Key.From == Origin::MainFile)
        std::swap(Copy, First->second);
      Kept[Copy.Module].IncludedCopies.push_back(Copy.Position);
    }
  }
  Kept.back().Bitcode = Reduced.str();
}

Expected<std::unique_ptr<Module>> ReducedModule::load(LLVMContext &Context,
                                                      Dropped &Copies) const {
  Expected<std::unique_ptr<Module>> M =
      parseBitcodeFile({Bitcode, Name}, Context);
  if (!M)
    return M;
  auto All = to_vector<0>(make_pointer_range(**M));
  // Inference follows no call of a symbol with two ordinary bodies.
  for (uint32_t Position : IncludedCopies)
    All[Position]->setLinkage(GlobalValue::WeakODRLinkage);
  for (auto [Position, Home] : Originals)
    Copies.emplace_back(All[Position], Home);
  if (!InlineCopies.empty())
    dropBodies(**M,
               to_vector<0>(map_range(InlineCopies, [&](uint32_t Position) {
                 return All[Position];
               })));
  return M;
}

} // namespace allocfn::infer
