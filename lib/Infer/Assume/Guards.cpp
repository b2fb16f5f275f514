#include "Infer/Assume/Guards.h"

#include "Support/Compat.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

namespace allocfn::infer {

SmallPtrSet<const BasicBlock *, 8> blocksInLoops(const Function &F) {
  SmallPtrSet<const BasicBlock *, 8> InLoop;
  for (auto Blocks = scc_begin(&F); !Blocks.isAtEnd(); ++Blocks)
    if (Blocks.hasCycle())
      InLoop.insert(Blocks->begin(), Blocks->end());
  return InLoop;
}

/// Returns the conditions that decide whether a function comes to one of
/// \p Releases, or returns without. An assertion is none of them.
static ValueSet guardsOf(ArrayRef<const Instruction *> Releases) {
  const Function &F = *Releases.front()->getFunction();
  SmallSetVector<const BasicBlock *, 16> Reaches, Returns;
  for (const Instruction *Release : Releases)
    Reaches.insert(Release->getParent());
  for (const BasicBlock &Block : F)
    if (isa<ReturnInst>(Block.getTerminator()))
      Returns.insert(&Block);
  for (auto *Blocks : {&Reaches, &Returns})
    for (size_t N = 0; N < Blocks->size(); ++N)
      Blocks->insert(pred_begin((*Blocks)[N]), pred_end((*Blocks)[N]));
  ValueSet Guards;
  for (const BasicBlock &Block : F)
    if ((compat::isBranch(*Block.getTerminator()) ||
         isa<SwitchInst>(Block.getTerminator())) &&
        any_of(successors(&Block),
               [&](const BasicBlock *To) { return Reaches.count(To); }) &&
        any_of(successors(&Block), [&](const BasicBlock *To) {
          return !Reaches.count(To) && Returns.count(To);
        }))
      Guards.insert(Block.getTerminator()->getOperand(0));
  // Optimized code joins several tests in one branch.
  using namespace PatternMatch;
  ValueSet Tests;
  for (size_t N = 0; N < Guards.size(); ++N) {
    const Value *A = nullptr, *B = nullptr;
    if (match(Guards[N], m_LogicalAnd(m_Value(A), m_Value(B))) ||
        match(Guards[N], m_LogicalOr(m_Value(A), m_Value(B)))) {
      Guards.insert(A);
      Guards.insert(B);
    } else {
      Tests.insert(Guards[N]);
    }
  }
  return Tests;
}

/// Returns true if \p Test holds a parameter against the length of an array of
/// which that is an index.
static bool checksBounds(const ICmpInst &Test) {
  const Value *Index = Test.getOperand(0);
  while (isa<CastInst>(Index))
    Index = cast<CastInst>(Index)->getOperand(0);
  const auto *Bound = dyn_cast<ConstantInt>(Test.getOperand(1));
  return Bound && Test.isRelational() && isa<Argument>(Index) &&
         !walkUses(*Index, [&](const Use &U) {
           const auto *GEP = dyn_cast<GetElementPtrInst>(U.getUser());
           const auto *Table =
               GEP ? dyn_cast<GlobalVariable>(GEP->getPointerOperand())
                   : nullptr;
           if (Table && Table->getValueType()->isArrayTy() &&
               Table->getValueType()->getArrayNumElements() -
                       Bound->getLimitedValue() <=
                   1)
             return Next::Stop;
           return isa<CastInst>(U.getUser()) ? Next::Follow : Next::Skip;
         });
}

bool isUnconditional(const Instruction &Release) {
  return all_of(guardsOf(&Release), [](const Value *Guard) {
    const auto *Test = dyn_cast<ICmpInst>(Guard);
    return Test && (checksBounds(*Test) ||
                    (isa<Argument>(Test->getOperand(0)) &&
                     isa<ConstantPointerNull>(Test->getOperand(1))));
  });
}

/// Returns true if \p Test asks what is left of something that its function
/// has counted down, or lets a callee do that.
static bool asksForLastOwner(const ICmpInst &Test, const Program &Whole) {
  const Function &F = *Test.getFunction();
  if (!Test.getOperand(0)->getType()->isIntegerTy() ||
      blocksInLoops(F).contains(Test.getParent()))
    return false;
  PathSet Counts;
  for (const Instruction &I : instructions(F))
    if (isa<StoreInst>(I) && countLoweredBy(I).IsByOne)
      Counts.insert(pathOf(I, Whole));
  ValueSet Asked = leavesOf(*Test.getOperand(0), Whole);
  return loadsFrom(Asked, Counts, Whole) || any_of(Asked, [](const Value *V) {
           return isa<AtomicRMWInst, CallBase>(V);
         });
}

bool mayStopShort(ArrayRef<const Instruction *> Releases, bool HasPool,
                  const PathSet &Chunks, const Program &Whole) {
  ValueSet Asked;
  for (const Value *Guard : guardsOf(Releases))
    Asked.set_union(leavesThroughLoads(*Guard, Whole));
  for (size_t N = 0; N < Asked.size(); ++N)
    if (const auto *Test = dyn_cast<ICmpInst>(Asked[N]))
      for (const Value *Side : Test->operands())
        Asked.set_union(leavesThroughLoads(*Side, Whole));
  return any_of(Asked, [&](const Value *V) {
    // It may act only once the pool has grown past a threshold.
    if (const auto *Test = dyn_cast<ICmpInst>(V)) {
      const auto *Bound = dyn_cast<ConstantInt>(Test->getOperand(1));
      return (Test->isRelational() && Bound && Bound->getValue().sgt(2) &&
              isa<LoadInst>(Test->getOperand(0))) ||
             asksForLastOwner(*Test, Whole);
    }
    const auto *Load = dyn_cast<LoadInst>(V);
    if (!Load)
      return isa<Argument>(V) && !V->getType()->isPointerTy();
    // A variable may be a flag too, while its address only marks an end.
    const Value &Address = *Load->getPointerOperand();
    if (HasPool && any_of(leavesOf(Address, Whole), [](const Value *Leaf) {
          return isa<GlobalVariable>(Leaf);
        }))
      return true;
    // A number in a chunk says whether that one is in use.
    return V->getType()->isIntegerTy() &&
           loadsFrom(alternativesOf(*Address.stripInBoundsConstantOffsets()),
                     Chunks, Whole);
  });
}

bool dependsOnNumber(const Instruction &Reset, const Program &Whole) {
  ValueSet Guards = guardsOf(&Reset);
  if (Guards.empty())
    return false;
  PathSet Written;
  for (const Instruction &I : instructions(*Reset.getFunction()))
    if (isa<StoreInst>(I))
      Written.insert(pathOf(I, Whole));
  return any_of(Guards, [&](const Value *Guard) {
    const Value *Asked =
        isa<ICmpInst>(Guard) ? cast<User>(Guard)->getOperand(0) : Guard;
    return any_of(leavesOf(*Asked, Whole), [&](const Value *V) {
      return isa<LoadInst>(V) && V->getType()->isIntegerTy() &&
             !Written.overlaps(pathOf(*cast<LoadInst>(V), Whole));
    });
  });
}

bool allocatesAfter(const Instruction &Reset, const Value *Pool, Names Family,
                    const Program &Whole) {
  constexpr size_t MostFunctions = 64;
  SmallSetVector<const Function *, 8> Callees;
  auto Allocates = [&](const CallBase &Call) {
    if (const KnownEntry *Entry = Whole.entryOf(Call))
      return Entry->Facts.allocates() && Entry->Facts.Families == Family;
    if (const Definition *Callee = Whole.calleeOf(Call);
        Callee && Callee->hasBody())
      Callees.insert(Callee->F);
    return false;
  };
  for (const CallBase &Call : callsIn(*Reset.getFunction(), Whole))
    if ((!Pool || is_contained(Call.args(), Pool)) && &Call != &Reset &&
        isPotentiallyReachable(&Reset, &Call) && Allocates(Call))
      return true;
  for (size_t N = 0; N < Callees.size() && N < MostFunctions; ++N)
    if (any_of(callsIn(*Callees[N], Whole), Allocates))
      return true;
  return false;
}

bool passesBeforeReturn(const BasicBlock &Start,
                        function_ref<bool(const BasicBlock &)> IsWanted,
                        size_t Limit) {
  SmallSetVector<const BasicBlock *, 8> Reached;
  Reached.insert(&Start);
  for (size_t N = 0; N < Reached.size(); ++N) {
    if (IsWanted(*Reached[N]))
      continue;
    if (isa<ReturnInst>(Reached[N]->getTerminator()) || N >= Limit)
      return false;
    Reached.insert(succ_begin(Reached[N]), succ_end(Reached[N]));
  }
  return true;
}

} // namespace allocfn::infer
