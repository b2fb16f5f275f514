#include "Analysis/Infer/Access.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace allocfn::infer {

constexpr unsigned MaskBits = 64;

/// Returns true if \p V ends in nothing but comparisons, as in a test of
/// alignment or the vectorizer's test for overlap.
static bool isOnlyCompared(const Value &V) {
  constexpr size_t MostValues = 16;
  SmallSetVector<const Value *, MostValues> Values;
  Values.insert(&V);
  for (size_t I = 0; I < Values.size(); ++I) {
    for (const User *U : Values[I]->users()) {
      if (isa<ICmpInst>(U))
        continue;
      if (!isa<BinaryOperator, CastInst>(U) || Values.size() == MostValues)
        return false;
      Values.insert(U);
    }
  }
  return true;
}

static void accessInBody(const ParameterUse &Use, const CallBase &Call,
                         Access &A) {
  A.Lost = Use.Lost || (Use.Returned && !A.FlowsOn && !isOnlyCompared(Call));
  A.Reads = Use.Reads;
  A.Writes = Use.Writes;
  for (unsigned I = 0; I < Call.arg_size() && I < MaskBits; ++I)
    if (Use.StoredInto >> I & 1)
      A.StoredAt.push_back(Call.getArgOperand(I));
}

static void accessByAttributes(const CallBase &Call, unsigned Index,
                               const Program &Whole, Access &A) {
  A.Writes = !Call.onlyReadsMemory() && !Call.onlyReadsMemory(Index);
  A.Reads = !Call.doesNotAccessMemory() && !Call.onlyWritesMemory(Index);
  bool Frees = A.Writes && !Call.hasFnAttr(Attribute::NoFree) &&
               !Call.paramHasAttr(Index, Attribute::NoFree);
  // Such a callee has only its result to put the pointer in, as strcpy does.
  bool OnlyReturns = (Call.onlyReadsMemory() && Call.doesNotThrow()) ||
                     (Whole.callsLibrary(Call) && Call.onlyAccessesArgMemory());
  bool Keeps = !Call.doesNotCapture(Index) &&
               !(OnlyReturns && (A.FlowsOn || isOnlyCompared(Call)));
  A.Lost = Frees || Keeps;
}

static void accessByCall(const CallBase &Call, const Use &U, const Flow &Body,
                         Access &A) {
  Intrinsic::ID Id = Call.getIntrinsicID();
  if (Id == Intrinsic::assume || Id == Intrinsic::objectsize)
    return;
  if (!Call.isArgOperand(&U)) {
    A.Lost = true;
    return;
  }
  unsigned Index = Call.getArgOperandNo(&U);
  const Effect *Heap = Body.Whole.effectOf(Call);
  const Behaviour *Callee = Body.Whole.behaviourOf(Call);
  if (Heap && Heap->Releases && Heap->Releases->Index == Index)
    A.Lost = true;
  else if (Call.isByValArgument(Index))
    A.Reads = true;
  else if (Callee && Index < Callee->Parameters.size())
    accessInBody(Callee->Parameters[Index], Call, A);
  else
    accessByAttributes(Call, Index, Body.Whole, A);
}

Access accessOf(const Use &U, const Flow &Body) {
  const auto &I = *cast<Instruction>(U.getUser());
  Access A;
  A.FlowsOn = Body.originOf(&I).Base == Body.originOf(U).Base ||
              isa<PHINode>(I) || (isa<SelectInst>(I) && U.getOperandNo() != 0);
  if (const auto *Call = dyn_cast<CallBase>(&I)) {
    accessByCall(*Call, U, Body, A);
  } else if (isa<LoadInst>(I)) {
    A.Dereferences = A.Reads = true;
  } else if (const auto *Store = dyn_cast<StoreInst>(&I)) {
    A.Dereferences = A.Writes =
        U.getOperandNo() == StoreInst::getPointerOperandIndex();
    if (!A.Writes)
      A.StoredAt.push_back(Store->getPointerOperand());
  } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I) &&
             U.getOperandNo() == 0) {
    A.Dereferences = A.Reads = A.Writes = true;
  } else if (isa<ReturnInst>(I)) {
    A.Returned = true;
  } else if (!A.FlowsOn && !isa<ICmpInst>(I)) {
    A.Lost = !isa<BinaryOperator, CastInst>(I) || !isOnlyCompared(I);
  }
  return A;
}

static ParameterUse useOf(const Argument &Parameter, const Flow &Body) {
  ParameterUse Total;
  SmallSetVector<const Value *, 16> Derived;
  Derived.insert(&Parameter);
  for (size_t I = 0; I < Derived.size() && !Total.Lost; ++I) {
    for (const Use &U : Derived[I]->uses()) {
      Access A = accessOf(U, Body);
      Total.Lost |= A.Lost;
      Total.Returned |= A.Returned;
      Total.Reads |= A.Reads;
      Total.Writes |= A.Writes;
      if (A.FlowsOn)
        Derived.insert(U.getUser());
      for (const Value *Address : A.StoredAt) {
        const auto *Holder = dyn_cast<Argument>(Body.originOf(Address).Base);
        if (Holder && Holder->getArgNo() < MaskBits)
          Total.StoredInto |= uint64_t{1} << Holder->getArgNo();
        else
          Total.Lost = true;
      }
    }
  }
  // Whoever has the pointer may do anything with the block.
  if (Total.Lost)
    return {true, true, true, true, 0};
  return Total;
}

/// Returns the `ret` instructions that can be reached, and notes any reset.
static SmallVector<const ReturnInst *, 2> walk(const Flow &Body, Behaviour &B) {
  SmallVector<const ReturnInst *, 2> Returns;
  SmallSetVector<const BasicBlock *, 16> Reached;
  Reached.insert(Body.blocks().front());
  for (size_t I = 0; I < Reached.size(); ++I) {
    const BasicBlock *Block = Reached[I];
    for (const Instruction &Next : *Block) {
      const auto *Call = dyn_cast<CallBase>(&Next);
      B.MayReset |= Call && Body.Whole.mayReset(*Call);
      if (isa<CallInst>(Next) && Body.Whole.neverReturns(*Call))
        break;
      if (const auto *Return = dyn_cast<ReturnInst>(&Next))
        Returns.push_back(Return);
      else if (Next.isTerminator())
        Reached.insert(succ_begin(Block), succ_end(Block));
    }
  }
  return Returns;
}

Behaviour summarize(const Flow &Body) {
  Behaviour B;
  for (const Argument &Parameter : Body.Of.F->args())
    B.Parameters.push_back(useOf(Parameter, Body));
  SmallVector<const ReturnInst *, 2> Returns = walk(Body, B);
  B.NeverReturns = Returns.empty();
  if (B.NeverReturns || !Body.Of.F->getReturnType()->isPointerTy())
    return B;

  B.ReturnsNull = all_of(Returns, [&](const ReturnInst *Return) {
    return Body.isNull(Return->getReturnValue());
  });
  const auto *First =
      dyn_cast<Argument>(Body.originOf(Returns[0]->getReturnValue()).Base);
  if (First && !First->hasPassPointeeByValueCopyAttr() &&
      all_of(Returns, [&](const ReturnInst *Return) {
        auto [Base, Offset] = Body.originOf(Return->getReturnValue());
        return Base == First && Offset == 0;
      }))
    B.Returns = First->getArgNo();
  return B;
}

} // namespace allocfn::infer
