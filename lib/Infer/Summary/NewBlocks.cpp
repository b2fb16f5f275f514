// How the facts of a new block change: on its way to a caller, and by a write.

#include "Infer/Summary/Formulas.h"
#include "Recognizer/Operands.h"

#include "llvm/IR/IntrinsicInst.h"

namespace allocfn::infer {

using From = CopySource::From;

static void restateSize(NewBlock &Block, const CallBase &Call,
                        const PointerOrigins &Origins) {
  Formula Exact = restate(Block.Facts.Size, Call, Origins);
  Block.Facts.Size =
      Exact.empty() ? restateAsBound(Block.Facts.Size, Call, Origins) : Exact;
  Block.IsExact &= !Exact.empty();
}

static void restateZeroedIf(HeapFacts &Facts, const CallBase &Call) {
  std::optional<detail::Condition> Test =
      std::exchange(Facts.ZeroedIf, std::nullopt);
  if (!Test)
    return;
  const auto *Own = dyn_cast<Argument>(Call.getArgOperand(Test->Parameter));
  if (Own && !Own->hasPointeeInMemoryValueAttr()) {
    Test->Parameter = Own->getArgNo();
    Facts.ZeroedIf = Test;
  } else if (std::optional<bool> Zeroed = detail::evaluate(*Test, Call);
             Zeroed != false) {
    Facts.Contents = Zeroed ? Contents::Zeroed : Contents::Unknown;
  }
}

static void restateCopies(NewBlock &Block, const CallBase &Call,
                          const PointerOrigins &Origins) {
  CopySource &Copies = Block.Facts.Copies;
  if (Copies.Where == From::Unknown || Copies.Where == From::None)
    return;
  const Value *Source = Call.getArgOperand(Copies.Index);
  bool IsDirect = Copies.Where == From::Argument;
  auto [Base, Offset] = Origins.originOf(Source);
  std::optional<unsigned> Own = parameterAt({Base, 0});
  std::optional<int64_t> Total = addOffsets(Block.CopyOffset, Offset);
  Copies = {};
  Block.CopyOffset = 0;
  if (IsDirect && Origins.isNull(Source)) {
    Copies = {From::None, 0};
  } else if (IsDirect && Own && Total && Base->getType()->isPointerTy()) {
    Copies = {From::Argument, *Own};
    Block.CopyOffset = *Total;
  }
}

NewBlock restate(const NewBlock &OfCallee, const CallBase &Call,
                 const PointerOrigins &Origins) {
  NewBlock Block = OfCallee;
  HeapFacts &Facts = Block.Facts;
  restateSize(Block, Call, Origins);
  Facts.Alignment = restate(Facts.Alignment, Call, Origins);
  restateZeroedIf(Facts, Call);
  restateCopies(Block, Call, Origins);
  if (Facts.Pool) {
    if (auto Own =
            parameterAt(Origins.originOf(Call.getArgOperand(*Facts.Pool))))
      Facts.Pool = Own;
    else
      Block.forgetPool();
  }
  return Block;
}

/// Returns true for `block[size - 1] = 0`, which ends a copied string.
static bool writesTerminator(const Instruction &Write, Formula Size,
                             const PointerOrigins &Origins) {
  const auto *Store = dyn_cast<StoreInst>(&Write);
  if (!Store || !Store->getValueOperand()->getType()->isIntegerTy(8) ||
      !Origins.isNull(Store->getValueOperand()))
    return false;
  const auto *At = dyn_cast<GetElementPtrInst>(Store->getPointerOperand());
  if (!At || !At->getSourceElementType()->isIntegerTy(8) ||
      Origins.originOf(At->getPointerOperand()).Offset != 0)
    return false;
  Formula Index = formulaOf(*At->getOperand(1), Origins);
  return Index != Size && isSameOrOneMore(Size, Index);
}

void noteWrite(const Instruction &Write, const AbstractValue &Pointer,
               const PointerOrigins &Origins, ObjectState &Object) {
  NewBlock Block = *Object.Block;
  Formula Size = Block.Facts.Size;
  if (Block.SparesLastByte && !Object.Written &&
      writesTerminator(Write, Size, Origins))
    return;
  Object.Written = true;
  // With another tag, the block is no longer one that its free understands.
  if (Block.VariesIn && Pointer.Offset && *Pointer.Offset < 0) {
    Interner &Kept = Origins.Whole.Memory;
    Block.VariesIn = Origins.Body.Id;
    Block.UnderlyingFamily = {};
    Block.Facts.Families =
        Kept.names(Kept.text(Origins.F.getName() + "+offset"));
    Object.Block = Kept.block(Block);
  }
  const auto *Memory = dyn_cast<MemIntrinsic>(&Write);
  if (!Memory || Pointer.Offset != 0 || Size.empty())
    return;

  Formula Length = formulaOf(*Memory->getLength(), Origins);
  if (const auto *Fill = dyn_cast<MemSetInst>(Memory)) {
    // The block may have more bytes than these, though a pool's are padding.
    bool IsWhole =
        Length == Size && (Block.IsExact || !Block.Facts.Assumed.empty());
    if (!IsWhole || !Origins.isNull(Fill->getValue()))
      return;
    Block.setContents(Contents::Zeroed, {From::None, 0});
  } else if (const auto *Copy = dyn_cast<MemTransferInst>(Memory)) {
    auto Source = parameterAt(Origins.originOf(Copy->getRawSource()));
    if (!Source || !isSameOrOneMore(Size, Length))
      return;
    Block.setContents(Contents::Unknown, {From::Argument, *Source});
    Block.SparesLastByte = Length != Size;
  } else {
    return;
  }
  Object.Block = Origins.Whole.Memory.block(Block);
  Object.Written = false;
}

} // namespace allocfn::infer
