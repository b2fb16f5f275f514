#include "Annotate/TransientAnnotation.h"

#include "Annotate/ObjectSize.h"
#include "Annotate/Remarks.h"
#include "Annotate/Removal.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace allocfn::detail {

TransientAnnotator::TransientAnnotator(Module &M, const Config &C)
    : R(M, C), Rules(M, R) {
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

/// Runs \p Simplify on \p F while its calls have the attributes of \p Plans.
/// Returns false, and does nothing, if they would have none.
static bool simplifyAnnotated(Function &F, const FunctionAnnotations &Plans,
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
  AM.invalidate(F, PreservedAnalyses::allInSet<CFGAnalyses>());
  Simplify.run(F, AM);
  // This also drops the attributes that LLVM derived from ours, such as
  // `align`.
  for (const auto &[Call, Attributes] : Originals)
    if (Call)
      cast<CallBase>(Call)->setAttributes(Attributes);
  return true;
}

PreservedAnalyses TransientAnnotator::run(Function &F,
                                          FunctionAnalysisManager &AM,
                                          FunctionPassManager &Simplify) const {
  FunctionAnnotations Plans(F, R, Rules);

  // Sizes come first, since folding one removes the checks that read it.
  bool Changed = foldObjectSizes(F, Plans, AM);
  if (Changed) {
    Simplify.run(F, AM);
    Plans = FunctionAnnotations(F, R, Rules);
  }

  withholdUnsafeRemovals(F, Plans, Rules, AM);
  Plans.remark();
  Changed |= simplifyAnnotated(F, Plans, AM, Simplify);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace allocfn::detail
