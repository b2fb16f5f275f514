// What is true of the new block, or of a released parameter, in every case.

#include "Infer/Summary/Cases.h"
#include "Infer/Summary/Classify.h"
#include "Infer/Summary/Formulas.h"
#include "Recognizer/FailureRange.h"

namespace allocfn::infer {

using Cause = Refusal::Cause;
using From = CopySource::From;

bool isForNoBytes(const Case &C, const Definition &D, const CaseTable &Table,
                  const HeapFacts &Facts) {
  if (Facts.usableSize().empty())
    return C.NoBytes.Kind == ZeroSize::Form::Unstated && !C.Failed;
  Case Tested = C;
  if (mayWrap(C.NoBytes.Bytes, D))
    Tested.NoBytes = {};
  return presenceIn(Facts.usableSize(), Tested, Table.Inputs) == Presence::Zero;
}

/// Keeps in \p Common what is true of \p Next too, but for the size and copies.
static void keepCommonFacts(NewBlock &Common, const NewBlock &Next,
                            Interner &Memory) {
  HeapFacts &Facts = Common.Facts;
  if (Facts.Alignment != Next.Facts.Alignment)
    Facts.Alignment = {};
  if (Facts.Contents != Next.Facts.Contents ||
      !(Facts.ZeroedIf == Next.Facts.ZeroedIf))
    Common.setContents(Contents::Unknown);
  if (Facts.Lifetime != Next.Facts.Lifetime)
    Facts.Lifetime = Lifetime::Unknown;
  if (Facts.Pool != Next.Facts.Pool) {
    Facts.Pool = Facts.Pool ? Facts.Pool : Next.Facts.Pool;
    Common.forgetPool();
  }
  Facts.Assumed = Memory.joinSentences(Facts.Assumed, Next.Facts.Assumed);
  Facts.Accessible &= Next.Facts.Accessible;
  Common.IsExact &= Next.IsExact && Facts.Size == Next.Facts.Size;
}

/// A case that has no source, or no room, need not copy.
static CopySource commonCopies(ArrayRef<const Case *> Making,
                               const Definition &D, const CaseTable &Table,
                               const HeapFacts &Facts) {
  auto CopiesIn = [](const Case *C) {
    const NewBlock &Block = *C->block()->Block;
    return Block.CopyOffset == 0 ? Block.Facts.Copies : CopySource();
  };
  const auto *First = find_if(
      Making, [&](const Case *C) { return CopiesIn(C).Where != From::None; });
  if (First == Making.end())
    return {From::None, 0};
  CopySource Common = CopiesIn(*First);
  std::optional<unsigned> Source = Table.indexOf({Common.Index, std::nullopt});
  bool Holds = all_of(Making, [&](const Case *C) {
    return CopiesIn(C) == Common ||
           (CopiesIn(C).Where == From::None &&
            ((Source && C->Objects[*Source].Presence == Presence::Zero) ||
             isForNoBytes(*C, D, Table, Facts)));
  });
  return Holds ? Common : CopySource();
}

/// Returns the family of the block under the header, or nothing if \p Block has
/// no header.
static StringRef underlyingFamily(const NewBlock &Block) {
  if (Block.VariesIn)
    return Block.Offset == 0 ? Block.UnderlyingFamily : "";
  return Block.Offset > 0 ? Block.Facts.Families.front() : "";
}

/// Returns true if one parameter is read both as signed and as unsigned, which
/// no declaration can say.
static bool mixesSigns(const HeapFacts &Facts) {
  auto Steps = concat<const Step>(Facts.Size, Facts.MinSize, Facts.Alignment);
  return any_of(Steps, [&](Step S) {
    return S.Operation == Step::Op::SignedArgument &&
           is_contained(Steps, Step{Step::Op::UnsignedArgument, S.Value});
  });
}

static Conclusion describe(ArrayRef<const Case *> Making, const Definition &D,
                           const CaseTable &Table, Interner &Memory) {
  if (Making.empty())
    return Conclusion::refuse({Cause::NothingOnHeap});
  Conclusion Found;
  NewBlock Common = *Making.front()->block()->Block;
  StringRef UnderlyingFamily = underlyingFamily(Common);
  std::optional<FunctionId> Computes;
  for (const Case *C : Making) {
    const NewBlock &Next = *C->block()->Block;
    if (C->block()->Escaped)
      return Conclusion::refuse(C->Refused);
    Found.HeadersDiffer |= Common.Facts.Families != Next.Facts.Families ||
                           Common.Offset != Next.Offset;
    Computes = Computes ? Computes : Next.VariesIn;
    if (underlyingFamily(Next) != UnderlyingFamily ||
        (Next.VariesIn && Next.VariesIn != Computes))
      UnderlyingFamily = {};
    if ((Found.HeadersDiffer && (UnderlyingFamily.empty() || !D.F)) ||
        !Found.takeSlabFamily(Next.SlabFamily))
      return Conclusion::refuse(
          {Cause::SeveralFamilies,
           C->Calls.empty() ? C->Exit : C->Calls.back().second});
    keepCommonFacts(Common, Next, Memory);
    Found.noteCalls(*C, Table.Inputs.size());
  }
  HeapFacts &Facts = Common.Facts;
  if (Found.HeadersDiffer) {
    static_cast<Position &>(Common) = {0, D.Id, UnderlyingFamily, {}};
    Facts.Families = Memory.names(Memory.text(D.F->getName() + "+offset"));
  }
  Facts.Size = commonSize(Table.Cases, Table.Inputs);
  if (!Common.IsExact)
    std::swap(Facts.Size, Facts.MinSize);
  if (mixesSigns(Facts))
    Facts.Size = Facts.MinSize = Facts.Alignment = {};
  Facts.Copies = commonCopies(Making, D, Table, Facts);
  Common.SlabFamily = Found.SlabFamily;
  static_cast<Position &>(Found) = Common;
  Found.Facts = Facts;
  return Found;
}

/// \p Failing are the cases that return without a block, though one was wanted.
/// \p Shown is how their caller can see that.
static OnFailure failureOf(const CaseTable &Table,
                           ArrayRef<const Case *> Failing, OnFailure Shown) {
  if (any_of(Table.Cases, [](const Case &C) {
        return C.UsedFailure || (C.block() && C.block()->Block->FailureUnknown);
      }))
    return OnFailure::Unknown;
  if (Failing.empty())
    return OnFailure::DoesNotReturn;
  bool AlsoStops = any_of(Table.Cases, [](const Case &C) {
    return C.Failed && !C.returns() && C.Ending != Ending::MayJump;
  });
  return AlsoStops ? OnFailure::Unknown : Shown;
}

Conclusion describeReturned(const Definition &D, CaseFilter Counts,
                            Interner &Memory) {
  const CaseTable &Table = D.Summary->General;
  SmallVector<const Case *, 4> Making;
  SmallVector<const Case *, 4> Failing;
  for (const Case &C : Table.Cases) {
    if (!C.returns() || !Counts(C))
      continue;
    if (C.Result.isAddress() && !C.returnsBlock())
      return Conclusion::refuse({Cause::ReturnsArgument, C.Exit});
    if (!C.returnsBlock() && !C.Result.isNull())
      return Conclusion::refuse(C.Refused);
    (C.returnsBlock() ? Making : Failing).push_back(&C);
  }
  Conclusion Found = describe(Making, D, Table, Memory);
  if (!Found.Facts)
    return Found;
  HeapFacts &Facts = *Found.Facts;
  erase_if(Failing,
           [&](const Case *C) { return isForNoBytes(*C, D, Table, Facts); });
  Facts.Result = Place{Place::In::Return, 0};
  Facts.OnFailure = failureOf(Table, Failing, OnFailure::ReturnsNull);
  return Found;
}

/// Returns how the results of \p Failing differ from those of \p Making.
static OnFailure statusOf(ArrayRef<const Case *> Making,
                          ArrayRef<const Case *> Failing) {
  auto AllWithin = [](ArrayRef<const Case *> Cases,
                      const ConstantRange &Range) {
    return all_of(Cases, [&](const Case *C) {
      return !C->Result.isAddress() && (C->Result.Signs & ~signsIn(Range)) == 0;
    });
  };
  for (OnFailure Status : {OnFailure::ReturnsZero, OnFailure::ReturnsNonzero,
                           OnFailure::ReturnsNegative}) {
    ConstantRange Failures =
        detail::failureRange(detail::failureSign(Status), 64);
    if (AllWithin(Failing, Failures) && AllWithin(Making, Failures.inverse()))
      return Status;
  }
  return OnFailure::Unknown;
}

Conclusion describeStored(const Definition &D, unsigned Input,
                          Interner &Memory) {
  const CaseTable &Table = D.Summary->WithFields;
  SmallVector<const Case *, 4> Making;
  SmallVector<const Case *, 4> Failing;
  for (const Case &C : Table.Cases) {
    const AbstractValue &Stored = C.Fields[Input];
    bool Makes = Stored.isAddress() && C.Objects[Stored.Object].Block;
    if (Makes && (C.block()->Exposed || C.block()->MadeFrom))
      return Conclusion::refuse({Cause::Escapes, C.Exit});
    bool IsOther = !Makes && !Stored.isNull() &&
                   !(Stored == AbstractValue::address(Input));
    if (C.returns() && IsOther &&
        (!C.Failed || Stored.Source || Stored.isAddress()))
      return Conclusion::refuse({Cause::UnknownResult, C.Exit});
    if (C.returns())
      (Makes ? Making : Failing).push_back(&C);
  }
  Conclusion Found = describe(Making, D, Table, Memory);
  if (!Found.Facts)
    return Found;
  HeapFacts &Facts = *Found.Facts;
  auto StoresNull = [&](const Case *C) { return C->Fields[Input].isNull(); };
  OnFailure Shown = statusOf(Making, Failing);
  if (Shown == OnFailure::Unknown) {
    // A request for 0 bytes may succeed with null.
    erase_if(Failing, [&](const Case *C) {
      return StoresNull(C) && isForNoBytes(*C, D, Table, Facts);
    });
    Shown = statusOf(Making, Failing);
  }
  bool AlwaysStores = all_of(Failing, StoresNull);
  if (Shown == OnFailure::Unknown && AlwaysStores)
    Shown = OnFailure::ReturnsNull;
  Facts.Result = Place{Place::In::Pointee, Table.Inputs[Input].Parameter};
  Facts.OnFailure = failureOf(Table, Failing, Shown);
  // Without a sign of failure, the caller could take the old value for a block.
  if (Facts.OnFailure == OnFailure::Unknown && !AlwaysStores)
    return Conclusion::refuse({Cause::UnclearOnFailure, Failing.front()->Exit});
  return Found;
}

Conclusion describeReleased(const Definition &D, unsigned Input,
                            CaseFilter Counts, Interner &Memory) {
  const CaseTable &Table = D.Summary->General;
  Conclusion Found;
  HeapFacts Facts;
  bool IsFirst = true;
  unsigned Parameter = Table.Inputs[Input].Parameter;
  for (const Case &C : Table.Cases) {
    const ObjectState &Object = C.Objects[Input];
    if (!C.returns() || !Counts(C) || Object.Presence == Presence::Zero)
      continue;
    if (!Object.Released)
      return Conclusion::refuse({Cause::NotAlwaysReleased, C.Exit});
    const Release &Next = *Object.Released;
    if (Next.Offset < 0 && !Next.VariesIn)
      return Conclusion::refuse({Cause::BeforeBlock, Object.ReleasedBy});
    if (std::exchange(IsFirst, false)) {
      static_cast<Position &>(Found) = Next;
      Facts = Next.Facts;
    }
    SmallVector<StringRef, 2> Shared;
    copy_if(Facts.Families, std::back_inserter(Shared), [&](StringRef Name) {
      return is_contained(Next.Facts.Families, Name);
    });
    auto HasHeader = [](const Position &P) { return P.Offset || P.VariesIn; };
    bool Differs = Found.key() != Next.Position::key();
    if (Shared.empty() || !Found.takeSlabFamily(Next.SlabFamily) ||
        (Differs && !(D.F && HasHeader(Found) && HasHeader(Next))))
      return Conclusion::refuse({Cause::SeveralFamilies, Object.ReleasedBy});
    Found.HeadersDiffer |= Differs;
    if (Differs)
      Found.VariesIn = D.Id;
    Facts.Families = Memory.names(Shared);
    if (Facts.Lifetime != Next.Facts.Lifetime)
      Facts.Lifetime = Lifetime::Unknown;
    if (Facts.Pool != Next.Facts.Pool || Facts.Pool == Parameter)
      Facts.Pool.reset();
    Facts.Assumed = Memory.joinSentences(Facts.Assumed, Next.Facts.Assumed);
    Found.noteCalls(C, Input);
  }
  if (IsFirst)
    return Conclusion::refuse({Cause::NothingOnHeap});
  Facts.Kind = Kind::Free;
  Facts.Releases = Place{Place::In::Argument, Parameter};
  Found.Facts = Facts;
  return Found;
}

} // namespace allocfn::infer
