#include "Infer/Summary/Cases.h"

#include "Infer/Summary/Formulas.h"
#include "Infer/Summary/Merging.h"

namespace allocfn::infer {

using Cause = Refusal::Cause;

static void mergeInto(std::vector<Case> &All, Case New) {
  addMerging(All, std::move(New), [](const Case &Old, Case &Merged) {
    for (const auto &Call : Old.Calls)
      if (!is_contained(Merged.Calls, Call))
        Merged.Calls.push_back(Call);
    Merged.Exit = Old.Exit;
    Merged.Refused = Old.Refused;
  });
}

/// Describes a block as its receiver sees it, through a pointer that is
/// \p Offset bytes into it. Returns nothing if it is no longer there.
static std::optional<ObjectState> finalBlock(ObjectState Object,
                                             std::optional<int64_t> Offset,
                                             const PointerOrigins &Origins,
                                             Case &C) {
  if (Object.Released || (Object.MayBeFreed && !Object.Escaped)) {
    C.Refused = {Cause::Freed,
                 Object.Released ? Object.ReleasedBy : Object.LostAt};
    return std::nullopt;
  }
  Interner &Memory = Origins.Whole.Memory;
  NewBlock Block = *Object.Block;
  HeapFacts &Facts = Block.Facts;
  if (Object.Written)
    Block.setContents(Contents::Unknown);
  Block.IsExact &= !Object.Measured;
  if (Offset != 0) {
    Facts.Size = Facts.Alignment = {};
    if (std::optional<int64_t> Start = addOffsets(Block.CopyOffset, Offset);
        Start && Facts.Copies.Where == CopySource::From::Argument)
      Block.CopyOffset = *Start;
    else if (Facts.Copies.Where != CopySource::From::None)
      Facts.Copies = {};
    Block.UnderlyingFamily = {};
    Object.HoldsItself = Object.HoldsItself ? PointerUse::AllWords : 0;
  }
  if (std::optional<int64_t> Total = addOffsets(Block.Offset, Offset)) {
    Block.Offset = *Total;
  } else {
    // Only a free that works out the same offset could release it.
    Block.VariesIn = Origins.Body.Id;
    if (Object.Written)
      Block.UnderlyingFamily = Facts.Families.front();
    Facts.Families = Memory.names(Memory.text(Origins.F.getName() + "+offset"));
    Block.Offset = 0;
  }
  if (Block.Offset < 0) {
    C.Refused = {Cause::BeforeBlock, C.Exit};
    return std::nullopt;
  }
  if (Object.Escaped)
    C.Refused = {Cause::Escapes, Object.LostAt};
  Object.Block = Memory.block(Block);
  Object.Written = Object.Measured = Object.MayBeFreed = false;
  return Object;
}

/// Returns the state of the block that \p C hands out as \p Given, with what
/// may be assumed of its holders.
static ObjectState withOnlyHolder(ObjectState Object,
                                  const AbstractValue &Given, const Case &C,
                                  const Evaluator &Values) {
  const std::optional<SoleHolder> &Assumed = Values.Origins.Body.OnlyHolder;
  if (!Assumed || !C.returns() || !(Object.isLost() || Object.Exposed))
    return Object;
  const AbstractValue *Meant = &C.Result;
  if (Assumed->Of.Where == Place::In::Pointee) {
    auto Field = Values.Tracked.objectOfInput(Input{Assumed->Of.Index, 0});
    Meant = Field ? &C.Fields[*Field] : nullptr;
  }
  if (Meant != &Given)
    return Object;
  Interner &Memory = Values.Origins.Whole.Memory;
  NewBlock Block = *Object.Block;
  Block.Facts.Assumed =
      Memory.joinSentences(Block.Facts.Assumed, Assumed->Sentence);
  Object.Block = Memory.block(Block);
  // Whoever had the address may have written to the block, even that address.
  Object.Written = true;
  Object.HoldsItself = PointerUse::AllWords;
  Object.Escaped = Object.MayBeFreed = Object.Exposed = false;
  return Object;
}

/// Makes the first new block that the caller gets the case's own. Of any other
/// the caller learns nothing.
static void handOutBlock(const State &S, const Evaluator &Values, Case &C) {
  const TrackedObjects &Tracked = Values.Tracked;
  unsigned Own = Tracked.Inputs.size();
  std::optional<unsigned> Chosen;
  for (AbstractValue &Given : concat<AbstractValue>(
           MutableArrayRef<AbstractValue>(C.Result), C.Fields)) {
    if (!Given.isAddress() || !Tracked.isSite(Given.Object))
      continue;
    AbstractValue Pointer = std::exchange(Given, AbstractValue());
    if (Chosen == Pointer.Object && C.block()) {
      C.Objects.back().Escaped = true;
      C.Refused = {Cause::Escapes, C.Exit};
    } else if (!Chosen) {
      Chosen = Pointer.Object;
      if (auto Block =
              finalBlock(withOnlyHolder(S.Objects[*Chosen], Given, C, Values),
                         Pointer.Offset, Values.Origins, C)) {
        C.Objects.push_back(*Block);
        for (const Instruction *Site : Tracked.sitesOf(*Chosen))
          C.Calls.emplace_back(Own, Values.Origins.idOf(*Site));
        Given = AbstractValue::address(Own);
      }
    }
  }
}

/// Keeps only that the call may end so, and what it may have done by then.
static void forgetOutcome(Case &C, size_t Inputs) {
  C.Objects.assign(Inputs, {});
  for (ObjectState &Input : C.Objects)
    Input.Escaped = Input.MayBeFreed = C.Ending != Ending::Terminates;
  C.Fields.assign(Inputs, AbstractValue());
  C.NoBytes = {};
  C.Calls.clear();
}

/// Keeps of the case's block only where it comes from, and who has it.
static void forgetBlockFacts(Case &C, Interner &Memory) {
  C.NoBytes = {};
  for (AbstractValue &Value : concat<AbstractValue>(
           MutableArrayRef<AbstractValue>(C.Result), C.Fields))
    if (Value.Kind == AbstractValue::Form::EmptyPointer)
      Value.Kind = AbstractValue::Form::FailedPointer;
  if (!C.block())
    return;
  C.Objects.back().Exposed = true;
  NewBlock Block = *C.block()->Block;
  Block.Facts.Size = Block.Facts.Alignment = {};
  Block.IsExact = false;
  Block.setContents(Contents::Unknown);
  C.Objects.back().Block = Memory.block(Block);
}

void addCase(std::vector<Case> &Cases, const Evaluator &Values, const State &S,
             Ending How, const Instruction &Exit, const AbstractValue &Result) {
  const TrackedObjects &Tracked = Values.Tracked;
  Case C;
  C.Ending = How;
  C.Exit = Values.Origins.idOf(Exit);
  C.NoBytes = S.NoBytes;
  C.Failed = S.Failed;
  C.UsedFailure = S.UsedFailure;
  C.Result = Evaluator::resolve(Result, S);
  C.Fields.resize(Tracked.Inputs.size());
  C.Objects.assign(S.Objects.begin(), S.Objects.begin() + C.Fields.size());
  for (unsigned I = 0; I < Tracked.Fields.size(); ++I)
    if (auto Object = Tracked.objectOfField(Tracked.Fields[I]))
      C.Fields[*Object] = S.Fields[I];
  for (unsigned I = 0; I < C.Objects.size(); ++I) {
    ObjectState &Input = C.Objects[I];
    // The pointer is null on this path, so discard the effects recorded before
    // its null test.
    if (Input.Presence == Presence::Zero || Tracked.isOnlyTested(I) ||
        How == Ending::Terminates) {
      Input = ObjectState();
      Input.Presence = S.Objects[I].Presence;
    }
    if (Input.Released)
      C.Calls.emplace_back(I, Input.ReleasedBy);
  }

  if (How == Ending::Terminates)
    C.Fields.assign(C.Fields.size(), AbstractValue());
  handOutBlock(S, Values, C);
  if (C.block() && C.returns())
    C.Failed = false;
  if (!C.Result.isAddress() && !C.Result.isNull() &&
      C.Refused.Why == Cause::None)
    C.Refused = {Cause::UnknownResult,
                 C.Result.Source ? C.Result.Source : C.Exit};
  // A builder is called many times over, so its cases must be few.
  if (Tracked.followsParameterFields() && !C.returns())
    forgetOutcome(C, Tracked.Inputs.size());
  else if (Tracked.followsParameterFields() && Tracked.growsField())
    forgetBlockFacts(C, Values.Origins.Whole.Memory);
  mergeInto(Cases, std::move(C));
}

Presence presenceIn(Formula Bytes, const Case &C, ArrayRef<Input> Inputs) {
  if (!Bytes.empty() && Bytes == C.NoBytes.Bytes)
    return Presence::Zero;
  return presenceOf(Bytes, [&](unsigned Parameter) {
    std::optional<unsigned> Index = indexIn(Inputs, Input{Parameter});
    return Index ? C.Objects[*Index].Presence : Presence::Undecided;
  });
}

Formula commonSize(ArrayRef<Case> Cases, ArrayRef<Input> Inputs) {
  auto SizeIn = [](const Case &C) { return C.block()->Block->Facts.Size; };
  auto Making =
      make_filter_range(Cases, [](const Case &C) { return C.block(); });
  Formula Best;
  for (const Case &Candidate : Making) {
    Formula Least = SizeIn(Candidate);
    std::optional<uint64_t> Number = constantIn(Least);
    bool Holds = all_of(Making, [&](const Case &C) {
      if (SizeIn(C) == Least)
        return true;
      return Number ? Number > 0U && constantIn(SizeIn(C)) >= Number
                    : presenceIn(Least, C, Inputs) == Presence::Zero;
    });
    if (Holds && (Best.empty() || constantIn(Best)))
      Best = Least;
  }
  return Best;
}

std::vector<Case> settleNulls(std::vector<Case> Cases, ArrayRef<Input> Inputs) {
  if (none_of(Cases, [](const Case &C) { return C.returnsBlock(); }))
    return Cases;
  Formula Size = commonSize(Cases, Inputs);
  std::vector<Case> Settled;
  for (Case &C : Cases) {
    bool IsEmpty = presenceIn(Size, C, Inputs) == Presence::Zero;
    C.UsedFailure &= !IsEmpty;
    if (C.returns() && C.Result.isNull()) {
      C.Failed = !IsEmpty && (C.Failed || C.NoBytes.Kind == ZeroSize::Form::No);
      C.Result.Kind = C.Failed ? AbstractValue::Form::FailedPointer
                               : AbstractValue::Form::EmptyPointer;
    }
    mergeInto(Settled, std::move(C));
  }
  return Settled;
}

} // namespace allocfn::infer
