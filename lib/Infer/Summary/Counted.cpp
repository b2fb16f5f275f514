// Finds the blocks that have a reference count. In
//
//   void drop(struct sheet *s) { if (--s->holders == 0) free(s); }
//
// a free depends on a test of a number that is lowered beside it. Such a drop
// has no entry, so to call the lifetime of a `struct sheet` manual would make
// every correct use a leak. A wrong guess here only makes a lifetime unknown.

#include "Infer/Summary/Classify.h"

#include "Infer/IR/LinearSum.h"
#include "Infer/IR/Walk.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace allocfn::infer {

namespace {

/// How many helpers deep a count, a free or a constructor is followed.
constexpr unsigned MostHelpers = 4;

std::pair<const Value *, int64_t> baseOf(const Value &Address,
                                         const Instruction &In) {
  const DataLayout &Layout = In.getModule()->getDataLayout();
  APInt Bytes(Layout.getIndexTypeSizeInBits(Address.getType()), 0);
  const Value *Base =
      Address.stripAndAccumulateConstantOffsets(Layout, Bytes, true);
  return {Base, Bytes.getSExtValue()};
}

/// Returns the outermost struct that \p Address is seen to be in.
std::optional<Location> structAt(const Value &Address, const Instruction &In,
                                 const Program &Whole) {
  LocationPath Path =
      getLoadStorePointerOperand(&In) == &Address
          ? Whole.Code.pathOf(In)
          : Whole.Code.locatorFor(*In.getModule()).pathAt(Address, 0);
  if (Path.empty() || Path.front().Where != Location::Kind::Field)
    return std::nullopt;
  return Path.front().owner();
}

struct Decrement {
  /// A store, an atomic operation, or a call of a helper that has one.
  const Instruction *At;
  const Value *Object;
  int64_t Offset;
  std::optional<Location> Type;
};

/// Returns the address of the count that \p I lowers, or null.
const Value *countLoweredBy(const Instruction &I) {
  if (const auto *Atomic = dyn_cast<AtomicRMWInst>(&I)) {
    const auto *Step = dyn_cast<ConstantInt>(Atomic->getValOperand());
    bool Adds = Atomic->getOperation() == AtomicRMWInst::Add;
    bool Lowers = Adds ? !Step || Step->isNegative()
                       : Atomic->getOperation() == AtomicRMWInst::Sub;
    return Lowers ? Atomic->getPointerOperand() : nullptr;
  }
  if (!isa<StoreInst>(I))
    return nullptr;
  // C widens a short before it subtracts.
  auto Uncast = [](const Value *V) {
    return V && isa<TruncInst, ZExtInst, SExtInst>(V)
               ? cast<User>(V)->getOperand(0)
               : V;
  };
  const auto *Old = dyn_cast_or_null<LoadInst>(
      Uncast(beforeAdding(-1, *Uncast(I.getOperand(0)))));
  return Old && isSameValue(Old->getPointerOperand(), I.getOperand(1))
             ? I.getOperand(1)
             : nullptr;
}

std::vector<Decrement> findDecrements(const Program &Whole) {
  std::vector<Decrement> All;
  for (const Definition &D : Whole.definitions())
    if (D.hasBody())
      for (const Instruction &I : instructions(*D.F))
        if (const Value *Count = countLoweredBy(I)) {
          auto [Object, Offset] = baseOf(*Count, I);
          All.push_back({&I, Object, Offset, structAt(*Count, I, Whole)});
        }
  // A helper that returns what is left lowers the count for its callers.
  DenseSet<const Value *> Seen;
  for (size_t Depth = 0, Start = 0; Depth < MostHelpers; ++Depth)
    for (size_t End = All.size(); Start < End; ++Start) {
      Decrement Inner = All[Start];
      const auto *Parameter = dyn_cast<Argument>(Inner.Object);
      if (!Parameter ||
          !Parameter->getParent()->getReturnType()->isIntegerTy() ||
          !Seen.insert(Parameter).second)
        continue;
      for (InstructionId Id :
           Whole.Index.callsOf(Whole.Code.idOf(*Parameter->getParent()))) {
        const Instruction &Call = Whole.Code[Id];
        const Value &Given = *Call.getOperand(Parameter->getArgNo());
        auto [Object, Offset] = baseOf(Given, Call);
        std::optional<Location> Outer = structAt(Given, Call, Whole);
        All.push_back(
            {&Call, Object, Offset + Inner.Offset, Outer ? Outer : Inner.Type});
      }
    }
  return All;
}

/// Returns true if \p V says whether the count is 0 or 1.
bool testsCount(const Value &V, const Decrement &Count) {
  bool Found = false;
  constexpr size_t MostValues = 16;
  BackwardWalk Walk(Through::Arithmetic, MostValues);
  Walk.follow(&V);
  Walk.run([&](const Value &Source) {
    const auto *Load = dyn_cast<LoadInst>(&Source);
    auto [Object, Offset] = Load ? baseOf(*Load->getPointerOperand(), *Load)
                                 : std::pair<const Value *, int64_t>();
    Found |= &Source == Count.At || (Load && Offset == Count.Offset &&
                                     isSameValue(Object, Count.Object));
    const auto *Test = dyn_cast<ICmpInst>(&Source);
    const auto *Bound =
        Test ? dyn_cast<ConstantInt>(Test->getOperand(1)) : nullptr;
    if ((Bound && Bound->getValue().abs().ule(2)) || isa<IntrinsicInst>(Source))
      Walk.follow(cast<User>(Source).getOperand(0));
  });
  return Found;
}

using BlockList = SmallSetVector<const BasicBlock *, 8>;

/// Returns \p Start and the nearest basic blocks after it.
BlockList blocksFrom(const BasicBlock *Start, size_t Most) {
  BlockList All;
  All.insert(Start);
  for (size_t I = 0; I < All.size() && All.size() < Most; ++I)
    All.insert(succ_begin(All[I]), succ_end(All[I]));
  return All;
}

/// Returns the calls that only one outcome of a test of the count leads to, or
/// that are given that outcome.
SmallVector<const CallBase *, 4> callsThatDependOn(const Decrement &Count) {
  constexpr size_t Near = 8, Far = 48;
  BlockList Tests = blocksFrom(Count.At->getParent(), Near);
  const BasicBlock *Before = Count.At->getParent();
  for (size_t N = 0; N < Near && (Before = Before->getSinglePredecessor()); ++N)
    Tests.insert(Before);
  SmallVector<const CallBase *, 4> All;
  auto IsOutcome = [&](const Value *V) {
    return V->getType()->isIntegerTy() && testsCount(*V, Count);
  };
  for (const BasicBlock *Block : Tests) {
    for (const Instruction &I : *Block)
      if (const auto *Call = dyn_cast<CallBase>(&I);
          Call && any_of(Call->args(), IsOutcome))
        All.push_back(Call);
    const Instruction &Last = *Block->getTerminator();
    if (Last.getNumSuccessors() != 2 || !IsOutcome(Last.getOperand(0)))
      continue;
    BlockList Sides[] = {blocksFrom(Last.getSuccessor(0), Far),
                         blocksFrom(Last.getSuccessor(1), Far)};
    for (bool Side : {false, true})
      for (const BasicBlock *Next : Sides[Side])
        if (!Sides[!Side].count(Next) || Next->getSinglePredecessor() == Block)
          for (const Instruction &I : *Next)
            if (const auto *Call = dyn_cast<CallBase>(&I))
              All.push_back(Call);
  }
  return All;
}

/// Calls \p Visit with each use of \p Pointer, at a known offset if it has one.
bool anyUseWithin(const Value &Pointer,
                  function_ref<bool(const Use &, int64_t Offset)> Visit) {
  return !walkUses(Pointer, [&](const Use &U) {
    const auto &By = *cast<Instruction>(U.getUser());
    if (isa<GetElementPtrInst, BitCastInst, PHINode, SelectInst>(By))
      return Next::Follow;
    return U->getType()->isPointerTy() && Visit(U, baseOf(*U, By).second)
               ? Next::Stop
               : Next::Skip;
  });
}

struct CountFinder {
  const Program &Whole;
  std::set<Location> Types = {};
  /// Where the counts are in their blocks: all, and those of no known type.
  std::set<int64_t> Offsets = {}, UntypedOffsets = {};
  DenseSet<std::pair<const Value *, int64_t>> Tried = {};

  /// Returns the parameter that \p U is given to, if its function has a body.
  const Argument *parameterFor(const Use &U) const {
    const auto *Call = dyn_cast<CallBase>(U.getUser());
    const Definition *Callee = Call ? Whole.calleeOf(*Call) : nullptr;
    return Callee && Callee->hasBody() &&
                   U.getOperandNo() < Callee->F->arg_size()
               ? Callee->F->getArg(U.getOperandNo())
               : nullptr;
  }

  /// A destructor may be a callback, or outside the inputs.
  bool mayRelease(const Use &U, unsigned Depth = 0) {
    const auto *Call = dyn_cast<CallBase>(U.getUser());
    if (!Call || !Call->isArgOperand(&U) || isa<IntrinsicInst>(Call))
      return false;
    if (const Summary *Callee = Whole.summaryOf(*Call);
        Callee && Callee->General.releases(U.getOperandNo()))
      return true;
    const Argument *Parameter = parameterFor(U);
    if (!Parameter)
      return !Whole.entryOf(*Call) && !Whole.Link.callsLibrary(*Call);
    return Depth < MostHelpers && Tried.insert({Parameter, 0}).second &&
           anyUseWithin(
               *Parameter,
               [&](const Use &Inner, int64_t) {
                 return mayRelease(Inner, Depth + 1);
               });
  }

  void noteIfReferenceCount(const Decrement &Count) {
    Tried.clear();
    for (const CallBase *Next : callsThatDependOn(Count)) {
      const CallBase &Call = *Next;
      for (const Use &U : Call.args()) {
        if (!U->getType()->isPointerTy() || &Call == Count.At ||
            !isSameValue(baseOf(*U, Call).first, Count.Object) ||
            !mayRelease(U))
          continue;
        int64_t Offset = Count.Offset - baseOf(*U, Call).second;
        Offsets.insert(Offset);
        if (Count.Type)
          Types.insert(*Count.Type);
        else
          UntypedOffsets.insert(Offset);
        return;
      }
    }
  }

  /// Returns true if \p Block, which is \p Start bytes into an object, is used
  /// as a counted type, or gets a first reference where some count is.
  bool isUsedAsCounted(const Value &Block, int64_t Start, unsigned Depth = 0) {
    return Tried.insert({&Block, Start}).second &&
           anyUseWithin(Block, [&](const Use &U, int64_t Offset) {
             const auto &By = *cast<Instruction>(U.getUser());
             std::optional<Location> Type = structAt(*U, By, Whole);
             if (Type && Types.count(*Type))
               return true;
             if (const Argument *Parameter = parameterFor(U))
               return Depth < MostHelpers &&
                      isUsedAsCounted(*Parameter, Start + Offset, Depth + 1);
             const auto *One = isa<StoreInst>(By)
                                   ? dyn_cast<ConstantInt>(By.getOperand(0))
                                   : nullptr;
             return ((One && One->isOne()) || countLoweredBy(By) == U) &&
                    (Type ? UntypedOffsets : Offsets).count(Start + Offset);
           });
  }
};

} // namespace

DenseSet<const Definition *> findCounted(const Program &Whole,
                                         MadeThrough Makes) {
  CountFinder Finder{Whole};
  for (const Decrement &Count : findDecrements(Whole))
    Finder.noteIfReferenceCount(Count);
  if (Finder.Offsets.empty())
    return {};
  auto IsCounted = [&](InstructionId Call) {
    Finder.Tried.clear();
    return Whole.Code[Call].getType()->isPointerTy() &&
           Finder.isUsedAsCounted(Whole.Code[Call], 0);
  };
  SetVector<const Definition *> Counted;
  DenseMap<const Definition *, SmallVector<const Definition *, 1>> Wrappers;
  for (const Definition &D : Whole.definitions()) {
    const std::set<InstructionId> *Calls = Makes(D);
    if (!Calls)
      continue;
    // A maker of one type may leave the count at 0, for its callers to raise.
    bool TakesNoSize = none_of(D.Type->params(),
                               [](const Type *T) { return T->isIntegerTy(); });
    if (any_of(*Calls, IsCounted) ||
        (D.F && TakesNoSize && any_of(Whole.Index.callsOf(D.Id), IsCounted)))
      Counted.insert(&D);
    for (InstructionId Id : *Calls)
      if (const auto *Call = dyn_cast<CallBase>(&Whole.Code[Id]))
        Wrappers[Whole.calleeOf(*Call)].push_back(&D);
    if (D.StandsFor)
      for (const HookTarget &Target : D.StandsFor->Targets)
        Wrappers[Target.Body].push_back(&D);
  }
  for (size_t I = 0; I < Counted.size(); ++I)
    for (const Definition *Wrapper : Wrappers.lookup(Counted[I]))
      Counted.insert(Wrapper);
  return {Counted.begin(), Counted.end()};
}

} // namespace allocfn::infer
