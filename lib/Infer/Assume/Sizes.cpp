// The assumption that gives a size to a pool whose entry has none: the stride
// at which its memory is cut up, or the parameter that chooses a size class.
//
//   for (i = 0; i < 16; i++) push(&page->cells[i]);    sizeof page->cells[0]
//   cell = spare[(n + 15) / 16];                       n

#include "Infer/Assume/Territory.h"
#include "Infer/Assume/Votes.h"
#include "Infer/IR/LinearSum.h"

#include "llvm/IR/InstIterator.h"

namespace allocfn::infer {

/// Returns true if \p Walk has passed nothing but rounding and sums.
static bool keepsScale(const BackwardWalk &Walk) {
  int Scale = 0;
  for (const Value *V : Walk.reached())
    if (const auto *Step = dyn_cast<BinaryOperator>(V)) {
      unsigned Code = Step->getOpcode();
      Scale += Code == Instruction::Mul || Code == Instruction::Shl;
      Scale -=
          Step->isIntDivRem() || (Step->isShift() && Code != Instruction::Shl);
      // That is a loop's counter.
      for (const Value *Operand : Step->operands())
        if (isa<PHINode>(Operand) && alternativesOf(*Operand).count(Step))
          return false;
    }
  return Scale == 0;
}

/// Returns what \p Walk has passed of constant terms that do not just round up,
/// as the 16 in `(n + 16 + 7) & ~7`.
static uint64_t bytesAddedIn(const BackwardWalk &Walk) {
  int64_t Sum = 0;
  for (const Value *V : Walk.reached()) {
    const auto *Step = dyn_cast<BinaryOperator>(V);
    for (const Value *Operand :
         Step ? ValueSet(Step->value_op_begin(), Step->value_op_end())
              : ValueSet()) {
      const auto *Term = dyn_cast<ConstantInt>(Operand);
      if (!Term || !Term->getValue().isSignedIntN(24))
        continue;
      int64_t N = Term->getSExtValue();
      unsigned Code = Step->getOpcode();
      if (Code == Instruction::Add || Code == Instruction::Sub)
        Sum += Code == Instruction::Add ? N : -N;
      else if (Code == Instruction::And)
        Sum -= std::max<int64_t>(~N, 0);
      else if (Step->isIntDivRem())
        Sum -= N - 1;
      else if (Code == Instruction::LShr || Code == Instruction::AShr)
        Sum -= maskTrailingOnes<uint32_t>(N % 32);
    }
  }
  return std::max<int64_t>(Sum, 0);
}

/// Returns the one constant from which the program ever computes \p Bytes, as
/// when it gives an object's size to the pool's initializer; or else 0.
static uint64_t configuredSize(const Value &Bytes, Initializers &Initial,
                               const Program &Whole, unsigned Depth = 0) {
  constexpr unsigned MostDepth = 5;
  if (const auto *Known = dyn_cast<ConstantInt>(&Bytes))
    return Known->isNegative() ? 0 : Known->getLimitedValue();
  BackwardWalk Walk(Through::Arithmetic);
  Walk.follow(&Bytes);
  Walk.sources();
  if (Depth == MostDepth || !keepsScale(Walk))
    return 0;
  std::set<uint64_t> All;
  for (const Value *Leaf : leavesOf(Bytes, Whole)) {
    ValueSet Given;
    if (const auto *Parameter = dyn_cast<Argument>(Leaf)) {
      for (const CallBase *Call : callsOf(*Parameter->getParent(), Whole))
        if (Parameter->getArgNo() < Call->arg_size())
          Given.insert(Call->getArgOperand(Parameter->getArgNo()));
    } else if (isa<LoadInst>(Leaf) &&
               isNamed(pathOf(*cast<LoadInst>(Leaf), Whole))) {
      for (InstructionId Store :
           Whole.Index.aliasing(pathOf(*cast<LoadInst>(Leaf), Whole)).Stores)
        Given.insert(Whole.Code[Store].getOperand(0));
      Given.set_union(Initial.readBy(*cast<LoadInst>(Leaf)));
    }
    if (Given.empty())
      return 0;
    for (const Value *V : Given)
      All.insert(configuredSize(*V, Initial, Whole, Depth + 1));
  }
  return All.size() == 1 && *All.begin() ? *All.begin() + bytesAddedIn(Walk)
                                         : 0;
}

/// Returns the distance between the addresses that \p Step gives in turn, which
/// is 0 if unknown; or nothing if it does not go from slot to slot.
static std::optional<uint64_t> strideOf(const GetElementPtrInst &Step,
                                        const Anatomy &Body,
                                        Initializers &Initial,
                                        const Program &Whole) {
  std::optional<ValueSum> Bytes =
      offsetOf(cast<GEPOperator>(Step), Step.getModule()->getDataLayout());
  if (!Bytes || Bytes->Factors.size() > 1)
    return 0;
  ValueSet From = alternativesOf(*Step.getPointerOperand());
  bool Advances =
      From.count(&Step) || any_of(Step.users(), [&](auto *By) {
        return isa<StoreInst>(By) && By->getOperand(0) == &Step &&
               Body.State.overlaps(pathOf(*cast<StoreInst>(By), Whole)) &&
               loadsFrom(From, {{pathOf(*cast<StoreInst>(By), Whole)}}, Whole);
      });
  if (Bytes->isConstant())
    return Advances ? std::optional(
                          int64_t(Bytes->Constant) > 0 ? Bytes->Constant : 0)
                    : std::nullopt;
  const Value *Term = Bytes->Factors.begin()->first;
  uint64_t Factor = Bytes->Factors.begin()->second;
  if (Advances)
    return Factor == 1 ? configuredSize(*Term, Initial, Whole) : 0;
  while (isa<CastInst>(Term))
    Term = cast<User>(Term)->getOperand(0);
  const auto *Product = dyn_cast<BinaryOperator>(Term);
  if (!Product || Product->getOpcode() != Instruction::Mul)
    return int64_t(Factor) > 1 ? std::optional(Factor) : std::nullopt;
  uint64_t Left = configuredSize(*Product->getOperand(0), Initial, Whole),
           Right = configuredSize(*Product->getOperand(1), Initial, Whole);
  return Factor != 1 || (Left && Right) ? 0 : Left + Right;
}

/// Returns true if \p V may be a slot that has been on a list or at a cursor.
static bool mayBeOldSlot(const Value *V, const Anatomy &Body,
                         const Program &Whole) {
  const auto *Call = dyn_cast<CallBase>(V);
  const Definition *Helper = Call ? Whole.calleeOf(*Call) : nullptr;
  return !Call || (Helper && Body.Parts.count(Helper->F) &&
                   any_of(sourcesOfResult(*Helper->F, Whole), [](auto From) {
                     return !isa<CallBase>(From.Origin);
                   }));
}

/// Returns how far into a slot the results of \p F lie. The first slot of a new
/// chunk lies after that chunk's header too, and so does not count.
static uint64_t headerAddedBy(const Function &F, const Anatomy &Body,
                              const Program &Whole) {
  // A list may hold the addresses of the blocks, with the link before each.
  DenseMap<const Value *, int64_t> Before;
  for (const Instruction &I : instructions(F))
    if (const Value *Address = getLoadStorePointerOperand(&I)) {
      auto [Base, Offset] = baseOf(*Address, I);
      Before[Base] = std::max(Before[Base], -Offset);
    }
  std::optional<uint64_t> Least;
  for (const Value *Result : resultsOf(F)) {
    if (!isa<Instruction>(Result) || isa<CallBase>(Result))
      continue;
    auto [Slot, Offset] = baseOf(*Result, *cast<Instruction>(Result));
    uint64_t Bytes = Offset + Before.lookup(Slot);
    if (Offset >= 0 && any_of(alternativesOf(*Slot), [&](const Value *V) {
          return mayBeOldSlot(V, Body, Whole);
        }))
      Least = std::min(Least.value_or(Bytes), Bytes);
  }
  return Least.value_or(0);
}

/// Returns true if \p Walk has passed an address within one of \p Slots that is
/// no result, as in `push(&slots[i].payload)`. How much follows it is not
/// clear.
static bool listsPartOfSlot(const BackwardWalk &Walk, const ValueSet &Slots,
                            uint64_t Stride, const Anatomy &Body) {
  ValueSet Results;
  std::set<int64_t> Undone;
  for (const Function *F : Body.Parts)
    for (const Value *Result : resultsOf(*F))
      if (const auto *Address = dyn_cast<Instruction>(Result)) {
        Results.insert(Result);
        Undone.insert(-baseOf(*Address, *Address).second);
      }
  return any_of(Walk.reached(), [&](const Value *V) {
    const auto *Part = dyn_cast<GetElementPtrInst>(V);
    int64_t Bytes = Part ? constantStepOf(*Part).value_or(0) : 0;
    return Bytes > 0 && Bytes % Stride != 0 && !Results.count(V) &&
           !Undone.count(Bytes) &&
           any_of(alternativesOf(*Part->getPointerOperand()),
                  [&](const Value *From) { return Slots.count(From); });
  });
}

/// Returns the size of the slots that \p Body hands out, or 0.
static uint64_t slotSize(const Anatomy &Body, Initializers &Initial,
                         const Program &Whole) {
  FunctionSet Cutters(Body.Parts.begin(), Body.Parts.end());
  for (const LocationPath &Base : Body.Bases)
    if (isNamed(Base))
      for (InstructionId Store : Whole.Index.aliasing(Base).Stores)
        Cutters.insert(&Whole.Code[Store.Function]);
  // A refill may leave it to the free to put each slot on the list.
  BackwardWalk Walk(Through::Offsets, SIZE_MAX);
  uint64_t Header = 0;
  for (const Function *F : Cutters) {
    if (Body.Parts.count(F)) {
      Walk.followResultsOf(*F);
      Header = std::max(Header, headerAddedBy(*F, Body, Whole));
    }
    for (const Instruction &I : instructions(*F))
      if (isa<StoreInst>(I) && I.getOperand(0)->getType()->isPointerTy() &&
          (Body.Bases.overlaps(pathOf(I, Whole)) ||
           isa<GetElementPtrInst, PHINode, BitCastInst>(
               I.getOperand(1)->stripInBoundsConstantOffsets())))
        Walk.follow(I.getOperand(0));
  }
  Walk.run([&](const Value &V) {
    if (const auto *Parameter = dyn_cast<Argument>(&V))
      for (const CallBase *Call : callsOf(*Parameter->getParent(), Whole))
        if (Parameter->getArgNo() < Call->arg_size() &&
            isSlice(*Call->getArgOperand(Parameter->getArgNo())) &&
            Cutters.count(Parameter->getParent()) && Parameter != Body.Pool)
          Walk.follow(Call->getArgOperand(Parameter->getArgNo()));
  });
  std::set<uint64_t> Strides;
  ValueSet Slots;
  for (const Value *V : Walk.reached())
    if (const auto *Step = dyn_cast<GetElementPtrInst>(V))
      if (std::optional<uint64_t> Stride =
              strideOf(*Step, Body, Initial, Whole)) {
        Strides.insert(*Stride);
        Slots.insert(Step);
      }
  uint64_t Stride = Strides.size() == 1 ? *Strides.begin() : 0;
  return Stride > Header && !listsPartOfSlot(Walk, Slots, Stride, Body)
             ? Stride - Header
             : 0;
}

/// Returns the parameter that chooses the list, if callers use the block at
/// that size.
static const Argument *classSize(const Function &F, const Program &Whole) {
  Votes Used;
  for (const CallBase *Call : callsOf(F, Whole))
    addVote(*Call, Whole, Used);
  auto [Index, Sized] = Used.size();
  if (!Sized || Sized * 5 < Used.Written || Index >= F.arg_size())
    return nullptr;
  const Argument *Size = F.getArg(Index);
  return any_of(resultsOf(F),
                [&](const Value *Result) {
                  return isa<LoadInst>(
                             Result->stripInBoundsConstantOffsets()) &&
                         leavesThroughLoads(*Result, Whole).count(Size);
                })
             ? Size
             : nullptr;
}

void assumeSize(HeapFacts &Facts, const Anatomy &Body, Initializers &Initial,
                const Program &Whole) {
  const Function &F = *Body.Parts.front();
  StringRef Sentence;
  if (const Argument *Size = classSize(F, Whole)) {
    Facts.MinSize = productOf(Size, Whole.Memory);
    Sentence = "Each has at least the size that is asked for.";
  } else if (any_of(F.args(), [](const Argument &Parameter) {
               return Parameter.getType()->isIntegerTy();
             })) {
    return;
  } else if (uint64_t Bytes = slotSize(Body, Initial, Whole)) {
    Facts.MinSize = Whole.Memory.formula(Step{Step::Op::Constant, Bytes});
    Sentence =
        Whole.Memory.text("Each has " + Twine(Bytes) + " bytes or more.");
  }
  Facts.Assumed = Whole.Memory.joinSentences(Facts.Assumed, Sentence);
}

} // namespace allocfn::infer
