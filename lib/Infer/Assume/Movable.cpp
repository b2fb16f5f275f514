// The assumption that an allocator's blocks are `movable`: any address would
// do, since no code but the allocator's own depends on it.
//
//   size_t room_of(void *p) { return ((struct head *)p)[-1].room; }
//   int owns(void *p) { return p >= store && p < store + used; }
//
// Each of these rules it out. It is made last, and nothing else rests on it.

#include "Infer/Assume/Territory.h"

#include "Support/Demangle.h"
#include "Support/Text.h"

namespace allocfn::infer {

namespace {

/// The allocators that hand out the same memory.
struct Sharers {
  StringRef Family;
  PathSet State;
  SmallVector<const Finding *, 2> Roots;
};

} // namespace

static bool isAssumedBody(const Finding &F, const Program &Whole) {
  return F.Facts && !F.Facts->Assumed.empty() && F.Body->hasBody() &&
         !isSpareCopy(*F.Body->F, Whole);
}

static std::vector<Sharers> findSharers(Findings &All, ChunkFinder &Chunks) {
  const Program &Whole = Chunks.Whole;
  std::vector<Sharers> Groups;
  for (Finding &F : All) {
    if (!F.Facts || !F.Facts->allocates() || !isAssumedBody(F, Whole) ||
        !(F.Body->Assumed || any_of(F.Wraps, [&](InstructionId Id) {
            const Program::Effects &Given = Whole.effectsOf(Whole.Code[Id]);
            return Given.Becomes && !Given.IsBuffer;
          })))
      continue;
    // A sanitizer sees through a wrapper.
    Anatomy Body(*F.Body, Chunks);
    if (!Body.recycles())
      continue;
    if (F.Facts->usableSize().empty())
      assumeSize(*F.Facts, Body, Whole);
    StringRef Family = F.Facts->Families.front();
    auto Same = find_if(Groups, [&](const Sharers &G) {
      return G.Family == Family &&
             any_of(Body.State, [&](auto &P) { return G.State.overlaps(P); });
    });
    Sharers &Group = Same == Groups.end() ? Groups.emplace_back() : *Same;
    Group.Family = Family;
    Group.Roots.push_back(&F);
    for (const LocationPath &Path : Body.State)
      Group.State.insert(Path);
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
  if (all_of(make_second_range(Own.Entries), [](const HeapFacts *Facts) {
        return !Facts->allocates() || Facts->usableSize().empty();
      }))
    return Trespass{"hands out blocks of unknown size",
                    &Own.Parts.front()->front().front()};
  MaybeTrespass OfPool = findUseOfPool(Own, Memory);
  MaybeTrespass Found = OfPool ? OfPool : findUseOfBlock(Own, Memory);
  if (!Found && Own.Known.SharedMapping && !Memory.IsFixed &&
      !getsOwnChunks(Own))
    Found = {"maps shared memory, which the pool may be in",
             Own.Known.SharedMapping};
  return Found ? Found : findWriterOfPool(Own, Memory);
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

void findMovable(Findings &All, ChunkFinder &Chunks) {
  const Program &Whole = Chunks.Whole;
  std::vector<Sharers> Groups = findSharers(All, Chunks);
  if (Groups.empty())
    return;
  Landmarks Known(Whole, All);
  DenseMap<const Function *, HeapFacts> Amended;
  DenseMap<const Function *, Trespass> Refused;
  for (const Sharers &Group : Groups) {
    SmallVector<const Finding *, 8> Kin;
    for (const Finding &F : All)
      if (F.Facts && is_contained(F.Facts->Families, Group.Family) &&
          isAssumedBody(F, Whole))
        Kin.push_back(&F);
    Territory Own(Group.Roots, Kin, Known, Chunks);
    PoolMemory Memory{Flow(Whole)};
    if (MaybeTrespass Found = findTrespass(Own, Memory)) {
      for (const Finding *Root : Group.Roots)
        Refused.try_emplace(Root->Body->F, *Found);
      continue;
    }
    StringRef Sentence = Whole.Memory.text(
        "Only the movable entries depend on where a block of " +
        detail::printable(detail::readableName(Own.Parts.front()->getName())) +
        " lies, and none is used beyond its size.");
    bool IsManual = needsItsFree(Own, Kin, Memory);
    for (auto [F, Facts] : Own.Entries) {
      HeapFacts &New = Amended.try_emplace(F, *Facts).first->second;
      New.Movable = true;
      New.Assumed = Whole.Memory.joinSentences(New.Assumed, Sentence);
      if (IsManual && New.Lifetime == Lifetime::Unknown)
        New.Lifetime = Lifetime::Manual;
    }
  }
  for (const Sharers &Group : Groups)
    for (const Finding *Root : Group.Roots)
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
  }
}

} // namespace allocfn::infer
