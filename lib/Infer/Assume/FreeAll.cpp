// The assumption that what releases all the chunks of a pool is its free-all.

#include "Infer/Assume/Anatomy.h"
#include "Infer/Assume/Assumptions.h"
#include "Infer/Assume/Guards.h"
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

/// Returns the call of a free-all of the pool \p Root that \p F always makes,
/// and after which it takes no new block; or null.
static const CallBase *wrappedFreeAll(const Function &F, const Pool &P,
                                      const Value *Root, const Program &Whole) {
  if (Root && !P.Structs.empty() && isOtherStruct(*Root, P, Whole))
    return nullptr;
  // What takes blocks itself is a user of the pool, and no part of it.
  if (any_of(callsIn(F, Whole), [&](const CallBase &Call) {
        const KnownEntry *Entry = Whole.entryOf(Call);
        return Entry && Entry->Facts.allocates() &&
               Entry->Facts.Families == P.Facts.Families;
      }))
    return nullptr;
  for (const CallBase &Call : callsIn(F, Whole)) {
    const KnownEntry *Entry = Whole.entryOf(Call);
    if (Entry && Entry->Facts.Kind == Kind::FreeAll &&
        Entry->Facts.Families == P.Facts.Families &&
        (!Entry->Facts.Pool ||
         Call.getArgOperand(*Entry->Facts.Pool)->stripPointerCasts() == Root) &&
        isUnconditional(Call) &&
        !allocatesAfter(Call, Root, P.Facts.Families, Whole))
      return &Call;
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
    // Not each of its allocators need show which parameter is the pool.
    if (!P.Facts.Pool)
      P.Facts = Facts;
    P.HasOneChunk |=
        !Made.Cursor.empty() && findChunkStores(Whole.Code[Id], Whole).empty();
    if (Facts.Pool)
      P.Structs.merge(structsOf(*Whole.Code[Id].getArg(*Facts.Pool), Whole));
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
  std::map<Location, SmallVector<StringRef, 1>> FamiliesOf;
  for (const auto &[Family, P] : Pools) {
    for (const LocationPath &Chunk : P.Chunks)
      for (InstructionId Load : Whole.Index.aliasing(Chunk).Loads)
        Suspects.emplace(Load.Function, Family);
    for (const Location &Struct : P.Structs)
      FamiliesOf[Struct].push_back(Family);
  }
  for (const Definition &D : Whole.definitions())
    if (D.hasBody() && !FamiliesOf.empty())
      for (const Location &Class : destroyedBy(*D.F, Whole))
        for (StringRef Family : FamiliesOf[Class])
          Suspects.emplace(D.Id, Family);

  Assumptions All;
  std::set<FunctionId> Found;
  for (auto [Id, Family] : Suspects) {
    const Definition *D = Whole.definitionOf(Id);
    // The free of a pool's owner stays one, or that object would seem to leak.
    if (!D || Found.count(Id) || hasEntry(*D, Whole) ||
        D->F->getReturnType()->isPointerTy())
      continue;
    if (std::optional<Assumption> New = asFreeAll(*D, Pools[Family], Whole)) {
      Found.insert(Id);
      All.push_back(std::move(*New));
    }
  }
  return All;
}

} // namespace allocfn::infer
