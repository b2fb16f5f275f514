// The pass that is run by name, and leaves its attributes in the module.

#include "allocfn/Annotate.h"

#include "Annotate/Annotation.h"
#include "Annotate/BlockUses.h"
#include "Annotate/Remarks.h"
#include "Support/Compat.h"
#include "allocfn/Analysis.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace allocfn {

/// Repeats `allocsize` on each declaration whose every use is a call in \p
/// Sized with that same attribute, so that it says no more than those calls do.
/// Returns true if it has changed anything.
static bool
copyAllocSizeToCallees(Module &M,
                       const DenseMap<const Value *, Attribute> &Sized) {
  bool Changed = false;
  for (Function &F : M) {
    if (F.use_empty() || F.hasFnAttribute(Attribute::AllocSize))
      continue;
    Attribute Size = Sized.lookup(F.user_back());
    if (Size.isValid() && all_of(F.uses(), [&](const Use &U) {
          return Sized.lookup(U.getUser()) == Size &&
                 cast<CallBase>(U.getUser())->isCallee(&U);
        })) {
      F.addFnAttr(Size);
      Changed = true;
    }
  }
  return Changed;
}

/// Marks the frees that are defined here `noinline`. At link time, one could be
/// inlined beside a block that another module has annotated, and then read its
/// header. Returns true if it has changed anything.
static bool keepReleasesOutOfLine(const Module &M,
                                  const detail::Definitions &Bodies) {
  // clang sets these when it compiles for link-time optimization.
  if (!M.getModuleFlag("EnableSplitLTOUnit") && !M.getModuleFlag("ThinLTO"))
    return false;
  bool Changed = false;
  for (const auto &[F, Facts] : Bodies) {
    if (F->hasFnAttribute(Attribute::NoInline) ||
        F->hasFnAttribute(Attribute::AlwaysInline))
      continue;
    if (Facts.releasedPlace() && !Facts.isHosted() && !Facts.isLocal() &&
        !Facts.declaration().empty()) {
      F->addFnAttr(Attribute::NoInline);
      Changed = true;
    }
  }
  return Changed;
}

/// Drops what would be wrong for a block whose header is already in sight.
static void withholdIfHeaderIsUsed(detail::Annotation &Plan) {
  const HeapCall &Heap = Plan.heap();
  const DataLayout &Layout = Plan.call().getModule()->getDataLayout();
  auto HasHeader = [&](const Value *Block) {
    return Block && detail::isAddressedInFront(*Block, Layout);
  };
  if (HasHeader(&Plan.call()) || HasHeader(Heap.releasedPointer())) {
    StringRef Cause = "the memory in front of the block is used";
    Plan.withholdSize(Cause);
    Plan.withholdRemoval(Cause);
  }
}

/// Drops what would be wrong once a later pass puts a realloc beside the call.
static void withholdIfReallocMayJoin(detail::Annotation &Plan,
                                     const detail::AnnotationRules &Rules) {
  const HeapCall &Heap = Plan.heap();
  if (Rules.hasFillingRealloc(Heap.family()))
    Plan.withholdContents("a realloc of its family may add other contents");
  if (Heap.kind() == Kind::Free && Heap.call().arg_size() > 1 &&
      Rules.mayFollowRealloc(Heap))
    Plan.withholdRemoval("it is told more than the block, and its family has "
                         "a removable realloc");
}

PreservedAnalyses AnnotatePass::run(Module &M, ModuleAnalysisManager &AM) {
  const Recognizer &R = AM.getResult<RecognizerAnalysis>(M);
  for (const Function &F : M)
    detail::remarkUnmatchedCalls(F, R);
  detail::Definitions Bodies = detail::findDefinitions(M, R);
  detail::AnnotationRules Rules(M, R, Bodies);
  bool Changed = keepReleasesOutOfLine(M, Bodies);
  DenseMap<const Value *, Attribute> Sized;
  for (const HeapCall &Heap : R.directCalls(M)) {
    CallBase &Call = Heap.call();
    AttributeList Before = Call.getAttributes();
    detail::Annotation Plan = Rules.annotationFor(Heap);
    withholdIfHeaderIsUsed(Plan);
    withholdIfReallocMayJoin(Plan, Rules);
    Plan.remark();
    Plan.applyAllButSize();
    if (Plan.size().isValid()) {
      Call.addFnAttr(Plan.size());
      Sized[&Call] = Plan.size();
    }
    if (Plan.mustStayACall())
      Call.setIsNoInline();
    Changed |= Call.getAttributes() != Before;
  }
  if (!compat::ReadsAllocSizeFromCalls)
    Changed |= copyAllocSizeToCallees(M, Sized);
  if (!Changed)
    return PreservedAnalyses::all();
  PreservedAnalyses Kept;
  Kept.preserveSet<CFGAnalyses>();
  return Kept;
}

} // namespace allocfn
