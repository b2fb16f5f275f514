#include "Infer/Carving.h"

#include "Infer/FreeLists.h"
#include "Infer/Summary/LowerBound.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

#include <cmath>

using namespace llvm;

namespace allocfn::infer {

using namespace summary;

/// Returns the stores that move a cursor which \p Leaves read.
static SmallVector<const StoreInst *, 1>
findAdvances(const Function &F, const ValueSet &Leaves, const Program &Whole) {
  StringSet<> Read;
  for (const Value *Leaf : Leaves)
    if (const auto *Load = dyn_cast<LoadInst>(Leaf))
      Read.insert(placeOf(*Load));
  Read.erase("");
  SmallVector<const StoreInst *, 1> All;
  if (Read.empty())
    return All;
  for (const Instruction &I : instructions(F)) {
    const auto *Store = dyn_cast<StoreInst>(&I);
    if (!Store ||
        none_of(alternativesOf(*Store->getValueOperand()), [](const Value *V) {
          return isa<GetElementPtrInst, BinaryOperator, IntToPtrInst>(V);
        }))
      continue;
    StringSet<> Own;
    Own.insert(placeOf(I));
    if (Read.contains(placeOf(I)) &&
        loadsFrom(leavesOf(*Store->getValueOperand(), Whole), Own))
      All.push_back(Store);
  }
  return All;
}

/// `(n + align - 1) & -align` is n or more.
static bool isAlignment(const Argument &Parameter) {
  using namespace PatternMatch;
  return any_of(Parameter.users(), [](const User *U) {
    return match(U, m_Add(m_Value(), m_AllOnes())) ||
           match(U, m_Sub(m_Value(), m_One())) || match(U, m_Neg(m_Value()));
  });
}

/// Returns by how much \p V grows, at least, when \p Size grows by 1. Rounding
/// up counts as no change.
static double growthOf(const Value &V, const Argument &Size,
                       const DataLayout &Layout, unsigned Depth = 0) {
  using namespace PatternMatch;
  constexpr unsigned MostDepth = 10;
  const auto *I = dyn_cast<Instruction>(&V);
  if (!I || Depth == MostDepth || isa<LoadInst>(I))
    return &V == &Size ? 1 : 0;
  auto Of = [&](const Value *Operand) {
    return growthOf(*Operand, Size, Layout, Depth + 1);
  };
  if (std::optional<LowerBound> Bound = findLowerBound(V, Layout))
    return Of(Bound->Least);
  if (isa<PHINode, SelectInst>(I)) {
    double Least = HUGE_VAL;
    for (const Value *Choice : drop_begin(I->operands(), isa<SelectInst>(I)))
      Least = std::min(Least, std::abs(Of(Choice)));
    return Least;
  }
  if (const auto *GEP = dyn_cast<GetElementPtrInst>(I)) {
    double Sum = Of(GEP->getPointerOperand());
    for (auto Step = gep_type_begin(GEP); Step != gep_type_end(GEP); ++Step)
      Sum += Of(Step.getOperand()) *
             Layout.getTypeAllocSize(Step.getIndexedType()).getKnownMinValue();
    return Sum;
  }
  // A helper is taken to round its first argument up.
  if (isa<CastInst, FreezeInst>(I) ||
      (isa<CallBase>(I) && !isa<IntrinsicInst>(I) &&
       I->getType()->isIntegerTy()))
    return Of(I->getOperand(0));
  if (!isa<BinaryOperator>(I))
    return 0;
  double Left = Of(I->getOperand(0));
  double Right = Of(I->getOperand(1));
  const auto *Number = dyn_cast<ConstantInt>(I->getOperand(1));
  double By = Number ? Number->getValue().signedRoundToDouble() : 1;
  bool RoundsUp = Number && isa<BinaryOperator>(I->getOperand(0));
  switch (I->getOpcode()) {
  case Instruction::Add:
  case Instruction::Or:
    return Left + Right;
  case Instruction::Sub:
    return Left - Right;
  case Instruction::Mul:
    return (Left + Right) * By;
  case Instruction::Shl:
    return Number ? Left * std::exp2(By) : Left;
  case Instruction::LShr:
    return RoundsUp ? Left / std::exp2(By) : 0;
  case Instruction::UDiv:
    return RoundsUp ? Left / By : 0;
  case Instruction::And:
    // A small mask keeps only the remainder.
    return Number && Number->getValue().ule(UINT16_MAX) ? 0 : Left + Right;
  default:
    return 0;
  }
}

static void findSize(const StoreInst &Advance, Carving &Found) {
  const DataLayout &Layout = Advance.getModule()->getDataLayout();
  for (const Argument &Parameter : Advance.getFunction()->args())
    if (Parameter.getType()->isIntegerTy() &&
        std::abs(growthOf(*Advance.getValueOperand(), Parameter, Layout)) >= 1)
      Found.Size.push_back(&Parameter);
  const auto *Moved = dyn_cast<GetElementPtrInst>(Advance.getValueOperand());
  APInt Bytes(Moved ? Layout.getIndexTypeSizeInBits(Moved->getType()) : 1, 0);
  if (Moved && Found.Size.empty() &&
      alternativesOf(*Moved->getPointerOperand()).count(Found.Parts.front()) &&
      Moved->accumulateConstantOffset(Layout, Bytes) && !Bytes.isNegative())
    Found.Stride = Bytes.getZExtValue();
  if (Found.Size.size() > 1)
    erase_if(Found.Size, [](const Argument *A) { return isAlignment(*A); });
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
  for (const Value *Step : accessPathOf(*Store.getPointerOperand(), Whole))
    if (isa<Argument>(Step) && Step->getType()->isPointerTy() &&
        std::exchange(Found.Pool, cast<Argument>(Step)))
      return false;
  Found.Cursor = placeOf(Store);
  return true;
}

/// Finds a function that takes from a list of the parts of chunks.
static std::optional<Carving> findSlab(const Function &F, const Program &Whole,
                                       const ChunkFinder &Finder) {
  for (const Pop &Taken : findPops(F, Whole)) {
    Carving Found;
    Found.Chunks =
        Finder.chunksOnList(F, placeOf(*Taken.Loads.front()), *Taken.Unlink);
    if (!Taken.Helper && !Found.Chunks.empty() &&
        findPool(*Taken.Unlink, Whole, Found))
      return Found;
  }
  return std::nullopt;
}

std::optional<Carving> findCarving(const Function &F, const Program &Whole,
                                   ChunkFinder &Finder) {
  Carving Found;
  const StoreInst *Advance = nullptr;
  StringSet<> Cursors;
  for (const Value *Result : resultsOf(F)) {
    auto Advances = findAdvances(F, leavesOf(*Result, Whole), Whole);
    if (Advances.empty())
      continue;
    Advance = Advances.back();
    for (const StoreInst *Store : Advances)
      Cursors.insert(placeOf(*Store));
    Found.Parts.insert(Result);
  }
  if (!Advance)
    return findSlab(F, Whole, Finder);
  Found.Chunks = Finder.chunksBehind(F, Found.Parts, Cursors);
  if (Found.Chunks.empty() || !findPool(*Advance, Whole, Found))
    return std::nullopt;
  // An index that one parameter holds is no cursor of what another points to.
  for (const Value *Part : Found.Parts)
    for (const Value *Step : accessPathOf(*Part, Whole))
      if (isa<Argument>(Step) && Step->getType()->isPointerTy() &&
          Step != Found.Pool)
        return std::nullopt;
  findSize(*Advance, Found);
  return Found;
}

} // namespace allocfn::infer
