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
  if (!F.Facts || F.Facts->Assumed.empty() || !F.Body->hasBody())
    return false;
  const Function *Linked = Whole.Link.bodyOf(*F.Body->F);
  return !Linked || Linked == F.Body->F;
}

static std::vector<Sharers> findSharers(const Findings &All,
                                        ChunkFinder &Chunks) {
  const Program &Whole = Chunks.Whole;
  std::vector<Sharers> Groups;
  for (const Finding &F : All) {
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

static MaybeTrespass findTrespass(const Territory &Own) {
  if (all_of(make_second_range(Own.Entries), [](const HeapFacts *Facts) {
        return !Facts->allocates() || Facts->usableSize().empty();
      }))
    return Trespass{"hands out blocks of unknown size",
                    &Own.Parts.front()->front().front()};
  PoolMemory Memory{Flow(Own.Whole)};
  MaybeTrespass OfPool = findUseOfPool(Own, Memory);
  MaybeTrespass Found = OfPool ? OfPool : findUseOfBlock(Own, Memory);
  return Found ? Found : findWriterOfPool(Own, Memory);
}

void findMovable(Findings &All, ChunkFinder &Chunks) {
  const Program &Whole = Chunks.Whole;
  std::vector<Sharers> Groups = findSharers(All, Chunks);
  if (Groups.empty())
    return;
  Landmarks Known(Whole, All);
  // One entry speaks for all functions of a name.
  StringMap<StringRef> Sentences;
  StringMap<Trespass> Refused;
  for (const Sharers &Group : Groups) {
    SmallVector<const Finding *, 8> Kin;
    for (const Finding &F : All)
      if (F.Facts && is_contained(F.Facts->Families, Group.Family) &&
          isAssumedBody(F, Whole))
        Kin.push_back(&F);
    Territory Own(Group.Roots, Kin, Known, Chunks);
    if (MaybeTrespass Found = findTrespass(Own)) {
      for (const Finding *Root : Group.Roots)
        Refused.try_emplace(Root->Body->F->getName(), *Found);
      continue;
    }
    StringRef Sentence = Whole.Memory.text(
        "Only the movable entries depend on where a block of " +
        detail::printable(detail::readableName(Own.Parts.front()->getName())) +
        " lies, and none is used beyond its size.");
    for (const Function *F : make_first_range(Own.Entries))
      Sentences.try_emplace(F->getName(), Sentence);
  }
  for (Finding &F : All) {
    if (!F.Facts || F.Facts->Assumed.empty() || !F.Body->F)
      continue;
    StringRef Name = F.Body->F->getName();
    if (auto Why = Refused.find(Name); Why != Refused.end()) {
      F.NotMovable = {Why->second.What, Whole.Code.idOf(*Why->second.At)};
    } else if (StringRef Own = Sentences.lookup(Name); !Own.empty()) {
      F.Facts->Movable = true;
      F.Facts->Assumed = Whole.Memory.joinSentences(F.Facts->Assumed, Own);
    }
  }
}

} // namespace allocfn::infer
