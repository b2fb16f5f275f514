#include "Trace/RealAddresses.h"

#include "Config/Shipped.h"
#include "Recognizer/EntryView.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace allocfn::detail {
namespace {

/// Returns the global, parameter or call from which \p Address is reached.
const Value *startOfPath(const Value *Address) {
  for (unsigned Steps = 0; Steps < 16; ++Steps) {
    Address = Address->stripPointerCasts();
    if (const auto *Field = dyn_cast<GEPOperator>(Address)) {
      Address = Field->getPointerOperand();
    } else if (const auto *Load = dyn_cast<LoadInst>(Address)) {
      Address = Load->getPointerOperand();
    } else if (isa<AllocaInst>(Address)) {
      auto Store = find_if(Address->users(),
                           [](const User *U) { return isa<StoreInst>(U); });
      if (Store == Address->user_end())
        break;
      Address = Store->getOperand(0);
    }
  }
  return Address;
}

bool stepsBack(const GEPOperator &Step) {
  using namespace PatternMatch;
  return any_of(Step.indices(), [](Value *Index) {
    return match(Index, m_Negative()) || match(Index, m_Neg(m_Value()));
  });
}

/// What an entry's body, and the module's helpers, do with a block's address.
class AddressUses {
public:
  AddressUses(const Function &F, const HeapFunction &Own, const Recognizer &R)
      : Own(Own), R(R) {
    if (std::optional<unsigned> Index = Own.poolIndex())
      Pool = F.getArg(*Index);
    if (std::optional<Place> At = Own.releasedPlace())
      Copies.insert(F.getArg(At->Index));
    else
      for (const Instruction &I : instructions(F))
        if (std::optional<HeapCall> Inner = identifyInFamily(I))
          if (Inner->resultPlace())
            IsWrapper |= Copies.insert(&I);
    // Unoptimized IR passes each value through a variable.
    constexpr size_t MostCopies = 1024;
    for (size_t I = 0; I < std::min(Copies.size(), MostCopies); ++I)
      for (const Use &U : Copies[I]->uses())
        follow(U);
  }

  /// The block comes from, or goes to, another entry of the family.
  bool IsWrapper = false;
  /// It reads a header, compares the address or keeps it in the pool's books.
  bool Computes = false;

private:
  std::optional<HeapCall> identifyInFamily(const Value &V) const {
    std::optional<HeapCall> Heap = R.identify(V);
    if (Heap && is_contained(Own.families(), Heap->family()))
      return Heap;
    return std::nullopt;
  }

  void follow(const Use &U) {
    const User *By = U.getUser();
    if (const auto *Step = dyn_cast<GEPOperator>(By)) {
      Computes |= stepsBack(*Step);
      if (Step->hasAllZeroIndices())
        Copies.insert(By);
    } else if (isa<BitCastInst, PHINode, SelectInst>(By) ||
               (isa<LoadInst>(By) && isa<AllocaInst>(U.get()))) {
      Copies.insert(By);
    } else if (const auto *Store = dyn_cast<StoreInst>(By)) {
      if (U.getOperandNo() == 0)
        followStore(*Store->getPointerOperand());
    } else if (const auto *Test = dyn_cast<ICmpInst>(By)) {
      Computes |= Test->isRelational();
    } else if (const auto *Call = dyn_cast<CallBase>(By)) {
      if (Call->isArgOperand(&U) && !isa<AllocaInst>(U.get()))
        followCall(*Call, Call->getArgOperandNo(&U));
    } else {
      Computes |= isa<PtrToIntInst>(By);
    }
  }

  /// A constructor may store its block in itself, or link it to an argument.
  void followStore(const Value &Address) {
    if (isa<AllocaInst>(Address)) {
      Copies.insert(&Address);
      return;
    }
    const Value *Start = startOfPath(&Address);
    Computes |= Own.releasedPlace() ? !Copies.contains(Start)
                                    : Start == Pool || isa<GlobalValue>(Start);
  }

  void followCall(const CallBase &Call, unsigned Index) {
    const Function *Callee = Call.getCalledFunction();
    if (std::optional<HeapCall> Inner = identifyInFamily(Call))
      IsWrapper |= Inner->releasedPointer() == Call.getArgOperand(Index);
    else if (Callee && !Callee->isDeclaration() && Index < Callee->arg_size())
      Copies.insert(Callee->getArg(Index));
  }

  const HeapFunction &Own;
  const Recognizer &R;
  const Value *Pool = nullptr;
  /// The values that are the address, and the variables that hold it.
  SetVector<const Value *> Copies;
};

} // namespace

RealAddresses::RealAddresses(ArrayRef<Function *> Bodies, const Recognizer &R)
    : R(R) {
  for (const HeapFunction &Heap : R.allEntries()) {
    if (Heap.isMovable() && Heap.resultPlace())
      Made.insert(Heap.family());
    if (Heap.isMovable() && Heap.releasedPlace())
      Released.insert(Heap.family());
  }
  for (const Function *F : Bodies)
    if (std::optional<HeapFunction> Heap = R.identifyFunction(*F))
      if (hasTwins(*Heap) && needsReal(*F, *Heap))
        Inside.insert(F);
}

bool RealAddresses::hasTwins(const HeapFunction &Heap) const {
  return Made.contains(Heap.releasesFamily()) ||
         any_of(Heap.families(),
                [&](StringRef Family) { return Made.contains(Family); });
}

/// If only a family's allocators say `movable`, they say it for its frees too.
bool RealAddresses::isPromised(const HeapFunction &Heap) const {
  return Heap.isMovable() ||
         (Heap.releasedPlace() && !Released.contains(Heap.family()));
}

bool RealAddresses::areSeenByCallee(const HeapFunction &Heap) const {
  bool IsLibrarys = Heap.declaration().empty() || isShipped(*EntryView(Heap));
  return hasTwins(Heap) && (isPromised(Heap) || IsLibrarys);
}

bool RealAddresses::needsReal(const Function &F,
                              const HeapFunction &Heap) const {
  if (Heap.kind() == Kind::FreeAll || Heap.kind() == Kind::FreeSome)
    return true;
  AddressUses Uses(F, Heap, R);
  if (!isPromised(Heap))
    return Heap.releasedPlace() && Uses.Computes && !Uses.IsWrapper;
  // A realloc may compare its block with the pool's last, to grow it in place.
  return Uses.Computes || !Uses.IsWrapper || Heap.kind() == Kind::Realloc;
}

} // namespace allocfn::detail
