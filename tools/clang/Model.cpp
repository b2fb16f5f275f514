#include "Model.h"

using namespace clang;

namespace allocfn::analyzer {

using detail::Ownership;

/// A call of which nothing is known, not even by its body.
static Model opaque(const CallExpr &Call, StringRef Why) {
  Model M;
  M.LeftOut = Why.str();
  M.TouchesThis = true;
  for (unsigned I = 0; I < Call.getNumArgs(); ++I)
    M.Touched.push_back(I);
  return M;
}

static Model unchanged(StringRef Why) {
  Model M;
  M.LeftOut = Why.str();
  M.Replaces = false;
  return M;
}

/// Returns true if a key other than `touches` names the parameter \p Index.
static bool isNamed(const HeapFunction &F, unsigned Index) {
  std::optional<Place> Released = F.releasedPlace();
  CopySource Copied = F.copies();
  return F.poolIndex() == Index || (Released && Released->Index == Index) ||
         (Copied.Where == CopySource::From::Argument &&
          Copied.Index == Index) ||
         llvm::any_of(F.minSizeFormula(), [&](Step S) {
           return S.Value == Index && (S.Operation == Step::Op::StrLen ||
                                       S.Operation == Step::Op::StrNLen);
         });
}

static bool mayTouch(const HeapFunction &F, unsigned Index) {
  auto Touched = F.touches();
  return Touched ? llvm::is_contained(*Touched, Index) : !isNamed(F, Index);
}

static StringRef whyNotReturned(const CallExpr &Call, const HeapFunction &F,
                                const Ownership &Rules) {
  for (StringRef Why : {Rules.whyNoBlock(F), Rules.whyNoLeak(F)})
    if (!Why.empty())
      return Why;
  if (!prototypeOf(Call)->getReturnType()->isPointerType())
    return "its result is no pointer in the source";
  return "";
}

static StringRef whyNotTaken(const CallExpr &Call, const HeapFunction &F,
                             unsigned First, const Ownership &Rules) {
  StringRef Why = Rules.whyNoRelease(F);
  std::optional<Place> Released = F.releasedPlace();
  if (!Why.empty() || !Released)
    return Why;
  if (Released->Index < First)
    return "it releases 'this'";
  if (!prototypeOf(Call)
           ->getParamType(Released->Index - First)
           ->isPointerType())
    return "what it releases is no pointer in the source";
  if (F.kind() == Kind::Realloc && !detail::alwaysReleases(F))
    return "the old block outlives a call that fails";
  return "";
}

static bool isLikeRealloc(const CallExpr &Call, const HeapFunction &F,
                          const Ownership &Rules) {
  std::optional<Place> Released = F.releasedPlace();
  return F.kind() == Kind::Realloc && !isa<CXXMemberCallExpr>(Call) &&
         Call.getNumArgs() == 2 && Released && Released->Index == 0 &&
         detail::sizeFactors(F) == SmallVector<unsigned, 2>{1} &&
         Rules.merged(F.family()) == Ownership::LibcFamily &&
         F.releasesFamily().empty() && Rules.whyNoRelease(F).empty() &&
         F.onFailure() == OnFailure::ReturnsNull && !F.releasesOnFailure() &&
         F.onZeroSize() != OnZeroSize::Allocates &&
         F.contents() == Contents::Uninitialized;
}

static void addResult(const HeapCall &Heap, unsigned First,
                      const Ownership &Rules, Model &M) {
  M.Returns = Rules.merged(Heap.family());
  M.NeverNull = Heap.onFailure() == OnFailure::DoesNotReturn;
  if (Heap.kind() == Kind::Alloc)
    M.Holds = Heap.contents();
  if (auto Factors = detail::sizeFactors(Heap);
      Factors.size() == 1 && Factors.front() >= First)
    M.Size = Factors.front() - First;
}

Model modelOf(const CallExpr &Call, const ListedCall &Found,
              const Ownership &Rules) {
  if (!Found.Heap)
    return Found.Why.verdict() == Verdict::Conditional
               ? opaque(Call, Found.Why.message())
               : unchanged(Found.Why.message());
  const HeapCall &Heap = *Found.Heap;
  if (!hasPlainArguments(Call))
    return opaque(Call, "it is an operator, or passes a struct by value");

  Model M;
  unsigned First = isa<CXXMemberCallExpr>(Call);
  std::optional<Place> Released = Heap.releasedPlace();
  if (Heap.resultPlace()) {
    M.LeftOut = whyNotReturned(Call, Heap, Rules).str();
    M.IsRealloc = M.LeftOut.empty() && isLikeRealloc(Call, Heap, Rules);
    if (M.IsRealloc)
      return M;
    if (M.LeftOut.empty())
      addResult(Heap, First, Rules, M);
  }
  if (Heap.kind() != Kind::Alloc) {
    StringRef Why = whyNotTaken(Call, Heap, First, Rules);
    if (Why.empty() && Released) {
      StringRef Other = Heap.releasesFamily();
      M.Takes = Rules.merged(Other.empty() ? Heap.family() : Other);
      M.Released = Released->Index - First;
    } else if (M.LeftOut.empty()) {
      M.LeftOut = Why.str();
    }
  }

  if (!M.isEvaluated()) {
    // In the body, the analyzer would meet the blocks of another family: those
    // that this one is made of. And it takes a `const` pointer for unreleased.
    bool BodyAgrees = llvm::all_of(Heap.families(), [&](StringRef Family) {
      return Family == Ownership::LibcFamily || Rules.isReserved(Family);
    });
    bool TakesArgument = Released && Released->Where == Place::In::Argument;
    if (BodyAgrees && (!TakesArgument || Rules.isReserved(Heap.family())))
      return unchanged(M.LeftOut);
    return opaque(Call, M.LeftOut);
  }

  auto IsTouched = [&](unsigned Index) {
    if (Released && Released->Index == Index)
      return M.Takes.empty();
    return Heap.poolIndex() == Index || mayTouch(Heap, Index);
  };
  M.TouchesThis = First > 0 && IsTouched(0);
  for (unsigned I = 0; I < Call.getNumArgs(); ++I)
    if (I >= prototypeOf(Call)->getNumParams() || IsTouched(First + I))
      M.Touched.push_back(I);
  return M;
}

} // namespace allocfn::analyzer
