// Hooks that have several implementations: one that is never installed, a
// placeholder, or some that differ in their family.

#include "Infer/Assume/HookTrial.h"

#include "Infer/Summary/Formulas.h"
#include "Support/Demangle.h"

namespace allocfn::infer {
namespace {

/// The families of what a hook's targets make and release. A block or a release
/// may have more than one.
struct Families {
  std::vector<const NewBlock *> Blocks;
  std::vector<const Release *> Releases;
  /// The parameter of the last of those, if there is one.
  unsigned Released = 0;
  std::set<StringRef> Made, Taken;
  Interner &Memory;

  explicit Families(const HookTrial &Trial) : Memory(Trial.Whole.Memory) {
    for (const Case &C : Trial.cases().Cases) {
      if (!C.block())
        continue;
      Blocks.push_back(C.block()->Block);
      for (StringRef Name : of(*Blocks.back()))
        Made.insert(Name);
    }
    Trial.cases().forEachRelease([&](unsigned Parameter, const Release &How) {
      Released = Parameter;
      Releases.push_back(&How);
      for (StringRef Name : of(How))
        Taken.insert(Name);
    });
  }

  template <typename Effect> Names of(const Effect &E) const {
    return familiesAt(E, E.Facts.Families, Memory);
  }
  template <typename Effect>
  bool isIn(const Effect &E, const std::set<StringRef> &Set) const {
    return any_of(of(E), [&](StringRef Name) { return Set.count(Name); });
  }
};

Names keep(const std::set<StringRef> &Set, Interner &Memory) {
  return Memory.names(SmallVector<StringRef, 4>(Set.begin(), Set.end()));
}

bool releasesItsObject(const HookTrial &Trial, const Families &Own) {
  return Trial.H.IsVirtual && !Own.Releases.empty() && Own.Released == 0;
}

/// Returns true if \p Trial may be the free for the allocators beside it.
bool mayBeFree(const HookTrial &Trial, const Families &Own) {
  return Trial.isOpen() && !Own.Releases.empty() && Own.Blocks.empty() &&
         !releasesItsObject(Trial, Own);
}

/// Returns true if \p Target returns, and has done nothing with \p Parameter.
bool ignores(const HookTarget &Target, unsigned Parameter) {
  const Summary *Body = Target.bodySummary();
  return Body && !Target.entry() && Target.Arguments.empty() &&
         !Body->NeverReturns && Body->Parameters[Parameter] == PointerUse();
}

bool alwaysFails(const HookTarget &Target) {
  const Summary *Body = Target.bodySummary();
  return Body && (Body->ReturnsNull || Body->NeverReturns);
}

/// Adds to \p View the targets that \p Picks is true of. Returns their names,
/// or nothing if there are none.
std::string leaveOut(const HookTrial &Trial, HookView &View,
                     function_ref<bool(const HookTarget &)> Picks) {
  auto IsNew = [&](unsigned I) {
    return !Trial.view().LeftOut.count(I) && Picks(Trial.H.Targets[I]);
  };
  for (unsigned I = 0; I < Trial.H.Targets.size(); ++I)
    if (IsNew(I))
      View.LeftOut.insert(I);
  return Trial.nameTargets(IsNew);
}

StringRef slotOf(const HookTrial &Trial) {
  return Trial.H.Slot ? Trial.Whole.Memory.text(Trial.H.Slot->spell()) : "";
}

size_t countTargets(const HookTrial &Trial) {
  return Trial.H.Targets.size() - Trial.view().LeftOut.size();
}

/// Returns true if \p Trial allocates, and its caller has no say in how much.
bool picksItsSize(const HookTrial &Trial) {
  const std::optional<HeapFacts> &Facts = Trial.facts();
  return Facts && Facts->Kind == Kind::Alloc &&
         (Facts->usableSize().empty() || constantIn(Facts->usableSize())) &&
         none_of(Trial.H.Joined->Type->params(),
                 [](const Type *T) { return T->isIntegerTy(); });
}

/// The hooks of a table that get one family, which is found from its free.
class OwnFamily {
public:
  OwnFamily(HookTrial &Free, ArrayRef<HookTrial *> Table)
      : Free(Free), Table(Table), Frees(Free), Merged(Frees.Taken) {}

  void tryToGive() {
    if (!mayBeFree(Free, Frees))
      return;
    HookView Probe = Free.view();
    std::string Idle = leaveOut(Free, Probe, [&](const HookTarget &Target) {
      return ignores(Target, Frees.Released);
    });
    const auto *Maker = find_if(Table, [&](const HookTrial *Other) {
      return Other->isOpen() && !Other->facts() &&
             pairsWith(*Other, !Idle.empty());
    });
    if (Maker == Table.end())
      return;
    Interner &Memory = Free.Whole.Memory;
    Merged.merge(Families(**Maker).Made);
    Probe.Merged = keep(Merged, Memory);
    Probe.Families = Memory.names(slotOf(**Maker));

    std::vector<std::pair<HookTrial *, HookView>> Members;
    SmallSetVector<StringRef, 4> Slots;
    for (HookTrial *Other : Table) {
      HookView View = Other == &Free ? Probe : Other->view();
      View.Merged = Probe.Merged;
      View.Families = Probe.Families;
      if (!belongs(*Other, **Maker) || !Other->factsUnder(View)) {
        if (Other == &Free || Other == *Maker)
          return;
        continue;
      }
      // Its entry would keep the old family.
      if (!Other->isOpen())
        return;
      Members.emplace_back(Other, std::move(View));
      Slots.insert(Memory.text(detail::readableSlot(slotOf(*Other))));
    }
    std::string Sentence = "The blocks of " + join(Slots, " and ") +
                           " are never mixed with those of other functions.";
    for (auto &[Member, View] : Members)
      Member->take(std::move(View), Member == &Free && !Idle.empty()
                                        ? Sentence +
                                              " A block is not used after " +
                                              Idle + " has been given it."
                                        : Sentence);
  }

private:
  /// Returns true if each implementation of \p Maker has one of the free, and
  /// the reverse. A pool's may do nothing.
  bool pairsWith(const HookTrial &Maker, bool SomeDoNothing) const {
    Families Own(Maker);
    auto IsTaken = [&](const NewBlock *B) { return Own.isIn(*B, Frees.Taken); };
    return Own.Made.size() > 1 &&
           SomeDoNothing != all_of(Own.Blocks, IsTaken) &&
           all_of(Own.Blocks,
                  [&](const NewBlock *B) {
                    return IsTaken(B) || B->Facts.Lifetime != Lifetime::Manual;
                  }) &&
           all_of(Frees.Releases,
                  [&](const Release *R) { return Own.isIn(*R, Own.Made); });
  }

  /// A hook whose targets agree belongs only if some implementation lacks it.
  /// Otherwise its family does not depend on the implementation. Nor does that
  /// of a method which picks the size itself, as one that returns a name.
  bool belongs(const HookTrial &Other, const HookTrial &Maker) const {
    Families Own(Other);
    auto IsMerged = [&](const auto *E) { return Own.isIn(*E, Merged); };
    return Other.cases().isOnHeap() && !releasesItsObject(Other, Own) &&
           all_of(Own.Blocks, IsMerged) && all_of(Own.Releases, IsMerged) &&
           (&Other == &Free || !Other.facts() ||
            (Other.H.IsMember && countTargets(Other) < countTargets(Maker) &&
             !picksItsSize(Other)));
  }

  HookTrial &Free;
  ArrayRef<HookTrial *> Table;
  Families Frees;
  std::set<StringRef> Merged;
};

} // namespace

void leaveOutDormant(HookTrial &Trial) {
  // With only placeholders left, the program's user must do the installing.
  if (none_of(Trial.H.Targets, [](const HookTarget &Target) {
        return !Target.IsDormant && Target.summary() &&
               Target.summary()->General.isOnHeap();
      }))
    return;
  HookView View = Trial.view();
  std::string Dormant = leaveOut(
      Trial, View, [](const HookTarget &Target) { return Target.IsDormant; });
  if (!Dormant.empty())
    Trial.take(std::move(View), "Nothing puts " + Dormant + " there.");
}

bool deletesThroughVirtualBase(const HookTrial &Trial) {
  Families Own(Trial);
  return releasesItsObject(Trial, Own) &&
         any_of(Own.Releases, [](const Release *How) {
           return How->VariesIn || How->Offset < 0;
         });
}

void uniteDeletes(HookTrial &Trial) {
  Families Own(Trial);
  if (!releasesItsObject(Trial, Own) || deletesThroughVirtualBase(Trial))
    return;
  HookView View = Trial.view();
  View.Merged = View.Families = keep(Own.Taken, Own.Memory);
  Trial.take(
      std::move(View),
      "Each object comes from the allocator that its own override expects.");
}

void leaveOutPlaceholders(ArrayRef<HookTrial *> Table) {
  std::vector<std::pair<const HookTarget *, std::set<StringRef>>> Failing;
  for (const HookTrial *Maker : Table)
    for (const HookTarget &Target : Maker->H.Targets)
      if (alwaysFails(Target) && Maker->cases().makesBlocks())
        Failing.emplace_back(&Target, Families(*Maker).Made);
  for (HookTrial *Free : Failing.empty() ? ArrayRef<HookTrial *>() : Table) {
    Families Own(*Free);
    if (Free->facts() || !mayBeFree(*Free, Own))
      continue;
    HookView View = Free->view();
    std::string Idle = leaveOut(*Free, View, [&](const HookTarget &Target) {
      return ignores(Target, Own.Released) &&
             any_of(Failing, [&](const auto &Beside) {
               // Only their source file ties two plain variables together.
               return (Free->H.IsMember || Beside.first->Body->F->getParent() ==
                                               Target.Body->F->getParent()) &&
                      Own.isIn(*Own.Releases.front(), Beside.second);
             });
    });
    if (!Idle.empty())
      Free->take(std::move(View),
                 "No block is ever given to the placeholder " + Idle + ".");
  }
}

void giveOwnFamilies(ArrayRef<HookTrial *> Table) {
  if (any_of(Table, [](const HookTrial *Maker) {
        return Maker->isOpen() && !Maker->facts() &&
               Families(*Maker).Made.size() > 1;
      }))
    for (HookTrial *Free : Table)
      OwnFamily(*Free, Table).tryToGive();
}

} // namespace allocfn::infer
