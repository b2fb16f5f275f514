#include "Infer/Assume/Keepers.h"

#include "Infer/Assume/Addresses.h"

#include "llvm/IR/IntrinsicInst.h"

namespace allocfn::infer {

/// Past either of these, the address counts as kept.
constexpr size_t MostCarriers = 4096;
constexpr unsigned MostCallDepth = 48;

static ValueSet basesOf(const Value &Address) {
  BackwardWalk Walk(Through::Offsets);
  Walk.follow(&Address);
  return Walk.sources();
}

Obstacle keptBy(const Instruction &By, const Program &Whole) {
  return {isa<StoreInst>(By) ? "stores the block's address in {}"
          : isa<CallBase>(By) && !isa<IntrinsicInst>(By)
              ? "has {} store the block's address outside the block"
              : "copies the block's address to other memory",
          Whole.Code.idOf(By)};
}

struct KeeperFinder::Search {
  KeeperFinder &Finder;
  const BasicBlocks *Within;
  const Program &Whole = Finder.Whole;
  Fate Found = {};
  std::set<Carrier> Reached = {};
  std::vector<Carrier> Pending = {};
  /// These wait until all is known that is a part of the block.
  std::vector<std::pair<const Instruction *, Carrier>> Stores = {};
  std::vector<const Use *> UnseenCalls = {};
  ValueSet LoadsPassed = {};

  Fate run() {
    while (!Found.Kept && !(Pending.empty() && Stores.empty())) {
      if (Pending.empty()) {
        auto [By, Place] = Stores.back();
        Stores.pop_back();
        store(*By, *Place.V, Place.Ahead);
        continue;
      }
      Carrier Next = Pending.back();
      Pending.pop_back();
      for (const Use &U : Next.V->uses())
        if (!Within ||
            Within->contains(cast<Instruction>(U.getUser())->getParent()))
          visit(U, Next.Ahead);
    }
    for (const Use *U : UnseenCalls)
      if (!Found.Kept && seemsToInsert(*U))
        keep({"passes the block to {}, which is not among the inputs and may "
              "keep it",
              Whole.Code.idOf(*cast<CallBase>(U->getUser()))});
    return Found;
  }

  void keep(const Obstacle &Why) {
    if (!Found.Kept)
      Found.Kept = Why;
  }

  void reach(const Value &V, std::optional<int64_t> Ahead) {
    if (Ahead.value_or(0) >= 0 && Reached.insert({&V, Ahead}).second)
      Pending.push_back({&V, Ahead});
    if (Reached.size() > MostCarriers)
      keep({"has more pointers to the block than inference follows"});
  }

  void visit(const Use &U, std::optional<int64_t> Ahead) {
    const auto &I = *cast<Instruction>(U.getUser());
    const DataLayout &Layout = I.getModule()->getDataLayout();
    bool IsNarrow =
        I.getType()->isIntegerTy() &&
        I.getType()->getIntegerBitWidth() < Layout.getPointerSizeInBits();
    if (const auto *Call = dyn_cast<CallBase>(&I)) {
      if (Call->isArgOperand(&U))
        visitCall(*Call, U, Ahead);
    } else if (const auto *GEP = dyn_cast<GetElementPtrInst>(&I)) {
      if (U.getOperandNo() == 0)
        visitOffset(*GEP, Ahead);
    } else if (isa<LoadInst>(I)) {
      if (Ahead == 0 && !IsNarrow)
        reach(I, std::nullopt);
    } else if (isa<StoreInst>(I)) {
      if (U.getOperandNo() != 0 || Whole.effectsOf(I).Puts)
        return;
      if (Ahead)
        keep({"stores a pointer to what holds the block's address in {}",
              Whole.Code.idOf(I)});
      Stores.push_back({&I, {I.getOperand(1), 0}});
    } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I)) {
      if (U.getOperandNo() != 0)
        keep(keptBy(I, Whole));
    } else if (isa<ReturnInst>(I)) {
      Found.Returned.insert(Ahead);
    } else if (!IsNarrow) {
      reach(I, Ahead);
    }
  }

  /// LLVM 23 leaves of an array's element only its size, as `[N x i8]`.
  static bool mayBePointer(const Type &Element, const DataLayout &Layout) {
    return Element.isPointerTy() ||
           (Element.isArrayTy() &&
            Element.getArrayElementType()->isIntegerTy(8) &&
            Element.getArrayNumElements() == Layout.getPointerSize());
  }

  void visitOffset(const GetElementPtrInst &GEP, std::optional<int64_t> Ahead) {
    const DataLayout &Layout = GEP.getModule()->getDataLayout();
    APInt Bytes(Layout.getIndexTypeSizeInBits(GEP.getType()), 0);
    if (!Ahead)
      reach(GEP, Ahead);
    else if (GEP.accumulateConstantOffset(Layout, Bytes) &&
             Bytes.isSignedIntN(32))
      reach(GEP, *Ahead - Bytes.getSExtValue());
    else if (mayBePointer(*GEP.getResultElementType(), Layout))
      reach(GEP, 0);
  }

  void visitCall(const CallBase &Call, const Use &U,
                 std::optional<int64_t> Ahead) {
    unsigned Index = Call.getArgOperandNo(&U);
    if (const auto *Copy = dyn_cast<MemTransferInst>(&Call)) {
      const auto *Length = dyn_cast<ConstantInt>(Copy->getLength());
      if (Ahead && Index == 1 && !(Length && Length->getValue().ule(*Ahead)))
        Stores.push_back({&Call, {Copy->getRawDest(), Ahead}});
      return;
    }
    // Whether a release is on the path to the result, the explorer sees.
    const KnownEntry *Entry = Whole.entryOf(Call);
    if (Index >= Call.getFunctionType()->getNumParams() ||
        (Entry && Entry->Facts.Releases &&
         Entry->Facts.Releases->Index == Index))
      return;
    SmallVector<const Definition *, 2> Callees{Whole.calleeOf(Call)};
    if (const Hook *H = Whole.hookOf(Call))
      for (const HookTarget &Target : H->Targets)
        Callees.push_back(Target.Body);
    erase_if(Callees, [&](const Definition *D) {
      return !D || !D->hasBody() || Index >= D->F->arg_size();
    });
    for (const Definition *Callee : Callees)
      visitBody(Call, *Callee, Index, Ahead);
    if (!Callees.empty())
      return;
    if (Call.getReturnedArgOperand() == U ||
        (isa<IntrinsicInst>(Call) && Call.getType() == U->getType()))
      reach(Call, Ahead);
    else if (!isa<IntrinsicInst>(Call) && !Call.onlyReadsMemory() &&
             (Ahead || !Call.doesNotCapture(Index)))
      UnseenCalls.push_back(&U);
  }

  void visitBody(const CallBase &Call, const Definition &Callee, unsigned Index,
                 std::optional<int64_t> Ahead) {
    if (!Ahead && Callee.Summary) {
      const PointerUse &Proved = Callee.Summary->Parameters[Index];
      if (!Proved.Escapes && !Proved.Returned && Proved.StoredInto == 0)
        return;
    }
    Fate Inner = Finder.ofParameter({Callee.F->getArg(Index), Ahead});
    keep(Inner.Kept);
    for (std::optional<int64_t> Result : Inner.Returned)
      reach(Call, Result);
    for (auto [Parameter, Offset] : make_first_range(Inner.StoredInto))
      if (Parameter < Call.arg_size())
        Stores.push_back({&Call, {Call.getArgOperand(Parameter), Offset}});
  }

  /// Unseen code that sets up a block gets it first, or gets a member. It may
  /// keep the block in `set(key, block)` and `link(list, &block->node)`.
  bool seemsToInsert(const Use &Given) const {
    const auto &Call = *cast<CallBase>(Given.getUser());
    if (Whole.Link.keepsFirstArgument(Call))
      return true;
    bool IsSubject = Given.getOperandNo() <= unsigned{Call.hasStructRetAttr()};
    if (!IsSubject && !isa<GetElementPtrInst>(Given))
      return true;
    auto MayBeContainer = [&](const Value *Base) {
      if (const auto *Variable = dyn_cast<GlobalVariable>(Base))
        return !Variable->isConstant();
      return !IsSubject && !isa<Constant, AllocaInst>(Base) &&
             !Reached.count({Base});
    };
    return any_of(Call.args(), [&](const Use &Other) {
      return &Other != &Given && Other->getType()->isPointerTy() &&
             any_of(basesOf(*Other), MayBeContainer);
    });
  }

  /// The block's address is stored \p Further bytes after \p Address.
  void store(const Instruction &By, const Value &Address,
             std::optional<int64_t> Further) {
    const DataLayout &Layout = By.getModule()->getDataLayout();
    if (!Address.getType()->isPointerTy())
      return keep(keptBy(By, Whole));
    APInt Bytes(Layout.getIndexTypeSizeInBits(Address.getType()), 0);
    const Value *Start =
        Address.stripAndAccumulateConstantOffsets(Layout, Bytes, true);
    for (const Value *Base : basesOf(Address))
      if (!isa<ConstantData>(Base) && !Reached.count({Base}))
        storeIn(By, *Base,
                Base == Start ? addOffsets(Further, Bytes.getSExtValue())
                              : std::nullopt);
  }

  void storeIn(const Instruction &By, const Value &Base,
               std::optional<int64_t> Offset) {
    const auto *Load = dyn_cast<LoadInst>(&Base);
    const auto *Call = dyn_cast<CallBase>(&Base);
    const Summary *Callee = Call ? Whole.bodySummaryOf(*Call) : nullptr;
    if (const auto *Parameter = dyn_cast<Argument>(&Base)) {
      Found.StoredInto.try_emplace({Parameter->getArgNo(), Offset}, &By);
    } else if (isa<AllocaInst>(Base) && Offset) {
      reach(Base, Offset);
    } else if (Load && Finder.holdsOnlyOwned(*Load)) {
      if (LoadsPassed.insert(Load))
        store(By, *Load->getPointerOperand(), std::nullopt);
    } else if (Callee && Callee->Returns) {
      store(By, *Call->getArgOperand(*Callee->Returns), Offset);
    } else if (isNewBlock(Base, Whole) && !blockFrom(Base, Whole)->Escaped) {
      // Whoever keeps that block keeps this one.
      reach(Base, std::nullopt);
    } else {
      keep(keptBy(By, Whole));
    }
  }
};

bool isNewBlock(const Value &V, const Program &Whole) {
  return blockFrom(V, Whole) &&
         all_of(Whole.summaryOf(cast<CallBase>(V))->General.Cases,
                [](const Case &C) {
                  return !C.returns() || C.Result.isNull() || C.returnsBlock();
                });
}

/// Returns true if the program sets this field only to null, to a new block, or
/// to an address in the struct itself. So it leads to no parent or neighbour.
bool KeeperFinder::holdsOnlyOwned(const LoadInst &Load) {
  LocationPath Path = pathOf(Load, Whole);
  if (Path.empty() || Path.front().Where != Location::Kind::Field)
    return false;
  auto [Known, IsNew] = Owning.try_emplace(Path);
  if (!IsNew)
    return Known->second;
  std::vector<InstructionId> Stores = Whole.Index.aliasing(Path).Stores;
  return Known->second =
             !Stores.empty() && all_of(Stores, [&](InstructionId Id) {
               const Instruction &Store = Whole.Code[Id];
               ValueSet Holders = basesOf(*Store.getOperand(1));
               return all_of(basesOf(*Store.getOperand(0)),
                             [&](const Value *Stored) {
                               return isa<ConstantData>(Stored) ||
                                      Holders.contains(Stored) ||
                                      isNewBlock(*Stored, Whole);
                             });
             });
}

Fate KeeperFinder::ofParameter(const Carrier &Parameter) {
  if (Depth == MostCallDepth)
    return {
        {"passes the block through more calls than inference follows"}, {}, {}};
  auto [Known, IsNew] = Answers.try_emplace(Parameter);
  Answer &Own = Known->second;
  if (!IsNew) {
    Own.WasGuessed |= Own.IsOpen;
    return Own.Found;
  }
  Asked.push_back(Parameter);
  size_t Earlier = Asked.size();
  ++Depth;
  Own.Found = follow(Parameter);
  --Depth;
  Own.IsOpen = false;
  // What was worked out from a wrong guess must be asked again.
  if (Own.WasGuessed && (Own.Found.Kept || !Own.Found.StoredInto.empty())) {
    for (const Carrier &Later : drop_begin(Asked, Earlier))
      if (!Answers.at(Later).Found.Kept)
        Answers.erase(Later);
    Asked.resize(Earlier);
  }
  return Own.Found;
}

Fate KeeperFinder::follow(ArrayRef<Carrier> Starts, const BasicBlocks *Within) {
  Search Work{*this, Within};
  for (const Carrier &Start : Starts)
    Work.reach(*Start.V, Start.Ahead);
  return Work.run();
}

} // namespace allocfn::infer
