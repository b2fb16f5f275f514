#include "Export/Ownership.h"

using namespace llvm;

namespace allocfn::detail {

static constexpr StringLiteral InReservedFamily =
    "the analyzer cannot pair it with the standard functions of its family";

Ownership::Ownership(const Recognizer &R) {
  std::vector<HeapFunction> Entries = R.allEntries();
  for (const HeapFunction &F : Entries)
    if (F.isHosted() && F.family() != LibcFamily)
      Reserved.insert(F.family());
  for (const HeapFunction &F : Entries) {
    for (StringRef Family : F.families()) {
      if (F.kind() == Kind::FreeAll || F.kind() == Kind::FreeSome)
        (F.poolIndex() ? SweptByPool : SweptWhole).insert(Family);
      StringRef Kept = merged(F.family()), Joined = merged(Family);
      if (Kept == Joined || isReserved(Kept) || isReserved(Joined))
        continue;
      if (Joined == LibcFamily)
        std::swap(Kept, Joined);
      MergedInto[Joined] = Kept;
    }
  }
}

StringRef Ownership::merged(StringRef Family) const {
  while (MergedInto.count(Family))
    Family = MergedInto.lookup(Family);
  return Family;
}

StringRef Ownership::whyNoBlock(const HeapFunction &F) const {
  std::optional<Place> Result = F.resultPlace();
  if (!Result || Result->Where != Place::In::Return)
    return "the new pointer is not its result";
  if (isReserved(F.family()))
    return InReservedFamily;
  return "";
}

StringRef Ownership::whyNoLeak(const HeapFunction &F) const {
  if (F.lifetime() != Lifetime::Manual)
    return "its lifetime is not 'manual', so a missing free is no leak";
  if (SweptWhole.contains(F.family()) ||
      (F.poolIndex() && SweptByPool.contains(F.family())))
    return "a free-all or free-some may release its block";
  if (F.onFailure() == OnFailure::ReturnsMinusOne ||
      F.onFailure() == OnFailure::ReturnsErrorPointer)
    return "its result on failure would count as a block";
  return "";
}

StringRef Ownership::whyNoRelease(const HeapFunction &F) const {
  std::optional<Place> Released = F.releasedPlace();
  if (!Released)
    return "it does not name the blocks that it releases";
  if (Released->Where != Place::In::Argument)
    return "it is given the address of the pointer that it releases";
  if (F.lifetime() == Lifetime::Counted || F.lifetime() == Lifetime::Unknown)
    return "by its lifetime, the block may outlive the call";
  if (!F.resultPlace() && F.onFailure() != OnFailure::Unknown &&
      F.onFailure() != OnFailure::DoesNotReturn)
    return "it may fail, and then keeps the block";
  if (isReserved(F.releasesFamily()) ||
      any_of(F.families(), [&](StringRef Name) { return isReserved(Name); }))
    return InReservedFamily;
  return "";
}

bool alwaysReleases(const HeapFunction &F) {
  return F.releasesOnFailure() || F.onFailure() == OnFailure::DoesNotReturn;
}

SmallVector<unsigned, 2> sizeFactors(const HeapFunction &F) {
  SmallVector<unsigned, 2> Factors;
  for (Step Next : F.sizeFormula()) {
    if (Next.Operation == Step::Op::UnsignedArgument ||
        Next.Operation == Step::Op::SignedArgument)
      Factors.push_back(Next.Value);
    else if (Next.Operation != Step::Op::Mul)
      return {};
  }
  return Factors;
}

} // namespace allocfn::detail
