#include "Infer/Summary/ApplyCase.h"

#include "Infer/Summary/BlockWrites.h"
#include "Infer/Summary/Formulas.h"
#include "Infer/Summary/ParameterTests.h"
#include "Infer/Summary/PointerUses.h"
#include "Infer/Summary/Restate.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace allocfn::summary {

struct CaseApplier::Application {
  const CallBase &Call;
  const CaseTable &Callee;
  const Case &C;
  /// The object for the call's new block, if that is tracked.
  std::optional<unsigned> Site;

  const Value *argument(unsigned Index) const {
    return Call.getArgOperand(Callee.Inputs[Index].Parameter);
  }

  bool givesEmptyPointer() const {
    return C.returns() && C.Result.Kind == Term::Form::EmptyPointer;
  }
};

States CaseApplier::apply(const CallBase &Call, const CaseTable &Callee,
                          const Case &C, const State &Before) {
  Application App{Call, Callee, C, Tracked.objectOfSite(Call)};
  if (C.returns() && C.Result.isNull() && Call.hasRetAttr(Attribute::NonNull))
    return {};
  States All = assumeCondition(App, Before);
  erase_if(All, [&](State &S) { return !assumeNoBytes(App, S); });
  for (State &S : All)
    finish(App, S);
  return All;
}

/// Whoever adds a header or a terminator to a size does not ask for 0 bytes.
static bool hasAddedBytes(const Value &Size, const PointerOrigins &Origins) {
  using namespace PatternMatch;
  // A signed number or a difference may be -1.
  const Value *Rest = nullptr;
  Formula Bytes = formulaOf(Size, Origins);
  if (Bytes.empty() && match(&Size, m_Add(m_Value(Rest), m_StrictlyPositive())))
    return isa<LoadInst, CallBase, ZExtInst>(Rest) &&
           !cast<OverflowingBinaryOperator>(Size).hasNoSignedWrap();
  return isPositive(Bytes);
}

States CaseApplier::assumeInput(const Application &App, const Input &In,
                                bool Nonzero, State S) const {
  const Value *Given = App.Call.getArgOperand(In.Parameter);
  if (!In.Field && !In.Test) {
    if (!Nonzero && App.givesEmptyPointer() &&
        Given->getType()->isIntegerTy() && hasAddedBytes(*Given, Origins))
      return {};
    return Values.assume(Given, Nonzero, std::move(S));
  }
  Term Known;
  if (std::optional<unsigned> Field = Tracked.fieldFor(App.Call, In)) {
    Known = S.Fields[*Field];
  } else if (const auto *Number = dyn_cast<ConstantInt>(Given);
             Number && In.Test) {
    Known.Signs =
        evaluateTest(*In.Test, Number->getValue()) ? sign::Nonzero : sign::Zero;
  } else if (const auto *Own = dyn_cast<Argument>(Given); Own && In.Test) {
    if (auto Same = Tracked.objectOfInput({Own->getArgNo(), {}, 0, In.Test}))
      Known = Term::address(*Same);
  }
  return Values.assumeTerm(Known, Nonzero, S) ? States{std::move(S)} : States();
}

States CaseApplier::assumeCondition(const Application &App,
                                    const State &Before) const {
  States All{Before};
  for (unsigned I = 0; I < App.Callee.Inputs.size(); ++I) {
    Presence Wanted = App.C.Objects[I].Presence;
    if (Wanted == Presence::Undecided)
      continue;
    for (State &S : std::exchange(All, {}))
      All.append(assumeInput(App, App.Callee.Inputs[I],
                             Wanted == Presence::Nonzero, std::move(S)));
  }
  return All;
}

/// Returns false if the case is for 0 bytes, and the call asks for more.
bool CaseApplier::assumeNoBytes(const Application &App, State &S) const {
  using Form = ZeroSize::Form;
  ZeroSize Zero = App.C.NoBytes;
  if (Zero.Kind == Form::No)
    return true;
  if (Zero.Kind == Form::OfFormula) {
    auto OfArgument = [&](unsigned N) {
      State Scratch = S;
      const Value &Size = *App.Call.getArgOperand(N);
      bool MayBeZero =
          !(App.givesEmptyPointer() && hasAddedBytes(Size, Origins)) &&
          Values.assumeTerm(Values.locate(&Size, S), false, Scratch);
      return MayBeZero ? Presence::Undecided : Presence::Nonzero;
    };
    if (presenceOf(Zero.Bytes, OfArgument) == Presence::Nonzero)
      return false;
    Zero.Bytes = restateAsBound(Zero.Bytes, App.Call, Origins);
    if (Zero.Bytes.empty())
      Zero.Kind = Form::OfOtherValue;
    if (App.givesEmptyPointer() && isPositive(Zero.Bytes))
      return false;
    if (Zero.Bytes.size() == 1 && detail::isIntegerArgument(Zero.Bytes[0])) {
      const Value *Parameter = Origins.Body.F->getArg(Zero.Bytes[0].Value);
      if (Tracked.objectOfParameter(Parameter))
        return Values.assumeTerm(Values.locate(Parameter, S), false, S);
    }
  }
  if (App.Site)
    S.NoBytes = Zero;
  return true;
}

void CaseApplier::release(const Release &How, const Term &Pointer,
                          const CallBase &Call, State &S) const {
  ObjectState &Object = S.Objects[Pointer.Object];
  Release Here = How;
  if (How.Facts.Pool)
    Here.Facts.Pool =
        parameterAt(Origins.originOf(Call.getArgOperand(*How.Facts.Pool)));
  if (!Pointer.Offset || (How.VariesIn && Object.Written))
    Here.VariesIn = Origins.Body.F;
  if (Object.Released || (How.VariesIn && Pointer.Offset != 0) ||
      SubOverflow(How.Offset, Pointer.Offset.value_or(0), Here.Offset))
    return S.mayFree(Pointer, Call);
  Object.Released = Origins.Whole.memory().release(Here);
  Object.ReleasedBy = &Call;
}

/// \p Pointer is what the caller gives for the callee's input \p Index.
void CaseApplier::applyEffects(const Application &App, unsigned Index,
                               const Term &Pointer, State &S) const {
  const Input &In = App.Callee.Inputs[Index];
  if (!Pointer.isAddress() || Tracked.isOnlyTested(Pointer.Object) ||
      In.OnlyTested)
    return;
  const ObjectState &Effects = App.C.Objects[Index];
  if (In.Field) {
    ObjectState &Object = S.Objects[Pointer.Object];
    Object.HoldsItself |= Effects.HoldsItself ? Access::AllWords : 0;
    Object.Read |= Effects.Read && !Tracked.isSite(Pointer.Object);
    Object.Written |= Effects.Written;
    Object.Measured |= Effects.Measured;
    if (Effects.Escaped || (Effects.Read && Object.HoldsItself))
      S.escape(Pointer, App.Call);
  } else {
    // The case and the facts of all paths each may know better than the other.
    Access A = accessOf(App.Call.getArgOperandUse(In.Parameter), Origins);
    bool ResultIsKnown = App.C.Result.isAddress() || App.C.Result.isNull();
    if ((A.Escapes && Effects.Escaped) ||
        (A.MayComeBack && App.C.returns() && !ResultIsKnown))
      S.escape(Pointer, App.Call);
  }
  if (Effects.Released)
    release(*Effects.Released, Pointer, App.Call, S);
  if (Effects.MayBeFreed)
    S.mayFree(Pointer, App.Call);
}

const NewBlock *CaseApplier::restateBlock(const NewBlock &OfCallee,
                                          const CallBase &Call) {
  const NewBlock *&Known = Restated[{&OfCallee, &Call}];
  if (!Known)
    Known = Origins.Whole.memory().block(restate(OfCallee, Call, Origins));
  return Known;
}

/// Returns the state of the case's new block. \p S is from before the call.
ObjectState CaseApplier::makeObject(const Application &App,
                                    ArrayRef<Term> Given, const State &S) {
  ObjectState New = *App.C.block();
  New.Block = restateBlock(*New.Block, App.Call);
  New.LostAt = &App.Call;
  New.Exposed &= Tracked.followsParameterFields();
  std::optional<uint8_t> From = std::exchange(New.MadeFrom, std::nullopt);
  if (!From || Given[*From].isNull())
    return New;

  const Term &Pointer = Given[*From];
  if (!Pointer.isAddress()) {
    New.Escaped = true;
  } else if (!Tracked.isSite(Pointer.Object)) {
    New.MadeFrom = Pointer.Object;
  } else {
    // A realloc may leave the block where it is, with all that implies.
    const ObjectState &Old = S.Objects[Pointer.Object];
    New.Escaped |= Old.Escaped || App.C.Objects[*From].Escaped;
    New.MayBeFreed |= Old.MayBeFreed || Old.Released;
    New.HoldsItself |= Old.HoldsItself ? Access::AllWords : 0;
    New.MadeFrom = Old.MadeFrom;
    New.Written = true;
  }
  return New;
}

/// In a loop, a site's object stands for the latest block of its call.
static void forgetEarlierBlock(unsigned Site, MutableArrayRef<Term> Given,
                               State &S) {
  auto IsEarlier = [&](const Term &Value) {
    return Value.isAddress() && Value.Object == Site;
  };
  erase_if(S.Values, [&](const auto &Pair) { return IsEarlier(Pair.second); });
  for (Term &Value : concat<Term>(S.Fields, Given))
    if (IsEarlier(Value))
      Value = Term();
}

void CaseApplier::finish(const Application &App, State &S) {
  const auto &Inputs = App.Callee.Inputs;
  SmallVector<Term, 4> Given;
  for (unsigned I = 0; I < Inputs.size(); ++I) {
    std::optional<unsigned> Field = Tracked.fieldFor(App.Call, Inputs[I]);
    Term Value = Field ? S.Fields[*Field]
                 : Inputs[I].Field || Inputs[I].Test
                     ? Term()
                     : Values.locate(App.argument(I), S);
    Given.push_back(Evaluator::resolve(Value, S));
  }
  std::optional<ObjectState> New;
  if (App.Site && App.C.block())
    New = makeObject(App, Given, S);
  for (unsigned I = 0; I < Inputs.size(); ++I)
    applyEffects(App, I, Given[I], S);
  if (App.Site) {
    S.Failed |= App.C.Failed;
    S.UsedFailure |= App.C.UsedFailure;
  }
  if (App.Site && New) {
    forgetEarlierBlock(*App.Site, Given, S);
    S.Objects[*App.Site] = *New;
  }

  auto InCaller = [&](Term Value) {
    if (!Value.isAddress())
      return App.Site ? Term{Value.Kind, Value.Signs}
                      : Term::number(Value.Signs);
    if (Value.Object < Inputs.size())
      return shifted(Given[Value.Object], Value.Offset);
    return App.Site ? Term::address(*App.Site) : Term::number(sign::Nonzero);
  };
  for (unsigned I = 0; I < Inputs.size(); ++I) {
    const Term &After = App.C.Fields[I];
    if (std::optional<unsigned> Field = Tracked.fieldFor(App.Call, Inputs[I]))
      S.Fields[*Field] = InCaller(After);
    else if (Inputs[I].Field && !Inputs[I].OnlyTested)
      S.escape(InCaller(After), App.Call);
  }
  if (App.C.returns() && Origins.originOf(&App.Call).Base == &App.Call)
    S.set(App.Call, InCaller(App.C.Result));
}

} // namespace allocfn::summary
