#include "Infer/Assume/Sources.h"

#include "Infer/Assume/Anatomy.h"
#include "Infer/Assume/Assumptions.h"

namespace allocfn::infer {

/// Returns true if \p V is a call that may return a block of \p From.
static bool allocatesBy(const Value &V, const Source &From,
                        const Program &Whole) {
  // A hook may get its own entry only once this free is found.
  if (const Hook *H =
          isa<CallBase>(V) ? Whole.hookOf(cast<CallBase>(V)) : nullptr;
      H && any_of(H->Targets, [&](const HookTarget &Target) {
        return Target.entry() && Target.entry()->Facts.allocates() &&
               Whole.Memory.hasSentence(Target.entry()->Facts.Assumed,
                                        From.Name);
      }))
    return true;
  const Summary *Callee =
      isa<CallBase>(V) ? Whole.summaryOf(cast<CallBase>(V)) : nullptr;
  return Callee && any_of(Callee->General.Cases, [&](const Case &C) {
           const NewBlock *Block =
               C.returnsBlock() ? C.block()->Block : nullptr;
           return Block && (From.VariesIn
                                ? Block->VariesIn == From.VariesIn
                                : Whole.Memory.hasSentence(Block->Facts.Assumed,
                                                           From.Name));
         });
}

bool isBlockOf(const Use &U, const Source &From, const Program &Whole,
               unsigned Depth) {
  constexpr unsigned MostDepth = 3, MostCallers = 8;
  return any_of(alternativesOf(*U), [&](const Value *V) {
    if (const auto *Parameter = dyn_cast<Argument>(V))
      return Depth < MostDepth &&
             any_of(
                 Whole.Index.callsOf(Whole.Code.idOf(*Parameter->getParent()))
                     .take_front(MostCallers),
                 [&](InstructionId Call) {
                   return isBlockOf(
                       Whole.Code[Call].getOperandUse(Parameter->getArgNo()),
                       From, Whole, Depth + 1);
                 });
    if (const auto *Load = dyn_cast<LoadInst>(V))
      return From.Homes.overlaps(pathOf(*Load, Whole));
    return allocatesBy(*V, From, Whole);
  });
}

static void addHomes(const Value &Block, const Program &Whole,
                     PathIndex &Homes) {
  walkUses(Block, [&](const Use &U) {
    if (isa<StoreInst>(U.getUser()) && U.getOperandNo() == 0)
      if (LocationPath Home = pathOf(*cast<StoreInst>(U.getUser()), Whole);
          !Home.empty())
        Homes.insert(Home);
    return isa<PHINode, BitCastInst>(U.getUser()) ? Next::Follow : Next::Skip;
  });
}

static void findHomes(std::vector<Source> &All, const Program &Whole) {
  StringMap<SmallVector<Source *, 1>> ByName;
  std::map<std::optional<FunctionId>, SmallVector<Source *, 1>> ByHeader;
  for (Source &S : All) {
    ByName[S.Name].push_back(&S);
    if (S.VariesIn)
      ByHeader[S.VariesIn].push_back(&S);
  }
  auto SourcesOf = [&](const CallBase &Call) {
    SmallSetVector<Source *, 2> Found;
    auto AddNamedIn = [&](StringRef Text) {
      Found.set_union(ByName.lookup(Text));
      for (StringRef Sentence : Whole.Memory.sentencesOf(Text))
        Found.set_union(ByName.lookup(Sentence));
    };
    if (const Hook *H = Whole.hookOf(Call))
      for (const HookTarget &Target : H->Targets)
        if (const KnownEntry *Entry = Target.entry())
          AddNamedIn(Entry->Facts.Assumed);
    for (const Case &C : Whole.summaryOf(Call)->General.Cases) {
      if (!C.returnsBlock())
        continue;
      const NewBlock &Block = *C.block()->Block;
      Found.set_union(ByHeader[Block.VariesIn]);
      if (!Block.Facts.Assumed.empty())
        AddNamedIn(Block.Facts.Assumed);
    }
    Found.remove_if([&](Source *S) { return !allocatesBy(Call, *S, Whole); });
    return Found;
  };
  DenseMap<std::pair<const Hook *, const Summary *>,
           SmallSetVector<Source *, 2>>
      ByCallee;
  for (const CallBase *Call : Whole.callsWhere(
           [&](const CallBase &Next) { return blockFrom(Next, Whole); })) {
    auto [Known, IsNew] =
        ByCallee.try_emplace({Whole.hookOf(*Call), Whole.summaryOf(*Call)});
    if (IsNew)
      Known->second = SourcesOf(*Call);
    for (Source *S : Known->second)
      addHomes(*Call, Whole, S->Homes);
  }
}

/// Returns the allocator that \p Made is about, if it is about one.
static std::optional<Source> sourceIn(const Assumption &Made,
                                      ChunkFinder &Chunks) {
  const Program &Whole = Chunks.Whole;
  // What puts a block in a builder does not release it.
  if (Made.Entry ? !Made.Entry->second.allocates()
                 : Made.Takes.empty() || Made.Takes.front().IsBuffer)
    return std::nullopt;
  const Definition &D = *Whole.definitionOf(
      Made.Entry ? Made.Entry->first : Made.Takes.front().After.Function);
  if (!D.hasBody())
    return std::nullopt;
  Conclusion Own = Made.Entry ? Conclusion() : classify(D, Whole.Memory);
  const HeapFacts *Facts = Made.Entry  ? &Made.Entry->second
                           : Own.Facts ? &*Own.Facts
                                       : nullptr;
  if (!Facts)
    return std::nullopt;
  Source S;
  S.Families = {Facts->Families.front()};
  append_range(S.Families,
               Own.BypassesSlabIf ? Own.FamilyWithoutSlab : Names());
  S.Lifetime = Facts->Lifetime;
  S.Name = Made.Sentence;
  S.Sentences = Facts->Assumed;
  S.State = Made.State;
  for (const Assumption::FreeList &List : Made.Lists)
    S.State.insert(List.Head);
  append_range(S.Lists, Made.Lists);
  if (!Made.Entry && !S.State.empty())
    return S;
  Anatomy Body(D, Chunks);
  // A list whose head has no name is known by the counts beside it.
  if (S.State.empty())
    S.State = Body.State;
  if (!Made.Entry)
    return S;
  S.IsWrapper = !Body.recycles() && Facts->Families.front() == D.F->getName();
  for (const CallBase *Call : Body.Unseen)
    if (const Hook *H = Whole.hookOf(*Call); H && H->Slot)
      S.HookOwners.insert(H->Where.owner());
  return S;
}

std::vector<Source> findSources(ChunkFinder &Chunks) {
  const Program &Whole = Chunks.Whole;
  std::map<StringRef, Source> All;
  std::vector<Source> Each =
      collect<Source>(Whole.Code.Threads, Whole.assumptions(),
                      [&](const Assumption &Made, auto &Found) {
                        if (std::optional<Source> Own = sourceIn(Made, Chunks))
                          Found.push_back(std::move(*Own));
                      });
  // The allocators of one pool share its sentence. The latest stands for them
  // all, with the books of the others.
  for (Source &Next : reverse(Each)) {
    auto [Known, IsNew] = All.try_emplace(Next.Name, Next);
    if (IsNew)
      continue;
    for (const LocationPath &Path : Next.State)
      Known->second.State.insert(Path);
    Known->second.HookOwners.merge(Next.HookOwners);
    append_range(Known->second.Lists, Next.Lists);
  }
  for (const Definition &D : Whole.definitions())
    for (const Case &C : D.hasBody() ? ArrayRef<Case>(D.Summary->General.Cases)
                                     : ArrayRef<Case>())
      if (C.returnsBlock() && C.block()->Block->VariesIn == D.Id &&
          hasEntry(D, Whole)) {
        const HeapFacts &Facts = C.block()->Block->Facts;
        Source &S = All[Facts.Families.front()];
        S.Families = {Facts.Families.front()};
        S.Sentences = Facts.Assumed;
        S.IsWrapper = true;
        S.VariesIn = D.Id;
      }
  std::vector<Source> Listed;
  for (Source &S : make_second_range(All))
    Listed.push_back(std::move(S));
  if (!Listed.empty())
    findHomes(Listed, Whole);
  return Listed;
}

} // namespace allocfn::infer
