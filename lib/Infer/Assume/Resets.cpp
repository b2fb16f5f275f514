// The assumption that what sets a pool's cursor back is its reset, or its
// rewind.
//
//   void clear(struct arena *a) { a->used = 0; }                  free-all
//   void rewind(struct arena *a, size_t mark) { a->used = mark; } free-some

#include "Infer/Assume/Anatomy.h"
#include "Infer/Assume/Guards.h"
#include "Infer/Assume/Lists.h"
#include "Infer/Assume/Trials.h"
#include "Support/Demangle.h"
#include "Support/Text.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InstIterator.h"

namespace allocfn::infer {

/// Returns true if the program saves \p Cursor in the location that \p Mark
/// reads.
static bool isSavedCursor(const LoadInst &Mark, const PathSet &Cursor,
                          const Program &Whole) {
  return any_of(Whole.Index.aliasing(pathOf(Mark, Whole)).Stores,
                [&](InstructionId Store) {
                  // What is saved beside a new chunk is the start.
                  return none_of(callsIn(Whole.Code[Store.Function], Whole),
                                 [&](const CallBase &Call) {
                                   return blockFrom(Call, Whole);
                                 }) &&
                         loadsFrom(
                             alternativesOf(*Whole.Code[Store].getOperand(0)),
                             Cursor, Whole);
                });
}

/// Returns true if \p To is loaded from where the allocator has the limit that
/// it compares its cursor with. A cursor there only closes the current chunk.
static bool isLimit(const Value &To, const Assumption &Made,
                    const Program &Whole) {
  PathSet Cursor{{Made.Cursor}}, From = loadedBy(alternativesOf(To), Whole);
  auto Loads = [&](const Value *Side, const PathSet &Paths) {
    return loadsFrom(leavesOf(*Side, Whole), Paths, Whole);
  };
  return Made.Entry &&
         any_of(instructions(Whole.Code[Made.Entry->first]),
                [&](const Instruction &I) {
                  return isa<ICmpInst>(I) && cast<ICmpInst>(I).isRelational() &&
                         any_of(I.operands(), [&](const Use &Side) {
                           return Loads(Side, Cursor) &&
                                  Loads(I.getOperand(!Side.getOperandNo()),
                                        From);
                         });
                });
}

/// Returns true if \p Store may move the cursor on: in a loop, or to a number
/// that is the start nowhere else.
static bool mayAdvance(const Instruction &Store, const Assumption &Made,
                       const Program &Whole) {
  const Value *To = Store.getOperand(0);
  if (isa<ConstantInt>(To) && !cast<ConstantInt>(To)->isZero())
    return none_of(
        Whole.Index.aliasing(Made.Cursor).Stores, [&](InstructionId Other) {
          const auto *Start =
              dyn_cast<ConstantInt>(Whole.Code[Other].getOperand(0));
          return Start && &Whole.Code[Other] != &Store &&
                 APInt::isSameValue(Start->getValue(),
                                    cast<ConstantInt>(To)->getValue());
        });
  return any_of(alternativesOf(*To), [](const Value *V) {
    return isa<GetElementPtrInst>(V) &&
           alternativesOf(*cast<User>(V)->getOperand(0)).count(V);
  });
}

/// Returns true if \p Store hands the pool's chunks to another owner, or takes
/// only the newest off their list.
static bool movesChunks(const Instruction &Store, const Argument *Pool,
                        const Assumption &Made, const Program &Whole) {
  LocationPath To = pathOf(Store, Whole);
  if (Made.Chunks.overlaps(To))
    return isPop(Store, Whole) &&
           !blocksInLoops(*Store.getFunction()).contains(Store.getParent());
  return !To.empty() && !Made.State.overlaps(To) &&
         loadsFrom(alternativesOf(*Store.getOperand(0)), Made.Chunks, Whole) &&
         (!Pool ||
          !leavesThroughLoads(*Store.getOperand(1), Whole).count(Pool));
}

/// Returns true if \p Call has a helper set \p Cursor to the start of the first
/// chunk. The helper computes it from its arguments alone, and those are
/// constants, or fields of \p Pool in which no cursor is saved.
static bool restartsByHelper(const CallBase &Call, const Argument *Pool,
                             const Assumption &Made, const Program &Whole) {
  const Definition *Helper = Whole.calleeOf(Call);
  if (!Pool || !Helper || !Helper->hasBody() || Call.arg_size() < 2 ||
      Call.arg_size() != Helper->F->arg_size() ||
      !is_contained(Call.args(), Pool))
    return false;
  const Argument *Own =
      Helper->F->getArg(find(Call.args(), Pool)->getOperandNo());
  PathSet Cursor{{Made.Cursor}}, Written;
  bool Sets = false;
  for (const Instruction &I : instructions(*Helper->F)) {
    if (blockFrom(I, Whole))
      return false;
    if (!isa<StoreInst>(I))
      continue;
    Written.insert(pathOf(I, Whole));
    if (!Cursor.overlaps(pathOf(I, Whole)))
      continue;
    if (!isUnconditional(I) ||
        !leavesThroughLoads(*I.getOperand(1), Whole).count(Own) ||
        any_of(leavesOf(*I.getOperand(0), Whole),
               [](const Value *V) { return !isa<Argument>(V); }))
      return false;
    Sets = true;
  }
  auto IsStart = [&](const Value *V) {
    if (const auto *Load = dyn_cast<LoadInst>(V))
      return Load->getOperand(0)->stripInBoundsConstantOffsets() == Pool &&
             !Written.overlaps(pathOf(*Load, Whole)) &&
             !isSavedCursor(*Load, Cursor, Whole);
    // An empty pool may have a chunk that is a constant.
    const Definition *Getter =
        isa<CallBase>(V) ? Whole.calleeOf(*cast<CallBase>(V)) : nullptr;
    if (Getter && Getter->hasBody())
      return all_of(resultsOf(*Getter->F),
                    [](const Value *R) { return isa<GlobalVariable>(R); });
    return V == Pool || isa<GlobalVariable, ConstantPointerNull>(V) ||
           (isa<ConstantInt>(V) && cast<ConstantInt>(V)->isZero());
  };
  return Sets && all_of(Call.args(), [&](const Value *Given) {
           return all_of(alternativesOf(*Given), IsStart);
         });
}

/// Returns true if a caller takes a block from \p Pool, and then calls \p F.
static bool isCalledAfterUse(const Function &F, const Argument *Pool,
                             const Program &Whole) {
  return any_of(Whole.Index.callsOf(Whole.Code.idOf(F)), [&](InstructionId Id) {
    const Instruction &Call = Whole.Code[Id];
    return Pool &&
           any_of(callsIn(*Call.getFunction(), Whole),
                  [&](const CallBase &Take) {
                    return blockFrom(Take, Whole) &&
                           is_contained(Take.args(),
                                        Call.getOperand(Pool->getArgNo())) &&
                           isPotentiallyReachable(&Take, &Call);
                  });
  });
}

/// Returns what \p F is if it sets \p Cursor back: to the start, or to a mark.
/// \p Pool is its parameter for the pool, or null.
static std::optional<Kind> kindOfReset(const Function &F, const Argument *Pool,
                                       const Assumption &Made,
                                       const PathSet &Read,
                                       const Program &Whole) {
  PathSet Cursor{{Made.Cursor}}, Written;
  std::optional<Kind> Found;
  bool ReadsPool = false;
  auto MayLeaveBlocks = [&](const Instruction &Reset) {
    return mayStopShort(&Reset, Pool, Made.Chunks, Whole) ||
           dependsOnNumber(Reset, Whole) ||
           (Made.Entry &&
            allocatesAfter(Reset, Pool, Made.Entry->second.Families, Whole));
  };
  for (const Instruction &I : instructions(F)) {
    // Whatever makes a chunk or a block is no reset.
    if (blockFrom(I, Whole) ||
        (isa<StoreInst>(I) && movesChunks(I, Pool, Made, Whole)))
      return std::nullopt;
    if (isa<CallBase>(I) &&
        restartsByHelper(cast<CallBase>(I), Pool, Made, Whole)) {
      if (MayLeaveBlocks(I))
        return std::nullopt;
      Found = Found.value_or(Kind::FreeAll);
    }
    if (!isa<LoadInst, StoreInst>(I))
      continue;
    LocationPath Path = pathOf(I, Whole);
    ReadsPool |= isa<LoadInst>(I) && !Path.empty();
    if (isa<LoadInst>(I) ||
        (Pool && !leavesThroughLoads(*I.getOperand(1), Whole).count(Pool)))
      continue;
    Written.insert(Path);
    // Without its chunks, the pool has no cursor either.
    bool DropsChunks = Made.Chunks.overlaps(Path) &&
                       isa<ConstantPointerNull>(I.getOperand(0)) &&
                       I.getOperand(1)->stripInBoundsConstantOffsets() == Pool;
    if (!DropsChunks &&
        (!Cursor.overlaps(Path) || isLimit(*I.getOperand(0), Made, Whole)))
      continue;
    if (MayLeaveBlocks(I) || mayAdvance(I, Made, Whole))
      return std::nullopt;
    Kind Own = Kind::FreeAll;
    for (const Value *Leaf : leavesThroughLoads(*I.getOperand(0), Whole)) {
      const auto *Load = dyn_cast<LoadInst>(Leaf);
      if (isa<CallBase>(Leaf) ||
          (Load && Cursor.overlaps(pathOf(*Load, Whole))))
        return std::nullopt;
      if ((isa<Argument>(Leaf) && Leaf != Pool) ||
          (Load && isSavedCursor(*Load, Cursor, Whole)))
        Own = Kind::FreeSome;
    }
    Found = Found == Kind::FreeSome ? Kind::FreeSome : Own;
  }
  // A constructor sets all that the allocator reads, and reads nothing.
  size_t Unset = count_if(
      Read, [&](const LocationPath &Path) { return !Written.overlaps(Path); });
  if (!ReadsPool && Unset * 3 <= Written.size() && Written.size() > 1 &&
      !isCalledAfterUse(F, Pool, Whole))
    return std::nullopt;
  // With a number or a second pointer, it may release only some blocks.
  if (Found == Kind::FreeAll &&
      any_of(F.args(), [&](const Argument &Parameter) {
        return &Parameter != Pool && (!Pool || !isFlag(Parameter));
      }))
    return std::nullopt;
  return Found;
}

namespace {

/// An assumed allocator that moves a cursor.
struct Carver {
  const Assumption *Made;
  const Function *F;
  const HeapFacts *Facts;
  /// The types of its pool's struct, and the locations that it reads there.
  std::set<Location> Structs = {};
  PathSet Read = {};
};

} // namespace

static std::vector<Carver> findCarvers(const Program &Whole) {
  return collect<Carver>(
      Whole.Code.Threads, Whole.assumptions(),
      [&](const Assumption &Made, auto &Found) {
        if (!Made.Entry || Made.Cursor.empty() ||
            Made.Cursor.front().Name.empty())
          return;
        Carver C{&Made, &Whole.Code[Made.Entry->first], &Made.Entry->second};
        const Argument *Own =
            C.Facts->Pool ? C.F->getArg(*C.Facts->Pool) : nullptr;
        if (Own)
          C.Structs = structsOf(*Own, Whole);
        for (const Instruction &I : instructions(*C.F))
          if (isa<LoadInst>(I) &&
              (!Own || I.getOperand(0)->stripInBoundsConstantOffsets() == Own))
            C.Read.insert(pathOf(I, Whole));
        Found.push_back(std::move(C));
      });
}

/// Returns the parameter of \p F that is the pool of \p C, or null.
static const Argument *poolIn(const Function &F, const Carver &C,
                              const Program &Whole) {
  const auto *Pool = find_if(F.args(), [&](const Argument &Parameter) {
    return any_of(structsOf(Parameter, Whole),
                  [&](const Location &Type) { return C.Structs.count(Type); });
  });
  return Pool == F.arg_end() ? nullptr : Pool;
}

/// Returns the functions without an entry that may reset the pool of \p C.
static std::vector<const Definition *> findSuspects(const Carver &C,
                                                    const Program &Whole) {
  std::set<FunctionId> All;
  for (const LocationPath &Path : concat<const LocationPath>(
           ArrayRef<LocationPath>(C.Made->Cursor), C.Made->Chunks))
    for (InstructionId Store : Whole.Index.aliasing(Path).Stores)
      All.insert(Store.Function);
  std::set<FunctionId> Movers;
  for (InstructionId Store : Whole.Index.aliasing(C.Made->Cursor).Stores)
    if (Movers.insert(Store.Function).second)
      for (InstructionId Call : Whole.Index.callsOf(Store.Function))
        All.insert(Call.Function);
  std::vector<const Definition *> Found;
  for (FunctionId Id : All) {
    const Definition *D = Whole.definitionOf(Id);
    if (!D || D->F->getReturnType()->isPointerTy() || hasEntry(*D, Whole) ||
        isConstructor(*D->F))
      continue;
    // A function of some struct is not about the one pool of the program.
    if (poolIn(*D->F, C, Whole) ||
        (!C.Facts->Pool && all_of(D->F->args(), [&](const Argument &Parameter) {
          return structsOf(Parameter, Whole).empty();
        })))
      Found.push_back(D);
  }
  return Found;
}

/// Returns the assumption that \p D resets the pool of \p C, if that fits.
static std::optional<Assumption> asReset(const Definition &D,
                                         const Argument *Pool, const Carver &C,
                                         const Program &Whole) {
  // The allocator's own lazy set-up releases nothing.
  if (any_of(callsIn(*C.F, Whole),
             [&](const CallBase &Call) { return Whole.calleeOf(Call) == &D; }))
    return std::nullopt;
  std::optional<Kind> Which = kindOfReset(*D.F, Pool, *C.Made, C.Read, Whole);
  if (!Which)
    return std::nullopt;
  HeapFacts Facts;
  Facts.Kind = *Which;
  Facts.Families = C.Facts->Families;
  Facts.Lifetime = C.Facts->Lifetime;
  Facts.Assumed = C.Facts->Assumed;
  if (Pool)
    Facts.Pool = Pool->getArgNo();
  Assumption New;
  New.Entry = {D.Id, Facts};
  New.Sentence = Whole.Memory.text(
      detail::printable(detail::readableName(D.F->getName())) +
      (Which == Kind::FreeAll ? " sets its cursor back to the start, which "
                                "releases all its blocks."
                              : " sets its cursor back to a mark, which "
                                "releases the blocks since."));
  return New;
}

Assumptions findResets(const Program &Whole) {
  return trySuspects(
      findCarvers(Whole), Whole,
      [](const Carver &C) {
        return std::tuple(C.Made->Cursor, C.Made->Chunks, C.Structs,
                          !C.Facts->Pool);
      },
      [&](const Carver &C) { return findSuspects(C, Whole); },
      [&](const Definition &D, ArrayRef<Alike<Carver>> Groups) {
        for (Alike<Carver> Group : Groups) {
          const Argument *Pool = poolIn(*D.F, *Group.front(), Whole);
          for (const Carver *C : Group)
            if (std::optional<Assumption> New = asReset(D, Pool, *C, Whole))
              return New;
        }
        return std::optional<Assumption>();
      });
}

} // namespace allocfn::infer
