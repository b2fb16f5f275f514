// Finds a release, a reset or an extension that has no entry. After one of
// those, the pool hands out memory that a sanitizer still takes for a live
// block. So other code may change the pool's books only to set it up or tear it
// down.

#include "Infer/Assume/Lists.h"
#include "Infer/Assume/Territory.h"
#include "Infer/IR/Memo.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace allocfn::infer {

/// Returns the books on which it depends what the allocator hands out. A mere
/// count is not among them, nor is a link that only lies in free blocks.
static PathSet decisiveBooks(const Territory &Own, const PoolMemory &Memory) {
  PathSet All = Own.Bases;
  // A container that the pool uses has instances elsewhere too.
  auto IsOwn = [&](const Instruction &Load) {
    LocationPath Path = pathOf(Load, Own.Whole);
    return Own.Entries.count(Load.getFunction()) ||
           any_of(Path, [&](const Location &Where) {
             return Where.Where == Location::Kind::Global ||
                    Own.PoolStructs.count(Where.owner());
           });
  };
  for (const Function *F : Own.Reached)
    for (const Instruction &I : instructions(*F))
      if (isa<LoadInst>(I) && IsOwn(I) &&
          !Memory.Addresses.hasReached(I.getOperand(0)) &&
          Own.State.overlaps(pathOf(I, Own.Whole)) &&
          !walkUses(I, [](const Use &U) {
            return isa<StoreInst>(U.getUser()) && !U.getOperandNo() ? Next::Skip
                   : isa<BinaryOperator, CastInst>(U.getUser()) ? Next::Follow
                                                                : Next::Stop;
          }))
        All.insert(pathOf(I, Own.Whole));
  return All;
}

bool isConstructor(const Function &F) {
  ItaniumPartialDemangler Name;
  std::string Symbol = F.getName().str();
  return !Name.partialDemangle(Symbol.c_str()) && Name.isCtorOrDtor();
}

namespace {

struct WriterCheck {
  const Territory &Own;
  const PoolMemory &Memory;
  const Program &Whole = Own.Whole;
  PathSet Books = decisiveBooks(Own, Memory);
  /// Whether each function sets the pool up, and whether it tears it down.
  mutable Memo<const Function *, bool> SetUps{}, Teardowns{};

  /// Returns true if \p Address is in an object that its function has made.
  bool isInNewObject(const Value &Address) const {
    if (isa<AllocaInst>(Address.stripInBoundsOffsets()))
      return true;
    ValueSet Leaves = leavesThroughLoads(Address, Whole);
    Leaves.remove_if([](const Value *V) {
      return isa<LoadInst>(V) || !V->getType()->isPointerTy();
    });
    return !Leaves.empty() && all_of(Leaves, [&](const Value *V) {
      const Summary *Callee =
          isa<CallBase>(V) ? Whole.summaryOf(*cast<CallBase>(V)) : nullptr;
      return Callee && Callee->General.makesBlocks();
    });
  }

  /// Returns true if \p Call, given \p Pool, leaves no block in it.
  bool empties(const CallBase &Call, const Value &Pool) const {
    auto Ends = [&](const Function *F) {
      const HeapFacts *Facts = Own.Known.Entries.lookup(F);
      return Facts ? Facts->Kind == Kind::FreeAll : tearsDown(*F);
    };
    auto IsPool = [&](const Value *V) { return isSameValue(V, &Pool); };
    auto IsItsMemory = [&](const Value *V) {
      return isa<LoadInst>(V) &&
             IsPool(getLoadStorePointerOperand(V)->stripInBoundsOffsets()) &&
             Own.Accessed.overlaps(Whole.Code.pathOf(*cast<LoadInst>(V)));
    };
    return (any_of(Call.args(), IsPool) &&
            any_of(bodiesOf(Call, Whole), Ends)) ||
           any_of(releasedBy(Call, Whole), IsItsMemory);
  }

  /// Returns true if a block may have been taken from the pool that \p At sets
  /// up, earlier in its function. \p Pool is null for a pool in variables.
  bool followsAllocation(const Instruction &At, const Value *Pool) const {
    auto Takes = [&](const CallBase &Call) {
      const ObjectState *Block = blockFrom(Call, Whole);
      bool IsOwn = Block && Block->Block->Facts.Families ==
                                Own.Entries.front().second->Families;
      return (IsOwn ||
              is_contained(bodiesOf(Call, Whole), Own.Parts.front())) &&
             (!Pool || any_of(Call.args(), [&](const Value *Operand) {
               return isSameValue(Operand, Pool);
             }));
    };
    return any_of(callsIn(*At.getFunction(), Whole), Takes) &&
           !walkBack(At, [&](const Instruction &I) {
             const auto *Call = dyn_cast<CallBase>(&I);
             return !Call                           ? Next::Follow
                    : Takes(*Call)                  ? Next::Stop
                    : Pool && empties(*Call, *Pool) ? Next::Skip
                                                    : Next::Follow;
           });
  }

  bool tearsDown(const Function &F) const {
    return Teardowns.get(&F, [&] { return freesAndForgets(F); });
  }

  /// It frees chunks, and keeps none for the next block.
  bool freesAndForgets(const Function &F) const {
    bool Releases = false, Forgets = false, Restarts = false;
    for (const Instruction &I : instructions(F)) {
      // The pool's own free takes blocks, and not chunks.
      if (const auto *Call = dyn_cast<CallBase>(&I);
          Call && none_of(bodiesOf(*Call, Whole), [&](const Function *Callee) {
            const HeapFacts *Facts = Own.Entries.lookup(Callee);
            return Facts && Facts->Kind == Kind::Free;
          }))
        for (const Value *Released : releasedBy(*Call, Whole)) {
          Releases = true;
          Forgets |= Own.isPool(*Released);
        }
      if (!isa<StoreInst>(I) || !(Books.overlaps(pathOf(I, Whole)) ||
                                  Own.State.overlaps(pathOf(I, Whole))))
        continue;
      const Value *Stored = I.getOperand(0)->stripPointerCasts();
      Forgets |= isa<ConstantPointerNull>(Stored) &&
                 !Memory.Addresses.hasReached(I.getOperand(1));
      Restarts |=
          isa<ConstantInt>(Stored) ||
          (isa<LoadInst>(Stored) && !isPop(I, Whole) &&
           Own.isPool(*I.getOperand(1)->stripInBoundsConstantOffsets()));
      if (!isa<ConstantData, LoadInst, PHINode>(Stored))
        return false;
    }
    return Releases && (Forgets || !Restarts);
  }

  /// It reads none of the books before it has written them. But so does a
  /// reset: this also gives the pool other memory, or is called for a new pool.
  bool setsUp(const Function &F, unsigned Depth = 0) const {
    constexpr unsigned MostDepth = 3;
    PathSet Set;
    bool GivesMemory = false;
    for (const Instruction &I : instructions(F)) {
      if (!isa<LoadInst, StoreInst>(I))
        continue;
      LocationPath Path = pathOf(I, Whole);
      if (isa<LoadInst>(I) && Books.overlaps(Path) && !Set.overlaps(Path) &&
          !isInNewObject(*I.getOperand(0)))
        return isPartOfSetUp(F, Depth);
      if (isa<LoadInst>(I))
        continue;
      Set.insert(Path);
      const Value *Stored = I.getOperand(0)->stripPointerCasts();
      GivesMemory |= Own.Accessed.overlaps(Path) &&
                     (!Own.Written.overlaps(Path) ||
                      (!Memory.IsFixed && Own.Bases.overlaps(Path) &&
                       !Memory.Addresses.hasReached(I.getOperand(1)) &&
                       isa<ConstantPointerNull, CallBase>(Stored)));
    }
    const auto *Pool =
        find_if(F.args(), [&](auto &A) { return Own.isPool(A); });
    std::vector<const CallBase *> Calls = callsOf(F, Whole);
    auto PoolAt = [&](const CallBase *Call) {
      return Pool == F.arg_end() || Pool->getArgNo() >= Call->arg_size()
                 ? nullptr
                 : Call->getArgOperand(Pool->getArgNo());
    };
    if (any_of(Calls, [&](const CallBase *Call) {
          return followsAllocation(*Call, PoolAt(Call));
        }))
      return false;
    return GivesMemory ||
           (!Calls.empty() && all_of(Calls, [&](const CallBase *Call) {
             const Value *Given = PoolAt(Call);
             if (!Given || isa<Constant>(Given))
               return Calls.size() == 1 && runsOnce(*Call->getFunction());
             return isInNewObject(*Given) ||
                    isConstructor(*Call->getFunction()) ||
                    (Depth < MostDepth && Set.size() > 1 &&
                     Own.isPool(*Given) && isPartOfSetUp(F, Depth));
           }));
  }

  bool runsOnce(const Function &F, unsigned Depth = 0) const {
    constexpr unsigned MostDepth = 4;
    std::vector<const CallBase *> Calls = callsOf(F, Whole);
    return Calls.empty() ||
           (Calls.size() == 1 && Depth < MostDepth &&
            !followsAllocation(*Calls.front(), nullptr) &&
            runsOnce(*Calls.front()->getFunction(), Depth + 1));
  }

  /// Returns true for a helper that only the allocator and its set-up call.
  bool isPartOfSetUp(const Function &F, unsigned Depth) const {
    constexpr unsigned MostDepth = 3;
    std::vector<const CallBase *> Calls = callsOf(F, Whole);
    return Depth < MostDepth && !Calls.empty() &&
           all_of(
               Calls,
               [&](const CallBase *Call) {
                 const Function &Caller = *Call->getFunction();
                 if (Own.isInside(*Call) || isConstructor(Caller))
                   return true;
                 return !followsAllocation(*Call, nullptr) &&
                        (Own.Reached.count(&Caller)
                             ? isPartOfSetUp(Caller, Depth + 1)
                             : givesMemory(Caller) &&
                                   setsUp(Caller, Depth + 1));
               });
  }

  /// A function that only calls a helper is no more than that helper is.
  bool givesMemory(const Function &F) const {
    return any_of(instructions(F), [&](const Instruction &I) {
      return (isa<MemSetInst>(I) &&
              isa<Argument>(I.getOperand(0)->stripPointerCasts())) ||
             (isa<StoreInst>(I) && Own.accessesLike(I));
    });
  }

  bool startsOrEnds(const Function &F) const {
    return tearsDown(F) || SetUps.get(&F, [&] { return setsUp(F); });
  }

  /// Returns true if, on some way to \p At, the variable \p Local has been
  /// passed on since it was last set up or emptied.
  bool mayHaveBlocksAt(const Instruction &At, const Value &Local) const {
    auto IsInLocal = [&](const Value *V) {
      return V->stripInBoundsOffsets() == &Local;
    };
    return !walkBack(At, [&](const Instruction &I) {
      const auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || isa<IntrinsicInst>(Call))
        return isa<StoreInst>(I) && IsInLocal(I.getOperand(0)) ? Next::Stop
                                                               : Next::Follow;
      if (empties(*Call, Local))
        return Next::Skip;
      if (none_of(Call->args(), IsInLocal))
        return Next::Follow;
      return all_of(bodiesOf(*Call, Whole),
                    [&](const Function *F) {
                      return isConstructor(*F) ||
                             (!Own.Known.Entries.count(F) && startsOrEnds(*F));
                    })
                 ? Next::Skip
                 : Next::Stop;
    });
  }

  /// A function that builds an object in a block may rewind when it fails.
  bool isOwnWork(const Instruction &Write) const {
    const Function *F = linkedCopy(Write.getFunction(), Whole);
    const HeapFacts *Facts = Own.Entries.lookup(F);
    bool IsWrapper = Facts && Facts->Kind == Kind::Alloc &&
                     !Own.Parts.count(F) &&
                     all_of(resultsOf(*F), [&](const Value *V) {
                       return isa<Constant>(V) || blockFrom(*V, Whole);
                     });
    return Own.isInside(Write) && !IsWrapper;
  }

  bool isHarmless(const Instruction &Write) const {
    const Function &F = *Write.getFunction();
    const Value &Address = *Write.getOperand(isa<StoreInst>(Write));
    const Value &Object = *Address.stripInBoundsOffsets();
    if (isOwnWork(Write) || isSpareCopy(F, Whole))
      return true;
    if (isa<AllocaInst>(Object))
      return !mayHaveBlocksAt(Write, Object);
    // A guard's destructor rewinds a pool that it only points to.
    if (isConstructor(F) &&
        (isa<Argument>(Object) || Memory.Addresses.hasReached(&Address)))
      return true;
    return !followsAllocation(Write, nullptr) &&
           (isInNewObject(Address) || startsOrEnds(F));
  }
};

} // namespace

/// Returns where one pool may get the books of another, as in a move or a swap.
/// A sanitizer knows a pool by its address, and would end the wrong blocks.
static const Instruction *findMove(const Territory &Own, const PathSet &Books) {
  for (const Location &Pool : Own.PoolStructs)
    if (auto Copy = Own.Known.Copies.find(Pool); Copy != Own.Known.Copies.end())
      return Copy->second;
  for (const Location &Pool : Own.PoolStructs)
    if (auto Fills = Own.Known.Fills.find(Pool); Fills != Own.Known.Fills.end())
      for (const Instruction *Fill : Fills->second)
        if (isa<MemTransferInst>(Fill) && !isa<Constant>(Fill->getOperand(1)))
          return Fill;
  std::set<FunctionId> Suspects;
  for (const Location &Pool : Own.PoolStructs)
    if (auto Takers = Own.Known.TakeTwoStructs.find(Pool);
        Takers != Own.Known.TakeTwoStructs.end())
      Suspects.insert(Takers->second.begin(), Takers->second.end());
  for (FunctionId Id : Suspects) {
    const Definition &D = *Own.Whole.definitionOf(Id);
    const Locator &Places = Own.Whole.Code.locatorFor(*D.F->getParent());
    unsigned Pools = 0;
    for (const Argument &Pool : D.F->args()) {
      auto Field = find_if(Pool.users(), [&](const User *By) {
        if (!isa<GetElementPtrInst>(By))
          return false;
        LocationPath Path = Places.pathAt(*By, 0);
        return isNamed(Path) && Own.PoolStructs.count(Path.front().owner()) &&
               Books.overlaps(Path);
      });
      if (Field != Pool.user_end() && ++Pools == 2)
        return cast<Instruction>(*Field);
    }
  }
  return nullptr;
}

MaybeTrespass findWriterOfPool(const Territory &Own, const PoolMemory &Memory) {
  const Program &Whole = Own.Whole;
  WriterCheck Check{Own, Memory};
  if (const Instruction *Move = findMove(Own, Check.Books))
    return Trespass{"may move the pool to another address", Move};
  std::vector<const Instruction *> Writes;
  for (const LocationPath &Path : Check.Books) {
    for (InstructionId Store : Whole.Index.aliasing(Path).Stores)
      Writes.push_back(&Whole.Code[Store]);
    if (auto Fills = Own.Known.Fills.find(Path.front().owner());
        Fills != Own.Known.Fills.end())
      copy_if(Fills->second, std::back_inserter(Writes), [&](auto *Fill) {
        return Whole.Code.locatorFor(*Fill->getModule())
                   .pathAt(*Fill->getOperand(0), 0)
                   .front()
                   .Offset <= Path.front().Offset;
      });
  }
  copy_if(Memory.Writes, std::back_inserter(Writes), [&](auto *Write) {
    return !isa<StoreInst>(Write) || !isNamed(pathOf(*Write, Whole)) ||
           Own.State.overlaps(pathOf(*Write, Whole)) ||
           !Own.accessesLike(*Write);
  });
  for (const Instruction *Write : Writes)
    if (!Check.isHarmless(*Write))
      return Trespass{"writes to the pool, and has no entry for that", Write};
  return std::nullopt;
}

} // namespace allocfn::infer
