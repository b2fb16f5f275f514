// What one instruction does to the tracked objects and fields.

#include "Infer/Summary/State.h"

#include "Infer/Summary/Formulas.h"
#include "Infer/Summary/PointerUses.h"

#include "llvm/IR/IntrinsicInst.h"

namespace allocfn::infer {
namespace {

struct OperandEffects {
  const Instruction &I;
  const CaseTable *ByCases;
  const Evaluator &Values;
  State &S;
  const PointerOrigins &Origins = Values.Origins;
  const TrackedObjects &Tracked = Values.Tracked;
  SmallVector<std::pair<AbstractValue, uint64_t>, 2> Read = {};

  bool run() {
    for (const Use &U : I.operands()) {
      AbstractValue Pointer = Values.locate(U, S);
      if (Pointer.isAddress() ? !useObject(U, Pointer) : !useNumber(U, Pointer))
        return false;
    }
    for (const auto &[Pointer, Words] : Read)
      if (S.Objects[Pointer.Object].HoldsItself & Words)
        Values.escape(Pointer, I, S);
    for (unsigned Index = 0; Index < Tracked.Fields.size(); ++Index)
      useHolders(Index);
    return true;
  }

  bool useNumber(const Use &U, const AbstractValue &Pointer) {
    if (Pointer.Kind == AbstractValue::Form::Number)
      return true;
    Access A = accessOf(U, Origins);
    S.UsedFailure |= Pointer.Kind == AbstractValue::Form::FailedPointer &&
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

  bool useObject(const Use &U, const AbstractValue &Pointer) {
    if (Tracked.isOnlyTested(Pointer.Object))
      return true;
    Access A = accessOf(U, Origins);
    if (S.Objects[Pointer.Object].Presence == Presence::Zero)
      return !A.Dereferences || Pointer.Offset != 0;
    if (!isInputOfCases(U)) {
      if (A.Escapes || A.MayComeBack)
        Values.escape(Pointer, I, S);
      if (A.MayFree)
        Values.mayFree(Pointer, I, S);
    }
    for (const Value *Address : A.StoredAt)
      store(Pointer, Address);
    if (A.Reads)
      Read.emplace_back(Pointer, A.wordsFromBase(Pointer.Offset));

    // What happens to a parameter's contents, PointerUse says.
    bool IsSite = Tracked.isSite(Pointer.Object);
    if (!IsSite && !Tracked.Inputs[Pointer.Object].Field) {
      // Only a write before it matters, as that may change a header.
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

  void store(const AbstractValue &Pointer, const Value *Address) {
    AbstractValue Holder = Values.locate(Address, S);
    if (isa<StoreInst>(I) && Tracked.fieldAt(Address) &&
        isWholePointer(*I.getOperand(0)))
      return;
    if (Holder.isAddress() && Holder.Object == Pointer.Object)
      S.Objects[Pointer.Object].HoldsItself |=
          isa<StoreInst>(I) ? wordsAt(Holder.Offset, pointerBytes())
                            : Access::AllWords;
    else
      Values.escape(Pointer, I, S);
  }

  bool isWholePointer(const Value &V) const {
    return V.getType()->isPointerTy() &&
           Origins.layout().getTypeStoreSize(V.getType()) == pointerBytes();
  }

  uint64_t pointerBytes() const { return Origins.layout().getPointerSize(); }

  /// Returns true if the instruction writes zeros \p Offset bytes after its
  /// destination, as the initializer of a struct does.
  bool writesZerosAt(int64_t Offset, uint64_t Bytes) const {
    if (const auto *Store = dyn_cast<StoreInst>(&I))
      return Origins.isNull(Store->getValueOperand());
    if (const auto *Fill = dyn_cast<MemSetInst>(&I))
      return Origins.isNull(Fill->getValue());
    const auto *Copy = dyn_cast<MemTransferInst>(&I);
    const Constant *Loaded = Copy ? constantAt(*Copy->getRawSource(), Offset,
                                               Bytes, Origins.layout())
                                  : nullptr;
    return Loaded && Loaded->isNullValue();
  }

  bool isWholeField(const Value &V, const TrackedObjects::Field &F) const {
    if (!F.NumberBytes)
      return isWholePointer(V);
    return V.getType()->isIntegerTy(F.NumberBytes * 8);
  }

  /// A field holds a pointer, or else a number; and nothing is known of what an
  /// input that is only tested points to.
  AbstractValue storedIn(const TrackedObjects::Field &F) const {
    AbstractValue Stored = Values.locateOrName(I.getOperandUse(0), S);
    if (!Stored.isAddress())
      return Stored;
    bool IsNumber = Tracked.isOnlyTested(Stored.Object);
    return (F.NumberBytes ? IsNumber && Stored.Offset == 0 : !IsNumber)
               ? Stored
               : AbstractValue();
  }

  void useHolders(unsigned Index) {
    AbstractValue Before = S.Fields[Index];
    for (const Use &U : I.operands())
      if (Origins.originOf(U).Base == Tracked.Fields[Index].Holder)
        useHolder(U, Index, Before);
  }

  /// \p U points into the variable or parameter that holds field \p Index.
  /// Another operand may have overwritten it, and \p Before is what it held.
  void useHolder(const Use &U, unsigned Index, const AbstractValue &Before) {
    const TrackedObjects::Field &F = Tracked.Fields[Index];
    AbstractValue &Field = S.Fields[Index];
    std::optional<int64_t> Start = Origins.originOf(U).Offset;
    // How far the field is after where U points.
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
      Field = AbstractValue::null();
      return;
    }

    Access A = accessOf(U, Origins);
    uint64_t Bytes = F.NumberBytes ? F.NumberBytes : pointerBytes();
    if (Ahead && !mayTouch(A, *Ahead, Bytes))
      return;
    bool Covered = Ahead && *Ahead >= 0 && *Ahead + Bytes <= A.Bytes;
    if (!F.NumberBytes && (A.Reads || (A.Writes && !Covered)))
      Values.escape(Before, I, S);
    if (A.Writes || A.MayFree)
      Field = Covered && writesZerosAt(*Ahead, Bytes) ? AbstractValue::null()
                                                      : AbstractValue();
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
};

} // namespace

bool applyOperands(const Instruction &I, const CaseTable *ByCases,
                   const Evaluator &Values, State &S) {
  // A load in a loop must not keep the value of its last round.
  if (isa<LoadInst>(I))
    S.set(I, AbstractValue());
  return OperandEffects{I, ByCases, Values, S}.run();
}

} // namespace allocfn::infer
