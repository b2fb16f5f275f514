#include "Infer/Summary/Summary.h"

#include "Table/FactSpeller.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace allocfn::infer {

bool isWellFormed(const CaseTable &Table) {
  size_t Inputs = Table.Inputs.size();
  return all_of(Table.Cases, [&](const Case &C) {
    auto IsValid = [&](const AbstractValue &V) {
      return !V.isAddress() || V.Object < C.Objects.size();
    };
    return C.Objects.size() == Inputs + (C.block() != nullptr) &&
           C.Fields.size() == Inputs && IsValid(C.Result) &&
           all_of(C.Fields, IsValid) &&
           (!C.block() ||
            (C.block()->MadeFrom < Inputs && !C.block()->Released &&
             !C.block()->Block->Facts.Families.empty()));
  });
}

/// Prints the word of each flag that is set.
static void printFlags(raw_ostream &Out,
                       ArrayRef<std::pair<bool, StringRef>> Flags) {
  for (auto [IsSet, Word] : Flags)
    if (IsSet)
      Out << " " << Word;
}

static raw_ostream &operator<<(raw_ostream &Out, const AbstractValue &V) {
  if (V.isAddress())
    return Out << "#" << unsigned(V.Object)
               << (V.Offset == 0 ? ""
                   : V.Offset    ? "+" + itostr(*V.Offset)
                                 : "+?");
  if (V.isNull())
    return Out << "null";
  return V.isUnknown() ? Out << "?" : Out << "signs " << unsigned(V.Signs);
}

static void printFamily(raw_ostream &Out, const HeapFacts &Facts,
                        const Position &At) {
  Out << " " << join(Facts.Families, "|")
      << (At.Offset ? "+" + itostr(At.Offset) : "");
  printFlags(Out, {{At.VariesIn.has_value(), "varying"},
                   {!Facts.Assumed.empty(), "assumed"}});
}

raw_ostream &operator<<(raw_ostream &Out, const HeapState &S) {
  for (size_t I = 0; I < S.Objects.size(); ++I) {
    const ObjectState &Object = S.Objects[I];
    if (Object == ObjectState())
      continue;
    Out << " [#" << I;
    if (Object.Block) {
      printFamily(Out << " new", Object.Block->Facts, *Object.Block);
      if (Formula Size = Object.Block->Facts.Size; !Size.empty())
        Out << (Object.Block->IsExact ? " size " : " min-size ")
            << detail::spellFormula(Size);
    } else if (Object.Presence != Presence::Undecided) {
      Out << (Object.Presence == Presence::Zero ? " == 0" : " != 0");
    }
    if (Object.MadeFrom)
      Out << " from #" << unsigned(*Object.MadeFrom);
    if (Object.Released)
      printFamily(Out << " released to", Object.Released->Facts,
                  *Object.Released);
    printFlags(Out, {{Object.Escaped, "escaped"},
                     {Object.MayBeFreed, "maybe-freed"},
                     {Object.Read, "read"},
                     {Object.Written, "written"},
                     {Object.Measured, "measured"},
                     {Object.Exposed, "exposed"},
                     {Object.HoldsItself != 0, "holds-itself"}});
    Out << "]";
  }
  printFlags(Out, {{S.Failed, "failed"},
                   {S.UsedFailure, "used-failure"},
                   {S.NoBytes.Kind != ZeroSize::Form::No, "zero-size"}});
  return Out;
}

raw_ostream &operator<<(raw_ostream &Out, const CaseTable &Table) {
  constexpr StringRef Endings[] = {"returns", "throws", "jumps", "may jump",
                                   "terminates"};
  for (size_t I = 0; I < Table.Inputs.size(); ++I) {
    const Input &In = Table.Inputs[I];
    Out << "#" << I << " is " << (In.Test ? "a test of " : "") << "arg"
        << In.Parameter << (In.Field ? "[" + itostr(*In.Field) + "]" : "")
        << "\n";
  }
  for (const Case &C : Table.Cases) {
    Out << Endings[static_cast<size_t>(C.Ending)];
    if (C.returns())
      Out << " " << C.Result;
    for (size_t I = 0; I < Table.Inputs.size(); ++I)
      if (Table.Inputs[I].Field)
        Out << " (#" << I << " = " << C.Fields[I] << ")";
    Out << C << "\n";
  }
  return Out;
}

raw_ostream &operator<<(raw_ostream &Out, const Summary &S) {
  for (size_t I = 0; I < S.Parameters.size(); ++I) {
    const PointerUse &Use = S.Parameters[I];
    printFlags(Out << "arg" << I << ":", {{Use.Escapes, "escapes"},
                                          {Use.MayFree, "may-free"},
                                          {Use.Returned, "returned"},
                                          {Use.Reads, "read"},
                                          {Use.Writes, "written"},
                                          {Use.Measures, "measured"},
                                          {Use.StoredInto != 0, "stored"}});
    Out << "\n";
  }
  return Out << (S.NeverReturns ? "never returns\n" : "")
             << (S.MayReset ? "may reset\n" : "") << S.General
             << (S.WithFields.Cases.empty() ? "" : "with fields:\n")
             << S.WithFields;
}

} // namespace allocfn::infer
