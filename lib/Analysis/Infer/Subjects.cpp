#include "Analysis/Infer/Subjects.h"

#include "Analysis/Infer/Formula.h"

#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace allocfn::infer {

/// Each one multiplies the states to explore.
constexpr size_t MostObjects = 8;

const Value *releasedBy(const CallBase &Call, const Effect &Does) {
  if (!Does.Releases || Does.Releases->Where != Place::In::Argument ||
      Does.Lives == Lifetime::Counted || Does.Of.Names.empty())
    return nullptr;
  return Call.getArgOperand(Does.Releases->Index);
}

/// Returns true if \p Call makes a block that can be followed from \p Where.
static bool allocatesIn(Place::In Where, const CallBase &Call,
                        const Effect *Does) {
  return Does && Does->Result && Does->Result->Where == Where &&
         !Does->Of.Names.empty() &&
         (Does->What == Kind::Alloc || releasedBy(Call, *Does)) &&
         (Where == Place::In::Return || Does->Failure != OnFailure::Unknown);
}

Subjects::Subjects(const Flow &Body) : Body(Body) {
  findSlots();
  for (const BasicBlock *Block : Body.blocks())
    if (const auto *Return = dyn_cast<ReturnInst>(Block->getTerminator());
        Return && Return->getReturnValue())
      trace(Return->getReturnValue(), true);

  bool Allocates = any_of(Objects, [](const Object &O) { return O.Does; });
  bool Frees = false;
  for (const BasicBlock *Block : Body.blocks()) {
    for (const Instruction &I : *Block) {
      const auto *Call = dyn_cast<CallBase>(&I);
      const Effect *Does = Call ? Body.Whole.effectOf(*Call) : nullptr;
      if (!Does || Does->What != Kind::Free)
        continue;
      if (const Value *Released = releasedBy(*Call, *Does)) {
        trace(Released, false);
        Frees = true;
      }
    }
  }
  Candidate =
      (Allocates || Frees) && !Objects.empty() && Objects.size() <= MostObjects;
}

void Subjects::findSlots() {
  DenseSet<const Value *> Spoiled;
  for (const BasicBlock *Block : Body.blocks()) {
    for (const Instruction &I : *Block) {
      for (const Use &U : I.operands()) {
        auto [Base, Offset] = Body.originOf(U);
        if (!isa<AllocaInst>(Base))
          continue;
        const auto *Call = dyn_cast<CallBase>(&I);
        const Effect *Does = Call ? Body.Whole.effectOf(*Call) : nullptr;
        const auto *Store = dyn_cast<StoreInst>(&I);
        bool Sets =
            Store ? U.getOperandNo() == 1 &&
                        Store->getValueOperand()->getType()->isPointerTy()
                  : Call && allocatesIn(Place::In::Pointee, *Call, Does) &&
                        Does->Result && U.getOperandNo() == Does->Result->Index;
        bool Harmless = (isa<LoadInst>(I) && I.getType()->isPointerTy()) ||
                        isa<BitCastInst>(I) || I.isLifetimeStartOrEnd();
        if (Offset != 0 || !(Sets || Harmless))
          Spoiled.insert(Base);
        else if (Sets)
          Slots[Base].push_back(&I);
      }
    }
  }
  for (const Value *Variable : Spoiled)
    Slots.erase(Variable);
}

const Value *Subjects::slotAt(const Value *Address) const {
  const Value *Base = Body.originOf(Address).Base;
  return Slots.count(Base) ? Base : nullptr;
}

void Subjects::trace(const Value *Root, bool Returned) {
  size_t Next = Slice.size();
  Slice.insert(Body.originOf(Root).Base);
  for (; Next < Slice.size(); ++Next)
    visit(Slice[Next], Returned);
}

void Subjects::visit(const Value *Base, bool Returned) {
  auto Follow = [&](const Value *V) { Slice.insert(Body.originOf(V).Base); };
  if (const auto *Parameter = dyn_cast<Argument>(Base)) {
    if (!Parameter->hasPointeeInMemoryValueAttr())
      Objects.push_back({Parameter, nullptr, {}, {}});
  } else if (const auto *Phi = dyn_cast<PHINode>(Base)) {
    for_each(Phi->incoming_values(), Follow);
  } else if (const auto *Select = dyn_cast<SelectInst>(Base)) {
    Follow(Select->getTrueValue());
    Follow(Select->getFalseValue());
  } else if (const auto *Load = dyn_cast<LoadInst>(Base)) {
    if (const Value *Slot = slotAt(Load->getPointerOperand()))
      Slice.insert(Slot);
  } else if (auto Slot = Slots.find(Base); Slot != Slots.end()) {
    for (const Instruction *Setter : Slot->second) {
      if (const auto *Store = dyn_cast<StoreInst>(Setter))
        Follow(Store->getValueOperand());
      else if (const auto &Call = *cast<CallBase>(Setter); Returned)
        addBlock(Call, *Body.Whole.effectOf(Call));
    }
  } else if (const auto *Call = dyn_cast<CallBase>(Base); Call && Returned) {
    const Effect *Does = Body.Whole.effectOf(*Call);
    if (allocatesIn(Place::In::Return, *Call, Does))
      addBlock(*Call, *Does);
  }
}

void Subjects::addBlock(const CallBase &Call, const Effect &Does) {
  Objects.push_back({&Call, &Does, restate(Does.Size, Call, Body), {}});
  if (const Value *Released = releasedBy(Call, Does))
    Slice.insert(Body.originOf(Released).Base);

  // A wrapper may test the operand itself, or the parameters it is made of.
  auto AddFactors = [&](const Formula &Size, auto ArgumentAt) {
    using Op = Step::Op;
    if (any_of(Size, [](Step S) {
          return S.Operation == Op::Add || S.Operation == Op::Shl;
        }))
      return;
    for (const Step &S : Size)
      if (S.Operation == Op::UnsignedArgument ||
          S.Operation == Op::SignedArgument)
        Objects.back().Factors.push_back(ArgumentAt(S.Value));
  };
  AddFactors(Does.Size, [&](unsigned I) { return Call.getArgOperand(I); });
  AddFactors(Objects.back().Size,
             [&](unsigned I) { return Body.Of.F->getArg(I); });
}

bool Subjects::isFactorOfSize(const Value *V) const {
  return any_of(Objects, [](const Object &O) { return O.Does; }) &&
         all_of(Objects, [&](const Object &O) {
           return !O.Does || is_contained(O.Factors, V);
         });
}

std::optional<unsigned> Subjects::indexOf(const Value *Source) const {
  for (unsigned I = 0; I < Objects.size(); ++I)
    if (Objects[I].Source == Source)
      return I;
  return std::nullopt;
}

} // namespace allocfn::infer
