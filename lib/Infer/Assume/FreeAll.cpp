// The assumption that what releases all the chunks of a pool is its free-all.

#include "Infer/Assume/Anatomy.h"
#include "Infer/Assume/Guards.h"
#include "Infer/Assume/Trials.h"
#include "Support/Compat.h"

namespace allocfn::infer {

namespace {

struct Pool {
  /// What its allocators share.
  HeapFacts Facts;
  PathSet Chunks;
  /// The chunks that its assumptions name, without their other places.
  std::set<LocationPath> Named;
  /// The types of its struct. Empty where the IR shows none.
  std::set<Location> Structs;
  /// It never gets another, so no loop is needed to release them all.
  bool HasOneChunk = false;
  /// The callers of its free-alls.
  std::set<FunctionId> Resetters;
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

/// Returns true if its function uses \p Root as another struct than that of
/// \p P, such as an owner whose first member is the pool.
static bool isOtherStruct(const Value &Root, const Pool &P,
                          const Program &Whole) {
  return any_of(Root.users(), [&](const User *By) {
    const auto *GEP = dyn_cast<GetElementPtrInst>(By);
    LocationPath Member =
        GEP ? Whole.Code.locatorFor(*GEP->getModule()).pathAt(*GEP, 0)
            : LocationPath();
    return !Member.empty() && Member.front().Where == Location::Kind::Field &&
           !P.Structs.count(Member.front().owner());
  });
}

/// Returns true if \p F is a user of \p P, and so no part of it. With the pool
/// in variables, that includes what \p F runs: a whole program may end with a
/// reset.
static bool takesBlocks(const Function &F, const Pool &P,
                        const Program &Whole) {
  constexpr size_t MostFunctions = 32;
  SmallSetVector<const Function *, 8> Run;
  Run.insert(&F);
  for (size_t N = 0; N < Run.size() && N < MostFunctions; ++N)
    for (const CallBase &Call : callsIn(*Run[N], Whole)) {
      const KnownEntry *Entry = Whole.entryOf(Call);
      if (Entry && Entry->Facts.allocates() &&
          Entry->Facts.Families == P.Facts.Families)
        return true;
      for (const Value *Operand : Call.operand_values())
        if (const auto *Named =
                dyn_cast<Function>(Operand->stripPointerCasts());
            Named && !Entry && !P.Facts.Pool && Whole.Link.bodyOf(*Named))
          Run.insert(Whole.Link.bodyOf(*Named));
    }
  return Run.size() > MostFunctions;
}

/// Returns the call of a free-all of the pool \p Root that \p F always makes,
/// and after which it takes no new block; or null.
static const CallBase *wrappedFreeAll(const Function &F, const Pool &P,
                                      const Value *Root, const Program &Whole) {
  if (Root && !P.Structs.empty() && isOtherStruct(*Root, P, Whole))
    return nullptr;
  for (const CallBase &Call : callsIn(F, Whole)) {
    const KnownEntry *Entry = Whole.entryOf(Call);
    if (Entry && Entry->Facts.Kind == Kind::FreeAll &&
        Entry->Facts.Families == P.Facts.Families &&
        (!Entry->Facts.Pool ||
         Call.getArgOperand(*Entry->Facts.Pool)->stripPointerCasts() == Root) &&
        isUnconditional(Call) &&
        !allocatesAfter(Call, Root, P.Facts.Families, Whole))
      return takesBlocks(F, P, Whole) ? nullptr : &Call;
  }
  return nullptr;
}

/// Returns the classes of which \p F may be the C++ destructor.
static std::set<Location> destroyedBy(const Function &F, const Program &Whole) {
  std::set<Location> All;
  if (compat::endsWith(F.getName(), "D2Ev") && F.arg_size() == 1)
    for (const User *By : F.getArg(0)->users())
      if (LocationPath Member =
              Whole.Code.locatorFor(*F.getParent()).pathAt(*By, 0);
          isa<GetElementPtrInst>(By) && !Member.empty())
        All.insert(Member.front().owner());
  return All;
}

static bool isDestructorOf(const Function &F, const Pool &P,
                           const Program &Whole) {
  return any_of(destroyedBy(F, Whole),
                [&](const Location &Class) { return P.Structs.count(Class); });
}

static bool releasesAllChunks(const Function &F, const Pool &P,
                              const Argument *Root, const Program &Whole) {
  SmallVector<const Instruction *, 2> Releases;
  for (const CallBase &Call : callsIn(F, Whole))
    // A container may hide which of the things that a pool owns are chunks.
    if (releasesChunk(Call, P.Chunks, Root, Whole) ||
        (!releasedBy(Call, Whole).empty() && isDestructorOf(F, P, Whole)))
      Releases.push_back(&Call);
  if (Releases.empty())
    return false;
  auto InLoop = blocksInLoops(F);
  bool Recurses = any_of(F.users(), [&](const User *By) {
    return isa<CallBase>(By) && cast<CallBase>(By)->getFunction() == &F;
  });
  if (mayStopShort(Releases, Root != nullptr, P.Chunks, Whole) ||
      (!P.HasOneChunk && !Recurses &&
       none_of(Releases, [&](const Instruction *Call) {
         // A free may take a whole chain of chunks.
         const Definition *Callee = Whole.calleeOf(*cast<CallBase>(Call));
         return InLoop.contains(Call->getParent()) ||
                (Callee && Callee->Assumed && Callee->hasBody() &&
                 !blocksInLoops(*Callee->F).empty());
       })))
    return false;
  std::set<Location> Structs =
      Root ? structsOf(*Root, Whole) : std::set<Location>();
  return Structs.empty() || any_of(Structs, [&](const Location &Type) {
           return P.Structs.count(Type);
         });
}

/// Returns the assumption that \p D is a free-all of \p P, if that fits.
static std::optional<Assumption> asFreeAll(const Definition &D, const Pool &P,
                                           const Program &Whole) {
  // With a second pointer or a mark, it may release only some of the chunks.
  const Argument *Root = nullptr;
  bool HasMark = false;
  for (const Argument &Parameter : D.F->args())
    if (!Parameter.getType()->isPointerTy())
      HasMark |= !isFlag(Parameter);
    else if (std::exchange(Root, &Parameter))
      return std::nullopt;
  if (P.Facts.Pool ? !Root : !D.F->arg_empty())
    return std::nullopt;
  const CallBase *Wrapped = wrappedFreeAll(*D.F, P, Root, Whole);
  if (!Wrapped && (HasMark || !releasesAllChunks(*D.F, P, Root, Whole)))
    return std::nullopt;
  HeapFacts Facts;
  Facts.Kind = Kind::FreeAll;
  Facts.Families = P.Facts.Families;
  Facts.Lifetime = P.Facts.Lifetime;
  Facts.Assumed = P.Facts.Assumed;
  if (Root)
    Facts.Pool = Root->getArgNo();
  Assumption New;
  New.Entry = {D.Id, Facts};
  New.Sentence = Wrapped ? Whole.entryOf(*Wrapped)->Facts.Assumed
                         : "Once those chunks are released, none of its blocks "
                           "is used, even in a chunk that stays.";
  return New;
}

/// Adds the chunks and the struct of the allocator that \p Made is about.
static void addAllocator(const Function &F, const HeapFacts &Facts,
                         const Assumption &Made, const Program &Whole,
                         Pool &P) {
  // Not each of its allocators need show which parameter is the pool.
  if (!P.Facts.Pool)
    P.Facts = Facts;
  P.HasOneChunk |= !Made.Cursor.empty() && findChunkStores(F, Whole).empty();
  if (Facts.Pool)
    P.Structs.merge(structsOf(*F.getArg(*Facts.Pool), Whole));
  for (const LocationPath &Chunk : Made.Chunks) {
    if (!P.Named.insert(Chunk).second)
      continue;
    P.Chunks.insert(Chunk);
    // The first chunk may have a second place, beside the current one.
    for (InstructionId Store : Whole.Index.aliasing(Chunk).Stores)
      if (const Value *First = Whole.Code[Store].getOperand(0);
          blockFrom(*First, Whole))
        for (const Use &U : First->uses())
          if (isa<StoreInst>(U.getUser()) && U.getOperandNo() == 0)
            P.Chunks.insert(pathOf(*cast<StoreInst>(U.getUser()), Whole));
  }
}

/// Returns one for each family of assumed allocators that has chunks.
static std::vector<Pool> findPools(const Program &Whole) {
  std::map<StringRef, std::vector<const Assumption *>> ByFamily;
  for (const Assumption &Made : Whole.assumptions())
    if (Made.Entry && (Made.Entry->second.Kind == Kind::FreeAll ||
                       !Made.Chunks.empty() || !Made.Cursor.empty()))
      ByFamily[Made.Entry->second.Families.front()].push_back(&Made);
  auto Families = to_vector<0>(make_second_range(ByFamily));
  return collect<Pool>(
      Whole.Code.Threads, Families, [&](const auto &Family, auto &Found) {
        Pool &P = Found.emplace_back();
        for (const Assumption *Made : Family)
          if (Made->Entry && Made->Entry->second.Kind != Kind::FreeAll)
            addAllocator(Whole.Code[Made->Entry->first], Made->Entry->second,
                         *Made, Whole, P);
          else if (Made->Entry)
            for (InstructionId Call : Whole.Index.callsOf(Made->Entry->first))
              P.Resetters.insert(Call.Function);
      });
}

Assumptions findFreeAlls(const Program &Whole) {
  std::vector<Pool> Pools = findPools(Whole);
  if (Pools.empty())
    return {};
  auto Destroying = collect<std::pair<Location, FunctionId>>(
      Whole.Code.Threads, Whole.definitions(),
      [&](const Definition &D, auto &Found) {
        if (D.hasBody())
          for (const Location &Class : destroyedBy(*D.F, Whole))
            Found.emplace_back(Class, D.Id);
      });
  std::multimap Destructors(Destroying.begin(), Destroying.end());
  auto SuspectsOf = [&](const Pool &P) {
    std::set<FunctionId> All = P.Resetters;
    for (const LocationPath &Chunk : P.Chunks)
      for (InstructionId Load : Whole.Index.aliasing(Chunk).Loads)
        All.insert(Load.Function);
    for (const Location &Struct : P.Structs)
      for (const auto &Entry : make_range(Destructors.equal_range(Struct)))
        All.insert(Entry.second);
    std::vector<const Definition *> Found;
    // The free of a pool's owner stays one, or that object would seem to leak.
    for (FunctionId Id : All)
      if (const Definition *D = Whole.definitionOf(Id);
          D && !D->F->getReturnType()->isPointerTy() && !hasEntry(*D, Whole))
        Found.push_back(D);
    return Found;
  };
  return trySuspects(
      Pools, Whole, [](const Pool &P) { return &P; }, SuspectsOf,
      [&](const Definition &D, ArrayRef<Alike<Pool>> Groups) {
        std::optional<Assumption> New;
        for (size_t I = 0; I < Groups.size() && !New; ++I)
          New = asFreeAll(D, *Groups[I].front(), Whole);
        return New;
      });
}

} // namespace allocfn::infer
