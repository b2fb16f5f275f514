#include "Trace/Parts.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace allocfn::detail {

using Values = SmallSetVector<const Value *, 16>;

/// Returns \p Start, and the nearest values that it is a copy or an offset of.
static Values originsOf(const Value &Start) {
  constexpr size_t MostValues = 32;
  Values All;
  All.insert(&Start);
  for (size_t I = 0; I < All.size() && All.size() < MostValues; ++I) {
    const auto *From = dyn_cast<Instruction>(All[I]);
    if (isa_and_nonnull<PHINode>(From))
      All.insert(From->value_op_begin(), From->value_op_end());
    else if (isa_and_nonnull<CastInst, GetElementPtrInst, BinaryOperator>(From))
      All.insert(From->getOperand(0));
    else if (isa_and_nonnull<LoadInst>(From) &&
             isa<AllocaInst>(From->getOperand(0)))
      for (const User *By : From->getOperand(0)->users())
        if (isa<StoreInst>(By) && By->getOperand(1) == From->getOperand(0))
          All.insert(By->getOperand(0));
  }
  return All;
}

/// Returns true for `&base[i]`, and for the sum in `next += 16`.
static bool isStep(const Value *V) {
  if (!isa<GetElementPtrInst, BinaryOperator>(V))
    return false;
  const auto *Step = cast<Instruction>(V);
  return any_of(drop_begin(Step->operands()),
                [](const Value *By) { return !isa<Constant>(By); }) ||
         originsOf(*Step->getOperand(0)).count(Step);
}

bool isGivenParts(const HeapCall &Heap) {
  std::optional<Place> At = Heap.releasedPlace();
  if (Heap.kind() != Kind::Free || !At || At->Where != Place::In::Argument ||
      none_of(originsOf(*Heap.call().getArgOperand(At->Index)), isStep))
    return false;
  BasicBlock *Home = Heap.call().getParent();
  SmallVector<BasicBlock *, 8> Later(successors(Home));
  return !Later.empty() && isPotentiallyReachableFromMany(Later, Home, nullptr);
}

} // namespace allocfn::detail
