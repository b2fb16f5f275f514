// The assumption that an allocator's blocks are `movable`: any address would
// do, since no code but the allocator's own depends on it.
//
//   size_t room_of(void *p) { return ((struct head *)p)[-1].room; }
//   int owns(void *p) { return p >= store && p < store + used; }
//
// Each of these rules it out. It is made last. A release without an entry,
// which this search finds too, also rules out `lifetime: arena`.

#include "Infer/Assume/Territory.h"

#include "Support/Demangle.h"
#include "Support/Text.h"

#include "llvm/IR/InstIterator.h"

namespace allocfn::infer {

namespace {

/// The allocators that hand out the same memory.
struct Sharers {
  StringRef Family;
  /// The State and the Bases of all of them.
  PathSet Memory;
  DissectedRoots Roots;

  /// What judge finds: a trespass, or else the entries that are movable.
  MaybeTrespass Obstacle;
  /// Code without an entry may release blocks.
  bool HasUnseenRelease = false;
  SmallVector<const Function *, 4> Movable;
  StringRef Sentence;
  bool IsManual = false;
};

/// The assumed entries of one family, by their index among all findings. Each
/// free list before malloc is in its family, and has to do with few of them.
struct Kindred {
  /// The resets, and the frees that an assumption has made one.
  std::set<size_t> Releasing;
  /// What each entry and its direct callees access.
  PathIndex Accesses;
  /// Those that release a block and step back from an address, by module.
  DenseMap<const Module *, std::set<size_t>> SteppingBack;

  void add(const Finding &F, size_t Index, const Landmarks &Known,
           const Program &Whole);
  /// Returns those that may be in the territory of \p Group, and the resets.
  std::set<size_t> around(const Sharers &Group) const;
};

} // namespace

void Kindred::add(const Finding &F, size_t Index, const Landmarks &Known,
                  const Program &Whole) {
  const HeapFacts &Facts = *Known.Entries.lookup(F.Body->F);
  if (Facts.resets() ||
      (F.Body->Assumed && F.Body->Assumed->Facts.releasesOneBlock()))
    Releasing.insert(Index);
  for (const Instruction *I : signsOfKinship(*F.Body->F, Known, Whole))
    if (isa<LoadInst, StoreInst>(I))
      Accesses.insert(pathOf(*I, Whole), Index);
    else
      SteppingBack[I->getModule()].insert(Index);
}

std::set<size_t> Kindred::around(const Sharers &Group) const {
  std::set<size_t> All = Accesses.overlapping(Group.Memory);
  All.insert(Releasing.begin(), Releasing.end());
  SmallPtrSet<const Module *, 2> Seen;
  for (const Finding *Root : make_first_range(Group.Roots))
    if (const Module *M = Root->Body->F->getParent(); Seen.insert(M).second)
      All.merge(SteppingBack.lookup(M));
  return All;
}

static bool isAssumedBody(const Finding &F, const Program &Whole) {
  return F.Facts && !F.Facts->Assumed.empty() && F.Body->hasBody() &&
         !isSpareCopy(*F.Body->F, Whole);
}

static std::vector<Sharers> findSharers(Findings &All, ChunkFinder &Chunks) {
  const Program &Whole = Chunks.Whole;
  Initializers Initial(Whole);
  auto Roots = collect<std::tuple<const Finding *, StringRef, Anatomy>>(
      Whole.Code.Threads, All, [&](Finding &F, auto &Found) {
        if (!F.Facts || !F.Facts->allocates() || !isAssumedBody(F, Whole) ||
            !(F.Body->Assumed || any_of(F.Wraps, [&](InstructionId Id) {
                const Program::Effects &Given = Whole.effectsOf(Whole.Code[Id]);
                return Given.Becomes && !Given.IsBuffer;
              })))
          return;
        // A sanitizer sees through a wrapper.
        Anatomy Body(*F.Body, Chunks);
        if (!Body.recycles())
          return;
        if (F.Facts->usableSize().empty())
          assumeSize(*F.Facts, Body, Initial, Whole);
        Found.push_back({&F, F.Facts->Families.front(), std::move(Body)});
      });
  std::vector<Sharers> Groups;
  StringMap<PathIndex> States;
  for (auto &[F, Family, Body] : Roots) {
    size_t Same = States[Family]
                      .findFirst(Body.State, [](size_t) { return true; })
                      .value_or(Groups.size());
    Sharers &Group =
        Same == Groups.size() ? Groups.emplace_back() : Groups[Same];
    Group.Family = Family;
    for (const LocationPath &Path : Body.State)
      States[Family].insert(Path, Same);
    for (const LocationPath &Path :
         concat<LocationPath>(Body.State, Body.Bases))
      Group.Memory.insert(Path);
    Group.Roots.emplace_back(F, std::move(Body));
  }
  return Groups;
}

/// Returns true if the pool takes its memory from an ordinary heap.
static bool getsOwnChunks(const Territory &Own) {
  return any_of(Own.Reached, [&](const Function *F) {
    return any_of(callsIn(*F, Own.Whole), [&](const CallBase &Call) {
      const ObjectState *Made = blockFrom(Call, Own.Whole);
      return Made && Made->Block->Facts.Accessible &&
             none_of(bodiesOf(Call, Own.Whole),
                     [&](const Function *G) { return Own.Entries.count(G); });
    });
  });
}

static MaybeTrespass findTrespass(const Territory &Own, PoolMemory &Memory) {
  // This comes first, since the search for writers needs Memory in any case.
  MaybeTrespass OfPool = findUseOfPool(Own, Memory);
  if (all_of(make_second_range(Own.Entries), [](const HeapFacts *Facts) {
        return !Facts->allocates() || Facts->usableSize().empty();
      }))
    return Trespass{"hands out blocks of unknown size",
                    &Own.Parts.front()->front().front()};
  MaybeTrespass Found = OfPool ? OfPool : findUseOfBlock(Own, Memory);
  if (!Found && Own.Known.SharedMapping && !Memory.IsFixed &&
      !getsOwnChunks(Own))
    Found = {"maps shared memory, which the pool may be in",
             Own.Known.SharedMapping};
  return Found;
}

/// Nothing without an entry releases a movable block. So if the pool has a free
/// and no reset, and its memory lasts, a block that is not freed is lost.
static bool needsItsFree(const Territory &Own, ArrayRef<const Finding *> Kin,
                         const PoolMemory &Memory) {
  auto IsA = [&](const Finding *F, Kind Wanted) {
    return Own.Known.Entries.lookup(F->Body->F)->Kind == Wanted;
  };
  return (!Own.Entries.front().second->Pool ||
          (Memory.IsFixed && !Memory.IsInPool)) &&
         any_of(Kin,
                [&](const Finding *F) {
                  return IsA(F, Kind::Free) && Own.Entries.count(F->Body->F);
                }) &&
         none_of(Kin, [&](const Finding *F) {
           return IsA(F, Kind::FreeAll) || IsA(F, Kind::FreeSome);
         });
}

static void judge(Sharers &Group, ArrayRef<const Finding *> Kin,
                  const Landmarks &Known, const Program &Whole) {
  Territory Own(Group.Roots, Kin, Known, Whole);
  PoolMemory Memory{Flow(Whole)};
  MaybeTrespass Use = findTrespass(Own, Memory);
  MaybeTrespass Writer = findWriterOfPool(Own, Memory);
  Group.Obstacle = Use ? Use : Writer;
  Group.HasUnseenRelease = Writer.has_value();
  if (Group.Obstacle)
    return;
  append_range(Group.Movable, make_first_range(Own.Entries));
  Group.Sentence = Whole.Memory.text(
      "Only the movable entries depend on where a block of " +
      detail::printable(detail::readableName(Own.Parts.front()->getName())) +
      " lies, and none is used beyond its size.");
  Group.IsManual = needsItsFree(Own, Kin, Memory);
}

void findMovable(Findings &All, ChunkFinder &Chunks) {
  const Program &Whole = Chunks.Whole;
  std::vector<Sharers> Groups = findSharers(All, Chunks);
  if (Groups.empty())
    return;
  Landmarks Known(Whole, All);
  StringMap<Kindred> ByFamily;
  for (const Sharers &Group : Groups)
    ByFamily.try_emplace(Group.Family);
  for (size_t I = 0; I < All.size(); ++I)
    if (const Finding &F = All[I]; F.Facts && isAssumedBody(F, Whole))
      for (StringRef Family : F.Facts->Families)
        if (auto Kin = ByFamily.find(Family); Kin != ByFamily.end())
          Kin->second.add(F, I, Known, Whole);
  Whole.Code.Progress.expect(Groups.size());
  forEachIndex(Whole.Code.Threads, Groups.size(), [&](size_t Index) {
    Sharers &Group = Groups[Index];
    SmallVector<const Finding *, 8> Kin;
    for (size_t I : ByFamily.find(Group.Family)->second.around(Group))
      Kin.push_back(&All[I]);
    judge(Group, Kin, Known, Whole);
    Whole.Code.Progress.advance();
  });
  DenseMap<const Function *, HeapFacts> Amended;
  DenseMap<const Function *, Trespass> Refused;
  StringSet<> ReleasedUnseen;
  for (const Sharers &Group : Groups) {
    if (Group.HasUnseenRelease)
      ReleasedUnseen.insert(Group.Family);
    if (MaybeTrespass Found = Group.Obstacle)
      for (const Finding *Root : make_first_range(Group.Roots))
        Refused.try_emplace(Root->Body->F, *Found);
    for (const Function *F : Group.Movable) {
      HeapFacts &New =
          Amended.try_emplace(F, *Known.Entries.lookup(F)).first->second;
      New.Movable = true;
      New.Assumed = Whole.Memory.joinSentences(New.Assumed, Group.Sentence);
      if (Group.IsManual && New.Lifetime == Lifetime::Unknown)
        New.Lifetime = Lifetime::Manual;
    }
  }
  for (const Sharers &Group : Groups)
    for (const Finding *Root : make_first_range(Group.Roots))
      if (const Function *F = Root->Body->F;
          Refused.count(F) || !Amended.count(F))
        Amended[F] = *Known.Entries.lookup(F);
  for (Finding &F : All) {
    if (!F.Facts || F.Facts->Assumed.empty() || !F.Body->hasBody())
      continue;
    const Function *Linked = linkedCopy(F.Body->F, Whole);
    if (auto Why = Refused.find(Linked); Why != Refused.end())
      F.NotMovable = {Why->second.What, Whole.Code.idOf(*Why->second.At)};
    if (auto New = Amended.find(Linked); New != Amended.end())
      F.Facts = New->second;
    // `arena` promises that a call shows where each block ends.
    if (F.Facts->allocates() && F.Facts->Lifetime == Lifetime::Arena &&
        ReleasedUnseen.contains(F.Facts->Families.front()))
      F.Facts->Lifetime = Lifetime::Unknown;
  }
}

} // namespace allocfn::infer
