#include "Annotate/BlockUses.h"

#include "Table/Formula.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace allocfn::detail {

static StringRef declaredCalleeOf(const Value &V) {
  const auto *Call = dyn_cast<CallBase>(&V);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->isDeclaration() ? Callee->getName() : "";
}

bool isFortifiedCall(const Value &V) {
  // LLVM lists only some of them. All have names that C reserves.
  StringRef Name = declaredCalleeOf(V);
  return Name.consume_front("__") && Name.consume_back("_chk");
}

/// Returns the length if \p Call is a fortified memcpy, memmove or memset whose
/// result is unused, and otherwise null.
static Value *fortifiedLength(const CallBase &Call) {
  StringRef Name = declaredCalleeOf(Call);
  bool IsMemoryCall = Name == "__memcpy_chk" || Name == "__memmove_chk" ||
                      Name == "__memset_chk";
  return IsMemoryCall && Call.use_empty() && Call.arg_size() == 4 &&
                 Call.getArgOperand(2)->getType()->isIntegerTy()
             ? Call.getArgOperand(2)
             : nullptr;
}

namespace {

/// Lets fold() evaluate a size formula as a SCEV. If the arithmetic wraps
/// around, the result is smaller than the true size, which is safe.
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

/// Returns null unless \p Pointer is derived from this block and no other.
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
bool Block::contains(const Use &Pointer, const SCEV *Length) const {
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

/// Returns why \p U is unsafe, or an empty string. If it is an access, adds it
/// to \p Accesses, whose bounds are still to be checked.
StringRef Block::classifyUse(const Use &U,
                             SmallVectorImpl<Access> &Accesses) const {
  constexpr StringRef Escapes = "the block escapes from this function";
  auto AddAccess = [&](bool IsSimple, const SCEV *Length) -> StringRef {
    if (!IsSimple)
      return "an access to the block is volatile or atomic";
    Accesses.emplace_back(&U, Length);
    return "";
  };
  auto SizeOf = [&](Type *Accessed) {
    return Evolution.getStoreSizeOfExpr(
        Evolution.getEffectiveSCEVType(Call.getType()), Accessed);
  };

  User *I = U.getUser();
  if (auto *Load = dyn_cast<LoadInst>(I))
    return AddAccess(Load->isSimple(), SizeOf(Load->getType()));
  if (auto *Store = dyn_cast<StoreInst>(I))
    return U.getOperandNo() != StoreInst::getPointerOperandIndex()
               ? Escapes
               : AddAccess(Store->isSimple(),
                           SizeOf(Store->getValueOperand()->getType()));
  if (isa<MemSetInst, MemTransferInst>(I)) {
    auto *Fill = cast<MemIntrinsic>(I);
    return AddAccess(!Fill->isVolatile(), Evolution.getSCEV(Fill->getLength()));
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
  if (auto *Other = dyn_cast<CallBase>(I)) {
    if (Value *Length = fortifiedLength(*Other))
      return AddAccess(/*IsSimple=*/true, Evolution.getSCEV(Length));
    return "the block is passed to a call that is not its removable free";
  }
  return Escapes;
}

StringRef
Block::findUnsafeUse(function_ref<bool(const Use &)> IsRelease) const {
  SmallSetVector<Value *, 8> Pointers;
  Pointers.insert(&Call);
  SmallVector<Access, 8> Accesses;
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
      else if (StringRef Cause = classifyUse(U, Accesses); !Cause.empty())
        return Cause;
    }
  }
  // Bounds come last, since proving them is slow and most blocks escape.
  for (const auto &[Pointer, Length] : Accesses)
    if (!contains(*Pointer, Length))
      return "an access may be outside the block";
  return "";
}

bool Block::mayPointOutside(const Use &Pointer) const {
  const SCEV *Offset = offsetOf(*Pointer.get());
  if (!Offset || !Size)
    return true;
  // Under `if (n == 0)`, LLVM simplifies the trailer's address p + n to p.
  if (Evolution.isKnownPredicateAt(CmpInst::ICMP_EQ, Size,
                                   Evolution.getZero(Size->getType()),
                                   cast<Instruction>(Pointer.getUser())))
    return true;
  return !Offset->isZero() &&
         !Evolution.isKnownPredicate(CmpInst::ICMP_ULT, Offset, Size);
}

} // namespace allocfn::detail
