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

/// Returns true if it makes objects of sizes that its caller has no say in. In
/// a struct, so does one that copies its argument, as a container's callback
/// does.
static bool isConstructor(const HookTrial &Trial) {
  const std::optional<HeapFacts> &Facts = Trial.facts();
  return Facts && Facts->Kind == Kind::Alloc &&
         (constantIn(Facts->usableSize()) ||
          (Trial.H.IsMember && Facts->Copies.Where != CopySource::From::None));
}

static bool hasAllocator(ArrayRef<const HookTrial *> Makers) {
  return any_of(Makers, [](const HookTrial *M) { return !isConstructor(*M); });
}

/// Returns why \p Trial, which has facts, is not assumed to have them. \p
/// Beside are the allocating hooks in its variable or struct.
static StringRef whyNotAssumed(const HookTrial &Trial,
                               ArrayRef<const HookTrial *> Beside) {
  const Hook &H = Trial.H;
  if (deletesThroughVirtualBase(Trial))
    return "deletes through a virtual base, whose place in the object varies";
  if (!Trial.view().Families.empty() || H.IsVirtual || H.IsComplete)
    return "";
  if (const std::optional<HeapFacts> &Facts = Trial.facts();
      Facts && Facts->allocates())
    return isConstructor(Trial) && H.HasUnseenSource && !hasAllocator(Beside)
               ? "makes objects and not memory of a given size, and also gets "
                 "functions that inference cannot see, as a callback does"
               : "";
  bool HasMaker = any_of(Beside, [&](const HookTrial *Maker) {
    return whyNotAssumed(*Maker, Beside).empty();
  });
  return HasMaker || (H.Slot && !H.IsMember) ||
                 (H.IsWholeArray && !H.HasUnseenSource)
             ? ""
             : "releases, but has no allocator beside it, and so is taken for "
               "somebody's destructor";
}

static bool isWorthAssuming(const HookTrial &Trial,
                            ArrayRef<const HookTrial *> Beside) {
  const Hook &H = Trial.H;
  Obstacle &Why = H.Joined->NotAssumed[Attempt::Hook];
  Why = {Trial.facts() ? whyNotAssumed(Trial, Beside) : "",
         Trial.Whole.Code.idOf(*H.Calls.front())};
  if (Trial.facts())
    return !Why;
  // Those may be asked for the size of a block.
  return !H.IsLinked && hasAllocator(Beside) && Trial.notes().empty() &&
         H.Joined->Type->getReturnType()->isIntegerTy();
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

  std::map<Location, std::vector<const HookTrial *>> Allocators;
  for (const HookTrial &Trial : Trials)
    if (Trial.H.Slot && Trial.facts() && Trial.facts()->allocates())
      Allocators[Trial.H.Where.owner()].push_back(&Trial);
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
