// What is true of the new block in every case that gives one.

#include "Infer/Draft.h"
#include "Infer/Signature.h"
#include "Infer/Summary/Cases.h"
#include "Recognizer/FailureRange.h"

using namespace llvm;

namespace allocfn::infer {

using namespace summary;
using Cause = Refusal::Cause;
using From = CopySource::From;

bool isForNoBytes(const Case &C, const CaseTable &Table,
                  const HeapFacts &Facts) {
  if (Facts.usableSize().empty())
    return C.NoBytes.Kind == ZeroSize::Form::Unstated && !C.Failed;
  return presenceIn(Facts.usableSize(), C, Table.Inputs) == Presence::Zero;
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
                               const CaseTable &Table, const HeapFacts &Facts) {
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
             isForNoBytes(*C, Table, Facts)));
  });
  return Holds ? Common : CopySource();
}

/// Returns the family of the block under the header, or nothing if \p Block has
/// no header.
static StringRef familyBeneath(const NewBlock &Block) {
  if (Block.VariesIn)
    return Block.Offset == 0 ? Block.Beneath : "";
  return Block.Offset > 0 ? Block.Facts.Families.front() : "";
}

static Draft describe(ArrayRef<const Case *> Making, const CaseTable &Table,
                      Interner &Memory) {
  if (Making.empty())
    return Draft::refuse({Cause::NothingOnHeap});
  Draft Found;
  NewBlock Common = *Making.front()->block()->Block;
  StringRef Beneath = familyBeneath(Common);
  const Function *Computes = nullptr;
  for (const Case *C : Making) {
    const NewBlock &Next = *C->block()->Block;
    if (C->block()->Escaped)
      return Draft::refuse(C->Refused);
    Found.HeadersDiffer |= Common.Facts.Families != Next.Facts.Families ||
                           Common.Offset != Next.Offset;
    Computes = Computes ? Computes : Next.VariesIn;
    if (familyBeneath(Next) != Beneath ||
        (Next.VariesIn && Next.VariesIn != Computes))
      Beneath = {};
    if ((Found.HeadersDiffer && Beneath.empty()) ||
        !Found.takeSlabFamily(Next.SlabFamily))
      return Draft::refuse({Cause::SeveralFamilies, C->Calls.back().second});
    keepCommonFacts(Common, Next, Memory);
    Found.noteCalls(*C, Table.Inputs.size());
  }
  HeapFacts &Facts = Common.Facts;
  if (Found.HeadersDiffer) {
    const Function *F = Making.front()->Exit->getFunction();
    static_cast<Position &>(Common) = {0, F, Beneath, {}};
    Facts.Families = Memory.names(Memory.text(F->getName() + "+offset"));
  }
  Facts.Size = commonSize(Table.Cases, Table.Inputs);
  if (!Common.IsExact)
    std::swap(Facts.Size, Facts.MinSize);
  if (mixesSigns(Facts))
    Facts.Size = Facts.MinSize = Facts.Alignment = {};
  Facts.Copies = commonCopies(Making, Table, Facts);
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

Draft describeReturned(const CaseTable &Table, CaseFilter Counts,
                       Interner &Memory) {
  SmallVector<const Case *, 4> Making;
  SmallVector<const Case *, 4> Failing;
  for (const Case &C : Table.Cases) {
    if (!C.returns() || !Counts(C))
      continue;
    if (C.Result.isAddress() && !C.returnsBlock())
      return Draft::refuse({Cause::ReturnsArgument, C.Exit});
    if (!C.returnsBlock() && !C.Result.isNull())
      return Draft::refuse(C.Refused);
    (C.returnsBlock() ? Making : Failing).push_back(&C);
  }
  Draft Found = describe(Making, Table, Memory);
  if (!Found.Facts)
    return Found;
  HeapFacts &Facts = *Found.Facts;
  erase_if(Failing,
           [&](const Case *C) { return isForNoBytes(*C, Table, Facts); });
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

Draft describeStored(const CaseTable &Table, unsigned Input, Interner &Memory) {
  SmallVector<const Case *, 4> Making;
  SmallVector<const Case *, 4> Failing;
  for (const Case &C : Table.Cases) {
    const Term &Stored = C.Fields[Input];
    bool Makes = Stored.isAddress() && C.Objects[Stored.Object].Block;
    if (Makes && (C.block()->Exposed || C.block()->MadeFrom))
      return Draft::refuse({Cause::Escapes, C.Exit});
    bool IsOther =
        !Makes && !Stored.isNull() && !(Stored == Term::address(Input));
    if (C.returns() && IsOther &&
        (!C.Failed || Stored.Source || Stored.isAddress()))
      return Draft::refuse({Cause::UnknownResult, C.Exit});
    if (C.returns())
      (Makes ? Making : Failing).push_back(&C);
  }
  Draft Found = describe(Making, Table, Memory);
  if (!Found.Facts)
    return Found;
  HeapFacts &Facts = *Found.Facts;
  auto StoresNull = [&](const Case *C) { return C->Fields[Input].isNull(); };
  OnFailure Shown = statusOf(Making, Failing);
  if (Shown == OnFailure::Unknown) {
    // A request for 0 bytes may succeed with null.
    erase_if(Failing, [&](const Case *C) {
      return StoresNull(C) && isForNoBytes(*C, Table, Facts);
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
    return Draft::refuse({Cause::UnclearOnFailure, Failing.front()->Exit});
  return Found;
}

} // namespace allocfn::infer
