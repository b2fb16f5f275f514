#include "Infer/Header/Families.h"

#include "Infer/Header/HeaderProof.h"
#include "Support/Text.h"

#include "llvm/IR/DebugInfoMetadata.h"

#include <map>

namespace allocfn::infer {

static StringRef sourceFileOf(const Function &F) {
  const DISubprogram *Source = F.getSubprogram();
  return Source ? Source->getFilename()
                : StringRef(F.getParent()->getSourceFileName());
}

namespace {

/// Finds the allocators whose varying header a free removes.
class HeaderPairs {
public:
  HeaderPairs(ArrayRef<Finding> All, const Program &Whole) : Whole(Whole) {
    for (const Finding &F : All) {
      if (!F.Facts || !F.VariesIn || F.Facts->Kind == Kind::Free)
        continue;
      StringRef Family = F.Facts->Families.front();
      Makers[Family].insert(*F.VariesIn);
      if (F.Body->F && F.Body->Id == F.VariesIn)
        Assumptions[Family] = F.Facts->Assumed;
      if (F.HeadersDiffer)
        NeedProof.insert(Family);
      if (!F.UnderlyingFamily.empty()) {
        Above[{"", F.UnderlyingFamily}].insert(Family);
        Above[{sourceFileOf(Whole.Code[*F.VariesIn]), F.UnderlyingFamily}]
            .insert(Family);
      }
    }
  }

  /// Returns the families for which \p Free is proved.
  SmallVector<StringRef, 2> proved(const Finding &Free) {
    SmallVector<StringRef, 2> Found;
    for (StringRef Source : {sourceOf(Free), StringRef()})
      for (StringRef Family : candidates(Free, Source))
        if (!is_contained(Found, Family) &&
            pairing(Family, Free) == Pairing::Proved)
          Found.push_back(Family);
    return Found;
  }

  StringRef assumptionOf(StringRef Family) const {
    return Assumptions.lookup(Family);
  }

  /// Returns the families from its source file that \p Free may be for.
  SmallVector<StringRef, 2> plausible(const Finding &Free) {
    SmallVector<StringRef, 2> Found;
    if (!Free.HeadersDiffer && Free.Body->Summary && Free.Facts &&
        Free.Facts->Releases &&
        Free.Body->Summary->Parameters[Free.Facts->Releases->Index].Reads)
      for (StringRef Family : candidates(Free, sourceOf(Free)))
        if (!NeedProof.contains(Family) &&
            pairing(Family, Free) != Pairing::Mismatched)
          Found.push_back(Family);
    return Found;
  }

private:
  /// Keeps the work for each free constant.
  static constexpr size_t MostCandidates = 32;

  StringRef sourceOf(const Finding &Free) const {
    return sourceFileOf(Whole.Code[Free.VariesIn.value_or(Free.Body->Id)]);
  }

  SmallVector<StringRef, 2> candidates(const Finding &Free, StringRef Source) {
    SmallVector<StringRef, 2> Found;
    for (StringRef UnderlyingFamily : Free.Underlying)
      for (StringRef Family : Above[{Source, UnderlyingFamily}]) {
        if (Found.size() == MostCandidates)
          return Found;
        Found.push_back(Family);
      }
    return Found;
  }

  Pairing pairing(StringRef Family, const Finding &Free) {
    if (!Free.VariesIn || Makers[Family].size() > MostCandidates)
      return Pairing::Unknown;
    auto [Known, IsNew] =
        Pairings.try_emplace({Family, *Free.VariesIn}, Pairing::Proved);
    if (IsNew)
      for (FunctionId Maker : Makers[Family]) {
        const Headers &Made =
            HeadersOf.try_emplace(Maker, *Whole.definitionOf(Maker), Whole)
                .first->second;
        Known->second = std::min(
            Known->second, Made.pairWith(*Whole.definitionOf(*Free.VariesIn)));
      }
    return Known->second;
  }

  const Program &Whole;
  /// Static functions of one name share a family.
  StringMap<std::set<FunctionId>> Makers;
  /// The families that put a header on a block of another, by their source file
  /// and that other family. The empty name stands for all files.
  std::map<std::pair<StringRef, StringRef>, std::set<StringRef>> Above;
  StringSet<> NeedProof;
  StringMap<StringRef> Assumptions;
  std::map<FunctionId, Headers> HeadersOf;
  std::map<std::pair<StringRef, FunctionId>, Pairing> Pairings;
};

} // namespace

/// An entry is assumed as a whole, so a free that is proved for some allocators
/// is not assumed for more.
static void pairVaryingHeaders(MutableArrayRef<Finding> All,
                               const Program &Whole, Assuming Mode) {
  Interner &Memory = Whole.Memory;
  HeaderPairs Pairs(All, Whole);
  for (Finding &F : All) {
    if (!F.Facts || !F.VariesIn || F.Facts->Kind != Kind::Free)
      continue;
    HeapFacts &Facts = *F.Facts;
    bool IsNew = F.Underlying.empty();
    if (IsNew)
      F.Underlying = Facts.Families;
    SmallVector<StringRef, 2> Families = Pairs.proved(F);
    auto IsAssumed = [&](StringRef Family) {
      return !Pairs.assumptionOf(Family).empty();
    };
    if (Facts.Assumed.empty() && (!IsNew || !all_of(Families, IsAssumed)))
      erase_if(Families, IsAssumed);
    for (StringRef Family : Families)
      Facts.Assumed =
          Memory.joinSentences(Facts.Assumed, Pairs.assumptionOf(Family));
    if (!IsNew)
      for (StringRef Earlier : Facts.Families)
        if (!is_contained(Families, Earlier))
          Families.push_back(Earlier);
    if (Families.empty() && Mode == Assuming::Yes) {
      Families = Pairs.plausible(F);
      Facts.Assumed = Memory.joinSentences(
          Memory.text(detail::printable(Whole.Code[*F.VariesIn].getName()) +
                      " finds the start of a block from the header that the "
                      "allocators of its source file write."),
          Facts.Assumed);
    }
    sort(Families);
    Facts.Families = Memory.names(Families);
    if (Families.empty()) {
      F.Facts.reset();
      F.Refused.Why = Refusal::Cause::UnknownHeader;
    }
  }
}

void settleFamilies(MutableArrayRef<Finding> All, const Program &Whole,
                    Assuming Mode) {
  pairVaryingHeaders(All, Whole, Mode);
  StringSet<> HasFree;
  for (const Finding &F : All)
    if (F.Facts && (F.Facts->Kind == Kind::Free ||
                    F.Facts->OnZeroSize == OnZeroSize::Frees))
      for (StringRef Name : F.Facts->Families)
        HasFree.insert(Name);
  for (Finding &F : All)
    if (F.Facts && F.HeadersDiffer &&
        !HasFree.contains(F.Facts->Families.front())) {
      F.Facts.reset();
      F.Refused = {Refusal::Cause::SeveralFamilies};
    }
  for (Finding &F : All)
    if (F.Facts && (F.VariesIn || F.Offset != 0 || !F.SlabFamily.empty()) &&
        F.Facts->Lifetime == Lifetime::Manual &&
        !HasFree.contains(F.Facts->Families.front()))
      F.Facts->Lifetime = Lifetime::Unknown;
}

} // namespace allocfn::infer
