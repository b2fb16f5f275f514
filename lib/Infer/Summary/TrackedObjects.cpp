#include "Infer/Summary/TrackedObjects.h"

#include "Infer/Summary/Formulas.h"
#include "Infer/Summary/PointerUses.h"

#include "llvm/IR/IntrinsicInst.h"

namespace allocfn::infer {

// Each of these multiplies the states to explore.
constexpr size_t MostObjects = 8;
constexpr size_t MostFields = 8;
constexpr size_t MostTestedParameters = 4;

/// Each site is looked up in a list.
constexpr size_t MostSites = 256;

/// A function of no more basic blocks than this is cheap to explore.
constexpr size_t SmallFunction = 12;

/// Returns true for a helper such as `require(p != NULL)` or `is_valid(p)`.
static bool isCheck(const PointerOrigins &Origins) {
  return Origins.blocks().size() <= SmallFunction &&
         any_of(Origins.blocks(), [&](const BasicBlock *Block) {
           return any_of(*Block, [&](const Instruction &I) {
             if (const auto *Call = dyn_cast<CallBase>(&I))
               return Origins.Whole.neverReturns(*Call);
             return isa<ReturnInst>(I) && I.getNumOperands() == 1 &&
                    (isa<ZExtInst>(I.getOperand(0)) ||
                     I.getOperand(0)->getType()->isIntegerTy(1));
           });
         });
}

TrackedObjects::TrackedObjects(const PointerOrigins &Origins, Table For,
                               Tests Level)
    : Origins(Origins), For(For) {
  for (const BasicBlock *Block : Origins.blocks())
    if (const auto *Return = dyn_cast<ReturnInst>(Block->getTerminator());
        Return && Return->getReturnValue())
      follow(Return->getReturnValue());
  if (For == Table::WithFields)
    for (const Argument &Parameter : Origins.F.args())
      followParameterFields(Parameter);
  drain();
  FindsSites = false;
  Releases = followReleases();

  bool IsOnHeap =
      For == Table::WithFields
          ? any_of(Inputs,
                   [](const Input &In) { return In.Field && !In.OnlyTested; })
          : !Sites.empty() || (Releases && !Inputs.empty());
  SitesShareObject =
      size() > MostObjects && Sites.size() > 1 && Sites.size() <= MostSites;
  if (size() > MostObjects || Fields.size() > MostFields) {
    Refused.Why = Refusal::Cause::TooManyObjects;
  } else if (IsOnHeap || (For == Table::General && isCheck(Origins))) {
    addTestedParameters(Level);
    addTestedFields();
    IsOnHeap |= !Inputs.empty();
  }
  if (!IsOnHeap)
    Refused.Why = Refusal::Cause::NothingOnHeap;
}

bool TrackedObjects::isPointer(unsigned Input) const {
  const infer::Input &In = Inputs[Input];
  return !In.Test && !In.NumberBytes &&
         Origins.F.getArg(In.Parameter)->getType()->isPointerTy();
}

void TrackedObjects::follow(const Value *V) {
  Slice.follow(Origins.originOf(V).Base);
}

void TrackedObjects::drain() {
  Slice.run([&](const Value &V) { visit(V); });
  while (VisitedFields < Fields.size() && Fields.size() <= MostFields) {
    visitField(Fields[VisitedFields++]);
    Slice.run([&](const Value &V) { visit(V); });
  }
}

void TrackedObjects::visit(const Value &V) {
  if (const NewBlock *Taken = Origins.Whole.effectsOf(V).Becomes;
      Taken && FindsSites) {
    Sites.push_back(cast<Instruction>(&V));
    MayBeReset |= Taken->Resettable;
  } else if (Origins.originOf(&V).Base != &V) {
    follow(&V);
  } else if (const auto *Parameter = dyn_cast<Argument>(&V)) {
    if (!Parameter->hasPointeeInMemoryValueAttr())
      Inputs.push_back({Parameter->getArgNo()});
  } else if (isa<LoadInst>(V) && V.getType()->isPointerTy()) {
    followField(cast<LoadInst>(V).getPointerOperand(), 0);
  } else if (const auto *Call = dyn_cast<CallBase>(&V)) {
    followCall(*Call, std::nullopt);
  }
}

bool TrackedObjects::isPrivate(const Value *Holder) const {
  const auto *Parameter = dyn_cast<Argument>(Holder);
  if (Parameter ? For == Table::General || !Holder->getType()->isPointerTy() ||
                      (Parameter->hasPointeeInMemoryValueAttr() &&
                       !Parameter->hasStructRetAttr())
                : !isa<AllocaInst>(Holder))
    return false;
  auto [Found, New] = Private.try_emplace(Holder);
  if (New) {
    PointerUse Use = usesOf(*Holder, Origins);
    Found->second =
        !Use.Escapes && !Use.Returned && !Use.Merged && Use.StoredInto == 0;
  }
  return Found->second;
}

/// A callee's cases hold only if it has one way to each field.
bool TrackedObjects::isOnlyWay(const CallBase &Call, unsigned Parameter) const {
  const Value *Holder = Origins.originOf(Call.getArgOperand(Parameter)).Base;
  return count_if(Call.operands(), [&](const Value *Other) {
           return Origins.originOf(Other).Base == Holder;
         }) == 1;
}

const CaseTable *TrackedObjects::casesOf(const CallBase &Call) const {
  const Summary *Callee = Origins.Whole.summaryOf(Call);
  if (!Callee)
    return nullptr;
  auto Holds = [&](const Input &In) {
    return !In.Field ||
           (isPrivate(
                Origins.originOf(Call.getArgOperand(In.Parameter)).Base) &&
            isOnlyWay(Call, In.Parameter));
  };
  const CaseTable &Best = !Callee->WithFields.Cases.empty() &&
                                  all_of(Callee->WithFields.Inputs, Holds)
                              ? Callee->WithFields
                              : Callee->General;
  return Best.Cases.empty() ? nullptr : &Best;
}

void TrackedObjects::followField(const Value *Address, int64_t Further,
                                 unsigned NumberBytes) {
  auto [Holder, Start] = Origins.originOf(Address);
  std::optional<int64_t> Offset = addOffsets(Start, Further);
  if (!Offset || fieldAt(Address, Further, NumberBytes) || !isPrivate(Holder))
    return;
  Fields.push_back({Holder, *Offset, NumberBytes});
  if (const auto *Parameter = dyn_cast<Argument>(Holder))
    Inputs.push_back({Parameter->getArgNo(), Offset, NumberBytes, std::nullopt,
                      /*OnlyTested=*/NumberBytes != 0});
}

/// Returns the uses of \p Holder, and of the addresses at a known offset in it.
static SmallVector<const Use *, 8> usesWithin(const Value &Holder,
                                              const PointerOrigins &Origins) {
  SmallVector<const Use *, 8> All;
  walkUses(Holder, [&](const Use &U) {
    All.push_back(&U);
    auto [Base, Offset] = Origins.originOf(U.getUser());
    return Base == &Holder && Offset ? Next::Follow : Next::Skip;
  });
  return All;
}

/// Follows the fields that a builder's constructor sets to constants.
void TrackedObjects::followInitialized(const Use &Address) {
  constexpr uint64_t MostWords = 6;
  const DataLayout &Layout = Origins.layout();
  const auto *Store = dyn_cast<StoreInst>(Address.getUser());
  const auto *Fill = dyn_cast<MemIntrinsic>(Address.getUser());
  const auto *Stored =
      Store ? dyn_cast<Constant>(Store->getValueOperand()) : nullptr;
  const auto *Length =
      Fill ? dyn_cast<ConstantInt>(Fill->getLength()) : nullptr;
  if (Stored && Stored->getType()->isPointerTy())
    followField(Address, 0);
  else if (Stored && Stored->isNullValue() && Stored->getType()->isIntegerTy())
    followField(Address, 0, Layout.getTypeStoreSize(Stored->getType()));
  else if (Length && Address.getOperandNo() == 0 &&
           isa<Constant>(Fill->getArgOperand(1)))
    for (uint64_t Word = 0;
         Word < std::min(MostWords,
                         Length->getLimitedValue() / Layout.getPointerSize());
         ++Word)
      followField(Address, Word * Layout.getPointerSize());
}

/// Follows the pointers in \p Parameter that a new block may replace. A small
/// function may also just use one, which then need not escape.
void TrackedObjects::followParameterFields(const Argument &Parameter) {
  if (!isPrivate(&Parameter))
    return;
  for (const Use *U : usesWithin(Parameter, Origins)) {
    const User *By = U->getUser();
    if (Origins.blocks().size() == 1)
      followInitialized(*U);
    if (const auto *Call = dyn_cast<CallBase>(By)) {
      if (const CaseTable *Callee = casesOf(*Call))
        for (const Input &In : Callee->Inputs)
          if (In.Field && !In.OnlyTested && In.Parameter == U->getOperandNo())
            followInput(*Call, In);
    } else if (isa<StoreInst>(By)) {
      const Value *Stored = Origins.originOf(By->getOperand(0)).Base;
      if (Stored->getType()->isPointerTy() && isa<Instruction>(Stored))
        followField(U->get(), 0);
    } else if (isa<LoadInst>(By) && By->getType()->isPointerTy() &&
               Origins.blocks().size() <= SmallFunction) {
      followField(U->get(), 0);
    }
  }
}

/// Follows whatever may be put in the field.
void TrackedObjects::visitField(Field F) {
  for (const Use *U : usesWithin(*F.Holder, Origins)) {
    int64_t Offset = Origins.originOf(U->get()).Offset.value_or(0);
    const auto *Store = dyn_cast<StoreInst>(U->getUser());
    const auto *Call = dyn_cast<CallBase>(U->getUser());
    if (Store && Offset == F.Offset)
      follow(Store->getValueOperand());
    else if (Call && Call->isArgOperand(U))
      followCall(*Call, Input{Call->getArgOperandNo(U), F.Offset - Offset});
  }
}

void TrackedObjects::followInput(const CallBase &Call, const Input &In) {
  if (In.Field)
    followField(Call.getArgOperand(In.Parameter), *In.Field, In.NumberBytes);
  else
    follow(Call.getArgOperand(In.Parameter));
}

/// Follows what the callee puts in the field \p Through, or else returns.
void TrackedObjects::followCall(const CallBase &Call,
                                std::optional<Input> Through) {
  const CaseTable *Callee = casesOf(Call);
  std::optional<unsigned> Index;
  if (Callee && Through)
    Index = Callee->indexOf(*Through);
  if (!Callee || (Through && !Index))
    return;
  for (const Case &C : Callee->Cases) {
    const AbstractValue &Given = Index ? C.Fields[*Index] : C.Result;
    if (!Given.isAddress())
      continue;
    const ObjectState &Object = C.Objects[Given.Object];
    if (!Object.Block) {
      followInput(Call, Callee->Inputs[Given.Object]);
    } else if (FindsSites) {
      addSite(Call, *Callee);
      if (Object.MadeFrom)
        followInput(Call, Callee->Inputs[*Object.MadeFrom]);
    }
  }
}

/// Returns true if the function releases anything.
bool TrackedObjects::followReleases() {
  bool Found = false;
  for (const BasicBlock *Block : Origins.blocks()) {
    for (const Instruction &I : *Block) {
      if (Origins.Whole.effectsOf(I).Puts) {
        follow(I.getOperand(0));
        Found = true;
      }
      const auto *Call = dyn_cast<CallBase>(&I);
      const CaseTable *Callee = Call ? casesOf(*Call) : nullptr;
      for (size_t N = 0; Callee && N < Callee->Inputs.size(); ++N) {
        if (any_of(Callee->Cases,
                   [&](const Case &C) { return C.Objects[N].Released; })) {
          followInput(*Call, Callee->Inputs[N]);
          const Value *Released =
              Call->getArgOperand(Callee->Inputs[N].Parameter);
          GrowsField |=
              Callee->makesBlocks() &&
              (Callee->Inputs[N].Field || !isa<Argument, Constant>(Released));
          Found = true;
        }
      }
    }
  }
  drain();
  return Found;
}

/// Returns the parameters that each make \p Bytes 0 by being 0.
static SmallVector<unsigned, 2> factorsOf(Formula Bytes) {
  SmallVector<unsigned, 2> Factors;
  for (Step S : Bytes)
    if (detail::isIntegerArgument(S) &&
        presenceOf(Bytes, [&](unsigned N) {
          return N == S.Value ? Presence::Zero : Presence::Undecided;
        }) == Presence::Zero)
      Factors.push_back(S.Value);
  return Factors;
}

void TrackedObjects::addSite(const CallBase &Call, const CaseTable &Callee) {
  if (Sites.size() > MostSites || is_contained(Sites, &Call))
    return;
  Sites.push_back(&Call);
  MayBeReset |= any_of(Callee.Cases, [](const Case &C) {
    return C.block() && C.block()->Block->Resettable;
  });
  // A wrapper may test the operand itself, or the parameters it is made of.
  for (const Case &C : Callee.Cases) {
    Formula Size = C.block() ? C.block()->Block->Facts.Size : Formula();
    for (unsigned N : factorsOf(Size))
      SizeOperands.push_back(Call.getArgOperand(N));
    for (unsigned N : factorsOf(restateAsBound(Size, Call, Origins)))
      SizeOperands.push_back(Origins.F.getArg(N));
  }
}

void TrackedObjects::addTestedParameters(Tests Level) {
  size_t Most = Inputs.size() + MostTestedParameters;
  auto Add = [&](const Input &In) {
    if (Inputs.size() < Most && !is_contained(Inputs, In))
      Inputs.push_back(In);
  };
  const Function &F = *Origins.Body.F;
  for (const Argument &Parameter : F.args())
    if (Level != Tests::None && isSizeOperand(&Parameter))
      Add({Parameter.getArgNo(), std::nullopt, 0, std::nullopt, true});
  for (const Argument &Parameter : F.args())
    if (Level == Tests::All && !Parameter.hasPointeeInMemoryValueAttr())
      for_each(findTests(Parameter, Origins.Whole), Add);
}

/// A capacity of 0 may say that the pointer beside it is not on the heap.
void TrackedObjects::addTestedFields() {
  SmallSetVector<const Value *, 2> Holders;
  for (const Field &F : Fields)
    Holders.insert(F.Holder);
  for (const Value *Holder : Holders) {
    for (const Use *U : usesWithin(*Holder, Origins)) {
      const User *By = U->getUser();
      if (Fields.size() >= MostFields)
        return;
      if (isa<LoadInst>(By) && By->getType()->isIntegerTy() &&
          isTestedForZero(*By))
        followField(U->get(), 0,
                    Origins.layout().getTypeStoreSize(By->getType()));
      else if (const auto *Call = dyn_cast<CallBase>(By))
        if (const CaseTable *Callee = casesOf(*Call))
          for (const Input &In : Callee->Inputs)
            if (In.NumberBytes && In.Parameter == U->getOperandNo())
              followInput(*Call, In);
    }
  }
}

std::optional<unsigned> TrackedObjects::fieldAt(const Value *Address,
                                                int64_t Further,
                                                unsigned NumberBytes) const {
  if (Fields.empty())
    return std::nullopt;
  Origin From = Origins.originOf(Address);
  for (unsigned I = 0; I < Fields.size(); ++I)
    if (Fields[I].Holder == From.Base && Fields[I].NumberBytes == NumberBytes &&
        Fields[I].Offset == addOffsets(From.Offset, Further))
      return I;
  return std::nullopt;
}

std::optional<unsigned> TrackedObjects::fieldFor(const CallBase &Call,
                                                 const Input &In) const {
  if (!In.Field || !isOnlyWay(Call, In.Parameter))
    return std::nullopt;
  return fieldAt(Call.getArgOperand(In.Parameter), *In.Field, In.NumberBytes);
}

} // namespace allocfn::infer
