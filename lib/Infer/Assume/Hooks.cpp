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

namespace {

/// What the allocating hooks in one variable or struct are.
struct Makers {
  /// Some are no constructors.
  bool HasAllocator = false;
  /// Nothing speaks against assuming some of them.
  bool HasAssumed = false;
};

} // namespace

/// Returns why \p Trial, which has facts, is not assumed to have them. \p
/// Beside are those in its variable or struct.
static StringRef whyNotAssumed(const HookTrial &Trial, Makers Beside) {
  const Hook &H = Trial.H;
  if (deletesThroughVirtualBase(Trial))
    return "deletes through a virtual base, whose place in the object varies";
  if (!Trial.view().Families.empty() || H.IsVirtual || H.IsComplete)
    return "";
  if (const std::optional<HeapFacts> &Facts = Trial.facts();
      Facts && Facts->allocates())
    return isConstructor(Trial) && H.HasUnseenSource && !Beside.HasAllocator
               ? "makes objects and not memory of a given size, and also gets "
                 "functions that inference cannot see, as a callback does"
               : "";
  return Beside.HasAssumed || (H.Slot && !H.IsMember) ||
                 (H.IsWholeArray && !H.HasUnseenSource)
             ? ""
             : "releases, but has no allocator beside it, and so is taken for "
               "somebody's destructor";
}

static bool isWorthAssuming(const HookTrial &Trial, Makers Beside) {
  const Hook &H = Trial.H;
  Obstacle &Why = H.Joined->NotAssumed[Attempt::Hook];
  Why = {Trial.facts() ? whyNotAssumed(Trial, Beside) : "",
         Trial.Whole.Code.idOf(*H.Calls.front())};
  if (Trial.facts())
    return !Why;
  // Those may be asked for the size of a block.
  return !H.IsLinked && Beside.HasAllocator && Trial.notes().empty() &&
         H.Joined->Type->getReturnType()->isIntegerTy();
}

Assumptions findHookAssumptions(const Program &Whole) {
  std::vector<HookTrial> Trials = collect<HookTrial>(
      Whole.Code.Threads, Whole.hooks(), [&](const Hook &H, auto &Found) {
        HookTrial &Trial = Found.emplace_back(H, Whole);
        for (auto *Rule : {passOverForwarders, leaveOutDormant, uniteDeletes})
          if (Trial.isOpen() && !Trial.facts())
            Rule(Trial);
      });
  std::map<Location, std::vector<HookTrial *>> Tables;
  for (HookTrial &Trial : Trials) {
    for (auto [Target, Why] : Trial.Decorators)
      Target->NotAssumed[Attempt::Decorator] = Why;
    if (Trial.H.Slot && Trial.cases().isOnHeap())
      Tables[Trial.H.Table].push_back(&Trial);
  }
  for (ArrayRef<HookTrial *> Table : make_second_range(Tables)) {
    leaveOutPlaceholders(Table);
    giveOwnFamilies(Table);
  }

  std::map<Location, Makers> Allocators;
  auto Allocating = make_filter_range(Trials, [](const HookTrial &Trial) {
    const std::optional<HeapFacts> &Facts = Trial.facts();
    return Trial.H.Slot && Facts && Facts->allocates();
  });
  for (const HookTrial &Trial : Allocating)
    Allocators[Trial.H.Where.owner()].HasAllocator |= !isConstructor(Trial);
  for (const HookTrial &Trial : Allocating) {
    Makers &Beside = Allocators[Trial.H.Where.owner()];
    Beside.HasAssumed |= whyNotAssumed(Trial, Beside).empty();
  }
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
