#include "Infer/IR/Walk.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

namespace allocfn::infer {

/// Returns the operands that \p U is made from, or none if it is a source.
static ArrayRef<Use> inputsOf(const User &U, Through Steps) {
  ArrayRef<Use> All(U.op_begin(), U.op_end());
  const auto *GEP = dyn_cast<GEPOperator>(&U);
  if (isa<PHINode, SelectInst>(U))
    return All.drop_front(isa<SelectInst>(U));
  if (Steps == Through::Arithmetic && isa<BinaryOperator, CastInst, GEPOperator,
                                          ConstantExpr, ExtractValueInst>(U))
    return All;
  bool IsCopy = isa<BitCastOperator, AddrSpaceCastOperator, FreezeInst>(U) ||
                (GEP && GEP->hasAllZeroIndices());
  return All.take_front((IsCopy && Steps >= Through::Copies) ||
                        (GEP && Steps >= Through::Offsets));
}

void BackwardWalk::followResultsOf(const Function &F) {
  for (const BasicBlock &Block : F)
    if (isa<ReturnInst>(Block.getTerminator()))
      for (const Use &Result : Block.getTerminator()->operands())
        follow(Result);
}

void BackwardWalk::run(function_ref<void(const Value &)> Visit) {
  while (Visited < Reached.size()) {
    const Value *V = Reached.begin()[Visited++].first;
    ArrayRef<Use> Inputs;
    if (isa<Operator>(V) && !isPastLimit())
      Inputs = inputsOf(*cast<User>(V), Steps);
    for (const Use &Input : Inputs)
      follow(Input);
    if (Inputs.empty())
      Visit(*V);
  }
}

ValueSet BackwardWalk::sources() {
  ValueSet All;
  run([&](const Value &Source) { All.insert(&Source); });
  return All;
}

const Instruction *BackwardWalk::shownAt(const Value &V) const {
  const auto *Own = dyn_cast<Instruction>(&V);
  const Use *By = Reached.lookup(&V);
  if (!By || (Own && Own->getDebugLoc()))
    return Own;
  // The jump to a shared `ret` has the line of its `return` statement.
  if (const auto *Phi = dyn_cast<PHINode>(By->getUser()))
    return Phi->getIncomingBlock(*By)->getTerminator();
  return shownAt(*By->getUser());
}

ValueSet alternativesOf(const Value &V) {
  BackwardWalk Walk(Through::Copies);
  Walk.follow(&V);
  return Walk.sources();
}

ValueSet resultsOf(const Function &F) {
  BackwardWalk Walk(Through::Copies);
  Walk.followResultsOf(F);
  return Walk.sources();
}

bool isSameValue(const Value *A, const Value *B, unsigned Depth) {
  constexpr unsigned MostDepth = 6;
  A = A->stripPointerCasts();
  B = B->stripPointerCasts();
  const auto *Left = dyn_cast<Instruction>(A);
  const auto *Right = dyn_cast<Instruction>(B);
  if (A == B || !Left || !Right || Depth == MostDepth)
    return A == B;
  // The address of a thread's variable comes from an intrinsic.
  return isa<GetElementPtrInst, LoadInst, CastInst, BinaryOperator,
             IntrinsicInst>(Left) &&
         Left->getOpcode() == Right->getOpcode() &&
         std::equal(Left->op_begin(), Left->op_end(), Right->op_begin(),
                    Right->op_end(), [&](const Value *L, const Value *R) {
                      return isSameValue(L, R, Depth + 1);
                    });
}

bool walkUses(const Value &Start, function_ref<Next(const Use &)> Visit,
              size_t Limit) {
  ValueSet Followed;
  Followed.insert(&Start);
  for (size_t I = 0; I < Followed.size(); ++I) {
    for (const Use &U : Followed[I]->uses()) {
      Next Step = Visit(U);
      if (Step == Next::Follow)
        Followed.insert(U.getUser());
      if (Step == Next::Stop || Followed.size() > Limit)
        return false;
    }
  }
  return true;
}

} // namespace allocfn::infer
