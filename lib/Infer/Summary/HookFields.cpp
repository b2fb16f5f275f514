// Joins what a hook's targets store through their parameters, as a factory
// does that has an out-parameter or returns a smart pointer.

#include "Infer/Summary/Hooks.h"

#include "Infer/Summary/Merging.h"

namespace allocfn::infer {

/// Restates \p C, a case of \p Own, for the inputs \p Kept. Returns nothing if
/// it changes a field that is not among them.
static std::optional<Case> project(const Case &C, const CaseTable &Own,
                                   ArrayRef<Input> Kept) {
  auto Renumber = [&](unsigned Object) -> std::optional<unsigned> {
    return Object == Own.Inputs.size() ? Kept.size()
                                       : indexIn(Kept, Own.Inputs[Object]);
  };
  auto Restate = [&](AbstractValue Value) {
    if (!Value.isAddress())
      return Value;
    std::optional<unsigned> Object = Renumber(Value.Object);
    Value.Object = Object.value_or(0);
    return Object ? Value : AbstractValue();
  };
  Case New = C;
  New.Calls.clear();
  New.Objects.assign(Kept.size(), {});
  New.Fields.assign(Kept.size(), {});
  New.Result = Restate(C.Result);
  for (unsigned I = 0; I < Own.Inputs.size(); ++I) {
    if (std::optional<unsigned> To = Renumber(I)) {
      New.Objects[*To] = C.Objects[I];
      New.Fields[*To] = Restate(C.Fields[I]);
    } else if (C.Objects[I].Released ||
               (C.Fields[I].isAddress() && C.Fields[I].Object != I)) {
      return std::nullopt;
    }
  }
  if (const ObjectState *Block = C.block()) {
    if (Block->MadeFrom)
      return std::nullopt;
    New.Objects.push_back(*Block);
  }
  return New;
}

CaseTable joinFieldCases(const Hook &H, const HookView &View) {
  CaseTable Unknown{{}, {}, {Refusal::Cause::NothingOnHeap}};
  SmallVector<const CaseTable *, 4> Tables;
  for (unsigned I = 0; I < H.Targets.size(); ++I) {
    const HookTarget &Target = H.Targets[I];
    const Summary *Own = Target.summary();
    if (!View.speaksForItself(I))
      continue;
    if (!Own || !Target.Arguments.empty())
      return Unknown;
    Tables.push_back(Target.entry() ? &Own->General : &Own->WithFields);
    if (Tables.back()->Cases.empty())
      return Unknown;
  }
  if (none_of(Tables, [](const CaseTable *T) { return T->makesBlocks(); }))
    return Unknown;

  CaseTable Joined;
  copy_if(Tables.front()->Inputs, std::back_inserter(Joined.Inputs),
          [&](const Input &In) {
            return !View.Replaced.count(In.Parameter) &&
                   all_of(Tables, [&](const CaseTable *Table) {
                     std::optional<unsigned> Own = Table->indexOf(In);
                     return Own &&
                            Table->Inputs[*Own].OnlyTested == In.OnlyTested;
                   });
          });
  if (none_of(Joined.Inputs,
              [](const Input &In) { return In.Field && !In.OnlyTested; }))
    return Unknown;
  for (const CaseTable *Table : Tables) {
    for (const Case &C : Table->Cases) {
      std::optional<Case> Common = project(C, *Table, Joined.Inputs);
      if (!Common)
        return Unknown;
      addMerging(Joined.Cases, std::move(*Common));
    }
  }
  return Joined;
}

} // namespace allocfn::infer
