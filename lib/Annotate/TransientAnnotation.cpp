#include "Annotate/TransientAnnotation.h"

#include "Annotate/BlockUses.h"
#include "Annotate/ObjectSize.h"
#include "Annotate/Remarks.h"
#include "Support/Text.h"
#include "Table/Formula.h"

#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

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

/// Returns true if the call's operands show that it may return null, as it may
/// for 0 bytes too. Deleting it would turn that into a success.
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
           isa<ConstantInt>(Heap.call().getArgOperand(S.Value));
  });
}

/// LLVM turns put(grow(p, n)) into put(p), and keeps the free's other operands.
/// Returns true if those may not be right for p. \p Calls are those of a block.
static bool mayMisdescribeOldBlock(ArrayRef<const Annotation *> Calls) {
  const Value *Pool = Calls.front()->heap().pool();
  bool HasOnePool = Pool && all_of(Calls, [&](const Annotation *Plan) {
                      return Plan->heap().pool() == Pool;
                    });
  return any_of(Calls, [&](const Annotation *Plan) {
    const HeapCall &Heap = Plan->heap();
    return Heap.kind() == Kind::Free &&
           Heap.call().arg_size() > (HasOnePool ? 2U : 1U) &&
           any_of(Calls, [](const Annotation *Other) {
             return Other->heap().kind() == Kind::Realloc;
           });
  });
}

namespace {

/// Decides which calls of one function stay removable: those of a block whose
/// every use is in sight and inside it, from its allocation to its frees.
class RemovalCheck {
public:
  RemovalCheck(Function &F, MutableArrayRef<Annotation> Plans,
               const AnnotationRules &Rules, FunctionAnalysisManager &AM)
      : F(F), Plans(Plans), Rules(Rules), AM(AM) {
    for (Annotation &Plan : Plans)
      if (Plan.isRemovable())
        Removable[&Plan.call()] = &Plan;
    HasSetjmp = !Removable.empty() && F.callsFunctionThatReturnsTwice();
  }

  void run() {
    SmallPtrSet<const Annotation *, 8> Safe;
    for (Annotation &Plan : Plans) {
      if (!Plan.isRemovable() || Plan.heap().kind() != Kind::Alloc)
        continue;
      SmallVector<const Annotation *, 4> Calls = {&Plan};
      if (StringRef Cause = followBlock(Calls); Cause.empty())
        Safe.insert(Calls.begin(), Calls.end());
      else
        Plan.withholdRemoval(Cause);
      if (any_of(Calls, [](const Annotation *Call) {
            return mayAddContents(Call->heap());
          }))
        Plan.withholdContents("a realloc of the block may add other contents");
    }
    for (Annotation &Plan : Plans)
      if (!Safe.contains(&Plan))
        Plan.withholdRemoval("its block is not that of an annotated "
                             "allocation in this function");
  }

private:
  /// Adds to \p Calls, which holds an allocation, the calls that reallocate or
  /// free its block. Returns why they may not be removed, or an empty string.
  StringRef followBlock(SmallVectorImpl<const Annotation *> &Calls) const {
    // LLVM sees no path from a longjmp back to its setjmp.
    if (HasSetjmp)
      return "this function calls one that returns twice";
    // Only the allocation would be left to delete, without its partner.
    if (Rules.hasInlineFree(Calls.front()->heap().family()))
      return "a free of its family may have been inlined";
    ScalarEvolution &Evolution = AM.getResult<ScalarEvolutionAnalysis>(F);
    for (size_t I = 0; I < Calls.size(); ++I) {
      const HeapCall &Heap = Calls[I]->heap();
      if (!Heap.resultPlace())
        continue;
      if (mayBeInvalidRequest(Heap, Evolution))
        return "its size or alignment may be invalid, so that it must fail";
      StringRef Cause = Block(Heap, Evolution).findUnsafeUse([&](const Use &U) {
        const Annotation *Release = Removable.lookup(U.getUser());
        if (!Release || !releases(Release->heap(), U, Heap))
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

  static bool releases(const HeapCall &Release, const Use &U,
                       const HeapCall &Allocation) {
    std::optional<Place> At = Release.releasedPlace();
    return At && At->Index == U.getOperandNo() &&
           Release.family() == Allocation.family() &&
           Release.mayRelease(Allocation);
  }

  Function &F;
  MutableArrayRef<Annotation> Plans;
  const AnnotationRules &Rules;
  FunctionAnalysisManager &AM;
  SmallDenseMap<const Value *, const Annotation *> Removable;
  bool HasSetjmp = false;
};

} // namespace

TransientAnnotator::TransientAnnotator(Module &M, const Config &C)
    : R(M, C), Rules(M, R, findDefinitions(M, R)) {
  for (const Function &F : M) {
    remarkUnmatchedCalls(F, R);
    // The pass manager will skip this function, so nothing else would say so.
    if (F.hasOptNone() && wantsRemarks(F))
      for (const Instruction &I : instructions(F))
        if (std::optional<HeapCall> Heap = R.match(I))
          remarkHeldBack(Heap->call(), Heap->symbol(), EveryAttribute,
                         "this function is not optimized");
  }
}

std::vector<Annotation>
TransientAnnotator::annotationsIn(Function &F,
                                  const TargetLibraryInfo &Library) const {
  std::vector<Annotation> Plans;
  for (const Instruction &I : instructions(F)) {
    std::optional<HeapCall> Heap = R.match(I);
    if (!Heap || Heap->declaration().empty())
      continue;
    Annotation &Plan = Plans.emplace_back(Rules.annotationFor(*Heap));
    if (Heap->isHosted() && Heap->call().hasFnAttr(Attribute::AllocSize))
      Plan.leaveToLLVM();
    withholdSizeIfExceeded(Plan, Library);
  }
  return Plans;
}

static PreservedAnalyses keepsBlocks() {
  PreservedAnalyses Kept;
  Kept.preserveSet<CFGAnalyses>();
  return Kept;
}

/// Runs \p Simplify on \p F while its calls have the attributes of \p Plans.
/// Returns false, and does nothing, if they would have none.
static bool simplifyAnnotated(Function &F, ArrayRef<Annotation> Plans,
                              FunctionAnalysisManager &AM,
                              FunctionPassManager &Simplify) {
  SmallVector<std::pair<WeakVH, AttributeList>, 8> Originals;
  for (const Annotation &Plan : Plans) {
    if (Plan.isRemovable() || Plan.isAligned()) {
      Originals.emplace_back(&Plan.call(), Plan.call().getAttributes());
      Plan.applyAllButSize();
    }
  }
  if (Originals.empty())
    return false;
  AM.invalidate(F, keepsBlocks());
  Simplify.run(F, AM);
  // This also drops what LLVM has derived from ours, such as `align`.
  for (const auto &[Call, Attributes] : Originals)
    if (Call)
      cast<CallBase>(Call)->setAttributes(Attributes);
  return true;
}

PreservedAnalyses TransientAnnotator::run(Function &F,
                                          FunctionAnalysisManager &AM,
                                          FunctionPassManager &Simplify) const {
  const TargetLibraryInfo &Library = AM.getResult<TargetLibraryAnalysis>(F);
  std::vector<Annotation> Plans = annotationsIn(F, Library);

  // Sizes come first: with one, a fortified memset becomes a plain memset,
  // whose bounds can be checked.
  bool Changed = foldObjectSizes(F, Plans, AM);
  if (Changed) {
    AM.invalidate(F, keepsBlocks());
    Simplify.run(F, AM);
    Plans = annotationsIn(F, AM.getResult<TargetLibraryAnalysis>(F));
  }

  RemovalCheck(F, Plans, Rules, AM).run();
  for (const Annotation &Plan : Plans)
    // LLVM knows the C library's frees: it is no news that one gets nothing.
    if (Plan.isRemovable() || !Plan.heap().isHosted() ||
        Plan.heap().resultPlace())
      Plan.remark();
  Changed |= simplifyAnnotated(F, Plans, AM, Simplify);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace allocfn::detail
