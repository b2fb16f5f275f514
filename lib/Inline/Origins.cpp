#include "Inline/Origins.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace allocfn::detail {
namespace {

/// A work list that takes each value once.
class PendingValues {
public:
  void add(const Value *V) {
    if (Seen.insert(V).second)
      Pending.push_back(V);
  }
  bool empty() const { return Pending.empty(); }
  const Value &take() { return *Pending.pop_back_val(); }

private:
  SmallPtrSet<const Value *, 16> Seen;
  SmallVector<const Value *, 16> Pending;
};

class OriginWalk {
public:
  OriginWalk(const Function &F, Outlet Out,
             function_ref<bool(const CallBase &)> Allocates)
      : F(F), Out(Out), Allocates(Allocates) {}

  Origins run() {
    if (Out)
      Addresses.add(F.getArg(*Out));
    else
      for (const BasicBlock &Block : F)
        if (const auto *Return = dyn_cast<ReturnInst>(Block.getTerminator()))
          addOperands(*Return);
    while (!Values.empty() || !Addresses.empty()) {
      if (!Values.empty())
        visitValue(Values.take());
      else
        for (const Use &U : Addresses.take().uses())
          visitUseOfAddress(U);
    }
    return std::move(Found);
  }

private:
  void addValue(const Value *V) {
    const Type &T = *V->getType();
    if (T.isPtrOrPtrVectorTy() || T.isAggregateType() ||
        T.isIntegerTy(F.getParent()->getDataLayout().getPointerSizeInBits()))
      Values.add(V);
  }

  void addOperands(const User &U) {
    for (const Value *Operand : U.operands())
      addValue(Operand);
  }

  void addContents(const Value *Address) {
    const Value *Object = getUnderlyingObject(Address);
    if (isa<AllocaInst>(Object))
      Addresses.add(Object);
    else
      Found.HasHeldMemory = true;
  }

  void addCall(const CallBase &Call, Outlet Through) {
    if (!isa<IntrinsicInst>(Call) && !Call.isInlineAsm())
      Found.Calls.emplace_back(&Call, Through);
    if (!Allocates(Call))
      for (const Value *Operand : Call.args())
        if (Operand->getType()->isPointerTy())
          Values.add(Operand);
  }

  void visitValue(const Value &V) {
    if (const auto *Parameter = dyn_cast<Argument>(&V))
      Found.HasArgument |=
          V.getType()->isPointerTy() && Out != Parameter->getArgNo();
    else if (const auto *Call = dyn_cast<CallBase>(&V))
      addCall(*Call, std::nullopt);
    else if (isa<AllocaInst>(V))
      Addresses.add(&V);
    else if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(V))
      addContents(cast<Instruction>(V).getOperand(0));
    else if (const auto *Offset = dyn_cast<GetElementPtrInst>(&V))
      addValue(Offset->getPointerOperand());
    else if (const auto *I = dyn_cast<Instruction>(&V))
      addOperands(*I);
  }

  void visitUseOfAddress(const Use &U) {
    const User *By = U.getUser();
    if (isa<GetElementPtrInst, CastInst, PHINode, SelectInst>(By)) {
      Addresses.add(By);
    } else if (const auto *Store = dyn_cast<StoreInst>(By)) {
      if (U.getOperandNo() == StoreInst::getPointerOperandIndex())
        addValue(Store->getValueOperand());
      else
        addReloads(*Store->getPointerOperand());
    } else if (const auto *Copy = dyn_cast<MemTransferInst>(By)) {
      if (&U == &Copy->getRawDestUse())
        addContents(Copy->getRawSource());
    } else if (const auto *Call = dyn_cast<CallBase>(By)) {
      if (Call->isArgOperand(&U))
        addCall(*Call, Call->getArgOperandNo(&U));
    }
  }

  /// Unoptimized code keeps each address in a variable.
  void addReloads(const Value &Variable) {
    if (isa<AllocaInst>(Variable) && Reloaded.insert(&Variable).second)
      for (const User *By : Variable.users())
        if (isa<LoadInst>(By))
          Addresses.add(By);
  }

  const Function &F;
  Outlet Out;
  function_ref<bool(const CallBase &)> Allocates;
  /// What may be the pointer, and the addresses of what may hold it.
  PendingValues Values, Addresses;
  SmallPtrSet<const Value *, 4> Reloaded;
  Origins Found;
};

} // namespace

Origins findOrigins(const Function &F, Outlet Out,
                    function_ref<bool(const CallBase &)> Allocates) {
  return OriginWalk(F, Out, Allocates).run();
}

} // namespace allocfn::detail
