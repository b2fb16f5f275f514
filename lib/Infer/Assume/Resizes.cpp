// The assumption that a function which grows a block of an assumed allocator,
// in place if it can, is its `realloc`.
//
//   if (p == a->last && fits(a, n)) return extend(a, p, n);
//   return memcpy(arena_get(a, n), p, old);

#include "Infer/Assume/Assumptions.h"
#include "Support/Demangle.h"
#include "Support/Text.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace allocfn::infer {

/// Returns the parameter that \p F copies to the start of \p Block, or null.
static const Argument *copiedInto(const CallBase &Block) {
  for (const Instruction &I : instructions(*Block.getFunction()))
    if (const auto *Copy = dyn_cast<MemTransferInst>(&I);
        Copy && alternativesOf(*Copy->getRawDest()).count(&Block))
      return dyn_cast<Argument>(Copy->getRawSource()->stripPointerCasts());
  return nullptr;
}

/// Returns the one integer parameter that \p Bytes is, perhaps rounded up.
static const Argument *parameterIn(const Value &Bytes, const Program &Whole) {
  ValueSet Leaves = leavesOf(Bytes, Whole);
  const auto *Step = dyn_cast<BinaryOperator>(&Bytes);
  return Leaves.size() == 1 && (!Step || Step->getOpcode() == Instruction::And)
             ? dyn_cast<Argument>(Leaves.front())
             : nullptr;
}

Assumptions findResize(const Definition &D, const Program &Whole) {
  ValueSet Results = resultsOf(*D.F);
  const CallBase *Moving = nullptr;
  const Argument *Old = nullptr;
  for (const Value *Result : Results)
    if (const auto *Call = dyn_cast<CallBase>(Result); Call && !Old) {
      Moving = Call;
      Old = copiedInto(*Call);
    }
  // One that never returns its argument is a copy, or can be proved.
  const Definition *Maker = Old ? Whole.calleeOf(*Moving) : nullptr;
  if (!Maker || !Maker->Assumed || !Results.count(Old))
    return {};
  HeapFacts Facts = Maker->Assumed->Facts;
  const Argument *Size =
      Facts.Kind == Kind::Alloc && Facts.MinSize.size() == 1 &&
              Facts.MinSize.front().Operation != Step::Op::Constant
          ? parameterIn(*Moving->getArgOperand(Facts.MinSize.front().Value),
                        Whole)
          : nullptr;
  if (!Size || !all_of(Results, [&](const Value *Result) {
        const auto *Call = dyn_cast<CallBase>(Result);
        return Result == Old || isa<ConstantPointerNull>(Result) ||
               (Call && Whole.calleeOf(*Call) == Maker);
      }))
    return {};
  if (Facts.Pool) {
    const auto *Pool = dyn_cast<Argument>(Moving->getArgOperand(*Facts.Pool));
    if (!Pool || Pool == Old)
      return {};
    Facts.Pool = Pool->getArgNo();
  }
  Facts.Kind = Kind::Realloc;
  Facts.Releases = Place{Place::In::Argument, Old->getArgNo()};
  Facts.MinSize = Whole.Memory.formula(
      Step{Facts.MinSize.front().Operation, Size->getArgNo()});
  Facts.Copies = {CopySource::From::Unknown, 0};
  Assumption New;
  New.Entry = {D.Id, Facts};
  New.Sentence = Whole.Memory.text(
      detail::printable(detail::readableName(D.F->getName())) +
      " resizes the block that it gets to at least the size that it is asked "
      "for, and after that only its result is used.");
  return {New};
}

} // namespace allocfn::infer
