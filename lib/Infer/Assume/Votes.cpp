#include "Infer/Assume/Votes.h"

#include "Infer/Assume/Flow.h"
#include "Infer/IR/LinearSum.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

namespace allocfn::infer {

/// Keeps the work for each call constant.
constexpr size_t MostDerived = 64, MostBlocksAfter = 12;

/// Calls \p Visit with each use of \p Pointer and of the addresses in its
/// block.
static void forEachUseWithin(const Value &Pointer,
                             function_ref<void(const Use &)> Visit) {
  walkUses(
      Pointer,
      [&](const Use &U) {
        Visit(U);
        return isa<GetElementPtrInst, BitCastInst, PHINode, SelectInst>(
                   U.getUser())
                   ? Next::Follow
                   : Next::Skip;
      },
      MostDerived);
}

/// Like firstUseAfter, but \p From counts too unless \p IsAfter.
static const Use *firstUseFrom(const Instruction &From, const Value &Pointer,
                               bool IsAfter = false) {
  SmallDenseMap<const Value *, const Use *, 16> Uses;
  forEachUseWithin(Pointer, [&](const Use &U) {
    const auto &By = *cast<Instruction>(U.getUser());
    if (isa<CallBase>(By) ? !By.isLifetimeStartOrEnd()
                          : getLoadStorePointerOperand(&By) == U)
      Uses.try_emplace(&By, &U);
  });
  SmallSetVector<const BasicBlock *, 8> Blocks;
  Blocks.insert(From.getParent());
  const Instruction *Start = IsAfter ? From.getNextNode() : &From;
  for (size_t N = 0; N < Blocks.size() && N < MostBlocksAfter && !Uses.empty();
       ++N) {
    for (const Instruction *I = N ? &Blocks[N]->front() : Start; I;
         I = I->getNextNode())
      if (const Use *Found = Uses.lookup(I))
        return Found;
    // In a loop, the next round has another block.
    for (const BasicBlock *After : successors(Blocks[N]))
      if (!isa<Instruction>(Pointer) ||
          After != cast<Instruction>(Pointer).getParent())
        Blocks.insert(After);
  }
  return nullptr;
}

const Use *firstUseAfter(const Instruction &From, const Value &Pointer) {
  return firstUseFrom(From, Pointer, true);
}

/// Returns \p Bytes without the casts around it and around its terms.
static ValueSum plainSum(const Value &Bytes, unsigned Depth = 0) {
  constexpr unsigned MostDepth = 3;
  ValueSum Own = sumOf(Bytes), Plain = Own.Constant;
  for (auto [Term, Factor] : Own.Factors) {
    // `new T[n]` multiplies with a check for overflow.
    const Value *Inner = isa<ZExtInst, SExtInst, TruncInst>(Term)
                             ? cast<User>(Term)->getOperand(0)
                         : isa<SelectInst>(Term)
                             ? cast<User>(Term)->getOperand(2)
                             : nullptr;
    Plain = Plain + (Inner && Depth < MostDepth ? plainSum(*Inner, Depth + 1)
                                                : ValueSum(Term)) *
                        Factor;
  }
  return Plain;
}

/// Returns true if \p U uses its block as one of \p Size bytes.
static bool usesAtSize(const Use &U, const ValueSum &Size) {
  const auto &By = *cast<Instruction>(U.getUser());
  if (isa<GetElementPtrInst>(U->stripPointerCasts()))
    return false;
  if (const auto *Fill = dyn_cast<MemIntrinsic>(&By)) {
    ValueSum Rest = Size - plainSum(*Fill->getLength());
    return U.getOperandNo() == 0 && Rest.isConstant() &&
           Rest.Constant <= !Size.isConstant();
  }
  uint64_t Bytes = 0;
  if (const auto *Call = dyn_cast<CallBase>(&By);
      Call && Call->isArgOperand(&U))
    Bytes = Call->getParamDereferenceableBytes(U.getOperandNo());
  else if (const auto *GEP = dyn_cast<GetElementPtrInst>(&By);
           GEP && GEP->getSourceElementType()->isSized())
    Bytes = By.getModule()
                ->getDataLayout()
                .getTypeAllocSize(GEP->getSourceElementType())
                .getKnownMinValue();
  if (Bytes < 2)
    return false;
  // One object, one with a tail, or an array.
  return Size.Constant == Bytes ||
         (!Size.isConstant() && Size.Constant % Bytes == 0 &&
          all_of(Size.Factors,
                 [&](auto Term) { return Term.second == Bytes; }));
}

/// Returns true if the program uses \p Block as one of \p Size bytes, at once
/// or after it has loaded it from the field or variable where it is kept.
static bool isUsedAtSize(const Value &Block, const ValueSum &Size,
                         const Program &Whole, bool FollowsHome = true) {
  constexpr size_t MostLoads = 8;
  bool Fits = false;
  forEachUseWithin(Block, [&](const Use &U) {
    Fits = Fits || usesAtSize(U, Size);
    if (Fits || !FollowsHome || !isa<StoreInst>(U.getUser()) || U != &Block ||
        U.getOperandNo() != 0)
      return;
    LocationPath Home = pathOf(*cast<StoreInst>(U.getUser()), Whole);
    if (Home.empty() || Home.front().Where == Location::Kind::Untyped)
      return;
    const Accesses &All = Whole.Index.aliasing(Home);
    for (InstructionId Load :
         ArrayRef<InstructionId>(All.Loads).take_front(MostLoads))
      Fits = Fits || isUsedAtSize(Whole.Code[Load], Size, Whole, false);
  });
  return Fits;
}

/// Returns true if \p First writes its block, or passes it as `this` to a
/// function that begins by writing it, as a constructor does.
static bool writes(const Use *First, const Program &Whole) {
  constexpr unsigned MostConstructors = 6;
  for (unsigned N = 0; First && N < MostConstructors; ++N) {
    const auto *Call = dyn_cast<CallBase>(First->getUser());
    if (!Call || isa<MemIntrinsic>(Call))
      return isa<StoreInst, MemIntrinsic>(First->getUser());
    const Definition *Callee = Whole.calleeOf(*Call);
    if (First->getOperandNo() || !Call->getParamDereferenceableBytes(0) ||
        !Callee || !Callee->hasBody() || Callee->F->arg_empty())
      return false;
    First = firstUseFrom(Callee->F->front().front(), *Callee->F->arg_begin());
  }
  return false;
}

void addVote(const CallBase &Call, const Program &Whole, Votes &Total) {
  ++Total.Calls;
  const Use *First = firstUseAfter(Call, Call);
  const User *By = First ? First->getUser() : nullptr;
  if (By && (isa<LoadInst>(By) ||
             (isa<MemTransferInst>(By) && First->getOperandNo() == 1))) {
    ++Total.Read;
    return;
  }
  Total.Written += writes(First, Whole);
  for (const Use &Operand : Call.args()) {
    if (!Operand->getType()->isIntegerTy())
      continue;
    if (isUsedAtSize(Call, plainSum(*Operand), Whole)) {
      ++Total.Sized[Operand.getOperandNo()];
      break;
    }
  }
}

/// Returns a call in \p Wrapper if all that it returns comes from that callee,
/// which is one of \p Voted; or else null.
static const CallBase *passedOnBy(FunctionId Wrapper,
                                  const std::map<FunctionId, Votes> &Voted,
                                  const Program &Whole) {
  PointerSources Results = sourcesOfResult(Whole.Code[Wrapper], Whole);
  auto CalleeOf = [&](PointerSource S) {
    return isa<CallBase>(S.Origin) ? Whole.calleeOf(*cast<CallBase>(S.Origin))
                                   : nullptr;
  };
  const Definition *Callee =
      Results.empty() ? nullptr : CalleeOf(Results.front());
  // A helper that only works out an address is no allocator.
  bool IsThin =
      Callee && Callee->F && Callee->Id != Wrapper && Voted.count(Callee->Id) &&
      any_of(instructions(*Callee->F),
             [](const Instruction &I) { return I.mayWriteToMemory(); }) &&
      all_of(Results, [&](PointerSource S) { return CalleeOf(S) == Callee; });
  return IsThin ? cast<CallBase>(Results.front().Origin) : nullptr;
}

std::map<FunctionId, Votes>
countVotes(const Program &Whole,
           function_ref<bool(const Definition &)> HasEntry) {
  auto Counted = collect<std::pair<FunctionId, Votes>>(
      Whole.Code.Threads, Whole.definitions(),
      [&](const Definition &D, auto &Found) {
        if (!D.hasBody() || !D.F->getReturnType()->isPointerTy() || HasEntry(D))
          return;
        Votes Total;
        for (const CallBase *Call : callsThroughHooks(*D.F, Whole))
          addVote(*Call, Whole, Total);
        if (Total.Calls > 0)
          Found.emplace_back(D.Id, std::move(Total));
      });
  std::map<FunctionId, Votes> Own(Counted.begin(), Counted.end());

  std::map<FunctionId, std::pair<const CallBase *, FunctionId>> Inner;
  for (const CallBase *Call : collect<const CallBase *>(
           Whole.Code.Threads, Counted, [&](const auto &Next, auto &Found) {
             if (const CallBase *Sole = passedOnBy(Next.first, Own, Whole))
               Found.push_back(Sole);
           })) {
    FunctionId Wrapper = Whole.Code.idOf(*Call->getFunction());
    Own[Wrapper].IsThinWrapper = true;
    Inner[Wrapper] = {Call, Whole.calleeOf(*Call)->Id};
  }

  constexpr unsigned MostWrappers = 8;
  std::map<FunctionId, Votes> All = Own;
  for (const auto &[Id, Start] : Own) {
    auto [Size, Count] = Start.size();
    unsigned Read = Start.Read;
    auto Step = Inner.find(Id);
    for (unsigned Depth = 0; Depth < MostWrappers && Step != Inner.end();
         ++Depth) {
      auto [Call, Callee] = Step->second;
      const Argument *Given =
          Count ? Call->getFunction()->getArg(Size) : nullptr;
      const Use *Passed = find_if(Call->args(), [&](const Value *V) {
        return Given && V->getType()->isIntegerTy() &&
               leavesOf(*V, Whole).count(Given);
      });
      Votes &Total = All[Callee];
      Count = Passed == Call->arg_end() ? 0 : Count;
      if (Count)
        Total.Sized[Size = Passed->getOperandNo()] += Count;
      Total.Calls += Start.Calls;
      Total.Written += Start.Written;
      // The callers of a constructor read what that has written.
      Read = firstUseAfter(*Call, *Call) ? 0 : Read;
      Total.Read += Read;
      Step = Inner.find(Callee);
    }
  }
  return All;
}

} // namespace allocfn::infer
