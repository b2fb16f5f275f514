#include "Infer/Summary/Operands.h"

#include "Infer/Summary/BlockWrites.h"
#include "Infer/Summary/PointerUses.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace allocfn::summary {
namespace {

class OperandEffects {
public:
  OperandEffects(const Instruction &I, const CaseTable *ByCases,
                 const Evaluator &Values, State &S)
      : I(I), ByCases(ByCases), Values(Values), Origins(Values.Origins),
        Tracked(Values.Tracked), S(S) {}

  bool run() {
    for (const Use &U : I.operands()) {
      Term Pointer = Values.locate(U, S);
      if (Pointer.isAddress() ? !useObject(U, Pointer) : !useNumber(U, Pointer))
        return false;
    }
    for (const auto &[Pointer, Words] : Read)
      if (S.Objects[Pointer.Object].HoldsItself & Words)
        S.escape(Pointer, I);
    for (unsigned Index = 0; Index < Tracked.Fields.size(); ++Index)
      useHolders(Index);
    return true;
  }

private:
  bool useNumber(const Use &U, const Term &Pointer) {
    if (Pointer.Kind == Term::Form::Number)
      return true;
    Access A = accessOf(U, Origins);
    S.UsedFailure |= Pointer.Kind == Term::Form::FailedPointer &&
                     (A.Reads || A.Writes) && !isInputOfCases(U);
    return !A.Dereferences;
  }

  /// Returns true if the callee's cases will say what becomes of \p U.
  bool isInputOfCases(const Use &U) const {
    std::optional<unsigned> Index =
        ByCases ? ByCases->indexOf({U.getOperandNo(), std::nullopt})
                : std::nullopt;
    return Index && !ByCases->Inputs[*Index].OnlyTested;
  }

  bool useObject(const Use &U, const Term &Pointer) {
    if (Tracked.isOnlyTested(Pointer.Object))
      return true;
    Access A = accessOf(U, Origins);
    if (S.Objects[Pointer.Object].Presence == Presence::Zero)
      return !A.Dereferences || Pointer.Offset != 0;
    if (!isInputOfCases(U)) {
      if (A.Escapes || A.MayComeBack)
        S.escape(Pointer, I);
      if (A.MayFree)
        S.mayFree(Pointer, I);
    }
    for (const Value *Address : A.StoredAt)
      store(Pointer, Address);
    if (A.Reads)
      Read.emplace_back(Pointer, A.wordsFromBase(Pointer.Offset));

    // What happens to a parameter's contents, PointerUse says.
    bool IsSite = Tracked.isSite(Pointer.Object);
    if (!IsSite && !Tracked.Inputs[Pointer.Object].Field) {
      // Only a write in front of it matters, as that may change a header.
      S.Objects[Pointer.Object].Written |=
          A.Writes && Pointer.Offset && *Pointer.Offset < 0;
      return true;
    }
    ObjectState &Object = S.Objects[Pointer.Object];
    Object.Read |= A.Reads && !IsSite;
    Object.Measured |= A.Measures;
    if (A.Writes && IsSite)
      noteWrite(I, Pointer, Origins, Object);
    else
      Object.Written |= A.Writes;
    return true;
  }

  void store(const Term &Pointer, const Value *Address) {
    Term Holder = Values.locate(Address, S);
    if (isa<StoreInst>(I) && Tracked.fieldAt(Address) &&
        isWholePointer(*I.getOperand(0)))
      return;
    if (Holder.isAddress() && Holder.Object == Pointer.Object)
      S.Objects[Pointer.Object].HoldsItself |=
          isa<StoreInst>(I) ? wordsAt(Holder.Offset, pointerBytes())
                            : Access::AllWords;
    else
      S.escape(Pointer, I);
  }

  bool isWholePointer(const Value &V) const {
    return V.getType()->isPointerTy() &&
           Origins.layout().getTypeStoreSize(V.getType()) == pointerBytes();
  }

  uint64_t pointerBytes() const { return Origins.layout().getPointerSize(); }

  /// Returns true if the instruction writes zeros \p Offset bytes behind its
  /// destination, as the initializer of a struct does.
  bool writesZerosAt(int64_t Offset, uint64_t Bytes) const {
    if (const auto *Store = dyn_cast<StoreInst>(&I))
      return Origins.isNull(Store->getValueOperand());
    if (const auto *Fill = dyn_cast<MemSetInst>(&I))
      return Origins.isNull(Fill->getValue());
    const auto *Copy = dyn_cast<MemTransferInst>(&I);
    auto *From = Copy ? dyn_cast<Constant>(Copy->getRawSource()) : nullptr;
    if (!From)
      return false;
    const DataLayout &Layout = Origins.layout();
    Constant *Loaded = ConstantFoldLoadFromConstPtr(
        From, Type::getIntNTy(I.getContext(), Bytes * 8),
        APInt(Layout.getIndexTypeSizeInBits(From->getType()), Offset), Layout);
    return Loaded && Loaded->isNullValue();
  }

  bool isWholeField(const Value &V, const TrackedObjects::Field &F) const {
    if (!F.NumberBytes)
      return isWholePointer(V);
    return V.getType()->isIntegerTy(F.NumberBytes * 8);
  }

  /// A field holds a pointer, or else a number; and nothing is known of what an
  /// input that is only tested points to.
  Term storedIn(const TrackedObjects::Field &F) const {
    Term Stored = Values.locateOrName(I.getOperand(0), S);
    if (!Stored.isAddress())
      return Stored;
    bool IsNumber = Tracked.isOnlyTested(Stored.Object);
    return (F.NumberBytes ? IsNumber && Stored.Offset == 0 : !IsNumber)
               ? Stored
               : Term();
  }

  void useHolders(unsigned Index) {
    Term Before = S.Fields[Index];
    for (const Use &U : I.operands())
      if (Origins.originOf(U).Base == Tracked.Fields[Index].Holder)
        useHolder(U, Index, Before);
  }

  /// \p U points into the variable or parameter that holds field \p Index.
  /// Another operand may have overwritten it, and \p Before is what it held.
  void useHolder(const Use &U, unsigned Index, const Term &Before) {
    const TrackedObjects::Field &F = Tracked.Fields[Index];
    Term &Field = S.Fields[Index];
    std::optional<int64_t> Start = Origins.originOf(U).Offset;
    // How far the field is behind where U points.
    std::optional<int64_t> Ahead;
    if (Start && isInt<32>(*Start) && isInt<32>(F.Offset))
      Ahead = F.Offset - *Start;
    if (Ahead == 0 && isa<LoadInst>(I) && isWholeField(I, F))
      return S.set(I, Field);
    if (Ahead == 0 && isa<StoreInst>(I) && isWholeField(*I.getOperand(0), F)) {
      Field = storedIn(F);
      return;
    }
    if (ByCases && any_of(ByCases->Inputs, [&](const Input &In) {
          return Tracked.fieldFor(cast<CallBase>(I), In) == Index;
        }))
      return;

    if (F.NumberBytes && F.NumberBytes <= pointerBytes() &&
        calleeClears(U, Ahead)) {
      Field = Term::null();
      return;
    }

    Access A = accessOf(U, Origins);
    uint64_t Bytes = F.NumberBytes ? F.NumberBytes : pointerBytes();
    if (Ahead && !mayTouch(A, *Ahead, Bytes))
      return;
    bool Covered = Ahead && *Ahead >= 0 && *Ahead + Bytes <= A.Bytes;
    if (!F.NumberBytes && (A.Reads || (A.Writes && !Covered)))
      S.escape(Before, I);
    if (A.Writes || A.MayFree)
      Field = Covered && writesZerosAt(*Ahead, Bytes) ? Term::null() : Term();
  }

  /// A callee that clears a struct takes all its words for pointers.
  bool calleeClears(const Use &U, std::optional<int64_t> Ahead) const {
    std::optional<unsigned> Word =
        ByCases && Ahead ? ByCases->indexOf({U.getOperandNo(), Ahead})
                         : std::nullopt;
    return Word && all_of(ByCases->Cases, [Word = *Word](const Case &C) {
             return C.Fields[Word].isNull();
           });
  }

  static bool mayTouch(const Access &A, int64_t Ahead, uint64_t Bytes) {
    if (A.Words == Access::AllWords && A.Bytes == 0)
      return true;
    if (Ahead + static_cast<int64_t>(Bytes) <= 0)
      return false;
    if (A.Bytes != 0)
      return Ahead < 0 || static_cast<uint64_t>(Ahead) < A.Bytes;
    return (A.Words & wordsAt(Ahead, Bytes)) != 0;
  }

  const Instruction &I;
  const CaseTable *ByCases;
  const Evaluator &Values;
  const PointerOrigins &Origins;
  const TrackedObjects &Tracked;
  State &S;
  SmallVector<std::pair<Term, uint64_t>, 2> Read;
};

} // namespace

bool applyOperands(const Instruction &I, const CaseTable *ByCases,
                   const Evaluator &Values, State &S) {
  // A load in a loop must not keep the value of its last round.
  if (isa<LoadInst>(I))
    S.set(I, Term());
  return OperandEffects(I, ByCases, Values, S).run();
}

} // namespace allocfn::summary
