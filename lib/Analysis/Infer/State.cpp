#include "Analysis/Infer/State.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace allocfn::infer {

using Presence = ObjectState::Is;

void State::set(const Value *V, const Fact &Is) {
  if (Is.What == Fact::Is::Unknown)
    Values.erase(V);
  else
    Values[V] = Is;
}

bool State::hasFailure() const {
  return any_of(
      Objects, [](const ObjectState &O) { return O.What == Presence::Failed; });
}

static bool returnsBlock(const Subjects::Object &O) {
  return !O.Does ||
         (O.Does->Result && O.Does->Result->Where == Place::In::Return);
}

Fact Evaluator::locate(const Value *V, const State &S) const {
  if (Body.isNull(V))
    return Fact::zero();
  auto [Base, Offset] = Body.originOf(V);
  Fact Found;
  if (std::optional<unsigned> Index = Followed.indexOf(Base)) {
    if (returnsBlock(Followed.Objects[*Index]))
      Found = Fact::into(*Index);
  } else if (auto Known = S.Values.find(Base);
             Known != S.Values.end() && !isa<AllocaInst>(Base)) {
    Found = Known->second;
  }
  if (Found.What != Fact::Is::Into)
    return Offset == 0 ? Found : Fact();
  Found.Offset = addOffsets(Found.Offset, Offset);
  return Found;
}

Fact Evaluator::evaluate(const Value *V, const State &S) const {
  Fact Found = locate(V, S);
  if (Found.What != Fact::Is::Into)
    return Found;
  Presence What = S.Objects[Found.Object].What;
  if (What == Presence::Undecided || What == Presence::Live)
    return Found;
  const Effect *Does = Followed.Objects[Found.Object].Does;
  bool Marked = Does && (Does->Failure == OnFailure::ReturnsMinusOne ||
                         Does->Failure == OnFailure::ReturnsErrorPointer);
  return Found.Offset == 0 && !Marked ? Fact::zero() : Fact();
}

/// Returns false if \p V is an allocator's status that is not within \p Range.
bool Evaluator::statusAllows(const Value *V, const ConstantRange &Range,
                             const State &S) const {
  std::optional<unsigned> Index = Followed.indexOf(V);
  if (!Index || returnsBlock(Followed.Objects[*Index]))
    return true;
  OnFailure Failure = Followed.Objects[*Index].Does->Failure;
  CmpInst::Predicate Fails = CmpInst::ICMP_NE;
  if (Failure == OnFailure::ReturnsZero)
    Fails = CmpInst::ICMP_EQ;
  else if (Failure == OnFailure::ReturnsNegative)
    Fails = CmpInst::ICMP_SLT;
  else if (Failure != OnFailure::ReturnsNonzero)
    return true;
  ConstantRange Status = ConstantRange::makeExactICmpRegion(
      Fails, APInt::getZero(Range.getBitWidth()));
  if (S.Objects[*Index].What != Presence::Failed)
    Status = Status.inverse();
  return !Status.intersectWith(Range).isEmptySet();
}

static bool isMinusOne(const Value *V) {
  return match(V, m_CombineOr(m_AllOnes(), m_IntToPtr(m_AllOnes())));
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
  if (Compare.isEquality() && Body.isNull(Right))
    return assume(Left, Test == CmpInst::ICMP_NE, std::move(S), Depth);

  if (const auto *Number = dyn_cast<ConstantInt>(Right))
    if (!statusAllows(
            Left, ConstantRange::makeExactICmpRegion(Test, Number->getValue()),
            S))
      return {};
  if (Fact Pointer = locate(Left, S);
      Pointer.What == Fact::Is::Into && Pointer.Offset == 0 &&
      Compare.isEquality() && isMinusOne(Right)) {
    const Effect *Does = Followed.Objects[Pointer.Object].Does;
    bool Failed = S.Objects[Pointer.Object].What == Presence::Failed;
    if (Does && Does->Failure == OnFailure::ReturnsMinusOne &&
        Failed != (Test == CmpInst::ICMP_EQ))
      return {};
  }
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
        if (!is_contained(All, Next))
          All.push_back(std::move(Next));
    return All;
  }

  if (V->getType()->isIntegerTy()) {
    ConstantRange Zero(APInt::getZero(V->getType()->getIntegerBitWidth()));
    if (!statusAllows(V, Nonzero ? Zero.inverse() : Zero, S))
      return {};
  }
  S.SizeIsZero |= !Nonzero && Followed.isFactorOfSize(V);
  Fact Known = evaluate(V, S);
  if (Known.What == Fact::Is::Into && Known.Offset == 0 &&
      S.Objects[Known.Object].What == Presence::Undecided) {
    S.Objects[Known.Object].What = Nonzero ? Presence::Live : Presence::Null;
    return {std::move(S)};
  }
  bool IsNonzero = Known.What == Fact::Is::True ||
                   (Known.What == Fact::Is::Into && Known.Offset >= 0 &&
                    S.Objects[Known.Object].What == Presence::Live);
  if (Nonzero ? Known.What == Fact::Is::Zero : IsNonzero)
    return {};
  return {std::move(S)};
}

} // namespace allocfn::infer
