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
#include "Infer/Summary/Cases.h"
#include "Infer/Summary/Formulas.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace allocfn::infer {

namespace {

/// How many helpers deep a count, a free or a constructor is followed.
constexpr unsigned MostHelpers = 4;

/// Returns the structs that \p Address is seen to be in, the outermost first.
LocationPath structsAt(const Value &Address, const Instruction &In,
                       const Program &Whole) {
  LocationPath Path =
      getLoadStorePointerOperand(&In) == &Address
          ? Whole.Code.pathOf(In)
          : Whole.Code.locatorFor(*In.getModule()).pathAt(Address, 0);
  erase_if(Path,
           [](const Location &L) { return L.Where != Location::Kind::Field; });
  for (Location &Field : Path)
    Field = Field.owner();
  return Path;
}

struct Decrement {
  /// A store, an atomic operation, or a call of a helper that has one.
  const Instruction *At;
  const Value *Object;
  int64_t Offset;
  LocationPath Types;
  /// The size of the struct, or 0 if the IR does not show it.
  uint64_t Bytes;
  /// For a call, the decrement in its helper.
  const Instruction *Within = nullptr;
};

uint64_t structBytesAt(const Value &Address, const Instruction &In) {
  const auto *GEP = dyn_cast<GetElementPtrInst>(&Address);
  Type *T = GEP ? GEP->getSourceElementType() : nullptr;
  return isa_and_nonnull<StructType>(T) ? In.getModule()
                                              ->getDataLayout()
                                              .getTypeAllocSize(T)
                                              .getKnownMinValue()
                                        : 0;
}

std::vector<Decrement> findDecrements(const Program &Whole) {
  std::vector<Decrement> All = collect<Decrement>(
      Whole.Code.Threads, Whole.definitions(),
      [&](const Definition &D, auto &Found) {
        if (!D.hasBody())
          return;
        for (const Instruction &I : instructions(*D.F))
          if (const Value *Count = countLoweredBy(I).Address) {
            // The count may be in a block of its own, which the object points
            // to.
            const auto *Holder = dyn_cast<LoadInst>(Count->stripPointerCasts());
            const Instruction &Access = Holder ? *Holder : I;
            const Value &Address =
                Holder ? *Holder->getPointerOperand() : *Count;
            auto [Object, Offset] = baseOf(Address, I);
            Found.push_back({&I, Object, Offset,
                             structsAt(Address, Access, Whole),
                             structBytesAt(Address, I)});
            if (Holder)
              Found.push_back({&I, Holder, 0, structsAt(*Count, I, Whole), 0});
          }
      });
  // A small helper, or one that returns what is left, does it for its callers.
  constexpr size_t SmallHelper = 4;
  DenseSet<const Value *> Seen;
  for (size_t Depth = 0, Start = 0; Depth < MostHelpers; ++Depth)
    for (size_t End = All.size(); Start < End; ++Start) {
      Decrement Inner = All[Start];
      const auto *Parameter = dyn_cast<Argument>(Inner.Object);
      if (!Parameter ||
          !(Parameter->getParent()->getReturnType()->isIntegerTy() ||
            hasNItemsOrLess(*Parameter->getParent(), SmallHelper)) ||
          !Seen.insert(Parameter).second)
        continue;
      for (InstructionId Id :
           Whole.Index.callsOf(Whole.Code.idOf(*Parameter->getParent()))) {
        const Instruction &Call = Whole.Code[Id];
        const Value &Given = *Call.getOperand(Parameter->getArgNo());
        auto [Object, Offset] = baseOf(Given, Call);
        LocationPath Outer = structsAt(Given, Call, Whole);
        All.push_back({&Call, Object, Offset + Inner.Offset,
                       Outer.empty() ? Inner.Types : Outer,
                       Outer.empty() && Offset == 0
                           ? Inner.Bytes
                           : structBytesAt(Given, Call),
                       Inner.At});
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

/// Returns the parameter that \p U is given to, if its function has a body.
const Argument *parameterFor(const Use &U, const Program &Whole) {
  const auto *Call = dyn_cast<CallBase>(U.getUser());
  const Definition *Callee = Call ? Whole.calleeOf(*Call) : nullptr;
  return Callee && Callee->hasBody() && U.getOperandNo() < Callee->F->arg_size()
             ? Callee->F->getArg(U.getOperandNo())
             : nullptr;
}

/// What the program's reference counts show of the blocks that have one.
struct Counts {
  std::set<Location> Types;
  /// Where the counts are in their blocks: all, and those of no known type.
  std::set<int64_t> Offsets, UntypedOffsets;
  /// The sizes of the counted structs, and the least for one of unknown size.
  std::set<uint64_t> Sizes;
  uint64_t LeastSize = UINT64_MAX;
};

struct CountFinder {
  const Program &Whole;
  Counts Known = {};
  DenseSet<const Argument *> Tried = {};
  DenseSet<const Instruction *> Drops = {};

  /// A destructor may be a callback, or outside the inputs.
  bool mayRelease(const Use &U, unsigned Depth = 0) {
    const auto *Call = dyn_cast<CallBase>(U.getUser());
    if (!Call || !Call->isArgOperand(&U) || isa<IntrinsicInst>(Call))
      return false;
    if (const Summary *Callee = Whole.summaryOf(*Call);
        Callee && Callee->General.releases(U.getOperandNo()))
      return true;
    const Argument *Parameter = parameterFor(U, Whole);
    if (!Parameter)
      return !Whole.entryOf(*Call) && !Whole.Link.callsLibrary(*Call);
    return Depth < MostHelpers && Tried.insert(Parameter).second &&
           anyUseWithin(
               *Parameter,
               [&](const Use &Inner, int64_t) {
                 return mayRelease(Inner, Depth + 1);
               });
  }

  /// Returns true if \p U is seen to reach a free, though its function is none.
  bool mayOrMayNotFree(const Use &U, const Value &Object) const {
    const auto &Call = *cast<CallBase>(U.getUser());
    const Summary *Callee = Whole.summaryOf(Call);
    unsigned Index = U.getOperandNo();
    if (!Callee || !(Callee->General.releases(Index) ||
                     (Index < Callee->Parameters.size() &&
                      Callee->Parameters[Index].ReachesFree)))
      return false;
    const Definition *Own =
        Whole.definitionOf(Whole.Code.idOf(*Call.getFunction()));
    std::optional<unsigned> Input =
        Own && isa<Argument>(Object)
            ? Own->Summary->General.indexOf({cast<Argument>(Object).getArgNo()})
            : std::nullopt;
    return Input && any_of(Own->Summary->General.Cases, [&](const Case &C) {
             return C.returns() && !C.Objects[*Input].Released &&
                    C.Objects[*Input].Presence != Presence::Zero;
           });
  }

  void noteIfReferenceCount(const Decrement &Count) {
    Tried.clear();
    std::optional<int64_t> Released;
    auto Try = [&](const Use &U, bool IsSure) {
      const auto &Call = *cast<Instruction>(U.getUser());
      if (!Released && U->getType()->isPointerTy() && &Call != Count.At &&
          isSameValue(baseOf(*U, Call).first, Count.Object) &&
          (IsSure ? mayOrMayNotFree(U, *Count.Object) : mayRelease(U)))
        Released = baseOf(*U, Call).second;
    };
    for (const CallBase *Call : callsThatDependOn(Count))
      for (const Use &U : Call->args())
        Try(U, false);
    // The test may be anywhere, if the free itself is seen.
    constexpr unsigned MostUses = 64;
    if (isa<Argument>(Count.Object) && !Count.Object->hasNUsesOrMore(MostUses))
      anyUseWithin(*Count.Object, [&](const Use &U, int64_t) {
        if (isa<CallBase>(U.getUser()))
          Try(U, true);
        return false;
      });
    // A helper that frees may be given the count's member of the object.
    if (!Released && Drops.contains(Count.Within))
      Released = 0;
    if (!Released)
      return;
    Drops.insert(Count.At);
    int64_t Offset = Count.Offset - *Released;
    Known.Offsets.insert(Offset);
    if (Count.Types.empty())
      Known.UntypedOffsets.insert(Offset);
    else
      Known.Types.insert(Count.Types.front());
    if (Count.Bytes)
      Known.Sizes.insert(Count.Bytes);
    else
      Known.LeastSize = std::min<uint64_t>(Known.LeastSize, Offset + 1);
  }
};

struct MakerFinder {
  const Program &Whole;
  const Counts &Known;
  DenseSet<std::pair<const Value *, int64_t>> Tried = {};

  /// Returns true if \p V is 1, or a parameter for which some caller gives 1.
  bool mayBeOne(const Value &V, unsigned Depth) const {
    const auto *Parameter = dyn_cast<Argument>(&V);
    if (!Parameter || Depth == 0 || !V.getType()->isIntegerTy())
      return isa<ConstantInt>(V) && cast<ConstantInt>(V).isOne();
    constexpr size_t MostCallers = 4;
    return any_of(Whole.Index.callsOf(Whole.Code.idOf(*Parameter->getParent()))
                      .take_front(MostCallers),
                  [&](InstructionId Call) {
                    return mayBeOne(
                        *Whole.Code[Call].getOperand(Parameter->getArgNo()),
                        Depth - 1);
                  });
  }

  /// Returns true if \p Block shows nothing of its type, and has the \p Bytes
  /// of a counted object.
  bool mayBeCountedBySize(const Value &Block, uint64_t Bytes) {
    Tried.clear();
    return (Known.Sizes.count(Bytes) || Bytes >= Known.LeastSize) &&
           !showsType(Block);
  }
  bool showsType(const Value &Block, unsigned Depth = 0) {
    return Tried.insert({&Block, 0}).second &&
           anyUseWithin(Block, [&](const Use &U, int64_t) {
             const Argument *Parameter = parameterFor(U, Whole);
             return !structsAt(*U, *cast<Instruction>(U.getUser()), Whole)
                         .empty() ||
                    (Parameter && Depth < MostHelpers &&
                     showsType(*Parameter, Depth + 1));
           });
  }

  /// Returns true if \p Block, which is \p Start bytes into an object, is used
  /// as a counted type, or gets a first reference where some count is.
  bool isUsedAsCounted(const Value &Block, int64_t Start, unsigned Depth = 0) {
    return Tried.insert({&Block, Start}).second &&
           anyUseWithin(Block, [&](const Use &U, int64_t Offset) {
             const auto &By = *cast<Instruction>(U.getUser());
             LocationPath Own = structsAt(*U, By, Whole);
             if (any_of(Own, [&](const Location &Type) {
                   return Known.Types.count(Type);
                 }))
               return true;
             if (const Argument *Parameter = parameterFor(U, Whole))
               return Depth < MostHelpers &&
                      isUsedAsCounted(*Parameter, Start + Offset, Depth + 1);
             return (Own.empty() ? Known.Offsets : Known.UntypedOffsets)
                        .count(Start + Offset) &&
                    ((isa<StoreInst>(By) &&
                      mayBeOne(*By.getOperand(0), Depth)) ||
                     countLoweredBy(By).Address == U);
           });
  }

  /// \p Calls make the blocks that \p D hands out.
  bool makesCounted(const Definition &D, const std::set<InstructionId> &Calls) {
    auto IsCounted = [&](InstructionId Call) {
      Tried.clear();
      return Whole.Code[Call].getType()->isPointerTy() &&
             isUsedAsCounted(Whole.Code[Call], 0);
    };
    // A maker of one type may leave the count at 0, for its callers to raise.
    bool TakesNoSize = none_of(D.Type->params(),
                               [](const Type *T) { return T->isIntegerTy(); });
    std::optional<uint64_t> Bytes =
        D.Summary ? constantIn(commonSize(D.Summary->General.Cases,
                                          D.Summary->General.Inputs))
                  : std::nullopt;
    // A wrapper of a maker learns from that what its blocks are.
    auto HasSize = [&](InstructionId Id) {
      const auto *Call = dyn_cast<CallBase>(&Whole.Code[Id]);
      return Bytes && Call &&
             any_of(Call->args(),
                    [](const Value *V) { return isa<ConstantInt>(V); }) &&
             mayBeCountedBySize(*Call, *Bytes);
    };
    return any_of(Calls, IsCounted) || any_of(Calls, HasSize) ||
           (D.F && TakesNoSize && any_of(Whole.Index.callsOf(D.Id), IsCounted));
  }
};

} // namespace

DenseSet<const Definition *> findCounted(const Program &Whole,
                                         MadeThrough Makes) {
  CountFinder Finder{Whole};
  for (const Decrement &Count : findDecrements(Whole))
    Finder.noteIfReferenceCount(Count);
  if (Finder.Known.Offsets.empty())
    return {};
  SetVector<const Definition *> Counted;
  Counted.set_union(collectInParts<const Definition *>(
      Whole.Code.Threads, Whole.definitions(),
      [&](const auto &Part, auto &Found) {
        MakerFinder Own{Whole, Finder.Known};
        for (const Definition &D : Part)
          if (const auto *Calls = Makes(D);
              Calls && Own.makesCounted(D, *Calls))
            Found.push_back(&D);
      }));
  DenseMap<const Definition *, SmallVector<const Definition *, 1>> Wrappers;
  for (const Definition &D : Whole.definitions()) {
    const std::set<InstructionId> *Calls = Makes(D);
    if (!Calls)
      continue;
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
