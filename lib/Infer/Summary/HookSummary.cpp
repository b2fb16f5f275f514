// Joins the summaries of the functions that a hook may hold.

#include "Infer/Summary/Hooks.h"

#include "Infer/Summary/Cases.h"
#include "Infer/Summary/Merging.h"

namespace allocfn::infer {

/// Returns the hook's parameter that \p Target gets as its parameter \p N.
static unsigned hookParameter(const HookTarget &Target, unsigned N) {
  return Target.Arguments.empty() ? N : Target.Arguments[N];
}

/// Returns what \p Target does with its own parameter \p N.
static PointerUse useByTarget(const HookTarget &Target, unsigned N) {
  PointerUse Use;
  const KnownEntry *Entry = Target.entry();
  const Summary *Body = Target.bodySummary();
  Use.Measures = Target.Measures == N;
  Use.MayFree = Entry && Entry->Facts.Releases == Place{Place::In::Argument, N};
  if (Use.Measures || Use.MayFree)
    return Use;
  if (Body && N < Body->Parameters.size() &&
      (Target.Arguments.empty() || !Body->Parameters[N].StoredInto))
    return Body->Parameters[N];
  Use = PointerUse::anything();
  if (Entry && Target.F->getArg(N)->hasNoCaptureAttr()) {
    Use.Escapes = Use.Returned = false;
    Use.MayFree = Use.Writes = !Target.F->getArg(N)->onlyReadsMemory();
  }
  return Use;
}

/// Returns the cases of \p Target if they tell more than its uses do, or null.
static const CaseTable *heapCasesOf(const HookTarget &Target) {
  const CaseTable *Table =
      Target.summary() ? &Target.summary()->General : nullptr;
  auto IsField = [](const Input &In) { return In.Field.has_value(); };
  return Table && Table->isOnHeap() && none_of(Table->Inputs, IsField)
             ? Table
             : nullptr;
}

/// Makes the facts of a fallback's case speak of the hook's parameters.
static void renumberFacts(Case &C, const HookTarget &Target, Interner &Memory) {
  auto Renumber = [&](Formula &Steps) {
    SmallVector<Step, 4> New(Steps.begin(), Steps.end());
    for (Step &S : New)
      S.Value =
          detail::readsArgument(S) ? hookParameter(Target, S.Value) : S.Value;
    Steps = Memory.formula(New);
  };
  Renumber(C.NoBytes.Bytes);
  Memory.changeFacts(C, [&](auto &Changed) {
    HeapFacts &Facts = Changed.Facts;
    Renumber(Facts.Size);
    Renumber(Facts.Alignment);
    if (Facts.Pool)
      Facts.Pool = hookParameter(Target, *Facts.Pool);
    if (Facts.ZeroedIf)
      Facts.ZeroedIf->Parameter =
          hookParameter(Target, Facts.ZeroedIf->Parameter);
    if (Facts.Copies.Where == CopySource::From::Argument ||
        Facts.Copies.Where == CopySource::From::Pointee)
      Facts.Copies.Index = hookParameter(Target, Facts.Copies.Index);
  });
}

/// Returns the cases of a target that has none of its own, or that they lack.
static SmallVector<Case, 2> plainCasesOf(const HookTarget &Target) {
  SmallVector<Case, 2> All;
  const Summary *Body = Target.bodySummary();
  bool Stops = Target.F->doesNotReturn() || (Body && Body->NeverReturns);
  if (!Target.F->doesNotThrow() && (Target.entry() || !heapCasesOf(Target)))
    All.emplace_back().Ending = Ending::Throws;
  if (heapCasesOf(Target))
    return All;
  if (Target.Body ? Target.Body->Jumps == Jump::May : Stops)
    All.emplace_back().Ending = Ending::Jumps;
  All.emplace_back().Ending = Stops ? Ending::Terminates : Ending::Returns;
  if (Body && Body->ReturnsNull)
    All.back().Result = AbstractValue::null();
  return All;
}

/// Adds the cases of \p Target to \p Joined, whose inputs include its own.
static void addCases(const HookTarget &Target, ArrayRef<PointerUse> Uses,
                     CaseTable &Joined, Interner &Memory) {
  const CaseTable *Own = heapCasesOf(Target);
  size_t Count = Joined.Inputs.size();
  // For each object of the target's cases, its index in the joined ones.
  SmallVector<unsigned, 4> Index;
  for (Input In : Own ? Own->Inputs : decltype(Own->Inputs)()) {
    In.Parameter = hookParameter(Target, In.Parameter);
    Index.push_back(find(Joined.Inputs, In) - Joined.Inputs.begin());
  }
  Index.push_back(Count);

  auto Add = [&](Case C) {
    auto Objects = std::exchange(C.Objects, {});
    C.Objects.resize(Count + (Objects.size() == Index.size()));
    C.Fields.assign(Count, {});
    for (size_t I = 0; I < Count && C.Ending != Ending::Terminates; ++I) {
      const PointerUse &Use = Uses[Joined.Inputs[I].Parameter];
      C.Objects[I].Escaped = !Joined.Inputs[I].OnlyTested &&
                             (Use.Escapes || Use.Returned || Use.StoredInto);
      C.Objects[I].MayBeFreed = !Joined.Inputs[I].OnlyTested && Use.MayFree &&
                                !(Own && Target.entry());
    }
    for (size_t I = 0; I < Objects.size(); ++I) {
      ObjectState &Object = C.Objects[Index[I]];
      if (Objects[I].Block || !Own->Inputs[I].OnlyTested ||
          Objects[I].Presence == Presence::Zero)
        Object = Objects[I];
      Object.Presence = Objects[I].Presence;
      if (Object.MadeFrom)
        Object.MadeFrom = Index[*Object.MadeFrom];
    }
    if (C.Result.isAddress())
      C.Result.Object = Index[C.Result.Object];
    C.Calls.clear();
    renumberFacts(C, Target, Memory);
    addMerging(Joined.Cases, std::move(C));
  };
  if (Own)
    for_each(Own->Cases, Add);
  for_each(plainCasesOf(Target), Add);
}

Names familiesAt(const Position &Where, Names Families, Interner &Memory) {
  SmallVector<StringRef, 2> All;
  for (StringRef Name : Where.VariesIn && !Where.UnderlyingFamily.empty()
                            ? Names(Where.UnderlyingFamily)
                            : Families)
    All.push_back(Where.VariesIn ? Memory.text(Name + "+offset")
                  : Where.Offset ? Memory.text(Name + "+" + Twine(Where.Offset))
                                 : Name);
  if (!Where.SlabFamily.empty())
    All.push_back(Where.SlabFamily);
  return Memory.names(All);
}

/// Keeps of each new block only what is true of all. A case for each class of a
/// hierarchy would be more than a caller can explore.
static void widenBlocks(CaseTable &Table, Interner &Memory) {
  std::optional<NewBlock> Common;
  uint64_t HoldsItself = 0;
  for (const Case &C : Table.Cases) {
    if (!C.block())
      continue;
    const NewBlock &Next = *C.block()->Block;
    if (!Common)
      Common = Next;
    HeapFacts &Facts = Common->Facts;
    Common->IsExact &= Next.IsExact && Facts.Size == Next.Facts.Size;
    if (Facts.Alignment != Next.Facts.Alignment)
      Facts.Alignment = {};
    Facts.Assumed = Memory.joinSentences(Facts.Assumed, Next.Facts.Assumed);
    HoldsItself |= C.block()->HoldsItself;
  }
  Formula Size = commonSize(Table.Cases, Table.Inputs);
  for (Case &C : std::exchange(Table.Cases, {})) {
    if (Common && C.block()) {
      NewBlock Block = *C.block()->Block;
      Block.Facts.Size = Size;
      Block.IsExact = Common->IsExact;
      Block.Facts.Alignment = Common->Facts.Alignment;
      Block.Facts.Assumed = Common->Facts.Assumed;
      C.Objects.back().Block = Memory.block(Block);
      C.Objects.back().HoldsItself = HoldsItself;
    }
    addMerging(Table.Cases, std::move(C));
  }
}

/// Puts the assumption into the joined cases.
static void applyView(const Hook &H, const HookView &View, CaseTable &Table,
                      Interner &Memory) {
  constexpr size_t ManyCases = 8;
  for (Case &C : std::exchange(Table.Cases, {})) {
    Memory.changeFacts(C, [&](auto &Changed) {
      HeapFacts &Facts = Changed.Facts;
      Facts.Assumed = Memory.joinSentences(H.Sentence, Facts.Assumed);
      if (!View.Merged.empty() &&
          any_of(familiesAt(Changed, Facts.Families, Memory),
                 [&](StringRef Name) {
                   return is_contained(View.Merged, Name);
                 })) {
        static_cast<Position &>(Changed) = {};
        Facts.Families = View.Families;
      }
      if (Facts.Pool && View.Replaced.count(*Facts.Pool)) {
        Facts.Pool.reset();
        Facts.Lifetime = Lifetime::Unknown;
      }
    });
    if (C.block() &&
        C.block()->Block->Facts.Copies.Where != CopySource::From::None &&
        View.Replaced.count(C.block()->Block->Facts.Copies.Index)) {
      NewBlock Block = *C.block()->Block;
      Block.setContents(Contents::Unknown);
      C.Objects.back().Block = Memory.block(Block);
    }
    addMerging(Table.Cases, std::move(C));
  }
  if (Table.Cases.size() > ManyCases)
    widenBlocks(Table, Memory);
}

Summary joinTargets(const Hook &H, const HookView &View, const Program &Whole) {
  // Each case has a state for each.
  constexpr size_t MostInputs = 16;
  Summary Joined;
  CaseTable &Table = Joined.General;
  Table.Refused.Why = Refusal::Cause::NothingOnHeap;
  if (H.IsCallback || H.Targets.empty())
    return Joined;
  size_t Parameters = H.Joined->Type->getNumParams();
  Joined.Parameters.resize(Parameters);
  Joined.ReturnsNull = Joined.NeverReturns = true;
  std::vector<std::pair<const HookTarget *, SmallVector<PointerUse, 4>>>
      Counted;
  for (unsigned I = 0; I < H.Targets.size(); ++I) {
    if (View.LeftOut.count(I))
      continue;
    const HookTarget &Target = H.Targets[I];
    const Summary *Body = Target.bodySummary();
    Joined.ReturnsNull &= Body && Body->ReturnsNull;
    Joined.NeverReturns &=
        Target.F->doesNotReturn() || (Body && Body->NeverReturns);
    Joined.MayReset |=
        Target.summary() ? Target.summary()->MayReset : !Target.Measures;
    SmallVector<PointerUse, 4> Uses(Parameters);
    for (unsigned N = 0;
         N < (Target.Arguments.empty() ? Parameters : Target.Arguments.size());
         ++N) {
      if (View.Forwarders.count(I) && !View.Replaced.count(N))
        continue;
      Uses[hookParameter(Target, N)].join(useByTarget(Target, N));
      Joined.Parameters[hookParameter(Target, N)].join(useByTarget(Target, N));
    }
    if (View.Forwarders.count(I))
      continue;
    Counted.emplace_back(&Target, std::move(Uses));
    const CaseTable *Own = heapCasesOf(Target);
    for (Input In : Own ? Own->Inputs : decltype(Own->Inputs)()) {
      In.Parameter = hookParameter(Target, In.Parameter);
      if (std::optional<unsigned> Known = Table.indexOf(In))
        Table.Inputs[*Known].OnlyTested &= In.OnlyTested;
      else
        Table.Inputs.push_back(In);
    }
  }
  // Only an assumption can rule out that a field which some target does not
  // follow is one of the others.
  if (!H.IsComplete) {
    Joined.WithFields = joinFieldCases(H, View);
    applyView(H, View, Joined.WithFields, Whole.Memory);
  }
  if (none_of(make_first_range(Counted),
              [](const HookTarget *Target) { return heapCasesOf(*Target); }) ||
      Table.Inputs.size() > MostInputs ||
      any_of(Table.Inputs, [&](const Input &In) {
        return View.Replaced.count(In.Parameter);
      })) {
    Table.Inputs.clear();
    return Joined;
  }
  Table.Refused = {};
  for (const auto &[Target, Uses] : Counted)
    addCases(*Target, Uses, Table, Whole.Memory);
  // A forwarder may throw by itself.
  if (any_of(View.Forwarders,
             [&](unsigned I) { return !H.Targets[I].F->doesNotThrow(); })) {
    Case Thrown;
    Thrown.Ending = Ending::Throws;
    Thrown.Objects.resize(Table.Inputs.size());
    Thrown.Fields.resize(Table.Inputs.size());
    addMerging(Table.Cases, std::move(Thrown));
  }
  Table.Cases = settleNulls(std::move(Table.Cases), Table.Inputs);
  applyView(H, View, Table, Whole.Memory);
  return Joined;
}

} // namespace allocfn::infer
