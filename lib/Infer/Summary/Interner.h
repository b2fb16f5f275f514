// Owns what summaries point to. It keeps one copy of each distinct thing, so
// that states can be compared by their pointers. Threads may share it.

#ifndef ALLOCFN_SUMMARY_INTERNER_H
#define ALLOCFN_SUMMARY_INTERNER_H

#include "Infer/Summary/Summary.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Allocator.h"

#include <mutex>
#include <unordered_set>

namespace allocfn::summary {

class Interner {
public:
  llvm::StringRef text(const llvm::Twine &Text) {
    llvm::SmallString<128> Buffer;
    Guard Lock(Mutex);
    return Strings.insert(Text.toStringRef(Buffer)).first->getKey();
  }
  Formula formula(Formula Steps) { return keep(Formulas, Steps); }

  /// Returns both texts, as long as that is short enough to read.
  llvm::StringRef joinSentences(llvm::StringRef First, llvm::StringRef Second) {
    constexpr size_t Longest = 600;
    if (Second.contains(First))
      return Second;
    if (First.contains(Second) || First.size() + Second.size() > Longest)
      return First;
    return text(First + " " + Second);
  }

  Names names(Names List) {
    llvm::SmallVector<llvm::StringRef, 2> Saved;
    for (llvm::StringRef Name : List)
      Saved.push_back(text(Name));
    return keep(NameLists, Names(Saved));
  }

  /// These copy what the facts refer to, as well.
  const NewBlock *block(NewBlock Block) {
    Guard Lock(Mutex);
    own(Block.Facts);
    return &*Blocks.insert(Block).first;
  }
  const Release *release(Release How) {
    Guard Lock(Mutex);
    own(How.Facts);
    return &*Releases.insert(How).first;
  }

  void own(HeapFacts &Facts) {
#define FACT(Type, Member, ...) own(Facts.Member);
#include "Table/HeapFacts.def"
  }

private:
  using Guard = std::lock_guard<std::recursive_mutex>;

  void own(llvm::StringRef &Text) { Text = text(Text); }
  void own(Formula &Steps) { Steps = formula(Steps); }
  void own(Names &List) { List = names(List); }
  template <typename Plain> void own(Plain &) {}

  struct Hash {
    size_t operator()(Names List) const { return llvm::hash_value(List); }
    size_t operator()(Formula Steps) const {
      llvm::hash_code Code = 0;
      for (Step S : Steps)
        Code = llvm::hash_combine(Code, S.Operation, S.Value);
      return Code;
    }
    template <typename T> size_t operator()(const T &Value) const {
      return llvm::hash_combine(Value.Facts.Families.data(),
                                Value.Facts.Size.data(), Value.Offset);
    }
  };

  template <typename List>
  List keep(std::unordered_set<List, Hash> &Known, List Values) {
    if (Values.empty())
      return {};
    Guard Lock(Mutex);
    auto Found = Known.find(Values);
    return Found != Known.end() ? *Found
                                : *Known.insert(Values.copy(Memory)).first;
  }

  std::recursive_mutex Mutex;
  llvm::BumpPtrAllocator Memory;
  /// Not a StringSaver: that is in libLLVM, which would write to memory that
  /// our code has poisoned if only we are built with AddressSanitizer.
  llvm::StringSet<> Strings;
  std::unordered_set<Formula, Hash> Formulas;
  std::unordered_set<Names, Hash> NameLists;
  std::unordered_set<NewBlock, Hash> Blocks;
  std::unordered_set<Release, Hash> Releases;
};

} // namespace allocfn::summary

#endif
