#include "Trace/Parts.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace allocfn::detail {

/// These keep the time for one call constant.
constexpr unsigned MostValues = 32, MostUses = 64, MostInstructions = 128,
                   MostCalls = 32;

using Values = SmallSetVector<const Value *, 16>;

/// Adds what its function stores in the variable that \p Load reads.
static void addStored(const LoadInst &Load, Values &To) {
  const Value *Variable = Load.getPointerOperand();
  if (isa<AllocaInst, GlobalVariable>(Variable) &&
      !Variable->hasNUsesOrMore(MostUses))
    for (const User *By : Variable->users())
      if (const auto *Store = dyn_cast<StoreInst>(By);
          Store && Store->getPointerOperand() == Variable &&
          Store->getFunction() == Load.getFunction())
        To.insert(Store->getValueOperand());
}

/// Adds what an accessor such as `operator[]` returns. An allocator writes.
static void addResults(const CallBase &Call, Values &To) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !hasNItemsOrLess(instructions(*Callee), MostInstructions) ||
      any_of(instructions(*Callee), [](const Instruction &I) {
        return isa<StoreInst>(I) && !isa<AllocaInst>(I.getOperand(1));
      }))
    return;
  for (const BasicBlock &Block : *Callee)
    if (isa<ReturnInst>(Block.back()))
      To.insert(Block.back().value_op_begin(), Block.back().value_op_end());
}

/// Returns \p Start, and the nearest values that it is a copy or an offset of.
static Values originsOf(const Value &Start) {
  Values All;
  All.insert(&Start);
  for (size_t I = 0; I < All.size() && All.size() < MostValues; ++I) {
    const auto *From = dyn_cast<Instruction>(All[I]);
    if (isa_and_nonnull<PHINode>(From))
      All.insert(From->value_op_begin(), From->value_op_end());
    else if (isa_and_nonnull<CastInst, GetElementPtrInst, BinaryOperator>(From))
      All.insert(From->getOperand(0));
    else if (const auto *Load = dyn_cast_or_null<LoadInst>(From))
      addStored(*Load, All);
    else if (const auto *Call = dyn_cast_or_null<CallBase>(From))
      addResults(*Call, All);
  }
  return All;
}

/// Returns true for `&base[i]`, for the sum in `next += 16`, and for the
/// reference that a local iterator gives.
static bool isStep(const Value *V) {
  if (const auto *Call = dyn_cast<CallBase>(V))
    return Call->getRetDereferenceableBytes() > 0 && Call->arg_size() == 1 &&
           isa<AllocaInst, Argument>(
               Call->getArgOperand(0)->stripPointerCasts());
  if (!isa<GetElementPtrInst, BinaryOperator>(V))
    return false;
  const auto *Step = cast<Instruction>(V);
  return any_of(drop_begin(Step->operands()),
                [](const Value *By) { return !isa<Constant>(By); }) ||
         originsOf(*Step->getOperand(0)).count(Step);
}

static bool isInLoop(CallBase &Call) {
  BasicBlock *Home = Call.getParent();
  SmallVector<BasicBlock *, 8> Later(successors(Home));
  return !Later.empty() && isPotentiallyReachableFromMany(Later, Home, nullptr);
}

namespace {

/// A call on the way to the free, and what is known of those after it.
struct Passage {
  CallBase *Call;
  /// The operand that the free gets. Null once that is known to be a step.
  const Value *Given;
  bool IsRepeated;
};

} // namespace

bool isGivenParts(const HeapCall &Heap) {
  std::optional<Place> At = Heap.releasedPlace();
  if (Heap.kind() != Kind::Free || !At || At->Where != Place::In::Argument)
    return false;
  SmallVector<Passage, 4> Work{
      {&Heap.call(), Heap.call().getArgOperand(At->Index), false}};
  for (size_t I = 0; I < Work.size(); ++I) {
    auto [Call, Given, IsRepeated] = Work[I];
    Function *Helper = Call->getFunction();
    Values Origins = Given ? originsOf(*Given) : Values();
    bool HasStep = !Given || any_of(Origins, isStep);
    const Argument *Passed = find_if(
        Helper->args(), [&](const Argument &A) { return Origins.count(&A); });
    if (!HasStep && Passed == Helper->arg_end())
      continue;
    IsRepeated |= isInLoop(*Call);
    if (HasStep && IsRepeated)
      return true;
    for (Use &U : Helper->uses()) {
      if (Work.size() == MostCalls)
        break;
      if (auto *Outer = dyn_cast<CallBase>(U.getUser());
          Outer && Outer->isCallee(&U) &&
          Outer->arg_size() >= Helper->arg_size())
        Work.push_back(
            {Outer,
             HasStep ? nullptr : Outer->getArgOperand(Passed->getArgNo()),
             IsRepeated});
    }
  }
  return false;
}

} // namespace allocfn::detail
