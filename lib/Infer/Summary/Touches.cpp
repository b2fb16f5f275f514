// Proves the key `touches` from what a body does with its parameters.

#include "Infer/Summary/Classify.h"

namespace allocfn::infer {

using detail::ParameterSet;

/// The key holds whether or not the assumptions do.
static bool mayTouch(const PointerUse &Use) {
  return Use.Escapes || Use.MayFree || Use.Returned || Use.Writes ||
         Use.StoredInto != 0 || !Use.RestsOn.empty();
}

/// A profile gives the others the type `any`, or has no bit for them.
static bool canBeNamed(const Argument &Parameter) {
  return Parameter.getArgNo() < ParameterSet::Capacity &&
         (Parameter.hasStructRetAttr()
              ? Parameter.getArgNo() == 0
              : !Parameter.hasPointeeInMemoryValueAttr() &&
                    !Parameter.hasNestAttr() &&
                    !Parameter.hasSwiftErrorAttr() &&
                    !Parameter.hasSwiftSelfAttr() &&
                    !Parameter.hasAttribute(Attribute::SwiftAsync));
}

static std::optional<ParameterSet> touchedBy(const Definition &D) {
  if (!D.Summary)
    return std::nullopt;
  ParameterSet Touched;
  for (const Argument &Parameter : D.F->args()) {
    // A struct that is passed by value is the callee's own copy.
    if (!Parameter.getType()->isPointerTy() || Parameter.hasByValAttr() ||
        !mayTouch(D.Summary->Parameters[Parameter.getArgNo()]))
      continue;
    if (!canBeNamed(Parameter))
      return std::nullopt;
    Touched.insert(Parameter.getArgNo());
  }
  return Touched;
}

TouchedParameters::TouchedParameters(const Program &Whole) {
  for (auto [Name, Own] :
       collect<std::pair<StringRef, std::optional<ParameterSet>>>(
           Whole.Code.Threads, Whole.definitions(),
           [](const Definition &D, auto &Found) {
             if (D.hasBody())
               Found.emplace_back(D.F->getName(), touchedBy(D));
           })) {
    auto &All = ByName.try_emplace(Name, Own).first->second;
    if (All && Own)
      All->Bits |= Own->Bits;
    else
      All.reset();
  }
}

std::optional<ParameterSet>
TouchedParameters::of(const Definition &D, const HeapFacts &Facts) const {
  std::optional<ParameterSet> All =
      D.hasBody() ? ByName.lookup(D.F->getName()) : std::nullopt;
  if (!All)
    return std::nullopt;
  ParameterSet Others;
  for (const Argument &Parameter : D.F->args()) {
    unsigned N = Parameter.getArgNo();
    bool HasKey = Facts.Pool == N ||
                  (Facts.Releases && Facts.Releases->Index == N) ||
                  Facts.Result == Place{Place::In::Pointee, N};
    if (All->contains(N) && !HasKey && Parameter.getType()->isPointerTy() &&
        canBeNamed(Parameter))
      Others.insert(N);
  }
  return Others;
}

} // namespace allocfn::infer
