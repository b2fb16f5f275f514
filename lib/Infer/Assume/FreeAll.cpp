// The assumption that what releases all the chunks of a pool is its free-all.

#include "Infer/Assume/Anatomy.h"
#include "Infer/Assume/Assumptions.h"
#include "Infer/IR/LinearSum.h"
#include "Support/Compat.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"

namespace allocfn::infer {

namespace {

struct Pool {
  /// What its allocators share.
  HeapFacts Facts;
  PathSet Chunks;
  /// The types of its struct. Empty where the IR shows none.
  std::set<Location> Structs;
  /// It never gets another, so no loop is needed to release them all.
  bool HasOneChunk = false;
};

} // namespace

/// Returns true if \p Call releases what was loaded from \p Chunks by way of
/// \p Root.
static bool releasesChunk(const CallBase &Call, const PathSet &Chunks,
                          const Value *Root, const Program &Whole) {
  return any_of(releasedBy(Call, Whole), [&](const Value *Released) {
    return loadsFrom(alternativesOf(*Released), Chunks, Whole) &&
           (!Root || leavesThroughLoads(*Released, Whole).count(Root));
  });
}

using BlockSet = SmallPtrSet<const BasicBlock *, 8>;

static BlockSet blocksInLoops(const Function &F) {
  BlockSet InLoop;
  for (auto Blocks = scc_begin(&F); !Blocks.isAtEnd(); ++Blocks)
    if (Blocks.hasCycle())
      InLoop.insert(Blocks->begin(), Blocks->end());
  return InLoop;
}

// It counts something down and then asks what is left, or lets a callee do
// that.
bool isUnref(const Function &F, const Program &Whole) {
  BlockSet InLoop = blocksInLoops(F);
  PathSet Counts;
  for (const Instruction &I : instructions(F))
    if (isa<StoreInst>(I) && beforeAdding(-1, *I.getOperand(0)))
      Counts.insert(pathOf(I, Whole));
  return any_of(instructions(F), [&](const Instruction &I) {
    if (!isa<ICmpInst>(I) || !I.getOperand(0)->getType()->isIntegerTy())
      return false;
    ValueSet Asked = leavesOf(*I.getOperand(0), Whole);
    return !InLoop.contains(I.getParent()) &&
           (loadsFrom(Asked, Counts, Whole) ||
            any_of(Asked, [](const Value *V) {
              return isa<AtomicRMWInst, CallBase>(V);
            }));
  });
}

/// Returns true if \p Call is a free-all of the pool \p Root, and only a test
/// of pointers can keep it from running.
static bool passesOn(const CallBase &Call, const Pool &P, const Value *Root,
                     const Program &Whole) {
  const KnownEntry *Entry = Whole.entryOf(Call);
  if (!Entry || Entry->Facts.Kind != Kind::FreeAll ||
      Entry->Facts.Families != P.Facts.Families ||
      (Entry->Facts.Pool && Call.getArgOperand(*Entry->Facts.Pool) != Root))
    return false;
  const BasicBlock *First = &Call.getFunction()->getEntryBlock();
  const auto *Test =
      dyn_cast_or_null<ICmpInst>(First->getTerminator()->getPrevNode());
  return Call.getParent() == First ||
         (Call.getParent()->getSinglePredecessor() == First && Test &&
          Test->getOperand(0) == Root);
}

bool mayStopShort(const Function &F, ArrayRef<const Instruction *> Releases,
                  bool HasPool, const PathSet &Chunks, const Program &Whole) {
  return any_of(F, [&](const BasicBlock &Block) {
    const auto *Branch = dyn_cast<BranchInst>(Block.getTerminator());
    if (!Branch || !Branch->isConditional())
      return false;
    ValueSet Asked = leavesThroughLoads(*Branch->getCondition(), Whole);
    for (size_t N = 0; N < Asked.size(); ++N)
      if (const auto *Test = dyn_cast<ICmpInst>(Asked[N]))
        for (const Value *Side : Test->operands())
          Asked.set_union(leavesThroughLoads(*Side, Whole));
    bool IsForeign = any_of(Asked, [&](const Value *V) {
      // It may act only once the pool has grown past a threshold.
      if (const auto *Test = dyn_cast<ICmpInst>(V)) {
        const auto *Bound = dyn_cast<ConstantInt>(Test->getOperand(1));
        return Test->isRelational() && Bound && Bound->getValue().sgt(2) &&
               isa<LoadInst>(Test->getOperand(0));
      }
      // A number in a chunk says whether that one is in use.
      if (isa<LoadInst>(V) && V->getType()->isIntegerTy())
        return loadsFrom(alternativesOf(*cast<LoadInst>(V)
                                             ->getPointerOperand()
                                             ->stripInBoundsConstantOffsets()),
                         Chunks, Whole);
      return isa<Argument>(V) ? !V->getType()->isPointerTy()
                              : HasPool && isa<GlobalVariable>(V);
    });
    auto Reaches = [&](const BasicBlock *Next) {
      return any_of(Releases, [&](const Instruction *Call) {
        return isPotentiallyReachable(Next, Call->getParent());
      });
    };
    return IsForeign &&
           Reaches(Branch->getSuccessor(0)) != Reaches(Branch->getSuccessor(1));
  });
}

/// Returns true if \p F is the C++ destructor of the class of \p P.
static bool isDestructorOf(const Function &F, const Pool &P,
                           const Program &Whole) {
  return compat::endsWith(F.getName(), "D2Ev") && F.arg_size() == 1 &&
         any_of(F.getArg(0)->users(), [&](const User *By) {
           LocationPath Member =
               Whole.Code.locatorFor(*F.getParent()).pathAt(*By, 0);
           return isa<GetElementPtrInst>(By) && !Member.empty() &&
                  P.Structs.count(Member.front().owner());
         });
}

static bool isFreeAll(const Function &F, const Pool &P, const Program &Whole) {
  // With a second pointer or a mark, it may release only some of the chunks.
  auto IsFlag = [](const User *U) {
    return isa<CastInst>(U) ||
           (isa<ICmpInst>(U) && isa<Constant>(U->getOperand(1)));
  };
  const Argument *Root = nullptr;
  for (const Argument &Parameter : F.args())
    if (Parameter.getType()->isPointerTy()
            ? std::exchange(Root, &Parameter) != nullptr
            : !all_of(Parameter.users(), IsFlag))
      return false;
  if (P.Facts.Pool ? !Root : !F.arg_empty())
    return false;

  SmallVector<const CallBase *, 2> Releases;
  for (const CallBase &Call : callsIn(F, Whole)) {
    if (passesOn(Call, P, Root, Whole))
      return true;
    // A container may hide which of the things that a pool owns are chunks.
    if (releasesChunk(Call, P.Chunks, Root, Whole) ||
        (!releasedBy(Call, Whole).empty() && isDestructorOf(F, P, Whole)))
      Releases.push_back(&Call);
  }
  if (Releases.empty())
    return false;
  BlockSet InLoop = blocksInLoops(F);
  bool Recurses = any_of(F.users(), [&](const User *By) {
    return isa<CallBase>(By) && cast<CallBase>(By)->getFunction() == &F;
  });
  if (isUnref(F, Whole) ||
      mayStopShort(
          F,
          SmallVector<const Instruction *, 2>(Releases.begin(), Releases.end()),
          Root != nullptr, P.Chunks, Whole) ||
      (!P.HasOneChunk && !Recurses &&
       none_of(Releases, [&](const CallBase *Call) {
         // A free may take a whole chain of chunks.
         const Definition *Callee = Whole.calleeOf(*Call);
         return InLoop.contains(Call->getParent()) ||
                (Callee && Callee->Assumed && Callee->hasBody() &&
                 !blocksInLoops(*Callee->F).empty());
       })))
    return false;
  std::set<Location> Structs =
      Root ? structsOf(*Root, Whole) : std::set<Location>();
  return Structs.empty() || P.Structs.empty() ||
         any_of(Structs,
                [&](const Location &Type) { return P.Structs.count(Type); });
}

Assumptions findFreeAlls(const Program &Whole) {
  std::map<StringRef, Pool> Pools;
  // The functions that load a pool's chunks or call its free-all, with the
  // family of that pool.
  std::set<std::pair<FunctionId, StringRef>> Suspects;
  for (const Assumption &Made : Whole.assumptions()) {
    if (!Made.Entry || (Made.Entry->second.Kind != Kind::FreeAll &&
                        Made.Chunks.empty() && Made.Cursor.empty()))
      continue;
    const auto &[Id, Facts] = *Made.Entry;
    StringRef Family = Facts.Families.front();
    if (Facts.Kind == Kind::FreeAll) {
      for (InstructionId Call : Whole.Index.callsOf(Id))
        Suspects.emplace(Call.Function, Family);
      continue;
    }
    Pool &P = Pools[Family];
    P.Facts = Facts;
    P.HasOneChunk |=
        !Made.Cursor.empty() && findChunkStores(Whole.Code[Id], Whole).empty();
    if (Facts.Pool)
      P.Structs.merge(structsOf(*Whole.Code[Id].getArg(*Facts.Pool), Whole));
    for (const LocationPath &Chunk : Made.Chunks) {
      P.Chunks.insert(Chunk);
      // The first chunk may have a second place, beside the current one.
      for (InstructionId Store : Whole.Index.aliasing(Chunk).Stores)
        if (const Value *First = Whole.Code[Store].getOperand(0);
            blockFrom(*First, Whole))
          for (const Use &U : First->uses())
            if (isa<StoreInst>(U.getUser()) && U.getOperandNo() == 0)
              P.Chunks.insert(pathOf(*cast<StoreInst>(U.getUser()), Whole));
    }
    for (const LocationPath &Chunk : P.Chunks) {
      for (InstructionId Load : Whole.Index.aliasing(Chunk).Loads)
        Suspects.emplace(Load.Function, Family);
    }
  }
  for (const Definition &D : Whole.definitions())
    for (const auto &[Family, P] : Pools)
      if (D.hasBody() && isDestructorOf(*D.F, P, Whole))
        Suspects.emplace(D.Id, Family);

  Assumptions All;
  std::set<FunctionId> Found;
  for (auto [Id, Family] : Suspects) {
    const Definition *D = Whole.definitionOf(Id);
    const Pool &P = Pools[Family];
    // The free of a pool's owner stays one, or that object would seem to leak.
    if (!D || hasEntry(*D, Whole) || D->F->getReturnType()->isPointerTy() ||
        !isFreeAll(*D->F, P, Whole) || !Found.insert(Id).second)
      continue;
    HeapFacts Facts;
    Facts.Kind = Kind::FreeAll;
    Facts.Families = P.Facts.Families;
    Facts.Lifetime = P.Facts.Lifetime;
    Facts.Assumed = P.Facts.Assumed;
    for (const Argument &Parameter : D->F->args())
      if (Parameter.getType()->isPointerTy())
        Facts.Pool = Parameter.getArgNo();
    All.emplace_back().Sentence =
        "Releasing those chunks releases all its blocks.";
    All.back().Entry = {Id, Facts};
  }
  return All;
}

} // namespace allocfn::infer
