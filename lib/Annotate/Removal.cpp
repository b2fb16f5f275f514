#include "Annotate/Removal.h"

#include "Annotate/BlockUses.h"
#include "Recognizer/ConstantValue.h"
#include "Table/Formula.h"

#include "llvm/Analysis/ScalarEvolution.h"

using namespace llvm;

namespace allocfn::detail {

static bool mayBeNegative(const Step &S, const CallBase &Call,
                          ScalarEvolution &Evolution) {
  if (S.Operation != Step::Op::SignedArgument)
    return false;
  const SCEV *Operand = Evolution.getSCEV(Call.getArgOperand(S.Value));
  return !Evolution.isKnownPredicateAt(
      CmpInst::ICMP_SGE, Operand, Evolution.getZero(Operand->getType()), &Call);
}

/// Returns true if the call's operands show a request that an allocator may
/// refuse, 0 bytes included. Deleting the call would turn that into a success.
static bool mayBeInvalidRequest(const HeapCall &Heap,
                                ScalarEvolution &Evolution) {
  if (!Heap.alignmentFormula().empty() &&
      Heap.constantAlignment().value_or(UINT64_MAX) > Value::MaximumAlignment)
    return true;
  if (std::optional<uint64_t> Bytes = Heap.constantMinSize())
    return *Bytes == 0 || !isUIntN(Heap.sizeBits() - 1, *Bytes);
  SmallVector<Step, 4> Size = Heap.minSizeFormula();
  if (any_of(Size, [&](const Step &S) {
        return mayBeNegative(S, Heap.call(), Evolution);
      }))
    return true;
  // With constant operands, the size is unknown only if it overflows.
  return !Size.empty() && all_of(Size, [&](const Step &S) {
    return !readsArgument(S) ||
           constantValue(*Heap.call().getArgOperand(S.Value), Heap.call())
               .has_value();
  });
}

/// LLVM turns put(grow(p, n)) into put(p), and keeps the free's other operands,
/// such as a size or a pool. Returns true if those may be wrong for p. \p Calls
/// are the calls that allocate, reallocate and free one block.
static bool mayMisdescribeOldBlock(ArrayRef<const Annotation *> Calls) {
  if (none_of(Calls, [](const Annotation *Plan) {
        return Plan->heap().kind() == Kind::Realloc;
      }))
    return false;
  const Value *Pool = Calls.front()->heap().pool();
  bool HasOnePool = Pool && all_of(Calls, [&](const Annotation *Plan) {
                      return Plan->heap().pool() == Pool;
                    });
  return any_of(Calls, [&](const Annotation *Plan) {
    return Plan->heap().kind() == Kind::Free &&
           Plan->call().arg_size() > (HasOnePool ? 2U : 1U);
  });
}

/// LLVM assumes that a reallocated block has the contents of its first
/// allocation. Returns true if \p Plan is a realloc that may put others there.
static bool mayAddContents(const Annotation *Plan) {
  const HeapFunction &Facts = Plan->heap();
  if (Facts.kind() != Kind::Realloc)
    return false;
  std::optional<Place> Old = Facts.releasedPlace();
  CopySource Copied = Facts.copies();
  return Facts.contents() != Contents::Uninitialized || !Old ||
         Copied.Where != CopySource::From::Argument ||
         Copied.Index != Old->Index;
}

/// Adds to \p Calls, which holds an allocation, the calls that reallocate or
/// free its block. Returns why they may not be removed, or an empty string.
static StringRef followBlock(SmallVectorImpl<const Annotation *> &Calls,
                             const FunctionAnnotations &Plans,
                             ScalarEvolution &Evolution) {
  for (size_t I = 0; I < Calls.size(); ++I) {
    const HeapCall &Heap = Calls[I]->heap();
    if (!Heap.resultPlace())
      continue;
    if (mayBeInvalidRequest(Heap, Evolution))
      return "its size or alignment may be invalid, so that it must fail";
    StringRef Cause = Block(Heap, Evolution).findUnsafeUse([&](const Use &U) {
      const Annotation *Release = Plans.releaseOf(U);
      if (!Release || !Release->isRemovable() ||
          Release->heap().family() != Heap.family() ||
          !Release->heap().mayRelease(Heap))
        return false;
      Calls.push_back(Release);
      return true;
    });
    if (!Cause.empty())
      return Cause;
  }
  if (mayMisdescribeOldBlock(Calls))
    return "it is reallocated, and its free is told more than its pool";
  return "";
}

void withholdUnsafeRemovals(Function &F, FunctionAnnotations &Plans,
                            const AnnotationRules &Rules,
                            FunctionAnalysisManager &AM) {
  if (none_of(Plans, [](const Annotation &Plan) { return Plan.isRemovable(); }))
    return;
  bool HasSetjmp = F.callsFunctionThatReturnsTwice();
  SmallPtrSet<const Annotation *, 8> Safe;
  for (Annotation &Plan : Plans) {
    if (!Plan.isRemovable() || Plan.heap().kind() != Kind::Alloc)
      continue;
    SmallVector<const Annotation *, 4> Calls = {&Plan};
    StringRef Cause;
    // The control-flow graph has no edge from a longjmp back to its setjmp.
    if (HasSetjmp)
      Cause = "this function calls one that returns twice";
    // The allocation would be deleted, and the inlined free would still run.
    else if (Rules.hasInlineFree(Plan.heap().family()))
      Cause = "a free of its family may have been inlined";
    else
      Cause =
          followBlock(Calls, Plans, AM.getResult<ScalarEvolutionAnalysis>(F));

    if (Cause.empty())
      Safe.insert(Calls.begin(), Calls.end());
    else
      Plan.withholdRemoval(Cause);
    if (any_of(Calls, mayAddContents))
      Plan.withholdContents("a realloc of the block may add other contents");
  }
  for (Annotation &Plan : Plans)
    if (!Safe.contains(&Plan))
      Plan.withholdRemoval("its block is not that of an annotated "
                           "allocation in this function");
}

} // namespace allocfn::detail
