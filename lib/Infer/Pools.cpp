#include "Infer/Pools.h"

#include "Infer/Summary/BlockWrites.h"
#include "Infer/Summary/Formulas.h"
#include "Support/Text.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace allocfn::infer {

using namespace summary;

static Formula productOf(ArrayRef<const Argument *> Factors, Interner &Memory) {
  SmallVector<Step, 3> Steps;
  for (const Argument *Factor : Factors) {
    bool Signed =
        any_of(Factor->users(), [](const User *U) { return isa<SExtInst>(U); });
    Steps.push_back(
        {Signed ? Step::Op::SignedArgument : Step::Op::UnsignedArgument,
         Factor->getArgNo()});
  }
  if (Factors.size() == 2)
    Steps.push_back({Step::Op::Mul, 0});
  return Memory.formula(Steps);
}

std::optional<HeapFacts> Pools::carvedBy(const Function &F,
                                         const Carving &Carved) {
  Interner &Memory = Whole.memory();
  StringRef Family =
      FamilyOfCursor.try_emplace(Carved.Cursor, Memory.text(F.getName()))
          .first->second;
  HeapFacts Facts;
  Facts.Families = Memory.names(Family);
  Facts.Result = Place{Place::In::Return, 0};
  Facts.MinSize = Carved.Stride
                      ? Memory.formula(Step{Step::Op::Constant, Carved.Stride})
                      : productOf(Carved.Size, Memory);
  Facts.Lifetime = Lifetime::Arena;
  Facts.Assumed = Memory.text(detail::printable(Family) +
                              " is a pool: it hands out parts of its chunks, "
                              "and never one that is in use.");
  if (Carved.Pool)
    Facts.Pool = Carved.Pool->getArgNo();
  return Facts;
}

/// Describes the first result of \p D that comes from a known pool.
std::optional<HeapFacts> Pools::passedOnBy(const Definition &D) const {
  for (const Value *Result : resultsOf(*D.F)) {
    const auto *Call = dyn_cast<CallBase>(Result);
    const Definition *Callee = Call ? Whole.calleeOf(*Call) : nullptr;
    if (!Callee || !Callee->Assumed ||
        !Known.count(Callee->Assumed->Facts.Families.front()))
      continue;
    HeapFacts Facts = Callee->Assumed->Facts;
    PointerOrigins Origins(D, Whole);
    Facts.MinSize = restateAsBound(Facts.MinSize, *Call, Origins);
    if (!Facts.Pool)
      return Facts;
    Facts.Pool =
        parameterAt(Origins.originOf(Call->getArgOperand(*Facts.Pool)));
    if (Facts.Pool)
      return Facts;
  }
  return std::nullopt;
}

namespace {

/// Decides whether results other than carved parts are from one pool too. A
/// pool also hands out from a new chunk, which it keeps in order to release it.
struct SourceCheck {
  const Program &Whole;
  Names Family;
  bool MakesChunks = false;
  SmallPtrSet<const Function *, 4> Open = {};

  /// \p Pool is the parameter that names the pool, or null.
  bool accepts(const Value &Result, const Value *Pool) {
    ValueSet Pointers = leavesOf(Result, Whole);
    Pointers.remove_if(
        [](const Value *V) { return !V->getType()->isPointerTy(); });
    if (Pointers.empty())
      return isa<ConstantPointerNull, UndefValue>(Result);
    return all_of(Pointers, [&](const Value *Leaf) {
      return isa<CallBase>(Leaf) && acceptsCall(*cast<CallBase>(Leaf), Pool);
    });
  }

  bool acceptsCall(const CallBase &Call, const Value *Pool) {
    const Use *Given = find(Call.args(), Pool);
    bool GetsPool = !Pool || Given != Call.arg_end();
    const ObjectState *Block = blockFrom(Call, Whole);
    const Summary *Does = Whole.summaryOf(Call);
    if (Block && Block->Block->Facts.Families == Family && Whole.entryOf(Call))
      return GetsPool;
    if (Block && all_of(Does->General.Cases, [](const Case &C) {
          return !C.returns() || C.Result.isNull() ||
                 (C.returnsBlock() && !C.block()->MadeFrom);
        })) {
      bool IsKept =
          (GetsPool && Block->Escaped) ||
          any_of(findChunkStores(*Call.getFunction(), Whole),
                 [&](const ChunkStore &S) { return S.Allocation == &Call; });
      MakesChunks |= IsKept;
      if (IsKept)
        return true;
    }
    constexpr size_t MostFunctions = 4;
    const Definition *Callee = Whole.calleeOf(Call);
    if (!Callee || !Does || Does->ReturnsNull)
      return Callee && Does;
    if (!GetsPool || Whole.entryOf(Call) || Open.size() == MostFunctions ||
        (Pool && Given->getOperandNo() >= Callee->F->arg_size()))
      return false;
    const Value *Inner =
        Pool ? Callee->F->getArg(Given->getOperandNo()) : nullptr;
    return !Open.insert(Callee->F).second ||
           all_of(resultsOf(*Callee->F),
                  [&](const Value *Result) { return accepts(*Result, Inner); });
  }
};

} // namespace

bool Pools::assumeAllocator(Definition &D) {
  const Function &F = *D.F;
  std::optional<Carving> Carved = findCarving(F, Whole, Finder);
  std::optional<HeapFacts> Facts =
      Carved ? carvedBy(F, *Carved) : passedOnBy(D);
  if (!Facts)
    return false;
  SmallVector<Pop, 1> Pops = findPops(F, Whole);
  SourceCheck Check{Whole, Facts->Families};
  Check.Open.insert(&F);
  for (const Value *Result : resultsOf(F)) {
    bool IsOwn = (Carved && Carved->Parts.count(Result)) ||
                 any_of(Pops, [&](const Pop &P) { return P.gives(Result); });
    if (!IsOwn &&
        !Check.accepts(*Result, Facts->Pool ? F.getArg(*Facts->Pool) : nullptr))
      return false;
  }
  // A plain wrapper of a pool is for the proof to accept or refuse.
  if (!Carved && !Check.MakesChunks)
    return false;

  Pool &P = Known[Facts->Families.front()];
  P.Facts = *Facts;
  for (const ChunkStore &Chunk : Carved ? Carved->Chunks : ChunkStores()) {
    P.Chunks.insert(placeOf(*Chunk.Store));
    P.HasOneChunk |= findChunkStores(F, Whole).empty();
  }
  for (const ChunkStore &Chunk : findChunkStores(F, Whole))
    P.Chunks.insert(placeOf(*Chunk.Store));
  for (const auto &Place : P.Chunks)
    ByChunkPlace[Place.getKey()].insert(&P);
  if (Facts->Pool)
    for (const auto &Name : structsOf(*F.getArg(*Facts->Pool)))
      P.Structs.insert(Name.getKey());
  NewBlock Block;
  Block.Facts = *Facts;
  for (const Pop &Taken : Pops)
    Lists.addList(Taken, Block);
  Whole.assumeEntry(D, Whole.makeEntry(*Facts));
  HasNewPools = true;
  return true;
}

/// Returns the pools of which \p F releases a chunk, or calls a free-all.
SmallVector<const Pool *, 1> Pools::poolsReleasedIn(const Function &F) const {
  SmallSetVector<const Pool *, 1> All;
  for (const Instruction &I : instructions(F)) {
    const auto *Call = dyn_cast<CallBase>(&I);
    if (!Call)
      continue;
    if (const KnownEntry *Entry = Whole.entryOf(*Call);
        Entry && Entry->Facts.Kind == Kind::FreeAll)
      if (auto Found = Known.find(Entry->Facts.Families.front());
          Found != Known.end())
        All.insert(&Found->second);
    for (const Value *Released : releasedBy(*Call, Whole))
      for (const Value *V : alternativesOf(*Released))
        if (const auto *Load = dyn_cast<LoadInst>(V))
          All.set_union(ByChunkPlace.lookup(placeOf(*Load)));
  }
  return {All.begin(), All.end()};
}

bool Pools::assumeFreeAlls() {
  if (!std::exchange(HasNewPools, false))
    return false;
  bool Found = false;
  for (Definition &D : Whole.definitions()) {
    for (const Pool *Candidate : poolsReleasedIn(*D.F)) {
      const Pool &P = *Candidate;
      if (D.Assumed || D.IsKnown || D.StandsFor ||
          D.F->getReturnType()->isPointerTy() || !isFreeAll(*D.F, P, Whole))
        continue;
      HeapFacts Facts;
      Facts.Kind = Kind::FreeAll;
      Facts.Families = P.Facts.Families;
      Facts.Lifetime = P.Facts.Lifetime;
      std::string Sentence =
          (P.Facts.Assumed + " Releasing those chunks releases all its blocks.")
              .str();
      Facts.Assumed = Sentence;
      for (const Argument &Parameter : D.F->args())
        if (Parameter.getType()->isPointerTy())
          Facts.Pool = Parameter.getArgNo();
      Whole.assumeEntry(D, Whole.makeEntry(Facts));
      Found = true;
    }
  }
  // A free-all's wrappers are found in the next round.
  HasNewPools = Found;
  return Found;
}

} // namespace allocfn::infer
