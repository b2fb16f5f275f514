#include "Infer/Summary/BlockWrites.h"

#include "Infer/Summary/Formulas.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace allocfn::summary {

using From = CopySource::From;

std::optional<unsigned> parameterAt(const Origin &V) {
  const auto *Parameter = dyn_cast<Argument>(V.Base);
  if (!Parameter || V.Offset != 0 || Parameter->hasPointeeInMemoryValueAttr())
    return std::nullopt;
  return Parameter->getArgNo();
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

void noteWrite(const Instruction &Write, const Term &Pointer,
               const PointerOrigins &Origins, ObjectState &Object) {
  NewBlock Block = *Object.Block;
  Formula Size = Block.Facts.Size;
  if (Block.SparesLastByte && !Object.Written &&
      writesTerminator(Write, Size, Origins))
    return;
  Object.Written = true;
  // With another tag, the block is no longer one that its free understands.
  if (Block.VariesIn && Pointer.Offset && *Pointer.Offset < 0) {
    Interner &Kept = Origins.Whole.memory();
    Block.VariesIn = Origins.Body.F;
    Block.Beneath = {};
    Block.Facts.Families =
        Kept.names(Kept.text(Origins.Body.F->getName() + "+offset"));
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
  Object.Block = Origins.Whole.memory().block(Block);
  Object.Written = false;
}

} // namespace allocfn::summary
