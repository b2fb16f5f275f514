#include "Infer/Assume/Chunks.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace allocfn::infer {

static void addChunkStores(const StoreInst &Store, const Program &Whole,
                           ChunkStores &All) {
  for (const Value *Leaf : leavesOf(*Store.getValueOperand(), Whole))
    if (blockFrom(*Leaf, Whole))
      if (LocationPath Where = pathOf(Store, Whole); !Where.empty())
        All.push_back({&Store, cast<CallBase>(Leaf), Where});
}

/// Adds the stores by which a helper keeps a part of a chunk that it is given.
static void addStoresByCallee(const CallBase &Call, const Function &Callee,
                              const Program &Whole, ChunkStores &All) {
  for (auto [Given, Parameter] : zip(Call.args(), Callee.args()))
    if (isSlice(*Given))
      for (const Value *Leaf : leavesOf(*Given, Whole))
        for (const Use &U : Parameter.uses())
          if (const auto *Store = dyn_cast<StoreInst>(U.getUser());
              Store && U.getOperandNo() == 0 && blockFrom(*Leaf, Whole))
            All.push_back({Store, cast<CallBase>(Leaf), pathOf(*Store, Whole)});
}

ChunkStores findChunkStores(const Function &F, const Program &Whole) {
  constexpr size_t MostFunctions = 16;
  ChunkStores All;
  SmallSetVector<const Definition *, 8> Near;
  Near.insert(Whole.definitionOf(Whole.Code.idOf(F)));
  for (size_t N = 0; N < Near.size() && N < MostFunctions; ++N) {
    if (!Near[N] || !Near[N]->F)
      continue;
    for (const Instruction &I : instructions(*Near[N]->F)) {
      const auto *Call = dyn_cast<CallBase>(&I);
      const Definition *Callee = Call ? Whole.calleeOf(*Call) : nullptr;
      // What an allocator from the tables stores is its own affair.
      if (Callee && (!Whole.entryOf(*Call) || Callee->Assumed))
        Near.insert(Callee);
      if (const auto *Store = dyn_cast<StoreInst>(&I))
        addChunkStores(*Store, Whole, All);
      else if (Callee && Callee->hasBody())
        addStoresByCallee(*Call, *Callee->F, Whole, All);
    }
  }
  return All;
}

/// Returns true if the function that makes a chunk also fills it, or releases
/// the one before it.
static bool isBuffer(const ChunkStore &Chunk, const PathSet &Cursors,
                     const Program &Whole) {
  const ObjectState &Made = *blockFrom(*Chunk.Allocation, Whole);
  if (Made.MadeFrom ||
      Made.Block->Facts.Copies.Where == CopySource::From::Argument)
    return true;
  auto IsChunk = [&](const Value *V) {
    V = V->stripInBoundsConstantOffsets();
    const auto *Load = dyn_cast<LoadInst>(V);
    return V == Chunk.Allocation ||
           (Load && mayAlias(Chunk.Where, pathOf(*Load, Whole)) &&
            (!Cursors.overlaps(Chunk.Where) ||
             Load->getParent() == Chunk.Store->getParent()));
  };
  return any_of(
      instructions(*Chunk.Store->getFunction()), [&](const Instruction &I) {
        const auto *Call = dyn_cast<CallBase>(&I);
        if (!Call || isa<MemSetInst>(Call))
          return false;
        if (const auto *Copy = dyn_cast<MemTransferInst>(Call))
          return IsChunk(Copy->getRawDest()) &&
                 !isa<Constant>(Copy->getLength());
        if (any_of(releasedBy(*Call, Whole), [&](const Value *Old) {
              return loadsFrom(alternativesOf(*Old), {{Chunk.Where}}, Whole);
            }))
          return true;
        return !isa<IntrinsicInst>(Call) && !Whole.summaryOf(*Call) &&
               !Whole.measuredBy(*Call) && any_of(Call->args(), IsChunk);
      });
}

/// Returns true if \p Length is passed beside the bytes of its own struct.
static bool isPassedAsLength(const LoadInst &Length, const Program &Whole) {
  const Value *Owner =
      Length.getPointerOperand()->stripInBoundsConstantOffsets();
  auto IsBytes = [&](const Value *Bytes) {
    const auto *Load = dyn_cast<LoadInst>(Bytes);
    const Value *Field = Load ? Load->getPointerOperand() : Bytes;
    return Bytes->getType()->isPointerTy() && Bytes != Owner &&
           Field->stripInBoundsConstantOffsets() == Owner;
  };
  return Length.getType()->isIntegerTy() &&
         any_of(Length.users(), [&](const User *By) {
           const auto *Call = dyn_cast<CallBase>(By);
           return Call && !isa<MemSetInst>(Call) && !Whole.entryOf(*Call) &&
                  any_of(Call->args(), IsBytes);
         });
}

/// Returns true if an \p Access goes to an address that is computed from
/// \p Pointer with an index that varies.
template <typename Access> static bool usesElement(const Value &Pointer) {
  return !walkUses(Pointer, [&](const Use &U) {
    const User *By = U.getUser();
    if (isa<GetElementPtrInst, BitCastInst>(By) ||
        (isa<PHINode>(By) && U == &Pointer))
      return Next::Follow;
    bool IsElement = isa<Access>(By) && getLoadStorePointerOperand(By) == U &&
                     isa<GetElementPtrInst>(U->stripInBoundsConstantOffsets());
    return IsElement ? Next::Stop : Next::Skip;
  });
}

/// Returns true for `return &items[i]`, where the caller chooses the index.
static bool returnsElement(const LoadInst &Items, const Program &Whole) {
  auto IsElement = [&](const Value *Result) {
    const auto *GEP = dyn_cast<GetElementPtrInst>(Result);
    if (!GEP || GEP->getPointerOperand() != &Items ||
        GEP->hasAllConstantIndices())
      return false;
    return all_of(leavesOf(*GEP, Whole), [&](const Value *V) {
      return V == &Items || isa<Argument>(V);
    });
  };
  // `at += n; return at - n;` moves a cursor.
  return any_of(resultsOf(*Items.getFunction()), IsElement) &&
         none_of(instructions(*Items.getFunction()), [&](const Instruction &I) {
           return isa<StoreInst>(I) &&
                  isa<GetElementPtrInst>(I.getOperand(0)) &&
                  isSameValue(I.getOperand(1), Items.getPointerOperand());
         });
}

bool isSlice(const Value &Pointer) {
  return Pointer.getType()->isPointerTy() &&
         any_of(alternativesOf(Pointer), [](const Value *V) {
           return !isa<ConstantData, LoadInst>(V) &&
                  !isa<Argument, CallBase>(V->stripInBoundsConstantOffsets());
         });
}

const ChunkFinder::Usage &ChunkFinder::usageOf(const LocationPath &Path) {
  return Usages.get(Path, [&] { return findUsage(Path); });
}

ArrayRef<InstructionId> ChunkFinder::slicesStoredIn(const LocationPath &Path) {
  return Slices.get(Path, [&] {
    std::vector<InstructionId> Found;
    for (InstructionId Store : Whole.Index.aliasing(Path).Stores)
      if (isSlice(*Whole.Code[Store].getOperand(0)))
        Found.push_back(Store);
    return Found;
  });
}

ChunkFinder::Usage ChunkFinder::findUsage(const LocationPath &Path) const {
  Usage Found;
  auto IsStatic = [&](const Value &Stored) {
    return Stored.getType()->isPointerTy() &&
           any_of(leavesOf(Stored, Whole), [](const Value *Leaf) {
             return isa<GlobalVariable, AllocaInst>(Leaf);
           });
  };
  const Accesses &All = Whole.Index.aliasing(Path);
  DenseMap<const Value *, const Value *> FirstPart;
  SmallPtrSet<const Argument *, 4> Asked;
  // What is copied from a cursor has not been handed out yet.
  bool IsCursor = false;
  for (InstructionId Store : All.Stores) {
    const Value &Stored = *Whole.Code[Store].getOperand(0);
    // A vectorized loop stores several parts at once.
    Found.HoldsSlices |= isSlice(Stored) || (Stored.getType()->isVectorTy() &&
                                             isa<GetElementPtrInst>(Stored));
    // An unrolled loop stores several constant offsets of one block.
    const Value *Base = Stored.stripInBoundsConstantOffsets();
    Found.HoldsSlices |=
        isa<CallBase>(Base) &&
        !isSameValue(FirstPart.try_emplace(Base, &Stored).first->second,
                     &Stored);
    if (const auto *Parameter = dyn_cast<Argument>(Base);
        Parameter && Asked.insert(Parameter).second)
      for (InstructionId Call : Whole.Index.callsOf(Store.Function))
        Found.HoldsSlices |=
            isSlice(*Whole.Code[Call].getOperand(Parameter->getArgNo())) &&
            any_of(leavesOf(*Whole.Code[Call].getOperand(Parameter->getArgNo()),
                            Whole),
                   [&](const Value *V) { return blockFrom(*V, Whole); });
    Found.MayBeStatic |= IsStatic(Stored);
    IsCursor |= isa<GetElementPtrInst>(Stored) &&
                loadsFrom(leavesOf(Stored, Whole), PathSet{{Path}}, Whole);
  }
  for (InstructionId Id : All.Loads) {
    const auto &Load = cast<LoadInst>(Whole.Code[Id]);
    const auto *Variable =
        dyn_cast<GlobalVariable>(Load.getPointerOperand()->stripPointerCasts());
    Found.MayBeStatic |= Variable && Variable->hasInitializer() &&
                         IsStatic(*Variable->getInitializer());
    Found.IsReadByIndex |=
        Load.getType()->isPointerTy() &&
        (usesElement<LoadInst>(Load) || returnsElement(Load, Whole));
    Found.IsLength |= isPassedAsLength(Load, Whole);
    for (const Use &U : Load.uses()) {
      const auto *Call = dyn_cast<CallBase>(U.getUser());
      if (!Call || !Load.getType()->isPointerTy() || !Call->isArgOperand(&U))
        continue;
      const Summary *Callee = Whole.summaryOf(*Call);
      bool Releases = releasedBy(*Call, Whole).count(&Load);
      Found.IsMoved |= Releases ? blockFrom(*Call, Whole) != nullptr
                                : !IsCursor && isa<MemTransferInst>(Call) &&
                                      U.getOperandNo() == 1 &&
                                      !isa<Constant>(Call->getArgOperand(2));
      Found.IsReadWhole |= !Callee && !isa<IntrinsicInst>(Call) &&
                           !Call->getFunctionType()->isVarArg() &&
                           Call->onlyReadsMemory(U.getOperandNo());
    }
  }
  return Found;
}

/// Returns true if nothing reads or writes through \p Pointer, or passes it on
/// to anything but a free.
static bool isLeftAlone(const Value &Pointer, const Program &Whole) {
  return walkUses(Pointer, [&](const Use &U) {
    const User *By = U.getUser();
    if (isa<GetElementPtrInst, BitCastInst, PHINode, SelectInst>(By))
      return Next::Follow;
    const auto *Call = dyn_cast<CallBase>(By);
    bool IsUsed =
        Call ? !isa<MemSetInst>(Call) && !releasedBy(*Call, Whole).count(U)
             : isa<LoadInst, ReturnInst>(By) ||
                   (isa<StoreInst>(By) && U.getOperandNo() == 1);
    return IsUsed ? Next::Stop : Next::Skip;
  });
}

/// If the chunk is allocated elsewhere, requires that only \p F accesses it.
ChunkStores ChunkFinder::chunksFromElsewhere(const Function &F,
                                             const PathSet &Bases) const {
  // The caller's memory may be anything.
  auto IsCallers = [](const Value *V) {
    return isa<Argument>(V) && V->getType()->isPointerTy();
  };
  // What another function stores to some `*p` says nothing of this one's.
  for (const LocationPath &Base : Bases)
    if (Base.front().isAnyPointee())
      return {};
  // The loads come first: where many functions read one buffer, that soon ends.
  for (const LocationPath &Base : Bases)
    for (InstructionId Load : Whole.Index.aliasing(Base).Loads)
      if (&Whole.Code[Load.Function] != &F &&
          !isLeftAlone(Whole.Code[Load], Whole))
        return {};
  ChunkStores All;
  for (const LocationPath &Base : Bases)
    for (InstructionId Store : Whole.Index.aliasing(Base).Stores) {
      addChunkStores(cast<StoreInst>(Whole.Code[Store]), Whole, All);
      if (any_of(leavesOf(*Whole.Code[Store].getOperand(0), Whole), IsCallers))
        return {};
    }
  bool IsFilled = any_of(All, [&](const ChunkStore &Chunk) {
    const NewBlock &Made = *blockFrom(*Chunk.Allocation, Whole)->Block;
    // Whoever adds a header has written only that.
    return (Made.Facts.Contents == Contents::Unknown && Made.Offset == 0) ||
           usesElement<StoreInst>(*Chunk.Allocation);
  });
  return IsFilled ? ChunkStores() : All;
}

bool rewinds(const Function &F, const PathSet &Cursors, const Program &Whole) {
  return any_of(instructions(F), [&](const Instruction &I) {
    if (!isa<StoreInst>(I) || !Cursors.overlaps(pathOf(I, Whole)))
      return false;
    const Value &Moved = *I.getOperand(0);
    auto MayRestart = [&](const Value *V) {
      ValueSet Choices = alternativesOf(*V);
      return loadsFrom(Choices, Cursors, Whole) &&
             any_of(Choices, [](const Value *C) { return isa<Constant>(C); });
    };
    const auto *Sum = dyn_cast<BinaryOperator>(&Moved);
    return !loadsFrom(leavesOf(Moved, Whole), Cursors, Whole) ||
           (Sum && (Sum->getOpcode() == Instruction::URem ||
                    any_of(Sum->operands(), MayRestart)));
  });
}

ChunkStores ChunkFinder::chunksOf(const Function &F, const ValueSet &Parts,
                                  const PathSet &Cursors) {
  ValueSet Leaves, Path;
  for (const Value *Part : Parts) {
    Leaves.set_union(leavesOf(*Part, Whole));
    Path.set_union(leavesThroughLoads(*Part, Whole));
  }
  for (ValueSet *Values : {&Leaves, &Path})
    Values->remove_if(
        [](const Value *V) { return !V->getType()->isPointerTy(); });
  PathSet Bases = loadedBy(Leaves, Whole), OnTheWay = loadedBy(Path, Whole);
  ChunkStores Chunks = findChunkStores(F, Whole);
  erase_if(Chunks, [&](const ChunkStore &C) {
    return !Leaves.count(C.Allocation) && !OnTheWay.overlaps(C.Where) &&
           !Cursors.overlaps(C.Where);
  });
  if (Chunks.empty() && !rewinds(F, Cursors, Whole))
    Chunks = chunksFromElsewhere(F, Bases);
  if (Chunks.empty() ||
      any_of(
          Chunks,
          [&](const ChunkStore &C) { return isBuffer(C, Cursors, Whole); }) ||
      any_of(Leaves, [](const Value *V) { return isa<GlobalVariable>(V); }) ||
      any_of(Bases,
             [&](const LocationPath &Base) {
               return usageOf(Base).MayBeStatic || usageOf(Base).IsReadByIndex;
             }) ||
      any_of(Cursors,
             [&](const LocationPath &C) { return usageOf(C).IsLength; }))
    return {};
  return Chunks;
}

ChunkStores ChunkFinder::chunksOnList(const Function &F,
                                      const LocationPath &Head,
                                      const StoreInst &Unlink) const {
  PathSet Links = loadedBy(alternativesOf(*Unlink.getValueOperand()), Whole);
  Links.insert(Head);
  ChunkStores All = findChunkStores(F, Whole);
  ValueSet Results = resultsOf(F);
  auto IsCutUp = [&](const ChunkStore &First) {
    return (mayAlias(First.Where, Head) || Results.count(First.Allocation)) &&
           any_of(All, [&](const ChunkStore &C) {
             return C.Allocation == First.Allocation &&
                    Links.overlaps(C.Where) &&
                    C.Store->getValueOperand()->stripPointerCasts() !=
                        C.Allocation;
           });
  };
  return any_of(All, IsCutUp) ? All : ChunkStores();
}

} // namespace allocfn::infer
