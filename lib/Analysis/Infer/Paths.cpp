#include "Analysis/Infer/Paths.h"

#include "Analysis/Infer/Access.h"
#include "Analysis/Infer/Formula.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace allocfn::infer {
namespace {

using Presence = ObjectState::Is;

constexpr size_t MostStatesPerBlock = 64;
constexpr size_t StepsPerInstruction = 256;

class Explorer {
public:
  Explorer(const Flow &Body, const Subjects &Followed)
      : Body(Body), Followed(Followed), Values(Body, Followed),
        Budget(StepsPerInstruction * Body.Of.F->getInstructionCount()) {}

  std::optional<Paths> run() {
    State Start;
    Start.Objects.resize(Followed.Objects.size());
    Pending.emplace_back(&Body.blocks().front()->front(), std::move(Start));
    while (!Pending.empty()) {
      if (Budget == 0)
        return std::nullopt;
      --Budget;
      auto [I, S] = std::move(Pending.back());
      Pending.pop_back();
      execute(*I, std::move(S));
    }
    return Budget == 0 ? std::nullopt : std::optional(std::move(Result));
  }

private:
  void execute(const Instruction &I, State S) {
    const auto *Call = dyn_cast<CallBase>(&I);
    const Effect *Does = Call ? Body.Whole.effectOf(*Call) : nullptr;
    if (!applyUses(I, Does, S))
      return;
    if (Call) {
      call(*Call, Does, std::move(S));
    } else if (const auto *Select = dyn_cast<SelectInst>(&I)) {
      select(*Select, std::move(S));
    } else if (I.isTerminator()) {
      branch(I, std::move(S));
    } else {
      if (const auto *Load = dyn_cast<LoadInst>(&I)) {
        if (const Value *Slot = Followed.slotAt(Load->getPointerOperand()))
          S.set(Load, S.Values.count(Slot) ? S.Values[Slot] : Fact());
      } else if (const auto *Store = dyn_cast<StoreInst>(&I)) {
        if (const Value *Slot = Followed.slotAt(Store->getPointerOperand()))
          S.set(Slot, Values.locate(Store->getValueOperand(), S));
      }
      goOn(I, std::move(S));
    }
  }

  void goOn(const Instruction &I, State S) {
    if (const auto *Invoke = dyn_cast<InvokeInst>(&I))
      enter(*Invoke->getNormalDest(), I, S);
    else if (I.isTerminator())
      branch(I, std::move(S));
    else
      Pending.emplace_back(I.getNextNode(), std::move(S));
  }

  void stop(const State &S) { Result.FailureStops |= S.hasFailure(); }

  /// Returns true if \p U is a release that call() will take care of.
  bool isExactRelease(const Use &U, const Effect *Does) const {
    const auto *Call = dyn_cast<CallBase>(U.getUser());
    return Does && Does->Releases && releasedBy(*Call, *Does) &&
           U.getOperandNo() == Does->Releases->Index &&
           (Does->What == Kind::Free || Followed.indexOf(Call));
  }

  bool clearsWholeBlock(const Instruction &I, const Fact &Pointer) const {
    const auto *Fill = dyn_cast<MemSetInst>(&I);
    const Formula &Size = Followed.Objects[Pointer.Object].Size;
    return Fill && Pointer.Offset == 0 && Body.isNull(Fill->getValue()) &&
           !Size.empty() && formulaOf(*Fill->getLength(), Body) == Size;
  }

  /// Notes what \p I does with its operands. Returns false if that is
  /// undefined.
  bool applyUses(const Instruction &I, const Effect *Does, State &S) {
    SmallVector<unsigned, 2> Read;
    for (const Use &U : I.operands()) {
      Fact Pointer = Values.locate(U, S);
      if (Pointer.What != Fact::Is::Into || isExactRelease(U, Does))
        continue;
      Access A = accessOf(U, Body);
      ObjectState &Object = S.Objects[Pointer.Object];
      if (Object.What == Presence::Null || Object.What == Presence::Failed) {
        Result.FailureIsUndefined |= Object.What == Presence::Failed &&
                                     !S.SizeIsZero &&
                                     (A.Dereferences || A.Reads || A.Writes);
        if (A.Dereferences)
          return false;
        continue;
      }
      Object.Lost |= A.Lost;
      for (const Value *Address : A.StoredAt) {
        Fact Holder = Values.locate(Address, S);
        if (Holder.What == Fact::Is::Into && Holder.Object == Pointer.Object)
          Object.HoldsItself = true;
        else if (!isa<StoreInst>(I) || !Followed.slotAt(Address))
          Object.Lost = true;
      }
      if (A.Reads)
        Read.push_back(Pointer.Object);
      if (A.Writes)
        Object.Holds =
            clearsWholeBlock(I, Pointer) ? Contents::Zeroed : Contents::Unknown;
    }
    for (unsigned Index : Read)
      S.Objects[Index].Lost |= S.Objects[Index].HoldsItself;
    return true;
  }

  static void release(const Fact &Pointer, const CallBase &Call, State &S) {
    if (Pointer.What != Fact::Is::Into)
      return;
    ObjectState &Object = S.Objects[Pointer.Object];
    if (Pointer.Offset && !Object.ReleasedBy) {
      Object.ReleasedBy = &Call;
      Object.ReleasedAt = *Pointer.Offset;
    } else {
      Object.Lost = true;
    }
  }

  void call(const CallBase &Call, const Effect *Does, State S) {
    if (Body.Whole.mayReset(Call))
      for (auto [Object, Is] : zip(Followed.Objects, S.Objects))
        Is.Lost |=
            Object.Does && Object.Does->Resettable && Is.What == Presence::Live;

    const Value *Operand = Does ? releasedBy(Call, *Does) : nullptr;
    Fact Released = Operand ? Values.evaluate(Operand, S) : Fact::zero();
    if (const auto *Invoke = dyn_cast<InvokeInst>(&Call)) {
      State Thrown = S;
      if (Released.What == Fact::Is::Into)
        Thrown.Objects[Released.Object].Lost = true;
      enter(*Invoke->getUnwindDest(), Call, Thrown);
    }
    if (Body.Whole.neverReturns(Call))
      return stop(S);
    if (std::optional<unsigned> Index = Followed.indexOf(&Call))
      return allocate(Call, *Index, Released, S);
    if (Does && Does->What == Kind::Free)
      release(Released, Call, S);
    // An allocator that is not followed overwrites its slot all the same.
    if (Does && Does->Result && Does->Result->Where == Place::In::Pointee)
      S.Values.erase(Followed.slotAt(Call.getArgOperand(Does->Result->Index)));
    goOn(Call, std::move(S));
  }

  /// Goes on twice: with the block, and without it.
  void allocate(const CallBase &Call, unsigned Index, const Fact &Released,
                const State &Before) {
    const Effect &Does = *Followed.Objects[Index].Does;
    bool CanFail = Does.Failure != OnFailure::DoesNotReturn;
    for (bool Succeeds : {true, false}) {
      if (!Succeeds && Call.hasRetAttr(Attribute::NonNull))
        continue;
      State S = Before;
      if (Succeeds || !CanFail || Does.ReleasesOnFailure)
        release(Released, Call, S);

      ObjectState New;
      New.What = Succeeds  ? Presence::Live
                 : CanFail ? Presence::Failed
                           : Presence::Null;
      New.Holds = Does.Holds;
      if (Released.What == Fact::Is::Into &&
          !Followed.Objects[Released.Object].Does) {
        New.FromParameter = true;
      } else if (Released.What == Fact::Is::Into) {
        // A realloc may leave the block where it is, with all that implies.
        const ObjectState &Old = Before.Objects[Released.Object];
        New.Lost = Old.Lost || Old.ReleasedBy;
        New.HoldsItself = Old.HoldsItself;
        New.FromParameter = Old.FromParameter;
        New.Holds = Contents::Unknown;
      } else {
        New.Lost = Released.What != Fact::Is::Zero;
      }

      forgetEarlierBlock(Index, S);
      S.Objects[Index] = New;
      if (Does.Result && Does.Result->Where == Place::In::Pointee)
        S.set(Followed.slotAt(Call.getArgOperand(Does.Result->Index)),
              Succeeds || !isStatus(Does.Failure) ? Fact::into(Index) : Fact());
      goOn(Call, std::move(S));
    }
  }

  static bool isStatus(OnFailure Failure) {
    return Failure == OnFailure::ReturnsNonzero ||
           Failure == OnFailure::ReturnsNegative ||
           Failure == OnFailure::ReturnsZero;
  }

  /// In a loop, an object stands for the latest block of its call.
  static void forgetEarlierBlock(unsigned Index, State &S) {
    for (auto Next = S.Values.begin(); Next != S.Values.end();) {
      const Fact &Is = Next->second;
      Next = Is.What == Fact::Is::Into && Is.Object == Index
                 ? S.Values.erase(Next)
                 : std::next(Next);
    }
  }

  void select(const SelectInst &Select, State S) {
    auto Follows = [&](const Value *V) {
      return Values.locate(V, S).What == Fact::Is::Into;
    };
    if (!Followed.matters(&Select) && !Follows(Select.getTrueValue()) &&
        !Follows(Select.getFalseValue())) {
      S.Values.erase(&Select);
      return goOn(Select, std::move(S));
    }
    for (bool Taken : {true, false}) {
      for (State &Next : Values.assume(Select.getCondition(), Taken, S)) {
        Next.set(&Select,
                 Values.locate(Select.getOperand(Taken ? 1 : 2), Next));
        goOn(Select, std::move(Next));
      }
    }
  }

  void branch(const Instruction &I, State S) {
    if (const auto *Return = dyn_cast<ReturnInst>(&I))
      return leave(Return->getReturnValue(), std::move(S));
    if (I.getNumSuccessors() == 0)
      return stop(S);
    const auto *Branch = dyn_cast<BranchInst>(&I);
    for (unsigned Edge = 0; Edge < I.getNumSuccessors(); ++Edge)
      for (const State &Next :
           Branch && Branch->isConditional()
               ? Values.assume(Branch->getCondition(), Edge == 0, S)
               : States{S})
        enter(*I.getSuccessor(Edge), I, Next);
  }

  void leave(const Value *Returned, State S) {
    Fact At = Returned ? Values.locate(Returned, S) : Fact();
    // Whoever adds an offset has not asked for 0 bytes.
    if (At.What == Fact::Is::Into && At.Offset != 0 &&
        Followed.Objects[At.Object].Does &&
        S.Objects[At.Object].What == Presence::Null)
      return;
    Fact Is = Returned ? Values.evaluate(Returned, S) : Fact();
    Result.Exits.push_back({Is, std::move(S)});
  }

  /// Sets \p Phi in \p Next from \p Incoming, as that was in \p Before.
  void assign(const PHINode &Phi, const Value *Incoming, const State &Before,
              State &Next) const {
    Fact Is = Values.locate(Incoming, Before);
    if (Is.What != Fact::Is::Into && !Followed.matters(&Phi))
      Is = Fact();
    // A pointer that moves in a loop would give a new state each time round.
    if (auto Old = Before.Values.find(&Phi);
        Old != Before.Values.end() && Is.What == Fact::Is::Into &&
        Old->second.What == Is.What && Old->second.Object == Is.Object &&
        Old->second.Offset != Is.Offset)
      Is.Offset.reset();
    Next.set(&Phi, Is);
  }

  void enter(const BasicBlock &Block, const Instruction &From, const State &S) {
    // Unoptimized code computes `a && b` in a phi. One a block is followed.
    auto Phis = Block.phis();
    auto Flag = find_if(
        Phis, [](const PHINode &Phi) { return Phi.getType()->isIntegerTy(1); });
    if (Flag == Phis.end())
      return arrive(Block, From, S, nullptr, {});
    for (bool Holds : {true, false})
      for (const State &Next : Values.assume(
               Flag->getIncomingValueForBlock(From.getParent()), Holds, S))
        arrive(Block, From, Next, &*Flag,
               Holds ? Fact{Fact::Is::True} : Fact::zero());
  }

  void arrive(const BasicBlock &Block, const Instruction &From,
              const State &Before, const PHINode *Flag, const Fact &FlagIs) {
    State S = Before;
    const Instruction *First = &Block.front();
    for (const PHINode &Phi : Block.phis()) {
      assign(Phi, Phi.getIncomingValueForBlock(From.getParent()), Before, S);
      First = Phi.getNextNode();
    }
    if (Flag)
      S.set(Flag, FlagIs);
    for (auto Next = S.Values.begin(); Next != S.Values.end();)
      Next = Body.mayBeUsedFrom(Next->first, &Block) ? std::next(Next)
                                                     : S.Values.erase(Next);
    std::vector<State> &Known = Seen[&Block];
    if (is_contained(Known, S))
      return;
    if (Known.size() == MostStatesPerBlock)
      Budget = 0;
    Known.push_back(S);
    Pending.emplace_back(First, std::move(S));
  }

  const Flow &Body;
  const Subjects &Followed;
  Evaluator Values;
  size_t Budget;
  std::vector<std::pair<const Instruction *, State>> Pending;
  DenseMap<const BasicBlock *, std::vector<State>> Seen;
  Paths Result;
};

} // namespace

std::optional<Paths> explore(const Flow &Body, const Subjects &Followed) {
  return Explorer(Body, Followed).run();
}

} // namespace allocfn::infer
