#include "Infer/Assume/HookTrial.h"

#include "Support/Demangle.h"

namespace allocfn::infer {

HookTrial::HookTrial(const Hook &H, const Program &Whole)
    : H(H), Whole(Whole), View(H.View),
      Facts(classify(*H.Joined, Whole.Memory).Facts),
      IsOpen(!H.IsCallback && !H.Targets.empty() && H.Sentence.empty() &&
             !(H.IsLinked && Facts)) {}

/// Returns a definition of its own for \p H under \p View.
static Definition define(const Hook &H, const HookView &View,
                         const Program &Whole) {
  Definition D;
  D.Id = H.Joined->Id;
  D.StandsFor = &H;
  D.Type = H.Joined->Type;
  D.SizeBits = H.Joined->SizeBits;
  D.Summary = std::make_unique<Summary>(joinTargets(H, View, Whole));
  return D;
}

std::optional<HeapFacts> HookTrial::factsUnder(const HookView &New) const {
  return classify(define(H, New, Whole), Whole.Memory).Facts;
}

void HookTrial::take(HookView New, const Twine &Sentence) {
  assert(IsOpen);
  View = std::move(New);
  if (!Sentence.isTriviallyEmpty())
    Notes += (" " + Sentence).str();
  Definition D = define(H, View, Whole);
  Facts = classify(D, Whole.Memory).Facts;
  Tried = std::move(D.Summary);
}

std::string HookTrial::nameTargets(function_ref<bool(unsigned)> Picks) const {
  // The sentence is repeated in each entry that rests on it.
  constexpr size_t MostNames = 8, FirstOfMany = 3;
  SmallVector<StringRef, MostNames> Symbols;
  for (unsigned I = 0; I < H.Targets.size(); ++I)
    if (Picks(I))
      Symbols.push_back(H.Targets[I].F->getName());
  size_t Shown = Symbols.size() > MostNames ? FirstOfMany : Symbols.size();
  std::string Text =
      join(map_range(Names(Symbols).take_front(Shown), detail::readableName),
           " or ");
  if (Shown < Symbols.size())
    Text += " or one of " + utostr(Symbols.size() - Shown) + " others";
  return Text;
}

} // namespace allocfn::infer
