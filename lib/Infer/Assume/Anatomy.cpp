#include "Infer/Assume/Anatomy.h"

#include "Infer/Assume/Assumptions.h"
#include "Infer/Assume/Lists.h"
#include "Infer/IR/LinearSum.h"
#include "Support/Compat.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

namespace allocfn::infer {

std::set<Location> structsOf(const Argument &Pointer, const Program &Whole) {
  std::set<Location> All;
  for (const Instruction &I : instructions(*Pointer.getParent()))
    if (const Value *Address = getLoadStorePointerOperand(&I);
        Address && alternativesOf(*Address->stripInBoundsConstantOffsets())
                       .count(&Pointer))
      if (LocationPath Path = pathOf(I, Whole);
          !Path.empty() && Path.front().Where == Location::Kind::Field)
        All.insert(Path.front().owner());
  return All;
}

constexpr size_t MostParts = 12;

/// Returns true if \p I changes memory other than local variables.
static bool changesState(const Instruction &I, const Program &Whole,
                         unsigned Depth = 0) {
  constexpr unsigned MostDepth = 2;
  if (isa<StoreInst>(I))
    return !pathOf(I, Whole).empty();
  const auto *Call = dyn_cast<CallBase>(&I);
  const Definition *Callee = Call ? Whole.calleeOf(*Call) : nullptr;
  if (Callee && Callee->hasBody() && Depth < MostDepth && !Whole.entryOf(*Call))
    return any_of(instructions(*Callee->F), [&](const Instruction &Inner) {
      return changesState(Inner, Whole, Depth + 1);
    });
  return isa<AtomicRMWInst, AtomicCmpXchgInst>(I);
}

/// Returns true if \p Block is entered only when \p Size is 0.
static bool isForZero(const BasicBlock &Block, const Argument *Size) {
  using namespace PatternMatch;
  const BasicBlock *Before = Block.getSinglePredecessor();
  const Value *Test = nullptr;
  BasicBlock *IfTrue = nullptr, *IfFalse = nullptr;
  if (!Before ||
      !match(Before->getTerminator(),
             m_Br(m_Value(Test), m_BasicBlock(IfTrue), m_BasicBlock(IfFalse))))
    return false;
  // `unlikely(!!x)` wraps the test in casts, negations and further tests.
  for (bool IsZero = &Block == IfFalse;;) {
    if (Test == Size)
      return IsZero;
    const auto *Compare = dyn_cast<ICmpInst>(Test);
    if (Compare && Compare->isEquality() &&
        match(Compare->getOperand(1), m_Zero()))
      IsZero ^= Compare->isTrueWhenEqual();
    else if (Test->getType()->isIntegerTy(1) &&
             match(Test, m_Xor(m_Value(), m_One())))
      IsZero = !IsZero;
    else if (!isa<ZExtInst, SExtInst>(Test) &&
             !match(Test, m_Intrinsic<Intrinsic::expect>()))
      return false;
    Test = cast<User>(Test)->getOperand(0);
  }
}

/// Returns a value that \p F may return on a path that changes nothing, or
/// null. The next call would return it again.
static const Value *returnedUnchanged(const Function &F, const Argument *Size,
                                      const Program &Whole) {
  auto IsClean = [&](const BasicBlock *Block) {
    return !isForZero(*Block, Size) &&
           none_of(*Block, [&](const Instruction &I) {
             return changesState(I, Whole);
           });
  };
  SmallSetVector<const BasicBlock *, 16> Seen;
  SmallPtrSet<const BasicBlock *, 16> Clean;
  Seen.insert(&F.getEntryBlock());
  for (size_t N = 0; N < Seen.size(); ++N)
    if (IsClean(Seen[N]) && Clean.insert(Seen[N]).second)
      Seen.insert(succ_begin(Seen[N]), succ_end(Seen[N]));
  // As in `if (p) head = p->next; return p;`.
  auto IsOnlyNull = [&](const Value &V) {
    return isa<LoadInst>(V) && any_of(V.users(), [&](const User *By) {
             const auto *Test = dyn_cast<ICmpInst>(By);
             const auto *Branch = Test
                                      ? compat::asConditionalBranch(
                                            *Test->getParent()->getTerminator())
                                      : nullptr;
             return Branch && Branch->getCondition() == Test &&
                    Test->isEquality() &&
                    isa<ConstantPointerNull>(Test->getOperand(1)) &&
                    Test->getParent() == cast<Instruction>(V).getParent() &&
                    !IsClean(Branch->getSuccessor(Test->isTrueWhenEqual()));
           });
  };
  ValueSet Values;
  for (const BasicBlock *Block : Seen)
    if (Clean.contains(Block) && isa<ReturnInst>(Block->getTerminator()))
      Values.insert(Block->getTerminator()->getOperand(0));
  for (size_t N = 0; N < Values.size(); ++N) {
    const Value *V = Values[N]->stripPointerCasts();
    if (const auto *Phi = dyn_cast<PHINode>(V)) {
      for (const Use &Incoming : Phi->incoming_values())
        if (Clean.contains(Phi->getIncomingBlock(Incoming)))
          Values.insert(Incoming);
    } else if (!isa<ConstantData>(V) && !IsOnlyNull(*V) &&
               any_of(leavesOf(*V, Whole),
                      [](const Value *Leaf) {
                        return isa<LoadInst, GlobalValue>(Leaf) &&
                               Leaf->getType()->isPointerTy();
                      }) &&
               !isa<CallBase>(V->stripInBoundsOffsets())) {
      return V;
    }
  }
  return nullptr;
}

/// Returns true if each result of \p F lies after a header in which \p F has
/// tested a mark, and has then set that. So a first-fit heap takes a block.
static bool marksHeader(const Function &F) {
  return all_of(resultsOf(F), [&](const Value *Result) {
    const auto *At = dyn_cast<GetElementPtrInst>(Result);
    if (!At)
      return isa<ConstantPointerNull>(Result);
    std::pair<const Value *, int64_t> Block = baseOf(*At, *At);
    std::set<int64_t> Tested;
    std::map<int64_t, SmallPtrSet<const BasicBlock *, 2>> Marked;
    for (const Instruction &I : instructions(F)) {
      const Value *Address = getLoadStorePointerOperand(&I);
      auto [Header, Offset] = Address ? baseOf(*Address, I) : Block;
      if (Header != Block.first || Offset >= Block.second)
        continue;
      if (isa<LoadInst>(I))
        Tested.insert(Offset);
      else if (isa<ConstantInt>(I.getOperand(0)))
        Marked[Offset].insert(I.getParent());
    }
    return any_of(Tested, [&](int64_t Offset) {
      SmallSetVector<const BasicBlock *, 16> Unmarked;
      Unmarked.insert(At->getParent());
      for (size_t N = 0; N < Unmarked.size(); ++N)
        if (!Marked[Offset].contains(Unmarked[N]))
          Unmarked.insert(pred_begin(Unmarked[N]), pred_end(Unmarked[N]));
      return !Unmarked.count(&F.getEntryBlock());
    });
  });
}

namespace {

struct Dissector {
  Anatomy &Found;
  ChunkFinder &Chunks;
  /// Then to find its blocks by their index is a part of its own books.
  bool MarksHeader;
  const Argument *Size;
  const Program &Whole = Chunks.Whole;

  void contradict(StringRef Why, const Value *At) {
    if (Found.Contradiction.empty()) {
      Found.Contradiction = Why;
      Found.ContradictedAt = dyn_cast_or_null<Instruction>(At);
    }
  }

  /// For 0 bytes an allocator may give any marker.
  void followSizedResults(const Function &F, BackwardWalk &Walk) const {
    for (const BasicBlock &Block : F) {
      const auto *Return = dyn_cast<ReturnInst>(Block.getTerminator());
      const Value *Result = Return ? Return->getReturnValue() : nullptr;
      if (const auto *Phi = dyn_cast_or_null<PHINode>(Result)) {
        for (const Use &Incoming : Phi->incoming_values())
          if (!isForZero(*Phi->getIncomingBlock(Incoming), Size))
            Walk.follow(Incoming);
      } else if (Result && !isForZero(Block, Size)) {
        Walk.follow(Result);
      }
    }
  }

  /// Notes where the results of \p F are from. Returns those of its parameters
  /// that they may point into, and whether at an offset that varies.
  std::map<unsigned, bool> followResults(const Function &F) {
    std::map<unsigned, bool> Parameters;
    if (const Value *Same =
            MarksHeader ? nullptr : returnedUnchanged(F, Size, Whole))
      contradict("may return what a location holds, and leave it there", Same);
    BackwardWalk Walk(Through::Copies);
    followSizedResults(F, Walk);
    ValueSet Indexed;
    Walk.run([&](const Value &V) {
      if (const auto *GEP = dyn_cast<GEPOperator>(&V)) {
        Walk.follow(GEP->getPointerOperand());
        if (isa<Instruction>(V) && !GEP->hasAllConstantIndices())
          Elements.push_back(cast<GetElementPtrInst>(&V));
        if (!GEP->hasAllConstantIndices())
          Indexed.insert(
              GEP->getPointerOperand()->stripInBoundsConstantOffsets());
      } else if (isa<CastInst, BinaryOperator, ConstantExpr>(V)) {
        followSum(cast<User>(V), Walk);
      } else if (const auto *Parameter = dyn_cast<Argument>(&V)) {
        Parameters[Parameter->getArgNo()] = Indexed.count(&V);
      } else if (const auto *Load = dyn_cast<LoadInst>(&V)) {
        Found.Bases.insert(pathOf(*Load, Whole));
      } else if (const auto *Call = dyn_cast<CallBase>(&V)) {
        followCall(*Call, Walk);
      } else if (isa<AllocaInst, Function>(V) ||
                 (isa<GlobalVariable>(V) &&
                  cast<GlobalVariable>(V).isConstant())) {
        contradict("may return a constant or a local variable", nullptr);
      } else {
        Found.ReturnsOwnMemory |= isa<GlobalVariable>(V);
      }
    });
    return Parameters;
  }

  /// An address is in the block of the one pointer that its sum adds.
  static void followSum(const User &V, BackwardWalk &Walk) {
    if (!isa<BinaryOperator>(V))
      return Walk.follow(V.getOperand(0));
    std::optional<Rounding> Rounded = matchRounding(V);
    ValueSum Sum = Rounded && Rounded->Keeps == Rounding::Part::Multiple
                       ? Rounded->Operand
                       : sumOf(V);
    bool HasPointer = any_of(Sum.Factors, [](auto Term) {
      return isa<PtrToIntOperator>(Term.first) && Term.second == 1;
    });
    // The terms are in no fixed order, so this goes by the operands.
    BackwardWalk Terms(Through::Arithmetic);
    Terms.follow(&V);
    Terms.sources();
    for (const Value *Term : Terms.reached())
      if (Term != &V && Sum.Factors.count(Term) && Sum.Factors[Term] == 1 &&
          (!HasPointer || isa<PtrToIntOperator>(Term)))
        Walk.follow(Term);
  }

  void followCall(const CallBase &Call, BackwardWalk &Walk) {
    const Definition *Callee = Whole.calleeOf(Call);
    if (const Value *Same = Call.getReturnedArgOperand())
      return Walk.follow(Same);
    if (Whole.entryOf(Call) ||
        (Callee && Callee->Summary && hasEntry(*Callee, Whole))) {
      const ObjectState *Block = blockFrom(Call, Whole);
      if (!Block || (Block->MadeFrom &&
                     any_of(releasedBy(Call, Whole), [](const Value *Old) {
                       return !isa<ConstantPointerNull>(Old);
                     })))
        contradict("may return a block that it has resized", &Call);
      return Found.Fresh.push_back(&Call);
    }
    if (!Callee || !Callee->hasBody()) {
      if (Call.getType()->isPointerTy())
        Found.Unseen.push_back(&Call);
      return;
    }
    if (Found.Parts.size() == MostParts)
      return contradict("has too many helpers", &Call);
    auto [Known, IsNew] = Returned.try_emplace(Callee->F);
    if (IsNew) {
      Found.Parts.insert(Callee->F);
      Known->second = Call.getType()->isPointerTy()
                          ? followResults(*Callee->F)
                          : std::map<unsigned, bool>{{0, true}};
    }
    for (auto [Index, Varies] : Known->second)
      if (Index < Call.arg_size())
        Walk.follow(Call.getArgOperand(Index));
  }

  /// What supplies the chunks may have a free list of its own, and no entry
  /// yet.
  bool isOtherAllocator(const CallBase &Call, const Function &Callee) const {
    return !Found.Parts.count(&Callee) && blockFrom(Call, Whole) &&
           !findPops(Callee, Whole).empty();
  }

  void findState(const Function &F) {
    PathSet Read, Written;
    SmallSetVector<const Function *, 8> Near(Found.Parts.begin(),
                                             Found.Parts.end());
    for (size_t N = 0; N < Near.size(); ++N) {
      for (const Instruction &I : instructions(*Near[N])) {
        if (isa<LoadInst, StoreInst>(I))
          (isa<LoadInst>(I) ? Read : Written).insert(pathOf(I, Whole));
        // A helper that unlinks a block is a part too, and a logger is none.
        const auto *Call = dyn_cast<CallBase>(&I);
        const Definition *Callee = Call ? Whole.calleeOf(*Call) : nullptr;
        if (Callee && Callee->hasBody() && !Callee->F->isVarArg() &&
            N < Found.Parts.size() &&
            (Callee->F->getParent() == Near[N]->getParent() ||
             Callee->F->hasLinkOnceODRLinkage()) &&
            !hasEntry(*Callee, Whole) && Near.size() < 2 * MostParts &&
            !isOtherAllocator(*Call, *Callee->F))
          Near.insert(Callee->F);
      }
    }
    for (const LocationPath &Path : Written)
      if (Read.overlaps(Path) && !Path.front().Name.empty())
        Found.State.insert(Path);

    // The pool is the first parameter that leads to the books or to a helper.
    for (const Instruction &I : instructions(F)) {
      const auto *Call = dyn_cast<CallBase>(&I);
      const Definition *Callee = Call ? Whole.calleeOf(*Call) : nullptr;
      bool IsPart = Call && (is_contained(Found.Fresh, Call) ||
                             is_contained(Found.Unseen, Call) ||
                             (Callee && Found.Parts.count(Callee->F)));
      if (IsPart || (isa<LoadInst, StoreInst>(I) &&
                     Found.State.overlaps(pathOf(I, Whole))))
        for (const Value *Operand : drop_begin(I.operands(), isa<StoreInst>(I)))
          for (const Value *Leaf : leavesThroughLoads(*Operand, Whole))
            if (const auto *Own = dyn_cast<Argument>(Leaf);
                Own && Own->getType()->isPointerTy() &&
                (!Found.Pool || Own->getArgNo() < Found.Pool->getArgNo()) &&
                !structsOf(*Own, Whole).empty())
              Found.Pool = Own;
    }
  }

  /// Room in a buffer or an array is moved, or is read through its container.
  void checkBase(const LocationPath &Base) {
    const ChunkFinder::Usage &Usage = Chunks.usageOf(Base);
    if (Usage.IsMoved)
      contradict("hands out room in a buffer that is moved when it grows",
                 nullptr);
    if (Base.front().Where != Location::Kind::Untyped &&
        ((Usage.IsReadByIndex && !MarksHeader) ||
         (Usage.IsReadWhole && !Found.State.overlaps(Base))))
      contradict("hands out room in a buffer that other code reads", nullptr);
  }

  /// A container finds the elements of an array in its struct again.
  void checkElement(const GetElementPtrInst &Element) {
    auto ArrayOf = [&](const GetElementPtrInst &GEP) {
      return Whole.Code.locatorFor(*GEP.getModule()).pathAt(GEP, 0);
    };
    LocationPath Array = ArrayOf(Element);
    bool IsMember = !Array.empty() &&
                    Array.front().Where == Location::Kind::Field &&
                    !Array.front().IsElement;
    // Optimized code finds a member by its offset alone.
    bool IsAtOffset = isa<GetElementPtrInst>(Element.getPointerOperand());
    // LLVM 23 leaves of a struct only its size, as `[N x i8]`.
    const Type &Stride = *Element.getResultElementType();
    bool IsBytes = Element.getNumIndices() == 1 && Stride.isArrayTy() &&
                   Stride.getArrayElementType()->isIntegerTy(8);
    if (!(IsMember || IsAtOffset) || !(Stride.isStructTy() || IsBytes))
      return;
    for (const LocationPath &Path : Found.State)
      for (InstructionId Load : Whole.Index.aliasing(Path).Loads)
        for (const Value *Result : resultsOf(Whole.Code[Load.Function]))
          if (const auto *GEP = dyn_cast<GetElementPtrInst>(Result);
              GEP && !Found.Parts.count(GEP->getFunction()) &&
              !GEP->hasAllConstantIndices() &&
              (IsMember ? ArrayOf(*GEP) == Array
                        : GEP->getResultElementType() ==
                              Element.getResultElementType()))
            return contradict(
                "hands out elements that other code finds by their index", GEP);
  }

  SmallVector<const GetElementPtrInst *, 2> Elements = {};
  std::map<const Function *, std::map<unsigned, bool>> Returned = {};
};

} // namespace

Anatomy::Anatomy(const Definition &D, ChunkFinder &Chunks,
                 const Argument *Size) {
  Dissector Reader{*this, Chunks, marksHeader(*D.F), Size};
  Parts.insert(D.F);
  Reader.Returned[D.F];
  std::map<unsigned, bool> Parameters = Reader.followResults(*D.F);
  Reader.findState(*D.F);
  for (auto [Index, Varies] : Parameters) {
    if (D.F->getArg(Index) == Pool && Varies)
      ReturnsOwnMemory = true;
    else if (D.F->getArg(Index)->getType()->isPointerTy())
      Reader.contradict("may return its argument", nullptr);
  }
  for (const LocationPath &Base : Bases)
    Reader.checkBase(Base);
  for (const GetElementPtrInst *Element : Reader.Elements)
    Reader.checkElement(*Element);
  if (any_of(State, [&](const LocationPath &Path) {
        return Chunks.usageOf(Path).IsLength;
      }))
    Reader.contradict("hands out room in a buffer that is passed on as a whole",
                      nullptr);
  if (isRing(*D.F, Chunks.Whole))
    Reader.contradict("starts again at the front of its memory, as a ring does",
                      nullptr);
  if (findHiddenRelease(D, {}))
    Reader.contradict("may release an argument", nullptr);
}

} // namespace allocfn::infer
