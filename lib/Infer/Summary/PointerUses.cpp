#include "Infer/Summary/PointerUses.h"

#include "Infer/IR/LinearSum.h"
#include "Infer/IR/Walk.h"
#include "Infer/Summary/Formulas.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

namespace allocfn::infer {

constexpr unsigned MaskBits = 64;
constexpr unsigned WordBytes = 8;

uint64_t wordsAt(std::optional<int64_t> Offset, uint64_t Bytes) {
  constexpr int64_t End = int64_t{MaskBits} * WordBytes;
  if (!Offset || *Offset < 0 || *Offset >= End ||
      Bytes > static_cast<uint64_t>(End - *Offset))
    return PointerUse::AllWords;
  return maskTrailingOnes<uint64_t>(divideCeil(*Offset + Bytes, WordBytes)) &
         ~maskTrailingOnes<uint64_t>(*Offset / WordBytes);
}

uint64_t Access::wordsFromBase(std::optional<int64_t> Offset) const {
  if (Words == 0 || Words == AllWords || Offset == 0)
    return Words;
  return wordsAt(Offset,
                 Bytes ? Bytes : uint64_t{Log2_64(Words) + 1} * WordBytes);
}

/// The two walks below give up on longer arithmetic than this.
constexpr size_t LongestArithmetic = 16;

/// Returns true if \p V ends in nothing but comparisons, as in a test of
/// alignment or the vectorizer's test for overlap.
static bool isOnlyCompared(const Value &V) {
  auto Visit = [](const Use &U) {
    return isa<ICmpInst>(U.getUser())                   ? Next::Skip
           : isa<BinaryOperator, CastInst>(U.getUser()) ? Next::Follow
                                                        : Next::Stop;
  };
  return walkUses(V, Visit, LongestArithmetic);
}

/// Returns true if all that \p Address's user keeps of it is the padding that
/// would align it: its low bits, or an offset into the same block.
static bool takesOnlyPadding(const Use &Address, const PointerOrigins &Origins,
                             Access &A) {
  // None of these moves high bits down.
  constexpr unsigned KeepLowBits[] = {Instruction::Add, Instruction::Sub,
                                      Instruction::And, Instruction::Xor};
  auto IsInBlock = [&](const Value *V) {
    return Origins.originOf(V).Base == Origins.originOf(Address).Base;
  };
  auto Visit = [&](const Use &U) {
    const auto &I = *cast<Instruction>(U.getUser());
    std::optional<Rounding> Divided = matchRounding(I);
    if (isa<ICmpInst>(I) || (isa<GetElementPtrInst>(I) && IsInBlock(&I)) ||
        (I.getOpcode() == Instruction::Sub &&
         all_of(I.operands(), IsInBlock)) ||
        (Divided && Divided->Keeps == Rounding::Part::Remainder &&
         Origins.hasSmallAlignment(I, *Divided))) {
      A.RestsOn = Origins.Whole.effectsOf(I).SmallAlignment;
      return Next::Skip;
    }
    return is_contained(KeepLowBits, I.getOpcode()) ? Next::Follow : Next::Stop;
  };
  Next First = Visit(Address);
  return First == Next::Skip ||
         (First == Next::Follow &&
          walkUses(*Address.getUser(), Visit, LongestArithmetic));
}

static void touch(Type *Accessed, const PointerOrigins &Origins, Access &A) {
  TypeSize Size = Origins.layout().getTypeStoreSize(Accessed);
  A.Dereferences = true;
  A.Bytes = Size.getKnownMinValue();
  A.Words = Size.isScalable() ? Access::AllWords : wordsAt(0, A.Bytes);
}

static void accessInBody(const PointerUse &Use, const CallBase &Call,
                         Access &A) {
  static_cast<PointerUse &>(A) = Use;
  A.Returned = false;
  A.StoredInto = 0;
  A.MayComeBack = Use.Returned && !A.FlowsOn && !isOnlyCompared(Call);
  for (unsigned I = 0; I < Call.arg_size() && I < MaskBits; ++I)
    if (Use.StoredInto >> I & 1)
      A.StoredAt.push_back(Call.getArgOperand(I));
}

static void accessByAttributes(const CallBase &Call, unsigned Index,
                               const Program &Whole, Access &A) {
  A.Writes = !Call.onlyReadsMemory() && !Call.onlyReadsMemory(Index);
  A.Reads = !Call.doesNotAccessMemory() && !Call.onlyWritesMemory(Index);
  A.MayFree = A.Writes && !Call.hasFnAttr(Attribute::NoFree) &&
              !Call.paramHasAttr(Index, Attribute::NoFree);
  // Such a callee has only its result to put the pointer in, as strcpy does.
  bool OnlyReturns =
      (Call.onlyReadsMemory() && Call.doesNotThrow()) ||
      (Whole.Link.callsLibrary(Call) && Call.onlyAccessesArgMemory());
  A.Escapes = !Call.doesNotCapture(Index) &&
              !(OnlyReturns && (A.FlowsOn || isOnlyCompared(Call)));
  // LLVM calls the parameter of ctermid not captured, and yet it is returned.
  bool ResultIsKnown = Call.returnDoesNotAlias() ||
                       Call.getReturnedArgOperand() || Whole.entryOf(Call) ||
                       isa<IntrinsicInst>(Call);
  A.MayComeBack =
      Call.getType()->isPointerTy() && !ResultIsKnown && !isOnlyCompared(Call);
  A.Words = Access::AllWords;
  if (const auto *Memory = dyn_cast<MemIntrinsic>(&Call)) {
    if (const auto *Length = dyn_cast<ConstantInt>(Memory->getLength())) {
      A.Bytes = Length->getLimitedValue();
      A.Words = wordsAt(0, A.Bytes);
    }
  }
}

/// Returns false if \p Entry says nothing of argument \p Index.
static bool accessByEntry(const HeapFacts &Entry, unsigned Index,
                          const PointerOrigins &Origins, Access &A) {
  if (Entry.Releases && Entry.Releases->Index == Index) {
    A.MayFree = A.ReachesFree = true;
    A.Escapes = Entry.Releases->Where != Place::In::Argument;
    return true;
  }
  if (Entry.Result == Place{Place::In::Pointee, Index}) {
    A.Writes = true;
    A.Bytes = Origins.layout().getPointerSize();
    A.Words = wordsAt(0, A.Bytes);
    return true;
  }
  return false;
}

static void accessByCall(const CallBase &Call, const Use &U,
                         const PointerOrigins &Origins, Access &A) {
  Intrinsic::ID Id = Call.getIntrinsicID();
  if (Id == Intrinsic::assume || Id == Intrinsic::objectsize ||
      Call.isLifetimeStartOrEnd())
    return;
  if (!Call.isArgOperand(&U)) {
    A.Escapes = true;
    return;
  }
  unsigned Index = Call.getArgOperandNo(&U);
  A.Measures = Origins.Whole.measuredBy(Call) == Index;
  if (A.Measures)
    return;
  const KnownEntry *Entry = Origins.Whole.entryOf(Call);
  const Summary *Callee = Origins.Whole.bodySummaryOf(Call);
  if (Entry && accessByEntry(Entry->Facts, Index, Origins, A))
    return;
  if (Call.isByValArgument(Index)) {
    A.Reads = true;
    A.Words = Access::AllWords;
  } else if (Callee && Index < Callee->Parameters.size()) {
    accessInBody(Callee->Parameters[Index], Call, A);
    if (const Hook *H = Origins.Whole.hookOf(Call))
      A.RestsOn = H->Sentence;
    if (Callee->General.indexOf({Index}))
      A.ReachesFree = Callee->General.releases(Index);
  } else {
    accessByAttributes(Call, Index, Origins.Whole, A);
  }
}

Access accessOf(const Use &U, const PointerOrigins &Origins) {
  const auto &I = *cast<Instruction>(U.getUser());
  Access A;
  A.RestsOn = Origins.Whole.effectsOf(I).SmallAlignment;
  A.Merged = isa<PHINode>(I) || (isa<SelectInst>(I) && U.getOperandNo() != 0);
  A.FlowsOn = A.Merged || Origins.originOf(&I).Base == Origins.originOf(U).Base;
  if (const auto *Call = dyn_cast<CallBase>(&I)) {
    accessByCall(*Call, U, Origins, A);
  } else if (isa<LoadInst>(I)) {
    A.Reads = true;
    touch(I.getType(), Origins, A);
  } else if (const auto *Store = dyn_cast<StoreInst>(&I)) {
    A.Writes = U.getOperandNo() == StoreInst::getPointerOperandIndex();
    if (A.Writes)
      touch(Store->getValueOperand()->getType(), Origins, A);
    else
      A.StoredAt.push_back(Store->getPointerOperand());
    A.IsPut = !A.Writes && Origins.Whole.effectsOf(I).Puts;
  } else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I) &&
             U.getOperandNo() == 0) {
    A.Reads = A.Writes = true;
    touch(I.getOperand(1)->getType(), Origins, A);
  } else if (isa<ReturnInst>(I)) {
    A.Returned = true;
  } else if (!A.FlowsOn && !isa<ICmpInst>(I)) {
    A.Escapes = !isa<BinaryOperator, CastInst>(I) ||
                !(isOnlyCompared(I) || takesOnlyPadding(U, Origins, A));
  }
  return A;
}

PointerUse usesOf(const Value &Pointer, const PointerOrigins &Origins) {
  PointerUse Total;
  walkUses(Pointer, [&](const Use &U) {
    auto [Base, Offset] = Origins.originOf(U);
    Access A = accessOf(U, Origins);
    A.MayFree |= A.IsPut;
    // What a call returns may be derived from the pointer, and is seldom it.
    A.ReachesFree = (A.ReachesFree || A.IsPut) &&
                    Pointer.getType()->isPointerTy() &&
                    (Base == &Pointer || alternativesOf(*Base).count(&Pointer));
    Total.RestsOn =
        Origins.Whole.Memory.joinSentences(Total.RestsOn, A.RestsOn);
    A.Merged |= A.MayComeBack;
    A.Words = A.wordsFromBase(Base == &Pointer ? Offset : std::nullopt);
    Total.join(A);
    for (const Value *Address : A.StoredAt) {
      const auto *Holder = dyn_cast<Argument>(Origins.originOf(Address).Base);
      if (Holder && Holder->getArgNo() < MaskBits)
        Total.StoredInto |= uint64_t{1} << Holder->getArgNo();
      else
        Total.Escapes = true;
    }
    return A.FlowsOn || A.MayComeBack ? Next::Follow : Next::Skip;
  });
  if (Total.Escapes)
    Total.join(PointerUse::anything());
  return Total;
}

/// Returns the `ret` instructions that can be reached, and notes any reset.
static SmallVector<const ReturnInst *, 2>
findReturns(const PointerOrigins &Origins, Summary &Result) {
  SmallVector<const ReturnInst *, 2> Returns;
  SmallSetVector<const BasicBlock *, 16> Reached;
  Reached.insert(Origins.blocks().front());
  for (size_t I = 0; I < Reached.size(); ++I) {
    const BasicBlock *Block = Reached[I];
    for (const Instruction &Next : *Block) {
      const auto *Call = dyn_cast<CallBase>(&Next);
      Result.MayReset |= Call && Origins.Whole.mayReset(*Call);
      if (isa<CallInst>(Next) && Origins.Whole.neverReturns(*Call))
        break;
      if (const auto *Return = dyn_cast<ReturnInst>(&Next))
        Returns.push_back(Return);
      else if (Next.isTerminator())
        Reached.insert(succ_begin(Block), succ_end(Block));
    }
  }
  return Returns;
}

Summary summarizeUses(const PointerOrigins &Origins) {
  Summary Result;
  for (const Argument &Parameter : Origins.F.args())
    Result.Parameters.push_back(usesOf(Parameter, Origins));
  SmallVector<const ReturnInst *, 2> Returns = findReturns(Origins, Result);
  Result.NeverReturns = Returns.empty();
  if (Returns.size() == 1 &&
      Origins.F.getReturnType()->isIntegerTy(Origins.Body.SizeBits))
    Result.ReturnsSize =
        formulaOfResult(*Returns[0]->getReturnValue(), Origins);
  if (Result.NeverReturns || !Origins.F.getReturnType()->isPointerTy())
    return Result;

  Result.ReturnsNull = all_of(Returns, [&](const ReturnInst *Return) {
    return Origins.isNull(Return->getReturnValue());
  });
  const auto *First =
      dyn_cast<Argument>(Origins.originOf(Returns[0]->getReturnValue()).Base);
  if (First && !First->hasPassPointeeByValueCopyAttr() &&
      all_of(Returns, [&](const ReturnInst *Return) {
        auto [Base, Offset] = Origins.originOf(Return->getReturnValue());
        return Base == First && Offset == 0;
      }))
    Result.Returns = First->getArgNo();
  return Result;
}

} // namespace allocfn::infer
