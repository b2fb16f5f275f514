#include "Annotate/BlockUses.h"

#include "Table/Formula.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace allocfn::detail {

bool isAddressedInFront(const Value &Block, const DataLayout &Layout) {
  const Value *Start = Block.stripPointerCasts();
  if (!Start->getType()->isPointerTy() || isa<Constant>(Start))
    return false;
  SmallSetVector<const Value *, 4> Casts;
  Casts.insert(Start);
  for (size_t I = 0; I < Casts.size(); ++I) {
    for (const User *U : Casts[I]->users()) {
      if (isa<BitCastInst>(U))
        Casts.insert(U);
      const auto *GEP = dyn_cast<GetElementPtrInst>(U);
      if (!GEP)
        continue;
      APInt Offset(Layout.getIndexTypeSizeInBits(GEP->getType()), 0);
      if (GEP->accumulateConstantOffset(Layout, Offset) && Offset.isNegative())
        return true;
    }
  }
  return false;
}

namespace {

/// Gives fold() each step of a size as a SCEV. Where that wraps around, it is
/// smaller than the true size, which is safe.
struct SymbolicSize {
  using Result = std::optional<const SCEV *>;

  Result constant(uint64_t Value) const {
    if (!isUIntN(Offset->getIntegerBitWidth(), Value))
      return std::nullopt;
    return Evolution.getConstant(Offset, Value);
  }

  Result argument(unsigned Index, bool Signed) const {
    const SCEV *Operand = Evolution.getSCEV(Call.getArgOperand(Index));
    return Signed ? Evolution.getTruncateOrSignExtend(Operand, Offset)
                  : Evolution.getTruncateOrZeroExtend(Operand, Offset);
  }

  static Result length(unsigned, Result) { return std::nullopt; }

  Result binary(Step::Op Operation, const SCEV *Left, const SCEV *Right) const {
    if (Operation == Step::Op::Add)
      return Evolution.getAddExpr(Left, Right);
    if (Operation == Step::Op::Mul)
      return Evolution.getMulExpr(Left, Right);
    return std::nullopt;
  }

  const CallBase &Call;
  ScalarEvolution &Evolution;
  Type *Offset;
};

} // namespace

Block::Block(const HeapCall &Heap, ScalarEvolution &Evolution)
    : Call(Heap.call()), Evolution(Evolution) {
  SymbolicSize Steps{Call, Evolution,
                     Evolution.getEffectiveSCEVType(Call.getType())};
  std::optional<uint64_t> Bytes = Heap.constantMinSize();
  Size = (Bytes ? Steps.constant(*Bytes)
                : fold<const SCEV *>(Heap.minSizeFormula(), Steps))
             .value_or(nullptr);
}

/// Returns null unless \p Pointer is based on this block alone.
const SCEV *Block::offsetOf(Value &Pointer) const {
  if (!Pointer.getType()->isPointerTy())
    return nullptr;
  const SCEV *Address = Evolution.getSCEV(&Pointer);
  const SCEV *Start = Evolution.getSCEV(&Call);
  return Evolution.getPointerBase(Address) == Start
             ? Evolution.getMinusSCEV(Address, Start)
             : nullptr;
}

/// Returns true if the \p Length bytes at \p Pointer are provably in the block.
bool Block::holds(const Use &Pointer, const SCEV *Length) const {
  const SCEV *Offset = offsetOf(*Pointer.get());
  if (!Size || !Offset ||
      Evolution.getTypeSizeInBits(Length->getType()) >
          Evolution.getTypeSizeInBits(Size->getType()))
    return false;
  Length = Evolution.getNoopOrZeroExtend(Length, Size->getType());
  auto IsAtMost = [&](const SCEV *Left, const SCEV *Right) {
    return Evolution.isKnownPredicateAt(CmpInst::ICMP_ULE, Left, Right,
                                        cast<Instruction>(Pointer.getUser()));
  };
  return IsAtMost(Length, Size) &&
         IsAtMost(Offset, Evolution.getMinusSCEV(Size, Length));
}

/// Like findUnsafeUse, for one use that makes no new pointer.
StringRef Block::checkUse(const Use &U) const {
  constexpr StringRef Escapes = "the block escapes from this function";
  auto CheckAccess = [&](bool IsPlain, const SCEV *Length) -> StringRef {
    if (!IsPlain)
      return "an access to the block is volatile or atomic";
    return holds(U, Length) ? "" : "an access may be outside the block";
  };
  auto SizeOf = [&](Type *Accessed) {
    return Evolution.getStoreSizeOfExpr(
        Evolution.getEffectiveSCEVType(Call.getType()), Accessed);
  };

  User *I = U.getUser();
  if (auto *Load = dyn_cast<LoadInst>(I))
    return CheckAccess(Load->isSimple(), SizeOf(Load->getType()));
  if (auto *Store = dyn_cast<StoreInst>(I))
    return U.getOperandNo() != StoreInst::getPointerOperandIndex()
               ? Escapes
               : CheckAccess(Store->isSimple(),
                             SizeOf(Store->getValueOperand()->getType()));
  if (isa<MemSetInst, MemTransferInst>(I)) {
    auto *Fill = cast<MemIntrinsic>(I);
    return CheckAccess(!Fill->isVolatile(),
                       Evolution.getSCEV(Fill->getLength()));
  }
  if (auto *Compare = dyn_cast<ICmpInst>(I)) {
    Value *Other = Compare->getOperand(1 - U.getOperandNo());
    return isa<ConstantPointerNull>(Other) || offsetOf(*Other)
               ? ""
               : "the block is compared with another pointer";
  }
  if (auto *Intrinsic = dyn_cast<IntrinsicInst>(I))
    if (Intrinsic->getIntrinsicID() == Intrinsic::objectsize)
      return "";
  if (isa<CallBase>(I))
    return "the block is passed to a call that is not its removable free";
  return Escapes;
}

StringRef
Block::findUnsafeUse(function_ref<bool(const Use &)> IsRelease) const {
  SmallSetVector<Value *, 8> Pointers;
  Pointers.insert(&Call);
  for (size_t I = 0; I < Pointers.size(); ++I) {
    Value *Pointer = Pointers[I];
    const SCEV *Offset = offsetOf(*Pointer);
    if (!Offset)
      return "the block is merged with another pointer";
    for (const Use &U : Pointer->uses()) {
      if (isa<GetElementPtrInst, BitCastInst, PHINode, SelectInst>(U.getUser()))
        Pointers.insert(U.getUser());
      else if (Offset->isZero() && IsRelease(U))
        continue;
      else if (StringRef Cause = checkUse(U); !Cause.empty())
        return Cause;
    }
  }
  return "";
}

bool Block::mayPointOutside(const Use &Pointer) const {
  const SCEV *Offset = offsetOf(*Pointer.get());
  if (!Offset || !Size)
    return true;
  // Under `if (n == 0)`, LLVM has turned the trailer's address p + n into p.
  if (Evolution.isKnownPredicateAt(CmpInst::ICMP_EQ, Size,
                                   Evolution.getZero(Size->getType()),
                                   cast<Instruction>(Pointer.getUser())))
    return true;
  return !Offset->isZero() &&
         !Evolution.isKnownPredicate(CmpInst::ICMP_ULT, Offset, Size);
}

} // namespace allocfn::detail
