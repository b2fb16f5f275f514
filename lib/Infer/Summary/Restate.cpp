#include "Infer/Summary/Restate.h"

#include "Infer/Summary/BlockWrites.h"
#include "Infer/Summary/Formulas.h"
#include "Recognizer/Operands.h"

using namespace llvm;

namespace allocfn::summary {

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
  using From = CopySource::From;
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
  if (Call.arg_empty())
    return OfCallee;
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

} // namespace allocfn::summary
