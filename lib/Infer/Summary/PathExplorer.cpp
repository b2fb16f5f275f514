// Runs a function on abstract states, and so learns what has become of its
// inputs and new blocks wherever it ends. Paths that reach a block in the same
// state are followed once, and the work is bounded by the function's size.

#include "Infer/Summary/State.h"

#include "Infer/Summary/BasicBlockStates.h"
#include "Infer/Summary/Cases.h"
#include "Infer/Summary/Merging.h"
#include "Support/Compat.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

namespace allocfn::infer {
namespace {

constexpr size_t MostCases = 64;
constexpr size_t StepsPerInstruction = 256;

struct PathExplorer {
  const PointerOrigins &Origins;
  const TrackedObjects &Tracked;
  const Program &Whole = Origins.Whole;
  Evaluator Values{Origins, Tracked};
  BasicBlockStates Blocks{Values};
  std::vector<Case> Exits = {};
  size_t Budget = StepsPerInstruction * Origins.F.getInstructionCount();

  std::optional<std::vector<Case>> run() {
    States Current;
    while (const BasicBlock *Block = Blocks.takeNext(Current)) {
      for (const Instruction &I : *Block) {
        if (isa<PHINode>(I))
          continue;
        if (Current.size() > std::min(Budget, BasicBlockStates::MostStates))
          return std::nullopt;
        Budget -= Current.size();
        step(I, Current);
      }
      if (Blocks.hasOverflowed() || Exits.size() > MostCases)
        return std::nullopt;
    }
    return settleNulls(std::move(Exits), Tracked.Inputs);
  }

  void end(const State &S, Ending How, const Instruction &At,
           const AbstractValue &Result = {}) {
    addCase(Exits, Values, S, How, At, Result);
  }

  /// Replaces \p Current by the states after \p I in the same basic block.
  void step(const Instruction &I, States &Current) {
    if (Tracked.followsParameterFields() && !Tracked.growsField())
      for (State &S : Current)
        exposeParameterFields(I, S);
    const auto *Call = dyn_cast<CallBase>(&I);
    if (Call) {
      States Before = std::exchange(Current, {});
      Current.reserve(Before.size());
      for (State &S : Before)
        call(*Call, S, Current);
    } else {
      erase_if(Current, [&](State &S) { return !useOperands(I, nullptr, S); });
    }
    if (const auto *Select = dyn_cast<SelectInst>(&I))
      for (State &S : std::exchange(Current, {}))
        select(*Select, std::move(S), Current);
    applyAssumptions(I, Current);
    if (I.isTerminator())
      for (const State &S : Current)
        branch(I, S);
  }

  void applyAssumptions(const Instruction &I, States &Current) {
    const Program::Effects &Assumed = Whole.effectsOf(I);
    for (State &S : Assumed.Puts ? MutableArrayRef<State>(Current)
                                 : MutableArrayRef<State>()) {
      AbstractValue Pointer =
          Evaluator::resolve(Values.locate(I.getOperand(0), S), S);
      if (Pointer.isAddress() && !Tracked.isOnlyTested(Pointer.Object))
        Values.release(*Assumed.Puts, Pointer, I, S);
    }
    for (const Instruction *Pointer : Assumed.Takes) {
      std::optional<unsigned> Site = Tracked.objectOfSite(*Pointer);
      if (!Site)
        continue;
      ObjectState New;
      New.Presence = Presence::Nonzero;
      New.Block = Whole.effectsOf(*Pointer).Becomes;
      for (State &S : std::exchange(Current, {})) {
        S.set(*Pointer, AbstractValue::null());
        if (isa<CallBase>(Pointer) || Whole.effectsOf(*Pointer).IsBuffer)
          addMerging(Current, S);
        S.setNewBlock(*Site, New);
        S.set(*Pointer, AbstractValue::address(*Site));
        addMerging(Current, std::move(S));
      }
    }
  }

  bool useOperands(const Instruction &I, const CaseTable *ByCases, State &S) {
    if (applyOperands(I, ByCases, Values, S))
      return true;
    if (S.UsedFailure)
      end(S, Ending::Terminates, I);
    return false;
  }

  /// Returns true if the callee's cases can tell this path anything.
  bool needsCases(const CallBase &Call, const CaseTable &Callee,
                  const State &S) const {
    auto IsFlag = [&](const Input &In) {
      const Value *Given = Call.getArgOperand(In.Parameter);
      return !In.Field && Given->getType()->isIntegerTy() &&
             (isa<ConstantInt>(Given) || Tracked.objectOfParameter(Given));
    };
    auto IsTracked = [&](const Input &In) {
      if (In.Field)
        return Tracked.fieldFor(Call, In).has_value();
      AbstractValue Given = Values.locate(Call.getArgOperand(In.Parameter), S);
      return Given.isAddress() ? !Tracked.isOnlyTested(Given.Object)
                               : Given.Kind != AbstractValue::Form::Number;
    };
    // A helper that checks its argument may end the path after a failure, or
    // give a result that depends on a flag.
    bool IsCheck =
        !Callee.makesBlocks() &&
        (S.Failed || (!Call.use_empty() && any_of(Callee.Inputs, IsFlag)));
    return Tracked.objectOfSite(Call) || Tracked.matters(&Call) || IsCheck ||
           any_of(Callee.Inputs, IsTracked);
  }

  /// Returns true if \p Call may run any of the program's code.
  bool mayRunProgram(const CallBase &Call) const {
    return !isa<IntrinsicInst>(Call) && !Whole.Link.callsLibrary(Call) &&
           !Whole.measuredBy(Call) && !Whole.entryOf(Call);
  }

  /// Returns true if \p I may read or replace a pointer in \p Holder by some
  /// other name for it.
  bool mayReachByAlias(const Instruction &I, const Value *Holder,
                       const State &S) const {
    auto IsForeign = [&](const Value *Address) {
      const Value *Base = Origins.originOf(Address).Base;
      AbstractValue Known = Values.locate(Address, S);
      const auto *Variable = dyn_cast<GlobalVariable>(Base);
      return Address->getType()->isPointerTy() && Base != Holder &&
             !isa<AllocaInst, ConstantData>(Base) &&
             !(Variable && Variable->isConstant()) &&
             !(Known.isAddress() && Tracked.isSite(Known.Object));
    };
    if (const auto *Call = dyn_cast<CallBase>(&I))
      return mayRunProgram(*Call) || any_of(Call->args(), IsForeign);
    if (const Value *Address = getLoadStorePointerOperand(&I))
      return IsForeign(Address) &&
             Origins.layout().getTypeStoreSize(
                 (isa<LoadInst>(I) ? &I : I.getOperand(0))->getType()) >=
                 Origins.layout().getPointerSize() &&
             (isa<LoadInst>(I) || !I.getOperand(0)->getType()->isIntegerTy());
    return I.mayReadOrWriteMemory();
  }

  void exposeParameterFields(const Instruction &I, State &S) const {
    for (auto [Field, Value] : zip(Tracked.Fields, S.Fields))
      if (const auto *Holder = dyn_cast<Argument>(Field.Holder);
          Holder && !Holder->hasNoAliasAttr() && Value.isAddress() &&
          Tracked.isSite(Value.Object) && mayReachByAlias(I, Field.Holder, S))
        S.Objects[Value.Object].Exposed = true;
  }

  void call(const CallBase &Call, State &S, States &Successors) {
    const CaseTable *Callee = Tracked.casesOf(Call);
    if (Callee && !needsCases(Call, *Callee, S))
      Callee = nullptr;
    S.set(Call, AbstractValue());
    if (!useOperands(Call, Callee, S))
      return;
    if (!Whole.effectsOf(Call).Fatal.empty())
      return end(S, Ending::Terminates, Call);
    if (Whole.mayReset(Call))
      for (unsigned I = 0; I < S.Objects.size(); ++I)
        if (S.Objects[I].Block ? S.Objects[I].Block->Resettable
                               : Tracked.mayBeReset() && !Tracked.isSite(I) &&
                                     !Tracked.isOnlyTested(I))
          Values.mayFree(AbstractValue::address(I), Call, S);

    // This matters only to the caller of a realloc, which must know whether its
    // block is gone. The cases of a callee that releases say that themselves.
    if (Tracked.releases() && Whole.jumpOf(Call) != Jump::No &&
        !Whole.entryOf(Call) && !Whole.neverReturns(Call) &&
        !(Callee && Callee->releases()))
      end(S, Ending::MayJump, Call);
    if (Callee)
      callByCases(Call, *Callee, S, Successors);
    else
      callUnknown(Call, S, Successors);
  }

  void callByCases(const CallBase &Call, const CaseTable &Callee, State &S,
                   States &Successors) {
    // An entry says how it fails, and not whether that is by an exception.
    bool IsEntry = Whole.entryOf(Call) != nullptr;
    if (IsEntry)
      unwindByChance(Call, S);
    for (const Case &C : Callee.Cases) {
      for (State &After : Values.applyCase(Call, Callee, C, S)) {
        if (C.Ending == Ending::Throws || (IsEntry && !C.returns()))
          unwind(Call, After);
        if (C.returns() && !Whole.neverReturns(Call))
          addMerging(Successors, std::move(After));
        else if (C.Ending != Ending::Throws)
          end(After, C.returns() ? Ending::Terminates : C.Ending, Call);
      }
    }
  }

  void callUnknown(const CallBase &Call, State &S, States &Successors) {
    bool Stops = Whole.neverReturns(Call);
    if (Stops)
      unwind(Call, S);
    else
      unwindByChance(Call, S);
    bool Failed = std::exchange(S.Failed, S.Failed && Stops);
    if (Whole.jumpOf(Call) == Jump::May)
      end(S, Ending::Jumps, Call);
    S.Failed = Failed;
    if (Stops)
      end(S, Ending::Terminates, Call);
    else
      Successors.push_back(std::move(S));
  }

  /// That a call may throw does not make it the answer to an earlier failure.
  void unwindByChance(const CallBase &Call, State &S) {
    bool Failed = std::exchange(S.Failed, S.Failed && isa<InvokeInst>(Call));
    unwind(Call, S);
    S.Failed = Failed;
  }

  void unwind(const CallBase &Call, const State &S) {
    if (const auto *Invoke = dyn_cast<InvokeInst>(&Call))
      Blocks.enter(*Invoke->getUnwindDest(), Call, S);
    else if (!Call.doesNotThrow() && !Origins.F.doesNotThrow())
      end(S, Ending::Throws, Call);
  }

  void select(const SelectInst &Select, State S, States &Successors) {
    auto IsTracked = [&](const Value *V) {
      AbstractValue Given = Values.locate(V, S);
      return Given.isAddress() && !Tracked.isOnlyTested(Given.Object);
    };
    if (!Tracked.matters(&Select) && !IsTracked(Select.getTrueValue()) &&
        !IsTracked(Select.getFalseValue())) {
      S.set(Select, AbstractValue());
      return addMerging(Successors, std::move(S));
    }
    for (bool Taken : {true, false}) {
      for (State &After : Values.assume(Select.getCondition(), Taken, S)) {
        After.set(Select, Values.locateOrName(
                              Select.getOperandUse(Taken ? 1 : 2), After));
        addMerging(Successors, std::move(After));
      }
    }
  }

  void branch(const Instruction &I, const State &S) {
    if (const auto *Return = dyn_cast<ReturnInst>(&I))
      return leave(*Return, S);
    if (const auto *Invoke = dyn_cast<InvokeInst>(&I))
      return Blocks.enter(*Invoke->getNormalDest(), I, S);
    if (isa<UnreachableInst>(I))
      return end(S, Ending::Terminates, I);
    if (unwindsToCaller(I))
      end(S, Ending::Throws, I);
    const auto *Branch = compat::asConditionalBranch(I);
    for (unsigned Edge = 0; Edge < I.getNumSuccessors(); ++Edge) {
      if (!Branch) {
        Blocks.enter(*I.getSuccessor(Edge), I, S);
        continue;
      }
      for (const State &After :
           Values.assume(Branch->getCondition(), Edge == 0, S))
        Blocks.enter(*I.getSuccessor(Edge), I, After);
    }
  }

  static bool unwindsToCaller(const Instruction &I) {
    const auto *Switch = dyn_cast<CatchSwitchInst>(&I);
    return Switch ? Switch->unwindsToCaller() : I.getNumSuccessors() == 0;
  }

  void leave(const ReturnInst &Return, const State &S) {
    const Value *Returned = Return.getReturnValue();
    const Value *Flag = Returned && isa<ZExtInst, SExtInst>(Returned)
                            ? cast<User>(Returned)->getOperand(0)
                            : Returned;
    if (Flag && isa<ICmpInst, BinaryOperator, SelectInst>(Flag) &&
        Flag->getType()->isIntegerTy(1)) {
      Signs True = isa<ZExtInst>(Returned) ? sign::Positive : sign::MinusOne;
      for (bool Holds : {true, false})
        for (const State &After : Values.assume(Flag, Holds, S))
          end(After, Ending::Returns, Return,
              AbstractValue::number(Holds ? True : sign::Zero));
      return;
    }
    AbstractValue Result = Returned
                               ? Values.locateOrName(Return.getOperandUse(0), S)
                               : AbstractValue();
    // Whoever adds an offset has not asked for 0 bytes.
    if (Result.Kind != AbstractValue::Form::EmptyPointer || Result.isNull())
      end(S, Ending::Returns, Return, Result);
  }
};

} // namespace

std::optional<std::vector<Case>> explorePaths(const PointerOrigins &Origins,
                                              const TrackedObjects &Tracked) {
  return PathExplorer{Origins, Tracked}.run();
}

} // namespace allocfn::infer
