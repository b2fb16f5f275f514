#include "Annotate/ObjectSize.h"

#include "Annotate/BlockUses.h"
#include "Annotate/UsableSize.h"
#include "Support/Compat.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace allocfn::detail {

const Annotation *queriedAllocation(Instruction &I,
                                    const FunctionAnnotations &Plans,
                                    FunctionAnalysisManager &AM) {
  auto *Query = dyn_cast<IntrinsicInst>(&I);
  if (!Query || Query->getIntrinsicID() != Intrinsic::objectsize)
    return nullptr;
  auto &Evolution = AM.getResult<ScalarEvolutionAnalysis>(*I.getFunction());
  const auto *Base = dyn_cast<SCEVUnknown>(
      Evolution.getPointerBase(Evolution.getSCEV(Query->getArgOperand(0))));
  const Annotation *Plan = Base ? Plans.lookup(Base->getValue()) : nullptr;
  return Plan && Plan->size().isValid() ? Plan : nullptr;
}

/// -fsanitize=object-size differs from the builtins in giving null a size of 0.
static bool isSanitizerQuery(const IntrinsicInst &Query) {
  return cast<ConstantInt>(Query.getArgOperand(2))->isZero();
}

/// A query, and the instructions that read its answer directly or indirectly.
using Readers = SmallSetVector<const Instruction *, 8>;

/// Returns true if \p Successor at once reports an overflow, or goes on to the
/// next step of the same check.
static bool continuesCheck(const BasicBlock &Successor, const Readers &All) {
  for (const Instruction &I : Successor) {
    if (All.contains(&I) && (compat::isBranch(I) || isFortifiedCall(I)))
      return true;
    if (const auto *Call = dyn_cast<CallBase>(&I);
        Call && (Call->doesNotReturn() || Call->mayHaveSideEffects()))
      return Call->doesNotReturn() ||
             compat::startsWith(Call->getCalledOperand()->getName(),
                                "__ubsan_handle_");
  }
  return false;
}

/// Returns true if the answer to \p Query is used only in bounds checks, and
/// \p IsSafe accepts each of them. A check is a fortified call, or a branch to
/// the report of an overflow.
static bool
feedsOnlySafeChecks(const IntrinsicInst &Query,
                    function_ref<bool(const Instruction &)> IsSafe) {
  Readers All;
  All.insert(&Query);
  SmallVector<const Instruction *, 4> Checks;
  for (size_t Next = 0; Next < All.size(); ++Next) {
    const Instruction *I = All[Next];
    if (compat::isBranch(*I) || isFortifiedCall(*I))
      Checks.push_back(I);
    else if (isa<PHINode>(I) || I->isTerminator() || I->mayReadOrWriteMemory())
      return false;
    else
      for (const User *U : I->users())
        All.insert(cast<Instruction>(U));
  }
  return all_of(Checks, [&](const Instruction *Check) {
    // Loop unswitching moves a branch away from the access that it guards.
    if (compat::isBranch(*Check) &&
        none_of(successors(Check), [&](const BasicBlock *Successor) {
          return continuesCheck(*Successor, All);
        }))
      return false;
    return IsSafe(*Check);
  });
}

/// Returns LLVM's answer to \p Query while the call has `allocsize`, or null.
static Value *askWithSize(IntrinsicInst &Query, const Annotation &Plan,
                          const TargetLibraryInfo &Library) {
  CallBase &Call = Plan.call();
  Function *Callee = Call.getCalledFunction();
  if (!Callee)
    return nullptr;
  // Older versions of LLVM read the attribute from the callee alone.
  AttributeList OnCall = Call.getAttributes();
  AttributeList OnCallee = Callee->getAttributes();
  Call.addFnAttr(Plan.size());
  Callee->addFnAttr(Plan.size());
  const Instruction *Before = Query.getPrevNode();
  Value *Answer = lowerObjectSizeCall(&Query, Call.getModule()->getDataLayout(),
                                      &Library, /*MustSucceed=*/false);
  // LLVM adds an assumption that the size is not SIZE_MAX. A program may ask
  // for that much, and get here with a null pointer.
  if (auto *Assumption = dyn_cast_or_null<AssumeInst>(Query.getPrevNode());
      Assumption && Assumption != Before)
    Assumption->eraseFromParent();
  Call.setAttributes(OnCall);
  Callee->setAttributes(OnCallee);
  return Answer;
}

namespace {

/// Decides which uses of a function's queries may be given the answer.
class SizeRule {
public:
  SizeRule(const FunctionAnnotations &Plans, ScalarEvolution &Evolution,
           const TargetLibraryInfo &Library)
      : Plans(Plans), Evolution(Evolution), UsableSize(Plans, Library) {}

  /// \p Query asks about the block of \p Plan.
  SmallVector<Use *, 4> safeUses(IntrinsicInst &Query, const Annotation &Plan) {
    auto IsSafe = [&](const Instruction &Check) {
      return !UsableSize.mayReach(Check, Plan.heap());
    };
    // The sanitizer checks a whole struct even if one field is accessed.
    bool AllAreSafe = (!isSanitizerQuery(Query) && staysInBounds(Plan)) ||
                      feedsOnlySafeChecks(Query, IsSafe);
    // LLVM merges equal queries, so one may serve both safe and unsafe calls.
    SmallVector<Use *, 4> Safe;
    for (Use &U : Query.uses())
      if (const auto &Reader = *cast<Instruction>(U.getUser());
          AllAreSafe || (isFortifiedCall(Reader) && IsSafe(Reader)))
        Safe.push_back(&U);

    if (!Safe.empty() && Block(Plan.heap(), Evolution)
                             .mayPointOutside(Query.getArgOperandUse(0))) {
      Plan.remarkHeldBack("allocsize", "a pointer whose object size is asked "
                                       "may be outside the block");
      return {};
    }
    if (!Query.hasNUses(Safe.size()))
      Plan.remarkHeldBack("allocsize", "the program may know the block's "
                                       "usable size where its size is read");
    return Safe;
  }

private:
  /// Returns true if the program provably uses no more than it requested.
  bool staysInBounds(const Annotation &Plan) {
    auto [Cached, IsNew] = InBounds.try_emplace(&Plan);
    if (IsNew)
      Cached->second = Block(Plan.heap(), Evolution)
                           .findUnsafeUse([&](const Use &U) {
                             return Plans.releaseOf(U) != nullptr;
                           })
                           .empty();
    return Cached->second;
  }

  const FunctionAnnotations &Plans;
  ScalarEvolution &Evolution;
  UsableSizeFlow UsableSize;
  SmallDenseMap<const Annotation *, bool> InBounds;
};

struct PlannedFold {
  IntrinsicInst *Query;
  const Annotation *Plan;
  SmallVector<Use *, 4> Uses;
};

} // namespace

bool foldObjectSizes(Function &F, const FunctionAnnotations &Plans,
                     FunctionAnalysisManager &AM) {
  if (none_of(Plans,
              [](const Annotation &Plan) { return Plan.size().isValid(); }))
    return false;
  const TargetLibraryInfo &Library = AM.getResult<TargetLibraryAnalysis>(F);
  SizeRule Rule(Plans, AM.getResult<ScalarEvolutionAnalysis>(F), Library);
  SmallVector<PlannedFold, 4> Folds;
  for (Instruction &I : instructions(F))
    if (const Annotation *Plan = queriedAllocation(I, Plans, AM)) {
      auto &Query = cast<IntrinsicInst>(I);
      Folds.push_back({&Query, Plan, Rule.safeUses(Query, *Plan)});
    }

  bool Changed = false;
  for (const auto &[Query, Plan, Uses] : Folds) {
    Value *Answer =
        Uses.empty() ? nullptr : askWithSize(*Query, *Plan, Library);
    if (!Answer)
      continue;
    for (Use *U : Uses)
      U->set(Answer);
    if (Query->use_empty())
      Query->eraseFromParent();
    Changed = true;
  }
  if (Changed)
    AM.invalidate(F, PreservedAnalyses::allInSet<CFGAnalyses>());
  return Changed;
}

} // namespace allocfn::detail
