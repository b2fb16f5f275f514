// Owns what summaries point to. It keeps one copy of each distinct thing, so
// that states can be compared by their pointers. Threads may share it.

#ifndef ALLOCFN_INFER_SUMMARY_INTERNER_H
#define ALLOCFN_INFER_SUMMARY_INTERNER_H

#include "Infer/Summary/Summary.h"

#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Allocator.h"

#include <mutex>
#include <unordered_set>

namespace allocfn::infer {

class Interner {
public:
  StringRef text(const Twine &Text) {
    SmallString<128> Buffer;
    Guard Lock(Mutex);
    return Strings.insert(Text.toStringRef(Buffer)).first->getKey();
  }
  Formula formula(Formula Steps) { return keep(Formulas, Steps); }

  /// Returns one text with each sentence of the two. The Interner remembers the
  /// sentences of the texts that it has joined.
  StringRef joinSentences(StringRef First, StringRef Second) {
    if (First.empty() || Second.empty())
      return First.empty() && Second.empty() ? First : text(First + Second);
    Guard Lock(Mutex);
    SmallSetVector<StringRef, 4> All;
    for (StringRef Text : {text(First), text(Second)}) {
      Names Parts = Sentences.lookup(Text);
      All.set_union(Parts.empty() ? Names(Text) : Parts);
    }
    StringRef Joined = text(llvm::join(All, " "));
    Sentences.try_emplace(Joined, names(All.getArrayRef()));
    return Joined;
  }

  bool hasSentence(StringRef Text, StringRef Sentence) {
    Guard Lock(Mutex);
    return Text == Sentence || is_contained(Sentences.lookup(Text), Sentence);
  }

  Names names(Names List) {
    SmallVector<StringRef, 2> Saved;
    for (StringRef Name : List)
      Saved.push_back(text(Name));
    return keep(NameLists, Names(Saved));
  }

  /// Returns the sentences that joinSentences has made \p Text of.
  Names sentencesOf(StringRef Text) {
    Guard Lock(Mutex);
    Names Parts = Sentences.lookup(Text);
    return Parts.empty() && !Text.empty() ? names(Text) : Parts;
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

  /// Calls \p Change on a copy of each block and release in \p C.
  template <typename Callback> void changeFacts(Case &C, Callback Change) {
    auto Changed = [&](auto Copy) { return Change(Copy), Copy; };
    for (ObjectState &Object : C.Objects) {
      if (Object.Block)
        Object.Block = block(Changed(*Object.Block));
      if (Object.Released)
        Object.Released = release(Changed(*Object.Released));
    }
  }

  void own(HeapFacts &Facts) {
#define FACT(Type, Member, ...) own(Facts.Member);
#include "Table/HeapFacts.def"
  }

private:
  using Guard = std::lock_guard<std::recursive_mutex>;

  void own(StringRef &Text) { Text = text(Text); }
  void own(Formula &Steps) { Steps = formula(Steps); }
  void own(Names &List) { List = names(List); }
  template <typename Plain> void own(Plain &) {}

  struct Hash {
    size_t operator()(Names List) const { return llvm::hash_value(List); }
    size_t operator()(Formula Steps) const {
      hash_code Code = 0;
      for (Step S : Steps)
        Code = hash_combine(Code, S.Operation, S.Value);
      return Code;
    }
    template <typename T> size_t operator()(const T &Value) const {
      return hash_combine(Value.Facts.Families.data(), Value.Facts.Size.data(),
                          Value.Facts.MinSize.data(),
                          Value.Facts.Assumed.data(), Value.Offset);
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
  BumpPtrAllocator Memory;
  /// Not a StringSaver: that is in libLLVM, which would write to memory that
  /// our code has poisoned if only we are built with AddressSanitizer.
  StringSet<> Strings;
  StringMap<Names> Sentences;
  std::unordered_set<Formula, Hash> Formulas;
  std::unordered_set<Names, Hash> NameLists;
  std::unordered_set<NewBlock, Hash> Blocks;
  std::unordered_set<Release, Hash> Releases;
};

} // namespace allocfn::infer

#endif
