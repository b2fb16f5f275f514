#include "Infer/Summary/State.h"

#include "Infer/Summary/Formulas.h"
#include "Infer/Summary/Merging.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace allocfn::infer {

const AbstractValue *State::find(const Value *V) const {
  for (const auto &[Key, Known] : Values)
    if (Key == V)
      return &Known;
  return nullptr;
}

void State::set(const Instruction &I, const AbstractValue &Value) {
  auto *At = partition_point(
      Values, [&](const auto &Pair) { return std::less<>()(Pair.first, &I); });
  bool Present = At != Values.end() && At->first == &I;
  if (Value.isUnknown() && !Value.Source) {
    if (Present)
      Values.erase(At);
  } else if (Present) {
    At->second = Value;
  } else {
    Values.insert(At, {&I, Value});
  }
}

void Evaluator::lose(bool ObjectState::*How, const AbstractValue &Pointer,
                     const Instruction &At, State &S) const {
  if (!Pointer.isAddress())
    return;
  ObjectState &Object = S.Objects[Pointer.Object];
  if (Object.Presence == Presence::Zero)
    return;
  if (!Object.isLost())
    Object.LostAt = Origins.idOf(At);
  Object.*How = true;
}

void State::setNewBlock(unsigned Site, const ObjectState &New,
                        MutableArrayRef<AbstractValue> Others) {
  assert(New.Block && New.Presence == Presence::Nonzero);
  auto IsEarlier = [&](const AbstractValue &Value) {
    return Value.isAddress() && Value.Object == Site;
  };
  erase_if(Values, [&](const auto &Pair) { return IsEarlier(Pair.second); });
  for (AbstractValue &Value : concat<AbstractValue>(Fields, Others))
    if (IsEarlier(Value))
      Value = AbstractValue();
  Objects[Site] = New;
}

AbstractValue shifted(AbstractValue Pointer, std::optional<int64_t> Bytes) {
  if (Pointer.isAddress())
    Pointer.Offset = addOffsets(Pointer.Offset, Bytes);
  else if (Bytes != 0)
    Pointer.Signs = sign::Any;
  return Pointer;
}

/// Returns the integer that \p V is, or is a pointer made from; or null.
static const APInt *numberIn(const Value *V) {
  const APInt *Number = nullptr;
  if (isa<Constant>(V) && V->getType()->isIntOrPtrTy() &&
      match(V, m_CombineOr(m_APInt(Number), m_IntToPtr(m_APInt(Number)))))
    return Number;
  return nullptr;
}

AbstractValue Evaluator::locate(const Value *V, const State &S) const {
  if (Origins.isNull(V))
    return AbstractValue::null();
  if (const APInt *Number = numberIn(V))
    return AbstractValue::number(signsIn(ConstantRange(*Number)));
  auto [Base, Offset] = Origins.originOf(V);
  if (std::optional<unsigned> Object = Tracked.objectOfParameter(Base))
    return AbstractValue::address(*Object, Offset);
  const AbstractValue *Known = S.find(Base);
  return Known ? shifted(*Known, Offset) : AbstractValue();
}

AbstractValue Evaluator::locateOrName(const Use &U, const State &S) const {
  AbstractValue Found = locate(U, S);
  if (!Found.Source && !Found.isAddress() && U->getType()->isPointerTy()) {
    const Value *Base = Origins.originOf(U).Base;
    Found.Source = Origins.idOf(
        *cast<Instruction>(isa<Instruction>(Base) ? Base : U.getUser()));
  }
  return Found;
}

AbstractValue Evaluator::resolve(const AbstractValue &Value,
                                 const HeapState &S) {
  if (Value.isAddress() && S.Objects[Value.Object].Presence == Presence::Zero)
    return shifted(AbstractValue::null(), Value.Offset);
  return Value;
}

bool Evaluator::assumeValue(const AbstractValue &Value, bool Nonzero,
                            State &S) const {
  AbstractValue Known = resolve(Value, S);
  if (!Known.isAddress())
    return (Known.Signs & (Nonzero ? sign::Nonzero : sign::Zero)) != 0;
  ObjectState &Object = S.Objects[Known.Object];
  if (Object.Presence == Presence::Undecided) {
    if (Known.Offset == 0)
      Object.Presence = Nonzero ? Presence::Nonzero : Presence::Zero;
    return true;
  }
  // A number may wrap round to 0, and an address within a block does not. But
  // an input may be mmap's -1.
  bool IsInBlock = Tracked.isSite(Known.Object)
                       ? Known.Offset > 0 || !Known.Offset
                       : Tracked.isPointer(Known.Object) && !(Known.Offset > 0);
  return Nonzero || !(Known.Offset == 0 || IsInBlock);
}

bool Evaluator::assumeSigns(const Value *V, Signs Allowed, State &S) const {
  AbstractValue Known = locate(V, S);
  // No block starts at the last address, which is mmap's sign of failure.
  if (Known.isAddress())
    return Allowed != sign::MinusOne || Known.Offset != 0 ||
           !Tracked.isSite(Known.Object);
  Known.Signs &= Allowed;
  auto [Base, Offset] = Origins.originOf(V);
  bool IsLoaded = isa<LoadInst>(Base) && Base->getType()->isPointerTy();
  if (Offset == 0 && (S.find(Base) || (IsLoaded && Tracked.matters(Base))))
    S.set(*cast<Instruction>(Base), Known);
  return Known.Signs != 0;
}

void Evaluator::noteZeroSize(const Value *V, State &S) const {
  // For a parameter, the condition says it.
  if (!Tracked.isSizeOperand(V) || Tracked.objectOfParameter(V) ||
      S.NoBytes.Kind == ZeroSize::Form::OfFormula)
    return;
  Formula Bytes = formulaOf(*V, Origins);
  S.NoBytes = {Bytes.empty() ? ZeroSize::Form::OfOtherValue
                             : ZeroSize::Form::OfFormula,
               Bytes};
}

States Evaluator::assumeComparison(const ICmpInst &Compare, bool Holds, State S,
                                   unsigned Depth) const {
  const Value *Left = Compare.getOperand(0);
  const Value *Right = Compare.getOperand(1);
  CmpInst::Predicate Test =
      Holds ? Compare.getPredicate() : Compare.getInversePredicate();
  if (isa<Constant>(Left)) {
    std::swap(Left, Right);
    Test = CmpInst::getSwappedPredicate(Test);
  }
  if (Compare.isEquality() && Origins.isNull(Right))
    return assume(Left, Test == CmpInst::ICMP_NE, std::move(S), Depth);
  const APInt *Number = numberIn(Right);
  if (!Number)
    return {std::move(S)};

  // A pointer may be made from an integer of another width.
  auto Bits = Origins.layout().getTypeSizeInBits(Right->getType());
  Signs Allowed = signsIn(
      ConstantRange::makeExactICmpRegion(Test, Number->zextOrTrunc(Bits)));
  if (!assumeSigns(Left, Allowed, S))
    return {};
  if (Allowed == sign::Zero || !(Allowed & sign::Zero))
    return assume(Left, Allowed != sign::Zero, std::move(S), Depth);
  return {std::move(S)};
}

/// Returns what \p V merely repeats, being zero exactly when that is; or null.
static const Value *sameTruth(const Value *V) {
  const Value *Inner = nullptr;
  if (match(V, m_ZExtOrSExt(m_Value(Inner))) ||
      match(V, m_Freeze(m_Value(Inner))) ||
      match(V, m_Intrinsic<Intrinsic::expect>(m_Value(Inner))) ||
      (match(V, m_Trunc(m_ZExt(m_Value(Inner)))) &&
       Inner->getType()->isIntegerTy(1)))
    return Inner;
  return nullptr;
}

States Evaluator::assume(const Value *V, bool Nonzero, State S,
                         unsigned Depth) const {
  constexpr unsigned MostDepth = 12;
  if (++Depth > MostDepth || !V->getType()->isIntOrPtrTy())
    return {std::move(S)};
  if (const auto *Number = dyn_cast<ConstantInt>(V))
    return Number->isZero() == Nonzero ? States() : States{std::move(S)};
  if (const auto *Global = dyn_cast<GlobalObject>(V->stripPointerCasts());
      Global && !Global->hasExternalWeakLinkage())
    return Nonzero ? States{std::move(S)} : States();
  if (std::optional<unsigned> Test = Tracked.objectOfInput(testIn(*V));
      Test && !assumeValue(AbstractValue::address(*Test), Nonzero, S))
    return {};
  if (!Nonzero)
    noteZeroSize(V, S);
  if (const Value *Inner = sameTruth(V))
    return assume(Inner, Nonzero, std::move(S), Depth);
  if (const auto *Compare = dyn_cast<ICmpInst>(V))
    return assumeComparison(*Compare, Nonzero, std::move(S), Depth);

  const Value *A = nullptr;
  const Value *B = nullptr;
  if (V->getType()->isIntegerTy(1) && match(V, m_Not(m_Value(A))))
    return assume(A, !Nonzero, std::move(S), Depth);
  if (bool IsOr = match(V, m_LogicalOr(m_Value(A), m_Value(B)));
      IsOr || match(V, m_LogicalAnd(m_Value(A), m_Value(B)))) {
    // Either A decides alone, or it leaves the answer to B.
    States All = IsOr == Nonzero ? assume(A, IsOr, S, Depth) : States();
    for (State &Open : assume(A, !IsOr, std::move(S), Depth))
      for (State &Next : assume(B, Nonzero, std::move(Open), Depth))
        addMerging(All, std::move(Next));
    return All;
  }

  // Arithmetic on an input's bits, such as `(uintptr_t)p - 1`, may test for a
  // sentinel.
  if (AbstractValue Known = resolve(locate(V, S), S);
      Known.isAddress() && Known.Offset != 0 && !V->getType()->isPointerTy() &&
      !Tracked.isSite(Known.Object))
    return {std::move(S)};
  if (!assumeValue(locate(V, S), Nonzero, S) ||
      !assumeSigns(V, Nonzero ? sign::Nonzero : sign::Zero, S))
    return {};
  return {std::move(S)};
}

} // namespace allocfn::infer
