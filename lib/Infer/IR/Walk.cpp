#include "Infer/IR/Walk.h"

#include "Support/Compat.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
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
  // normalize has put the returns last.
  auto First = F.end();
  while (First != F.begin() && isa<ReturnInst>(std::prev(First)->back()))
    --First;
  for (const BasicBlock &Block : make_range(First, F.end()))
    for (const Use &Result : Block.back().operands())
      follow(Result);
}

void BackwardWalk::run(function_ref<void(const Value &)> Visit) {
  while (Visited < Reached.size()) {
    const Value *V = Reached.begin()[Visited++].first;
    ArrayRef<Use> Inputs;
    if (isa<Operator>(V) && !isPastLimit())
      Inputs = inputsOf(*cast<User>(V), Steps);
    // Each caller of a function may ask about the one phi of its huge switch.
    if (Inputs.size() / 2 > Limit) {
      Inputs = {};
      Limit = 0;
    }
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

bool hasTooManyInputs(const Value &V) {
  BackwardWalk Walk(Through::Arithmetic);
  Walk.follow(&V);
  Walk.sources();
  return Walk.isPastLimit();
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

std::pair<const Value *, int64_t> baseOf(const Value &Address,
                                         const Instruction &In) {
  const DataLayout &Layout = In.getModule()->getDataLayout();
  APInt Bytes(Layout.getIndexTypeSizeInBits(Address.getType()), 0);
  const Value *Base =
      Address.stripAndAccumulateConstantOffsets(Layout, Bytes, true);
  return {Base, Bytes.getSExtValue()};
}

LoweredCount countLoweredBy(const Instruction &I) {
  if (const auto *Atomic = dyn_cast<AtomicRMWInst>(&I)) {
    const auto *Step = dyn_cast<ConstantInt>(Atomic->getValOperand());
    bool Adds = Atomic->getOperation() == AtomicRMWInst::Add;
    bool Lowers = Adds ? !Step || Step->isNegative()
                       : Atomic->getOperation() == AtomicRMWInst::Sub;
    return Lowers ? LoweredCount{I.getOperand(0), true} : LoweredCount();
  }
  if (const auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I))
    return Swap->getNewValOperand()->getType()->isIntegerTy()
               ? LoweredCount{I.getOperand(0), true}
               : LoweredCount();
  if (!isa<StoreInst>(I) || !I.getOperand(0)->getType()->isIntegerTy())
    return {};
  // A short is widened first, and a bit-field is shifted and masked.
  constexpr size_t MostValues = 24;
  BackwardWalk Walk(Through::Arithmetic, MostValues);
  Walk.follow(I.getOperand(0));
  if (none_of(Walk.sources(), [&](const Value *V) {
        return isa<LoadInst>(V) &&
               isSameValue(cast<LoadInst>(V)->getOperand(0), I.getOperand(1));
      }))
    return {};
  LoweredCount Found;
  for (const Value *V : Walk.reached()) {
    const auto *Op = dyn_cast<BinaryOperator>(V);
    const auto *Step = Op ? dyn_cast<ConstantInt>(Op->getOperand(1)) : nullptr;
    bool Adds = Step && Op->getOpcode() == Instruction::Add;
    // In a bit-field, LLVM 18 writes -1 as `(n + mask) & mask`.
    bool AddsMask = Adds && !Step->isOne() && Step->getValue().isMask() &&
                    all_of(Op->users(), [&](const User *By) {
                      return Operator::getOpcode(By) == Instruction::And &&
                             By->getOperand(1) == Step;
                    });
    if (Op && (Op->getOpcode() == Instruction::Sub || AddsMask ||
               (Adds && Step->isNegative()))) {
      Found.Address = I.getOperand(1);
      Found.IsByOne |= AddsMask || (Step && Step->getValue().abs().isOne());
    }
  }
  return Found;
}

bool isFlag(const Argument &Parameter) {
  return !Parameter.getType()->isPointerTy() &&
         walkUses(Parameter, [](const Use &U) {
           const User *By = U.getUser();
           if (isa<CastInst>(By))
             return Next::Follow;
           bool Chooses = isa<ICmpInst>(By)
                              ? isa<Constant>(By->getOperand(1))
                              : (compat::isBranch(*By) ||
                                 isa<SwitchInst, SelectInst>(By)) &&
                                    U.getOperandNo() == 0;
           return Chooses ? Next::Skip : Next::Stop;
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

bool walkBack(const Instruction &At,
              function_ref<Next(const Instruction &)> Visit) {
  constexpr size_t MostInstructions = 2048;
  SetVector<const Instruction *> Earlier;
  auto AddBefore = [&](const Instruction &I) {
    if (I.getPrevNode())
      Earlier.insert(I.getPrevNode());
    else
      for (const BasicBlock *Before : predecessors(I.getParent()))
        Earlier.insert(Before->getTerminator());
  };
  AddBefore(At);
  for (size_t N = 0; N < Earlier.size(); ++N) {
    Next Step = N == MostInstructions ? Next::Stop : Visit(*Earlier[N]);
    if (Step == Next::Stop)
      return false;
    if (Step == Next::Follow)
      AddBefore(*Earlier[N]);
  }
  return true;
}

} // namespace allocfn::infer
