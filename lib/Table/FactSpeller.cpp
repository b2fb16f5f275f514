#include "Table/FactSpeller.h"

#include "Table/Words.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace allocfn::detail {

std::string spellComparison(const Condition &Test) {
  return (Test.IfZero ? " == " : " != ") +
         (Test.Mask && Test.Value != 0
              ? "0x" + utohexstr(Test.Value, true)
              : itostr(static_cast<int64_t>(Test.Value)));
}

std::string parameterName(Names Parameters, unsigned Index) {
  return Index < Parameters.size() && !Parameters[Index].empty()
             ? Parameters[Index].str()
             : "arg" + utostr(Index);
}

std::optional<unsigned> findParameter(Names Parameters, StringRef Name) {
  for (unsigned I = 0; I < Parameters.size(); ++I)
    if (parameterName(Parameters, I) == Name)
      return I;
  return std::nullopt;
}

namespace {

/// A visitor for fold(), which writes only the parentheses that C needs.
struct FormulaSpeller {
  enum Precedence : uint8_t { Shift, Sum, Product, Atom };
  struct Term {
    std::string Text;
    Precedence Level;
  };

  Names Parameters;

  static Term constant(uint64_t Value) { return {utostr(Value), Atom}; }

  Term argument(unsigned Index, bool /*Signed*/) const {
    return {parameterName(Parameters, Index), Atom};
  }

  Term length(unsigned Index, std::optional<Term> Bound) const {
    std::string Name = parameterName(Parameters, Index);
    return {Bound ? "strnlen(" + Name + ", " + Bound->Text + ")"
                  : "strlen(" + Name + ")",
            Atom};
  }

  static Term binary(Step::Op Operation, const Term &Left, const Term &Right) {
    auto Join = [&](const char *Symbol, Precedence Level) {
      return Term{
          (Left.Level < Level ? "(" + Left.Text + ")" : Left.Text) + Symbol +
              (Right.Level <= Level ? "(" + Right.Text + ")" : Right.Text),
          Level};
    };
    if (Operation == Step::Op::Add)
      return Join(" + ", Sum);
    return Operation == Step::Op::Mul ? Join(" * ", Product)
                                      : Join(" << ", Shift);
  }
};

/// Has one member for each syntax in HeapFacts.def.
struct FactSpeller {
  Names Parameters;

  template <typename Enum> static FactValue spellWord(Enum Value) {
    return wordsOf(Value)[static_cast<size_t>(Value)].str();
  }

  static FactValue spellFlag(std::optional<bool> Value) {
    return Value ? FactValue(*Value) : FactValue();
  }

  static FactValue spellName(StringRef Value) {
    return Value.empty() ? FactValue() : FactValue(Value);
  }

  static FactValue spellSentence(StringRef Value) {
    return Value.empty() ? FactValue() : FactValue(Value.str());
  }

  static FactValue spellNameList(Names Value) { return Value; }

  FactValue spellFormula(Formula Steps) const {
    if (Steps.empty())
      return {};
    return detail::spellFormula(Steps, Parameters);
  }

  FactValue spellCondition(const std::optional<Condition> &Test) const {
    if (!Test)
      return {};
    std::string Name = parameterName(Parameters, Test->Parameter);
    if (!Test->Mask)
      return Name + spellComparison(*Test);
    std::string Bits = Name + " & 0x" + utohexstr(*Test->Mask, true);
    return Test->IfZero || Test->Value != 0
               ? "(" + Bits + ")" + spellComparison(*Test)
               : Bits;
  }

  FactValue spellResultPlace(std::optional<Place> At) const {
    if (!At)
      return {};
    if (At->Where == Place::In::Return)
      return std::string("return");
    return At->Where == Place::In::ReturnField
               ? "return." + utostr(At->Index)
               : parameterName(Parameters, At->Index);
  }

  FactValue spellReleasedPlace(std::optional<Place> At) const {
    if (!At)
      return {};
    std::string Name = parameterName(Parameters, At->Index);
    return At->Where == Place::In::Pointee ? "deref(" + Name + ")" : Name;
  }

  FactValue spellCopySource(CopySource Source) const {
    using From = CopySource::From;
    if (Source.Where == From::Unknown || Source.Where == From::None)
      return std::string(Source.Where == From::None ? "none" : "unknown");
    std::string Name = parameterName(Parameters, Source.Index);
    if (Source.Where == From::Pointee)
      return "deref(" + Name + ")";
    return Name == "none" || Name == "unknown" ? "(" + Name + ")" : Name;
  }

  FactValue spellParameter(std::optional<unsigned> Index) const {
    if (!Index)
      return {};
    return parameterName(Parameters, *Index);
  }

  FactValue spellPointerSet(std::optional<ParameterSet> Set) const {
    if (!Set)
      return {};
    std::vector<std::string> Spelled;
    for (unsigned Index : Set->elements())
      Spelled.push_back(parameterName(Parameters, Index));
    return Spelled;
  }
};

} // namespace

std::string spellFormula(Formula Steps, Names Parameters) {
  auto Whole = fold<FormulaSpeller::Term>(Steps, FormulaSpeller{Parameters});
  return Whole ? Whole->Text : "";
}

std::vector<SpelledFact> spellFacts(const HeapFacts &Facts, Names Parameters) {
  const FactSpeller Speller{Parameters};
  HeapFacts Defaults;
  Defaults.Copies = Facts.defaultCopies();
  return {
#define FACT(Type, Member, Key, Default, Syntax, Kinds, Scope)                 \
  {Key, Speller.spell##Syntax(Facts.Member), Facts.Member == Defaults.Member,  \
   Facts.isAmong(KeyKinds::Kinds), KeyScope::Scope},
#include "Table/HeapFacts.def"
  };
}

} // namespace allocfn::detail
