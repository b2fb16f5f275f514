// Finds a function that hands out successive parts of chunks:
//
//   if (r->end - r->next < n) r->next = new_chunk(r, n);
//   p = r->next;  r->next += n;  return p;
//
// It returns an address that is computed from a cursor, moves that cursor on,
// and gets the memory at the cursor from an allocator (Chunks.h). Or else
// it cuts each chunk up at once, and takes the parts off a list.

#include "Infer/Assume/Chunks.h"

#include "Infer/Assume/Lists.h"
#include "Infer/IR/LinearSum.h"
#include "Infer/Summary/PointerOrigins.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

#include <cmath>

namespace allocfn::infer {

/// Returns the stores that move a cursor which \p Leaves read.
static SmallVector<const StoreInst *, 1>
findAdvances(const Function &F, const ValueSet &Leaves, const Program &Whole) {
  auto IsComputed = [](const Value *V) {
    return isa<GetElementPtrInst, BinaryOperator, IntToPtrInst>(V);
  };
  PathSet Read = loadedBy(Leaves, Whole);
  SmallVector<const StoreInst *, 1> All;
  for (const Instruction &I : instructions(F))
    if (const auto *Store = dyn_cast<StoreInst>(&I);
        Store && !Read.empty() &&
        any_of(alternativesOf(*I.getOperand(0)), IsComputed))
      if (LocationPath Own = pathOf(I, Whole);
          Read.overlaps(Own) &&
          loadsFrom(leavesOf(*I.getOperand(0), Whole), {{Own}}, Whole))
        All.push_back(Store);
  return All;
}

/// Returns true if \p Store sets its cursor to an offset from \p Block itself.
static bool movesPast(const Instruction &Store, const Value &Block) {
  const auto *End = dyn_cast<GetElementPtrInst>(Store.getOperand(0));
  return End && alternativesOf(*End->getPointerOperand()).count(&Block);
}

/// The growth of each term at each depth. Paths through phis meet again.
using KnownGrowth = DenseMap<std::pair<const Value *, unsigned>, double>;

/// Returns by how much \p Sum grows, at least, when \p Size grows by 1.
/// Rounding up counts as no change.
static double growthOf(const ValueSum &Sum, const Argument &Size,
                       KnownGrowth &Known, unsigned Depth = 0) {
  constexpr unsigned MostDepth = 8;
  const DataLayout &Layout = Size.getParent()->getParent()->getDataLayout();
  auto Of = [&](const ValueSum &Part) {
    return growthOf(Part, Size, Known, Depth + 1);
  };
  auto OfTerm = [&](const Value &V) -> double {
    const auto *I = dyn_cast<Instruction>(&V);
    if (!I || Depth == MostDepth)
      return &V == &Size;
    if (std::optional<LowerBound> Bound = findLowerBound(V))
      return Of(Bound->Least);
    if (isa<PHINode, SelectInst>(I)) {
      double Least = HUGE_VAL;
      for (const Value *Choice : drop_begin(I->operands(), isa<SelectInst>(I)))
        Least = std::min(Least, std::abs(Of(Choice)));
      return Least;
    }
    if (const auto *GEP = dyn_cast<GEPOperator>(I))
      return Of(offsetOf(*GEP, Layout).value_or(ValueSum()) +
                GEP->getPointerOperand());
    // A helper is taken to round its first argument up.
    if (isa<CastInst, FreezeInst>(I) ||
        (isa<CallBase>(I) && !isa<IntrinsicInst>(I) &&
         I->getType()->isIntegerTy()))
      return Of(I->getOperand(0));
    if (ValueSum Parts = sumOf(V); !Parts.Factors.count(&V))
      return Of(Parts);
    if (std::optional<Rounding> R = matchRounding(V);
        R && R->Alignment.Constant <= LargestAlignment) {
      if (R->Keeps == Rounding::Part::Multiple)
        return Of(R->Operand - R->Alignment * R->roundsUp());
      bool CountsUnits = R->Keeps == Rounding::Part::Quotient &&
                         R->roundsUp() && R->Alignment.Constant;
      return CountsUnits ? Of(R->Operand) / double(R->Alignment.Constant) : 0;
    }
    constexpr unsigned KeepGrowth[] = {Instruction::Mul, Instruction::Shl,
                                       Instruction::And, Instruction::Or};
    return is_contained(KeepGrowth, I->getOpcode())
               ? Of(ValueSum(I->getOperand(0)) + I->getOperand(1))
               : 0;
  };
  double Total = 0;
  for (auto [Term, Factor] : Sum.Factors) {
    if (!Known.count({Term, Depth})) {
      double Growth = OfTerm(*Term);
      Known[{Term, Depth}] = Growth;
    }
    Total += double(int64_t(Factor)) * Known.lookup({Term, Depth});
  }
  return Total;
}

static void findSize(const StoreInst &Advance, Carving &Found) {
  const DataLayout &Layout = Advance.getModule()->getDataLayout();
  for (const Argument &Parameter : Advance.getFunction()->args())
    if (KnownGrowth Known;
        Parameter.getType()->isIntegerTy() &&
        std::abs(growthOf(Advance.getValueOperand(), Parameter, Known)) >= 1)
      Found.Size.push_back(&Parameter);
  const auto *Moved = dyn_cast<GetElementPtrInst>(Advance.getValueOperand());
  APInt Bytes(Moved ? Layout.getIndexTypeSizeInBits(Moved->getType()) : 1, 0);
  if (Moved && Found.Size.empty() &&
      alternativesOf(*Moved->getPointerOperand()).count(Found.Parts.front()) &&
      Moved->accumulateConstantOffset(Layout, Bytes) && !Bytes.isNegative())
    Found.Stride = Bytes.getZExtValue();
  using namespace PatternMatch;
  bool IsProduct =
      Found.Size.size() == 2 &&
      any_of(Found.Size[0]->users(), [&](const User *U) {
        return match(U, m_c_Mul(m_Value(), m_Specific(Found.Size[1])));
      });
  if (Found.Size.size() > 1 && !IsProduct)
    Found.Size.clear();
}

/// Finds the one pointer parameter, if any, through which \p Store writes.
static bool findPool(const StoreInst &Store, const Program &Whole,
                     Carving &Found) {
  for (const Value *Step :
       leavesThroughLoads(*Store.getPointerOperand(), Whole))
    if (isa<Argument>(Step) && Step->getType()->isPointerTy() &&
        std::exchange(Found.Pool, cast<Argument>(Step)))
      return false;
  Found.Cursor = pathOf(Store, Whole);
  return true;
}

/// Finds a function that takes from a list of the parts of chunks.
static std::optional<Carving> findSlab(const Function &F, const Program &Whole,
                                       const ChunkFinder &Finder) {
  for (const Pop &Taken : findPops(F, Whole)) {
    Carving Found;
    Found.Chunks = Finder.chunksOnList(F, Taken.Head, *Taken.Unlink);
    if (!Taken.Helper && !Whole.effectsOf(*Taken.Loads.front()).Becomes &&
        !Found.Chunks.empty() && findPool(*Taken.Unlink, Whole, Found))
      return Found;
  }
  return std::nullopt;
}

std::optional<Carving> findRestart(const Function &F,
                                   const LocationPath &Cursor,
                                   const Program &Whole) {
  Carving Found;
  const StoreInst *Advance = nullptr;
  for (const Value *Result : resultsOf(F)) {
    if (isa<ConstantData>(Result))
      continue;
    auto After = find_if(instructions(F), [&](const Instruction &I) {
      return isa<StoreInst>(I) && movesPast(I, *Result) &&
             mayAlias(Cursor, pathOf(I, Whole));
    });
    if (After == inst_end(F))
      return std::nullopt;
    Advance = cast<StoreInst>(&*After);
    Found.Parts.insert(Result);
  }
  if (!Advance)
    return std::nullopt;
  findSize(*Advance, Found);
  return findPool(*Advance, Whole, Found) ? std::optional(Found) : std::nullopt;
}

LocationPath cursorOf(const Function &F, const Program &Whole) {
  PathSet Cursors;
  for (const Value *Result : resultsOf(F)) {
    auto Advances = findAdvances(F, leavesOf(*Result, Whole), Whole);
    if (Advances.empty() && !isa<ConstantData>(Result))
      return {};
    for (const StoreInst *Store : Advances)
      Cursors.insert(pathOf(*Store, Whole));
  }
  return Cursors.size() == 1 ? Cursors.front() : LocationPath();
}

bool isRing(const Function &F, const Program &Whole) {
  PathSet Cursors;
  for (const Value *Result : resultsOf(F))
    for (const StoreInst *Store :
         findAdvances(F, leavesOf(*Result, Whole), Whole))
      Cursors.insert(pathOf(*Store, Whole));
  return rewinds(F, Cursors, Whole) &&
         none_of(instructions(F), [&](const Instruction &I) {
           // It may go on to other memory.
           const Definition *Callee =
               isa<CallBase>(I) ? Whole.calleeOf(cast<CallBase>(I)) : nullptr;
           return Callee || blockFrom(I, Whole) ||
                  (isa<StoreInst>(I) &&
                   I.getOperand(0)->getType()->isPointerTy() &&
                   !Cursors.overlaps(pathOf(I, Whole)));
         });
}

std::optional<Carving> findCarving(const Function &F, ChunkFinder &Finder) {
  const Program &Whole = Finder.Whole;
  Carving Found;
  const StoreInst *Advance = nullptr;
  PathSet Cursors;
  bool TakesTwice = false;
  for (const Value *Result : resultsOf(F)) {
    auto Advances = findAdvances(F, leavesOf(*Result, Whole), Whole);
    if (Advances.empty())
      continue;
    Advance = Advances.back();
    TakesTwice |= !movesPast(*Advance, *Result) &&
                  any_of(Advances, [&](const StoreInst *Earlier) {
                    return movesPast(*Earlier, *Result) &&
                           isPotentiallyReachable(Earlier, Advance);
                  });
    for (const StoreInst *Store : Advances)
      Cursors.insert(pathOf(*Store, Whole));
    Found.Parts.insert(Result);
  }
  if (!Advance)
    return findSlab(F, Whole, Finder);
  Found.Chunks = Finder.chunksOf(F, Found.Parts, Cursors);
  if (Found.Chunks.empty() || !findPool(*Advance, Whole, Found))
    return std::nullopt;
  // An index that one parameter holds is no cursor of what another points to.
  for (const Value *Part : Found.Parts)
    for (const Value *Step : leavesThroughLoads(*Part, Whole))
      if (isa<Argument>(Step) && Step->getType()->isPointerTy() &&
          Step != Found.Pool)
        return std::nullopt;
  findSize(*Advance, Found);
  // The cursor may move on once more, for a second block.
  if (TakesTwice)
    Found.Size.clear();
  return Found;
}

} // namespace allocfn::infer
