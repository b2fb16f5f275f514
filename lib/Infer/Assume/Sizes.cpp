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

/// Returns the one constant from which the program ever computes \p Bytes, as
/// when it gives an object's size to the pool's initializer; or else 0.
static uint64_t configuredSize(const Value &Bytes, const Program &Whole,
                               unsigned Depth = 0) {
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
    }
    if (Given.empty())
      return 0;
    for (const Value *V : Given)
      All.insert(configuredSize(*V, Whole, Depth + 1));
  }
  return All.size() == 1 ? *All.begin() : 0;
}

/// Returns the distance between the addresses that \p Step gives in turn, which
/// is 0 if unknown; or nothing if it does not go from slot to slot.
static std::optional<uint64_t> strideOf(const GetElementPtrInst &Step,
                                        const Anatomy &Body,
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
    return Factor == 1 ? configuredSize(*Term, Whole) : 0;
  while (isa<CastInst>(Term))
    Term = cast<User>(Term)->getOperand(0);
  const auto *Product = dyn_cast<BinaryOperator>(Term);
  if (!Product || Product->getOpcode() != Instruction::Mul)
    return int64_t(Factor) > 1 ? std::optional(Factor) : std::nullopt;
  uint64_t Left = configuredSize(*Product->getOperand(0), Whole),
           Right = configuredSize(*Product->getOperand(1), Whole);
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
  std::optional<uint64_t> Least;
  for (const Value *Result : resultsOf(F)) {
    if (!isa<Instruction>(Result) || isa<CallBase>(Result))
      continue;
    auto [Slot, Bytes] = baseOf(*Result, *cast<Instruction>(Result));
    if (Bytes >= 0 && any_of(alternativesOf(*Slot), [&](const Value *V) {
          return mayBeOldSlot(V, Body, Whole);
        }))
      Least = std::min<uint64_t>(Least.value_or(Bytes), Bytes);
  }
  return Least.value_or(0);
}

/// Returns the size of the slots that \p Body hands out, or 0.
static uint64_t slotSize(const Anatomy &Body, const Program &Whole) {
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
  for (const Value *V : Walk.reached())
    if (const auto *Step = dyn_cast<GetElementPtrInst>(V))
      if (std::optional<uint64_t> Stride = strideOf(*Step, Body, Whole))
        Strides.insert(*Stride);
  return Strides.size() == 1 && *Strides.begin() > Header
             ? *Strides.begin() - Header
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

void assumeSize(HeapFacts &Facts, const Anatomy &Body, const Program &Whole) {
  const Function &F = *Body.Parts.front();
  StringRef Sentence;
  if (const Argument *Size = classSize(F, Whole)) {
    Facts.MinSize = productOf(Size, Whole.Memory);
    Sentence = "Each has at least the size that is asked for.";
  } else if (any_of(F.args(), [](const Argument &Parameter) {
               return Parameter.getType()->isIntegerTy();
             })) {
    return;
  } else if (uint64_t Bytes = slotSize(Body, Whole)) {
    Facts.MinSize = Whole.Memory.formula(Step{Step::Op::Constant, Bytes});
    Sentence =
        Whole.Memory.text("Each has " + Twine(Bytes) + " bytes or more.");
  }
  Facts.Assumed = Whole.Memory.joinSentences(Facts.Assumed, Sentence);
}

} // namespace allocfn::infer
