// Carries out the plan, callees first. A body is copied only when it is final
// and small, and the calls in a copy are not looked at again. So growth and
// time are linear in the number of calls that the module began with.

#include "Inline/Inline.h"

#include "Inline/FirstFields.h"
#include "Inline/Obstacles.h"
#include "Inline/Plan.h"
#include "Support/Source.h"
#include "Support/Text.h"
#include "allocfn/Analysis.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace allocfn::detail {
namespace {

constexpr const char *InlineRemarks = "allocfn-inline";

/// The most that one call adds to its caller and to the caller's stack frame.
constexpr uint64_t MostInstructions = 1000;
constexpr uint64_t MostStackBytes = 4096;

struct BodySize {
  uint64_t Instructions = 0;
  uint64_t StackBytes = 0;

  BodySize operator+(const BodySize &Other) const {
    return {Instructions + Other.Instructions,
            SaturatingAdd(StackBytes, Other.StackBytes)};
  }

  /// Returns the limit that is exceeded, or nothing.
  std::string excess() const {
    if (Instructions > MostInstructions)
      return "over " + std::to_string(MostInstructions) + " instructions";
    if (StackBytes > MostStackBytes)
      return "over " + std::to_string(MostStackBytes) + " bytes of locals";
    return "";
  }
};

/// Debug intrinsics do not count, so that -g changes no decision.
BodySize measure(const Function &F) {
  const DataLayout &Layout = F.getParent()->getDataLayout();
  BodySize Size;
  for (const Argument &Parameter : F.args())
    Size = Size + BodySize{0, Parameter.getPassPointeeByValueCopySize(Layout)};
  for (const Instruction &I : instructions(F)) {
    Size.Instructions += !isa<DbgInfoIntrinsic>(I);
    if (const auto *Local = dyn_cast<AllocaInst>(&I))
      if (auto Bits = Local->getAllocationSizeInBits(Layout))
        Size = Size + BodySize{0, Bits->getKnownMinValue() / 8};
  }
  return Size;
}

std::string nameOf(const PlannedCall &Planned) {
  return (Planned.Role == CalleeRole::Helper ? "the helper " : "") +
         inQuotes(calleeOf(*Planned.Call)->getName());
}

void remarkLeft(const PlannedCall &Planned, StringRef Cause) {
  Planned.Call->getContext().diagnose(
      OptimizationRemarkMissed(InlineRemarks, "NotInlined", Planned.Call)
      << "did not inline " + nameOf(Planned) + ": " + Cause.str());
}

/// Without a location on the call, the copy would not be in the caller's scope,
/// and the module would not verify.
void ensureLocation(CallBase &Call) {
  DISubprogram *Scope = Call.getFunction()->getSubprogram();
  if (Scope && !Call.getDebugLoc())
    Call.setDebugLoc(DILocation::get(Call.getContext(), 0, 0, Scope));
}

class WrapperInliner {
public:
  WrapperInliner(Module &M, InlinePlan Plan)
      : M(M), Plan(std::move(Plan)), FirstFields(M) {}

  bool run() {
    for (Function &F : M)
      finishWithCallees(F);
    return Changed;
  }

private:
  /// What is known of a function into which nothing more will be inlined.
  struct FinalBody {
    BodySize Size;
    StringRef Obstacle;
  };

  ArrayRef<PlannedCall> callsIn(const Function &F) const {
    auto Found = Plan.find(&F);
    if (Found == Plan.end())
      return {};
    return Found->second;
  }

  /// A depth-first search with its own stack, as a chain may be of any length.
  void finishWithCallees(Function &Start) {
    SmallVector<std::pair<Function *, ArrayRef<PlannedCall>>, 8> Stack;
    auto Enter = [&](Function &F) {
      if (!F.isDeclaration() && Entered.insert(&F).second)
        Stack.emplace_back(&F, callsIn(F));
    };
    Enter(Start);
    while (!Stack.empty()) {
      ArrayRef<PlannedCall> &Rest = Stack.back().second;
      if (Rest.empty()) {
        finish(*Stack.pop_back_val().first);
        continue;
      }
      const PlannedCall &Next = Rest.front();
      Rest = Rest.drop_front();
      if (Next.Role != CalleeRole::Root)
        Enter(*Next.Callee);
    }
  }

  void finish(Function &F) {
    BodySize Size = measure(F);
    // Helpers get the room that entries leave. Inlining moves the rest of the
    // call's basic block, which is short if the later calls go first.
    for (bool Helpers : {false, true})
      for (const PlannedCall &Planned : reverse(callsIn(F)))
        if ((Planned.Role == CalleeRole::Helper) == Helpers)
          visit(Planned, Size);
    Finished[&F] = {measure(F), obstacleInBody(F)};
  }

  void visit(const PlannedCall &Planned, BodySize &CallerSize) {
    if (std::string Cause = whyNot(Planned, CallerSize); !Cause.empty())
      return remarkLeft(Planned, Cause);
    CallBase &Call = *Planned.Call;
    Function &Caller = *Call.getFunction();
    OptimizationRemark Done(InlineRemarks, "Inlined", &Call);
    Done << "inlined " + nameOf(Planned) + " into " +
                inQuotes(Caller.getName());
    ensureLocation(Call);
    FirstFields.keepIn(*Planned.Callee);
    // The call may go through an alias.
    Value *Called = Call.getCalledOperand();
    Call.setCalledOperand(Planned.Callee);
    InlineFunctionInfo Info;
    if (InlineResult Result = InlineFunction(Call, Info); !Result.isSuccess()) {
      Call.setCalledOperand(Called);
      return remarkLeft(Planned, Result.getFailureReason());
    }
    AttributeFuncs::mergeAttributesForInlining(Caller, *Planned.Callee);
    Caller.getContext().diagnose(Done);
    CallerSize = CallerSize + Finished.lookup(Planned.Callee).Size;
    Changed = true;
  }

  std::string whyNot(const PlannedCall &Planned,
                     const BodySize &CallerSize) const {
    if (Planned.Callee->isDeclaration())
      return "its body is not in this module";
    if (StringRef Cause = obstacleAtCall(*Planned.Call, *Planned.Callee);
        !Cause.empty())
      return Cause.str();
    if (Planned.Role == CalleeRole::Root)
      return "it hands out memory that it holds, so a copy gives no new object";
    auto Found = Finished.find(Planned.Callee);
    if (Found == Finished.end())
      return "the call is recursive";
    const FinalBody &Body = Found->second;
    if (!Body.Obstacle.empty())
      return Body.Obstacle.str();
    if (std::string Excess = Body.Size.excess(); !Excess.empty())
      return "it has " + Excess;
    // A helper must not make its wrapper too large to be inlined.
    if (std::string Excess = (CallerSize + Body.Size).excess();
        !Excess.empty() && Planned.Role == CalleeRole::Helper)
      return "its caller would have " + Excess;
    return "";
  }

  Module &M;
  InlinePlan Plan;
  FirstFieldKeeper FirstFields;
  DenseSet<const Function *> Entered;
  DenseMap<const Function *, FinalBody> Finished;
  bool Changed = false;
};

} // namespace

bool inlineWrappers(Module &M, const Recognizer &R) {
  return WrapperInliner(M, planInlining(M, R)).run();
}

PreservedAnalyses InlinePass::run(Module &M, ModuleAnalysisManager &AM) {
  return inlineWrappers(M, AM.getResult<RecognizerAnalysis>(M))
             ? PreservedAnalyses::none()
             : PreservedAnalyses::all();
}

} // namespace allocfn::detail
