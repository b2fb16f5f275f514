// The pass that is run by name. It applies the rules of the plugin's pipeline,
// and leaves the attributes in the module for later passes and other tools.

#include "allocfn/Annotate.h"

#include "Annotate/Annotation.h"
#include "Annotate/BlockUses.h"
#include "Annotate/ObjectSize.h"
#include "Annotate/OpaqueCallees.h"
#include "Annotate/Remarks.h"
#include "Annotate/Removal.h"
#include "allocfn/Analysis.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/Utils/Mem2Reg.h"

using namespace llvm;

namespace allocfn::detail {
namespace {

class LastingAnnotator {
public:
  LastingAnnotator(Module &M, const Recognizer &R)
      : R(R), Rules(M, R), Callees(M) {
    // The caller need register no analysis but the recognizer.
    AM.registerPass([] { return PassInstrumentationAnalysis(); });
    AM.registerPass([] { return AssumptionAnalysis(); });
    AM.registerPass([] { return DominatorTreeAnalysis(); });
    AM.registerPass([] { return LoopAnalysis(); });
    AM.registerPass([] { return ScalarEvolutionAnalysis(); });
    AM.registerPass([] { return TargetIRAnalysis(); });
    AM.registerPass([] { return TargetLibraryAnalysis(); });
  }

  /// Returns true if it has changed \p F.
  bool annotate(Function &F) {
    remarkUnmatchedCalls(F, R);
    FunctionAnnotations Plans(F, R, Rules);
    bool Changed = false;
    // In unoptimized code every pointer is stored in a local, and so escapes.
    if (any_of(Plans, dependsOnUses) &&
        !PromotePass().run(F, AM).areAllPreserved()) {
      AM.clear();
      Plans = FunctionAnnotations(F, R, Rules);
      Changed = true;
    }
    // One answer may be the length of an access that decides another.
    while (foldObjectSizes(F, Plans, AM))
      Changed = true;

    for (Annotation &Plan : Plans)
      if (dependsOnUses(Plan) && !Callees.canHideBody(Plan.heap())) {
        StringRef Cause = "a later pass may use the body of the function";
        Plan.withholdSize(Cause);
        Plan.withholdRemoval(Cause);
      }
    withholdUnsafeRemovals(F, Plans, Rules, AM);
    SmallVector<const Annotation *, 8> Releases = withholdUnsafeSizes(F, Plans);
    Plans.remark();

    for (const Annotation &Plan : Plans)
      Changed |= apply(Plan);
    for (const Annotation *Release : Releases)
      Changed |= hideBody(*Release);
    AM.clear();
    return Changed;
  }

  void finish() { Callees.finish(); }

private:
  static bool dependsOnUses(const Annotation &Plan) {
    return Plan.size().isValid() || Plan.isRemovable();
  }

  /// Later passes apply `allocsize` to every access and query that they see. So
  /// it stays only on a block that is provably used within it. Returns the
  /// calls that release those blocks, whose bodies may read a header.
  SmallVector<const Annotation *, 8>
  withholdUnsafeSizes(Function &F, FunctionAnnotations &Plans) {
    SmallPtrSet<const Annotation *, 4> StillQueried;
    for (Instruction &I : instructions(F))
      if (const Annotation *Plan = queriedAllocation(I, Plans, AM);
          Plan && !I.use_empty())
        StillQueried.insert(Plan);

    SmallVector<const Annotation *, 8> Releases;
    for (Annotation &Plan : Plans) {
      if (StillQueried.contains(&Plan))
        Plan.withholdSize("a query of its object size was left unanswered");
      if (!Plan.size().isValid())
        continue;
      size_t Before = Releases.size();
      StringRef Cause =
          Block(Plan.heap(), AM.getResult<ScalarEvolutionAnalysis>(F))
              .findUnsafeUse([&](const Use &U) {
                const Annotation *Release = Plans.releaseOf(U);
                if (!Release || !Callees.canHideBody(Release->heap()))
                  return false;
                Releases.push_back(Release);
                return true;
              });
      if (!Cause.empty()) {
        Plan.withholdSize(Cause);
        Releases.resize(Before);
      }
    }
    return Releases;
  }

  /// Returns true if it has changed the call.
  bool apply(const Annotation &Plan) {
    CallBase &Call = Plan.call();
    AttributeList Before = Call.getAttributes();
    Plan.applyAllButSize();
    if (Plan.size().isValid())
      Call.addFnAttr(Plan.size());
    bool Changed = Call.getAttributes() != Before;
    if (Changed && Plan.size().isValid())
      Callees.keepSignature(Plan.heap());
    // Nothing reads the size of a block that is never used.
    if (Plan.isRemovable() || (Plan.size().isValid() && !Call.use_empty()))
      Changed |= hideBody(Plan);
    return Changed;
  }

  bool hideBody(const Annotation &Plan) {
    Function &Caller = *Plan.call().getFunction();
    return Callees.hideBody(Plan.heap(),
                            AM.getResult<TargetLibraryAnalysis>(Caller));
  }

  const Recognizer &R;
  AnnotationRules Rules;
  OpaqueCallees Callees;
  FunctionAnalysisManager AM;
};

} // namespace
} // namespace allocfn::detail

namespace allocfn {

PreservedAnalyses AnnotatePass::run(Module &M, ModuleAnalysisManager &AM) {
  detail::LastingAnnotator Annotator(M, AM.getResult<RecognizerAnalysis>(M));
  bool Changed = false;
  for (Function &F : M)
    if (!F.isDeclaration())
      Changed |= Annotator.annotate(F);
  Annotator.finish();
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace allocfn
