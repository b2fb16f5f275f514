// The assumption that a hook behaves as the functions that it is seen to hold,
// where those are all allocators or all frees.

#include "Infer/Assume/Assumptions.h"
#include "Infer/Assume/HookTrial.h"
#include "Infer/Summary/Formulas.h"
#include "Support/Demangle.h"

namespace allocfn::infer {

static StringRef sentenceFor(const HookTrial &Trial) {
  const Hook &H = Trial.H;
  std::string Slot = H.Slot ? detail::readableSlot(H.Slot->spell()) : "";
  std::string Targets = Trial.nameTargets(
      [&](unsigned I) { return !Trial.view().LeftOut.count(I); });
  std::string Subject =
      H.IsVirtual ? "Every override of " + (H.Slot ? Slot : "a virtual method")
      : H.Slot    ? "Whatever is in " + Slot
                  : "A function pointer";
  return Trial.Whole.Memory.text(Subject + " behaves as " + Targets +
                                 (H.IsVirtual ? ", which the inputs define."
                                  : H.Targets.front().IsFallback
                                      ? ", which is called where it is not set."
                                      : ", which the program puts there.") +
                                 Trial.notes());
}

/// Returns true if it makes objects of sizes that its caller has no say in.
static bool isConstructor(const HeapFacts &Facts) {
  return Facts.Kind == Kind::Alloc && constantIn(Facts.usableSize());
}

/// Returns true if \p Trial looks like a part of an allocator, and not like a
/// callback that only happens to hold such functions. \p Beside are the entries
/// of the allocating hooks in its variable or struct.
static bool isWorthAssuming(const HookTrial &Trial,
                            ArrayRef<const HeapFacts *> Beside) {
  const Hook &H = Trial.H;
  bool BesideAllocator =
      any_of(Beside, [](const HeapFacts *F) { return !isConstructor(*F); });
  // Those may be asked for the size of a block.
  if (!Trial.facts())
    return !H.IsLinked && BesideAllocator && Trial.notes().empty() &&
           H.Joined->Type->getReturnType()->isIntegerTy();
  if (!Trial.view().Families.empty() || H.IsVirtual || H.IsComplete)
    return true;
  if (Trial.facts()->allocates())
    return !isConstructor(*Trial.facts()) || !H.HasUnseenSource ||
           BesideAllocator;
  // A free in a struct that has no allocator is somebody's destructor.
  return !Beside.empty() || (H.Slot && !H.IsMember) ||
         (H.IsWholeArray && !H.HasUnseenSource);
}

Assumptions findHookAssumptions(const Program &Whole) {
  std::deque<HookTrial> Trials;
  std::map<Location, std::vector<HookTrial *>> Tables;
  for (const Hook &H : Whole.hooks()) {
    HookTrial &Trial = Trials.emplace_back(H, Whole);
    for (auto *Rule : {passOverForwarders, leaveOutDormant, uniteDeletes})
      if (Trial.isOpen() && !Trial.facts())
        Rule(Trial);
    if (H.Slot && Trial.cases().isOnHeap())
      Tables[H.Table].push_back(&Trial);
  }
  for (ArrayRef<HookTrial *> Table : make_second_range(Tables)) {
    leaveOutPlaceholders(Table);
    giveOwnFamilies(Table);
  }

  std::map<Location, std::vector<const HeapFacts *>> Allocators;
  for (const HookTrial &Trial : Trials)
    if (Trial.H.Slot && Trial.facts() && Trial.facts()->allocates())
      Allocators[Trial.H.Where.owner()].push_back(&*Trial.facts());
  Assumptions All;
  for (size_t I = 0; I < Trials.size(); ++I) {
    const HookTrial &Trial = Trials[I];
    if (Trial.isOpen() &&
        isWorthAssuming(Trial, Allocators[Trial.H.Where.owner()])) {
      All.emplace_back().Sentence = sentenceFor(Trial);
      All.back().Hooks.push_back(I);
      All.back().View = Trial.view();
    }
  }
  return All;
}

} // namespace allocfn::infer
