// Takes a path through one case of a callee: checks the condition, carries out
// the effects, and restates the outcome in the caller's terms.

#include "Infer/Summary/State.h"

#include "Infer/Summary/Formulas.h"
#include "Infer/Summary/PointerUses.h"

namespace allocfn::infer {

static bool isNeverZero(const Value &Size, const PointerOrigins &Origins) {
  return isPositive(formulaOf(Size, Origins), Origins.Body);
}

void Evaluator::release(const Release &How, const AbstractValue &Pointer,
                        const Instruction &By, State &S) const {
  assert(Pointer.isAddress() && (!How.Facts.Pool || isa<CallBase>(By)));
  ObjectState &Object = S.Objects[Pointer.Object];
  Release Here = How;
  if (How.Facts.Pool)
    Here.Facts.Pool =
        parameterAt(Origins.originOf(By.getOperand(*How.Facts.Pool)));
  if (!Pointer.Offset || (How.VariesIn && Object.Written))
    Here.VariesIn = Origins.Body.Id;
  if (Object.Released || (How.VariesIn && Pointer.Offset != 0) ||
      SubOverflow(How.Offset, Pointer.Offset.value_or(0), Here.Offset))
    return mayFree(Pointer, By, S);
  Object.Released = Origins.Whole.Memory.release(Here);
  Object.ReleasedBy = Origins.idOf(By);
}

namespace {

struct CaseApplier {
  const CallBase &Call;
  const CaseTable &Callee;
  const Case &C;
  const Evaluator &Values;
  const PointerOrigins &Origins = Values.Origins;
  const TrackedObjects &Tracked = Values.Tracked;
  /// The object for the call's new block, if that is tracked.
  std::optional<unsigned> Site = Tracked.objectOfSite(Call);

  bool givesEmptyPointer() const {
    return C.returns() && C.Result.Kind == AbstractValue::Form::EmptyPointer;
  }

  States assumeInput(const Input &In, bool Nonzero, State S) const {
    const Value *Given = Call.getArgOperand(In.Parameter);
    if (!In.Field && !In.Test) {
      if (!Nonzero && givesEmptyPointer() && Given->getType()->isIntegerTy() &&
          isNeverZero(*Given, Origins))
        return {};
      return Values.assume(Given, Nonzero, std::move(S));
    }
    AbstractValue Known;
    if (std::optional<unsigned> Field = Tracked.fieldFor(Call, In)) {
      Known = S.Fields[*Field];
    } else if (const auto *Number = dyn_cast<ConstantInt>(Given);
               Number && In.Test) {
      Known.Signs =
          evaluateTest(*In.Test,
                       Number->getValue().zextOrTrunc(64).getZExtValue())
              ? sign::Nonzero
              : sign::Zero;
    } else if (const auto *Own = dyn_cast<Argument>(Given); Own && In.Test) {
      if (auto Same =
              Tracked.objectOfInput(Input{Own->getArgNo(), {}, 0, In.Test}))
        Known = AbstractValue::address(*Same);
    }
    return Values.assumeValue(Known, Nonzero, S) ? States{std::move(S)}
                                                 : States();
  }

  States assumeCondition(const State &Before) const {
    States All{Before};
    for (unsigned I = 0; I < Callee.Inputs.size(); ++I) {
      Presence Wanted = C.Objects[I].Presence;
      if (Wanted == Presence::Undecided)
        continue;
      for (State &S : std::exchange(All, {}))
        All.append(assumeInput(Callee.Inputs[I], Wanted == Presence::Nonzero,
                               std::move(S)));
    }
    return All;
  }

  /// Returns false if the case is for 0 bytes, and the call asks for more.
  bool assumeNoBytes(State &S) const {
    using Form = ZeroSize::Form;
    ZeroSize Zero = C.NoBytes;
    if (Zero.Kind == Form::No)
      return true;
    if (Zero.Kind == Form::OfFormula) {
      auto OfArgument = [&](unsigned N) {
        State Scratch = S;
        const Value &Size = *Call.getArgOperand(N);
        bool MayBeZero =
            !(givesEmptyPointer() && isNeverZero(Size, Origins)) &&
            Values.assumeValue(Values.locate(&Size, S), false, Scratch);
        return MayBeZero ? Presence::Undecided : Presence::Nonzero;
      };
      bool OnlyByWrapping =
          presenceOf(Zero.Bytes, OfArgument) == Presence::Nonzero;
      // A sum or a product of numbers that are not 0 may still wrap to 0. A
      // block that is made then has no size to be held to.
      if (OnlyByWrapping && (Zero.Bytes.size() == 1 || C.block()))
        return false;
      Zero.Bytes = restateAsBound(Zero.Bytes, Call, Origins);
      if (Zero.Bytes.empty())
        Zero.Kind = Form::OfOtherValue;
      if (isPositive(Zero.Bytes, Origins.Body))
        return false;
      if (Zero.Bytes.size() == 1 && detail::isIntegerArgument(Zero.Bytes[0])) {
        const Value *Parameter = Origins.F.getArg(Zero.Bytes[0].Value);
        if (Tracked.objectOfParameter(Parameter))
          return Values.assumeValue(Values.locate(Parameter, S), false, S);
      }
    }
    if (Site)
      S.NoBytes = Zero;
    return true;
  }

  /// \p Pointer is what the caller gives for the callee's input \p Index.
  void applyEffects(unsigned Index, const AbstractValue &Pointer,
                    State &S) const {
    const Input &In = Callee.Inputs[Index];
    if (!Pointer.isAddress() || Tracked.isOnlyTested(Pointer.Object) ||
        In.OnlyTested)
      return;
    const ObjectState &Effects = C.Objects[Index];
    if (In.Field) {
      ObjectState &Object = S.Objects[Pointer.Object];
      Object.HoldsItself |= Effects.HoldsItself ? Access::AllWords : 0;
      Object.Read |= Effects.Read && !Tracked.isSite(Pointer.Object);
      Object.Written |= Effects.Written;
      Object.Measured |= Effects.Measured;
      if (Effects.Escaped || (Effects.Read && Object.HoldsItself))
        Values.escape(Pointer, Call, S);
    } else {
      // The pointer escapes only if both the case and the path-insensitive
      // summary say so.
      Access A = accessOf(Call.getArgOperandUse(In.Parameter), Origins);
      bool ResultIsKnown = C.Result.isAddress() || C.Result.isNull();
      if ((A.Escapes && Effects.Escaped) ||
          (A.MayComeBack && C.returns() && !ResultIsKnown))
        Values.escape(Pointer, Call, S);
    }
    if (Effects.Released)
      Values.release(*Effects.Released, Pointer, Call, S);
    if (Effects.MayBeFreed)
      Values.mayFree(Pointer, Call, S);
  }

  /// Returns the state of the case's new block. \p S is from before the call.
  ObjectState makeObject(ArrayRef<AbstractValue> Given, const State &S) {
    ObjectState New = *C.block();
    const NewBlock *&Known = Values.Restated[{New.Block, &Call}];
    if (!Known) {
      Interner &Memory = Origins.Whole.Memory;
      NewBlock Block = restate(*New.Block, Call, Origins);
      Block.Facts.Assumed = Memory.joinSentences(
          Block.Facts.Assumed, Origins.Whole.effectsOf(Call).MinusOne);
      Known = Memory.block(Block);
    }
    New.Block = Known;
    New.LostAt = Origins.idOf(Call);
    New.Exposed &= Tracked.followsParameterFields();
    std::optional<uint8_t> From = std::exchange(New.MadeFrom, std::nullopt);
    if (!From || Given[*From].isNull())
      return New;

    const AbstractValue &Pointer = Given[*From];
    if (!Pointer.isAddress()) {
      New.Escaped = true;
    } else if (!Tracked.isSite(Pointer.Object)) {
      New.MadeFrom = Pointer.Object;
    } else {
      // A realloc may leave the block where it is, with all that implies.
      const ObjectState &Old = S.Objects[Pointer.Object];
      New.Escaped |= Old.Escaped || C.Objects[*From].Escaped;
      New.MayBeFreed |= Old.MayBeFreed || Old.Released;
      New.HoldsItself |= Old.HoldsItself ? Access::AllWords : 0;
      New.MadeFrom = Old.MadeFrom;
      New.Written = true;
    }
    return New;
  }

  void finish(State &S) {
    const auto &Inputs = Callee.Inputs;
    SmallVector<AbstractValue, 4> Given;
    for (unsigned I = 0; I < Inputs.size(); ++I) {
      std::optional<unsigned> Field = Tracked.fieldFor(Call, Inputs[I]);
      AbstractValue Value =
          Field ? S.Fields[*Field]
          : Inputs[I].Field || Inputs[I].Test
              ? AbstractValue()
              : Values.locate(Call.getArgOperand(Inputs[I].Parameter), S);
      Given.push_back(Evaluator::resolve(Value, S));
    }
    std::optional<ObjectState> New;
    if (Site && C.block())
      New = makeObject(Given, S);
    for (unsigned I = 0; I < Inputs.size(); ++I)
      applyEffects(I, Given[I], S);
    if (Site) {
      S.Failed |= C.Failed;
      S.UsedFailure |= C.UsedFailure;
    }
    if (Site && New)
      S.setNewBlock(*Site, *New, Given);

    auto InCaller = [&](AbstractValue Value) {
      if (!Value.isAddress())
        return Site ? AbstractValue{Value.Kind, Value.Signs}
                    : AbstractValue::number(Value.Signs);
      if (Value.Object < Inputs.size())
        return shifted(Given[Value.Object], Value.Offset);
      return Site ? AbstractValue::address(*Site)
                  : AbstractValue::number(sign::Nonzero);
    };
    for (unsigned I = 0; I < Inputs.size(); ++I) {
      const AbstractValue &After = C.Fields[I];
      if (std::optional<unsigned> Field = Tracked.fieldFor(Call, Inputs[I]))
        S.Fields[*Field] = InCaller(After);
      else if (Inputs[I].Field && !Inputs[I].OnlyTested)
        Values.escape(InCaller(After), Call, S);
    }
    if (Site && C.failsWithAnyNegative() &&
        !Origins.Whole.effectsOf(Call).MinusOne.empty())
      S.set(Call, AbstractValue::number(sign::MinusOne));
    else if (C.returns() && Origins.originOf(&Call).Base == &Call)
      S.set(Call, InCaller(C.Result));
  }
};

} // namespace

States Evaluator::applyCase(const CallBase &Call, const CaseTable &Callee,
                            const Case &C, const State &Before) const {
  if (C.returns() && C.Result.isNull() && Call.hasRetAttr(Attribute::NonNull))
    return {};
  CaseApplier Applier{Call, Callee, C, *this};
  States All = Applier.assumeCondition(Before);
  erase_if(All, [&](State &S) { return !Applier.assumeNoBytes(S); });
  for (State &S : All)
    Applier.finish(S);
  return All;
}

} // namespace allocfn::infer
