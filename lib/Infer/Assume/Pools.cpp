// The assumption that a function which carves up chunks (Carving.cpp) is a
// pool.

#include "Infer/Assume/Anatomy.h"
#include "Infer/Assume/Assumptions.h"
#include "Infer/Assume/Lists.h"
#include "Infer/Summary/Formulas.h"
#include "Support/Demangle.h"
#include "Support/Text.h"

#include "llvm/IR/Constants.h"

namespace allocfn::infer {

Formula productOf(ArrayRef<const Argument *> Factors, Interner &Memory) {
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

static HeapFacts carvedBy(StringRef Family, const Carving &Carved,
                          Interner &Memory) {
  HeapFacts Facts;
  Facts.Families = Memory.names(Family);
  Facts.Result = Place{Place::In::Return, 0};
  Facts.MinSize = Carved.Stride
                      ? Memory.formula(Step{Step::Op::Constant, Carved.Stride})
                      : productOf(Carved.Size, Memory);
  Facts.Lifetime = Lifetime::Arena;
  if (Carved.Pool)
    Facts.Pool = Carved.Pool->getArgNo();
  return Facts;
}

/// Describes the first result of \p D that comes from a known pool.
static std::optional<HeapFacts> passedOnBy(const Definition &D,
                                           const Program &Whole) {
  for (const Value *Result : resultsOf(*D.F)) {
    const auto *Call = dyn_cast<CallBase>(Result);
    const Definition *Callee = Call ? Whole.calleeOf(*Call) : nullptr;
    if (!Callee || !Callee->Assumed ||
        Callee->Assumed->Facts.Lifetime != Lifetime::Arena)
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

/// Describes \p D if it is the slow path of a known pool, which returns its
/// result.
static std::optional<HeapFacts> asSlowPath(const Definition &D,
                                           const Program &Whole) {
  for (InstructionId Id : Whole.Index.callsOf(D.Id)) {
    const Definition *Caller = Whole.definitionOf(Id.Function);
    const Instruction &Call = Whole.Code[Id];
    if (!Caller || !Caller->Assumed || !resultsOf(*Caller->F).count(&Call))
      continue;
    const Assumption *Made = Whole.assumptionAbout(*Caller->F);
    if (!Made || !Made->Entry || Made->Cursor.empty())
      continue;
    const HeapFacts &Fast = Made->Entry->second;
    std::optional<Carving> Carved = findRestart(*D.F, Made->Cursor, Whole);
    if (Carved && (Fast.Pool ? Carved->Pool &&
                                   Call.getOperand(Carved->Pool->getArgNo()) ==
                                       Caller->F->getArg(*Fast.Pool)
                             : !Carved->Pool))
      return carvedBy(Fast.Families.front(), *Carved, Whole.Memory);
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
    const Summary *CalleeSummary = Whole.summaryOf(Call);
    if (Block && Block->Block->Facts.Families == Family && Whole.entryOf(Call))
      return GetsPool;
    if (Block && all_of(CalleeSummary->General.Cases, [](const Case &C) {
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
    if (!Callee || !CalleeSummary || CalleeSummary->ReturnsNull)
      return Callee && CalleeSummary;
    if (!GetsPool || !Callee->F || Whole.entryOf(Call) ||
        Open.size() == MostFunctions ||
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

Assumptions findPool(const Definition &D, ChunkFinder &Chunks) {
  const Program &Whole = Chunks.Whole;
  const Function &F = *D.F;
  std::optional<Carving> Carved = findCarving(F, Chunks);
  std::optional<HeapFacts> Facts = Carved ? std::nullopt : passedOnBy(D, Whole);
  bool IsSlowPath = !Carved && !Facts;
  if (IsSlowPath)
    Facts = asSlowPath(D, Whole);
  if (!Carved && !Facts)
    return {};
  Anatomy Body(D, Chunks);
  if (!Body.Contradiction.empty() && Carved)
    D.NotAssumed[Attempt::Allocator] = Body.refusal(Whole);
  if (!Body.Contradiction.empty() || !Body.Unseen.empty())
    return {};
  if (Carved)
    Facts = carvedBy(familyFor(D, Body, Chunks), *Carved, Whole.Memory);
  SmallVector<Pop, 1> Pops = findPops(F, Whole);
  SourceCheck Check{Whole, Facts->Families};
  Check.Open.insert(&F);
  bool KeepsAll = all_of(resultsOf(F), [&](const Value *Result) {
    return (Carved && Carved->Parts.count(Result)) ||
           any_of(Pops, [&](const Pop &P) { return P.gives(Result); }) ||
           Check.accepts(*Result,
                         Facts->Pool ? F.getArg(*Facts->Pool) : nullptr);
  });
  // A plain wrapper of a pool is for the proof to accept or refuse.
  if (!Carved && !IsSlowPath && !(KeepsAll && Check.MakesChunks))
    return {};

  Assumption New;
  New.Sentence = Facts->Assumed = Whole.Memory.text(
      detail::printable(detail::readableName(Facts->Families.front())) +
      " is a pool: it hands out parts of its chunks, and "
      "never one that is in use.");
  New.Entry = {D.Id, *Facts};
  New.State = Body.State;
  if (Carved) {
    New.Cursor = Carved->Cursor;
    // A list of large blocks beside the chunks does not count.
    ChunkStores All = findChunkStores(F, Whole);
    All.append(Carved->Chunks);
    for (const ChunkStore &Chunk : All)
      if (any_of(Carved->Chunks,
                 [&](const ChunkStore &C) {
                   return C.Allocation == Chunk.Allocation;
                 }) ||
          Body.Bases.overlaps(Chunk.Where))
        New.Chunks.insert(Chunk.Where);
  }
  NewBlock Block;
  Block.Facts = *Facts;
  for (const Pop &Taken : Pops)
    addList(Taken, Block, Whole, New);
  return {New};
}

} // namespace allocfn::infer
