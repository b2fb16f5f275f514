// Finds code that needs a block to be where the allocator has put it: that
// steps back from it to a header or a page, or uses more of it than its entry
// says. An accessor counts even if no input calls it with a block.

#include "Infer/Assume/Territory.h"

#include "Infer/Summary/Formulas.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace allocfn::infer {

constexpr const char *StepsBack =
    "steps back from a block to its header or page";

/// An accessor steps back as the allocator does, or to one of its structs.
static MaybeTrespass findAccessor(const Territory &Own,
                                  const PoolMemory &Memory) {
  std::vector<StepBack> Steps;
  auto Add = [&](const auto &Table, const auto &Key, bool MustBeAlike) {
    if (auto Found = Table.find(Key); Found != Table.end())
      copy_if(Found->second, std::back_inserter(Steps), [&](StepBack Step) {
        return !MustBeAlike || (Step.Bytes && Own.Headers.count(Step.Bytes));
      });
  };
  for (const LocationPath &Path : Own.Accessed)
    if (Own.State.overlaps(Path) || Own.Written.overlaps(Path))
      Add(Own.Known.StepsByStruct, Path.front().owner(), false);
  SmallPtrSet<const Module *, 2> Seen;
  for (const Function *F : make_first_range(Own.Entries))
    if (Seen.insert(F->getParent()).second)
      Add(Own.Known.StepsByModule, F->getParent(), true);
  Add(Own.Known.StepsByModule, nullptr, true);
  for (StepBack Step : Steps) {
    const Function &F = *Step.At->getFunction();
    // A walk over the pool's own records sees the real ones.
    if (!Own.isInside(*Step.At) && !isSpareCopy(F, Own.Whole) &&
        (!Memory.Addresses.hasReached(Step.At) ||
         isa<Argument>(Step.At->getOperand(0)->stripPointerCasts())))
      return Trespass{StepsBack, Step.At};
  }
  return std::nullopt;
}

/// Returns the size of the struct that \p U takes its pointer for, or 0.
static uint64_t structSizeAt(const Use &U) {
  const auto *GEP = dyn_cast<GetElementPtrInst>(U.getUser());
  if (!GEP || GEP->getNumIndices() < 2 || !isa<Constant>(GEP->getOperand(1)) ||
      !GEP->getSourceElementType()->isStructTy())
    return 0;
  return GEP->getModule()
      ->getDataLayout()
      .getTypeAllocSize(GEP->getSourceElementType())
      .getKnownMinValue();
}

/// Looks in the allocator \p F for signs that the block is larger than its
/// size, or that the allocator goes on using it.
static MaybeTrespass checkAllocator(const Function &F, const HeapFacts &Facts,
                                    const Territory &Own) {
  const Program &Whole = Own.Whole;
  ValueSet Results = resultsOf(F);
  auto IsInBlock = [&](const Value *Address) {
    return any_of(Results, [&](const Value *Result) {
      const Value *Base = Address->stripPointerCasts();
      while (!isSameValue(Base, Result) && isa<GetElementPtrInst>(Base) &&
             constantStepOf(*cast<Instruction>(Base)).value_or(-1) >= 0)
        Base = cast<User>(Base)->getOperand(0)->stripPointerCasts();
      return !isa<Constant>(Result) && isSameValue(Base, Result);
    });
  };
  for (const Instruction &I : instructions(F)) {
    if (!isa<StoreInst>(I))
      continue;
    const Value *Stored = I.getOperand(0), *Address = I.getOperand(1);
    if (const auto *Out = dyn_cast<Argument>(Address->stripPointerCasts());
        Out && Stored->getType()->isIntegerTy() && !isa<Constant>(Stored) &&
        !Own.isPool(*Out))
      return Trespass{"tells its caller the block's capacity or index", &I};
    const auto *End = dyn_cast<GetElementPtrInst>(Address);
    if (End && !End->hasAllConstantIndices() &&
        Stored->getType()->isIntegerTy(8) && IsInBlock(End->getOperand(0)))
      return Trespass{"puts a terminator after the size that it is asked for",
                      &I};
    if (!IsInBlock(Address) || isa<ConstantPointerNull>(Stored))
      continue;
    if (IsInBlock(Stored))
      return Trespass{"keeps a block's address in that block", &I};
    // The first part of a new chunk is linked like the others.
    if (LocationPath Path = pathOf(I, Whole);
        Own.State.overlaps(Path) && !Stored->getType()->isPointerTy())
      return Trespass{"keeps its books in the block itself", &I};
  }
  Formula Size = Facts.usableSize();
  if (Size.size() != 1 || constantIn(Size))
    return std::nullopt;
  MaybeTrespass Found;
  walkUses(*F.getArg(Size.front().Value), [&](const Use &U) {
    const auto *By = cast<Instruction>(U.getUser());
    const auto *GEP = dyn_cast<GetElementPtrInst>(By);
    if (By->getOpcode() == Instruction::Mul ||
        (By->getOpcode() == Instruction::Shl && !U.getOperandNo()) ||
        (GEP && GEP->getNumIndices() == 1 &&
         !GEP->getSourceElementType()->isIntegerTy(8) &&
         none_of(GEP->users(), [](auto *V) { return isa<LoadInst>(V); })))
      Found = {"counts its size in units larger than a byte", By};
    return isa<ZExtInst, SExtInst>(By) ? Next::Follow : Next::Skip;
  });
  return Found;
}

namespace {

/// Follows the starts of the blocks.
struct BlockWalk {
  const Territory &Own;
  const PoolMemory &Memory;
  const Program &Whole = Own.Whole;
  Flow Walk{Whole};
  MaybeTrespass Found = {};

  /// One scalar just before a block is a bug for the sanitizer to find, unless
  /// a header has such a field.
  bool isUnderrun(const Instruction &Step) const {
    return all_of(Step.users(), [&](const User *By) {
      if (getLoadStorePointerOperand(By) != &Step)
        return false;
      const Type *T = (isa<LoadInst>(By) ? By : By->getOperand(0))->getType();
      return Own.Headers.empty() || T->isIntegerTy(8);
    });
  }

  const HeapFacts *entryOf(const CallBase &Call) const {
    for (const Function *F : bodiesOf(Call, Whole))
      if (const HeapFacts *Facts = Own.Entries.lookup(F))
        return Facts;
    return nullptr;
  }

  /// Returns the call of the allocator whose block \p Address is in, or null.
  const CallBase *makerOf(const Value *Address) const {
    if (const auto *Number = dyn_cast<PtrToIntInst>(Address))
      Address = Number->getPointerOperand();
    const auto *Call = dyn_cast<CallBase>(Address->stripInBoundsOffsets());
    return Call && Address->getType()->isPointerTy() && entryOf(*Call)
               ? Call
               : nullptr;
  }

  /// Returns true if \p Pair subtracts or orders two blocks, or asks whether
  /// one follows the other or has taken its place.
  bool relatesBlocks(const Instruction &Pair) const {
    if (!isa<ICmpInst>(Pair) && Pair.getOpcode() != Instruction::Sub)
      return false;
    const CallBase *A = makerOf(Pair.getOperand(0)),
                   *B = makerOf(Pair.getOperand(1));
    if (!A || !B || A == B)
      return false;
    if (!isa<ICmpInst>(Pair) || !cast<ICmpInst>(Pair).isEquality() ||
        Pair.getOperand(0)->stripPointerCasts() != A ||
        Pair.getOperand(1)->stripPointerCasts() != B)
      return true;
    return any_of(callsIn(*Pair.getFunction(), Whole),
                  [&](const CallBase &Call) {
                    const HeapFacts *Facts = entryOf(Call);
                    return Facts && Facts->Kind != Kind::Alloc &&
                           isPotentiallyReachable(&Call, &Pair) &&
                           (isPotentiallyReachable(&Call, A) ||
                            isPotentiallyReachable(&Call, B));
                  });
  }

  void visitNumber(const PtrToIntInst &Number) {
    for (const User *By : Number.users())
      for (const User *After : By->users())
        if (isa<Instruction>(After) && stepBackAt(*cast<Instruction>(After)))
          Found = {StepsBack, cast<Instruction>(After)};
  }

  void visitCall(const Use &U, const CallBase &Call) {
    if (Call.isCallee(&U))
      return;
    if (Whole.measuredBy(Call) == U.getOperandNo())
      Found = {"asks for a block's usable size", &Call};
    // A block of a free list may go to the allocator behind it.
    if (const KnownEntry *Entry = Whole.targetOf(Call).Listed;
        Entry && releasedBy(Call, Whole).count(U) && isa<CallBase>(U) &&
        Entry->Facts.Families == Own.Entries.front().second->Families)
      Found = {"releases a block past the allocator", &Call};
    for (const Function *Callee : bodiesOf(Call, Whole))
      if (!Own.Entries.count(Callee))
        Walk.enter(U, *Callee);
  }

  void visit(const Use &U) {
    const auto *By = dyn_cast<Instruction>(U.getUser());
    if (Found || !By || Own.isInside(*By))
      return;
    if (Memory.Suppliers.contains(U))
      Found = {"gives a block back to the pool, and has no entry for that", By};
    else if (const auto *Call = dyn_cast<CallBase>(By))
      visitCall(U, *Call);
    else if (const auto *Number = dyn_cast<PtrToIntInst>(By))
      visitNumber(*Number);
    else if (isa<ReturnInst>(By))
      Walk.leave(*By->getFunction());
    else if (isa<BitCastInst, PHINode, SelectInst>(By))
      Walk.follow(*By);
    else if (stepBackAt(*By) && !isUnderrun(*By) &&
             !isa<PHINode>(U->stripPointerCasts()))
      Found = {StepsBack, By};
  }

  void start(const Function &F, const HeapFacts &Facts) {
    Formula Size = Facts.usableSize();
    for (const CallBase *Call : callsOf(F, Whole)) {
      std::optional<uint64_t> Bytes = constantIn(Size);
      if (!Bytes && Size.size() == 1 && Size.front().Value < Call->arg_size())
        if (const auto *Asked =
                dyn_cast<ConstantInt>(Call->getArgOperand(Size.front().Value)))
          Bytes = Asked->getLimitedValue();
      walkUses(*Call, [&](const Use &U) {
        const auto *By = cast<Instruction>(U.getUser());
        if (Own.isInside(*By))
          return Next::Skip;
        if (Bytes && U->stripPointerCasts() == Call && structSizeAt(U) > *Bytes)
          Found = {"uses a block at more than its size", By};
        if (relatesBlocks(*By))
          Found = {"depends on where two blocks lie", By};
        return isa<BitCastInst, GetElementPtrInst, PtrToIntInst>(By)
                   ? Next::Follow
                   : Next::Skip;
      });
      Walk.start(*Call);
    }
  }
};

} // namespace

MaybeTrespass findUseOfBlock(const Territory &Own, const PoolMemory &Memory) {
  BlockWalk Blocks{Own, Memory};
  for (auto [F, Facts] : Own.Entries) {
    if (!Facts->allocates() || Facts->usableSize().empty() ||
        !F->getReturnType()->isPointerTy())
      continue;
    if (MaybeTrespass Found = checkAllocator(*F, *Facts, Own))
      return Found;
    Blocks.start(*F, *Facts);
  }
  Blocks.Walk.run([&](const Use &U) { Blocks.visit(U); });
  return Blocks.Found ? Blocks.Found : findAccessor(Own, Memory);
}

} // namespace allocfn::infer
