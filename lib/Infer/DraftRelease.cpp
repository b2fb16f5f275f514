// What is true of a released parameter in every case.

#include "Infer/Draft.h"
#include "Infer/Summary/SlotIndex.h"
#include "Support/Source.h"

using namespace llvm;

namespace allocfn::infer {

using namespace summary;
using Cause = Refusal::Cause;

void Draft::noteCalls(const Case &C, unsigned Object) {
  for (auto [Index, Call] : C.Calls) {
    if (Index != Object)
      continue;
    const GlobalValue *Callee = detail::calleeOf(*Call);
    std::string Slot = SlotNames(detail::slotsOfCallee(*Call)).mostSpecific();
    if (Callee)
      Wraps.insert(Callee->hasName() ? Callee->getName().str() : "a free list");
    else
      Wraps.insert(Slot.empty() ? "an indirect call" : Slot);
  }
}

Draft describeReleased(const CaseTable &Table, unsigned Input,
                       CaseFilter Counts, Interner &Memory) {
  Draft Found;
  HeapFacts Facts;
  bool IsFirst = true;
  unsigned Parameter = Table.Inputs[Input].Parameter;
  for (const Case &C : Table.Cases) {
    const ObjectState &Object = C.Objects[Input];
    if (!C.returns() || !Counts(C) || Object.Presence == Presence::Zero)
      continue;
    if (!Object.Released)
      return Draft::refuse({Cause::NotAlwaysReleased, C.Exit});
    const Release &Next = *Object.Released;
    if (Next.Offset < 0 && !Next.VariesIn)
      return Draft::refuse({Cause::BeforeBlock, Object.ReleasedBy});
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
        (Differs && !(HasHeader(Found) && HasHeader(Next))))
      return Draft::refuse({Cause::SeveralFamilies, Object.ReleasedBy});
    Found.HeadersDiffer |= Differs;
    if (Differs)
      Found.VariesIn = C.Exit->getFunction();
    Facts.Families = Memory.names(Shared);
    if (Facts.Lifetime != Next.Facts.Lifetime)
      Facts.Lifetime = Lifetime::Unknown;
    if (Facts.Pool != Next.Facts.Pool || Facts.Pool == Parameter)
      Facts.Pool.reset();
    Facts.Assumed = Memory.joinSentences(Facts.Assumed, Next.Facts.Assumed);
    Found.noteCalls(C, Input);
  }
  if (IsFirst)
    return Draft::refuse({Cause::NothingOnHeap});
  Facts.Kind = Kind::Free;
  Facts.Releases = Place{Place::In::Argument, Parameter};
  Found.Facts = Facts;
  return Found;
}

} // namespace allocfn::infer
